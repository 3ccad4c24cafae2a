"""What a caller can ask of a run. Each key is an option of `bench run`."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Literal, TypedDict

from benchpack._base.errors import did_you_mean
from benchpack._base.progress import Progress


class RunOptions(TypedDict, total=False):
    runner: str | Path | Sequence[str | Path] | None
    model: str | Sequence[str] | None
    api_base: str | None
    client: Literal["auto", "thin", "litellm"] | None
    script: str | Path | None
    variant: str | None
    vars: Mapping[str, object] | None
    data_dir: str | Path | None
    case: str | Sequence[str] | None
    group: str | Sequence[str] | None
    limit: int | None
    repeats: int | None
    concurrency: int | None
    seed: int | None
    judge_model: str | None
    judge_api_base: str | None
    request_timeout: float | None
    max_cost: float | None
    price: str | Sequence[str] | None
    fail_under: float | None
    replay: str | Path | None
    dask: str | None
    registry: str | Path | None
    allow_code: bool | None
    out: str | Path | None
    progress: Progress | None


def repeatable(value: str | Path | Sequence[str | Path] | None) -> list[str]:
    """A repeatable option, without repeats."""
    values = [value] if isinstance(value, str | Path) else value or ()
    return list(dict.fromkeys(map(str, values)))


def refuse_unknown(options: Mapping[str, object], known: Collection[str]) -> None:
    """As Python does for a keyword that a function does not take."""
    for name in (name for name in options if name not in known):
        raise TypeError(f"unknown option {name!r}. {did_you_mean(name, known, 'The options')}")
