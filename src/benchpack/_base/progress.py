"""How long work reports on itself. Warnings and remarks go to the logger."""

import logging
from collections.abc import Callable

log = logging.getLogger("benchpack")

# What is being done, how much of it is done, and how much there is if known.
Progress = Callable[[str, int, int | None], None]


def no_progress(label: str, done: int, total: int | None) -> None:
    pass
