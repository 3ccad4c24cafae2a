"""Exceptions of a pack's code or an agent's that would end the run, made into ordinary ones."""

import asyncio
import opcode
from collections.abc import Awaitable
from typing import TypeVar

from benchpack._base.errors import BenchError

T = TypeVar("T")


def is_ctrl_c(error: BaseException) -> bool:
    """A KeyboardInterrupt that came of a signal, and not of a `raise` in someone's code."""
    return isinstance(error, KeyboardInterrupt) and not _raised_by_others(error)


def _raised_by_others(error: BaseException) -> bool:
    place = error.__traceback__
    while place and place.tb_next:
        place = place.tb_next
    if place is None:
        return False
    frame = place.tb_frame
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    is_raise = opcode.opname[frame.f_code.co_code[place.tb_lasti]] == "RAISE_VARARGS"
    return is_raise and package not in ("asyncio", "benchpack")  # these two handle signals


def is_being_cancelled() -> bool:
    task = asyncio.current_task()
    return bool(task and task.cancelling())


def ordinary(error: BaseException) -> Exception:
    """`error`, or a stand-in if it would end the run, or cannot be carried by a future or shown."""
    try:
        said = f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:
        return RuntimeError(f"it raised {type(error).__name__}")
    if isinstance(error, BaseExceptionGroup) and not isinstance(error, Exception):
        return ordinary(error.exceptions[0])
    if isinstance(error, Exception) and not isinstance(error, StopIteration | BenchError):
        return error
    if isinstance(error, SystemExit):
        said = f"{error!r}, as sys.exit does"
    return RuntimeError(f"it raised {said}")


async def outcome_of(task: Awaitable[T]) -> T:
    """What a task of foreign code gives. Only a cancellation of the caller passes as one."""
    try:
        result = await task
    except BaseException as error:
        if is_ctrl_c(error) or isinstance(error, GeneratorExit):
            raise
        if is_being_cancelled():
            raise asyncio.CancelledError from None
        raise ordinary(error) from error.__cause__
    if is_being_cancelled():  # the code swallowed it
        raise asyncio.CancelledError
    return result
