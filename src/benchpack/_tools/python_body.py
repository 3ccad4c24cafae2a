"""Calling a pack's Python function as a tool."""

import asyncio
import inspect
import threading
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future
from functools import partial
from typing import Any

from benchpack._base.plugins import load_target
from benchpack._tools.workspace import Workspace


async def call_function(
    target: str, args: Mapping[str, Any], declared: Collection[str], workspace: Workspace
) -> Any:
    async def load() -> tuple[Callable[..., Any], inspect.Signature]:
        function = load_target(target, workspace.inputs.pack_folder)
        return function, inspect.signature(function)

    function, signature = await workspace.inputs.once(("python", target), load)
    call = partial(function, **_keywords(signature, args, declared, workspace))
    try:
        result = call() if inspect.iscoroutinefunction(function) else await _aside(call, workspace)
        return await result if inspect.isawaitable(result) else result
    except SystemExit as error:
        raise RuntimeError(f"{target} called sys.exit({error.code!r})") from error


def _keywords(
    signature: inspect.Signature,
    args: Mapping[str, Any],
    declared: Collection[str],
    workspace: Workspace,
) -> dict[str, Any]:
    """Arguments that the model made up are dropped, and missing optional ones are None."""
    named = signature.parameters
    takes_any = any(each.kind is each.VAR_KEYWORD for each in named.values())
    keywords = {
        name: value
        for name, value in args.items()
        if name in declared or (takes_any and name not in named)
    }
    for name, parameter in named.items():
        if name in declared and parameter.default is parameter.empty:
            keywords.setdefault(name, None)
    if "workspace" in named and "workspace" not in declared:
        keywords["workspace"] = workspace
    return keywords


async def _aside(call: Callable[[], Any], workspace: Workspace) -> Any:
    """On a daemon thread of its own, so that a function that hangs holds up nothing else."""
    outcome: Future[Any] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            # A future cannot carry StopIteration.
            stops = isinstance(error, StopIteration)
            outcome.set_exception(RuntimeError("StopIteration") if stops else error)
        except BaseException as error:
            outcome.set_exception(RuntimeError(f"The tool's function raised {error!r}"))

    with workspace.lent_to_thread():
        threading.Thread(target=run, name="benchpack-tool", daemon=True).start()
        return await asyncio.wrap_future(outcome)
