"""Calling a pack's Python function as a tool."""

import inspect
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from benchpack._base.plugins import load_target
from benchpack._base.threads import in_daemon_thread
from benchpack._workspace.workspace import Workspace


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
    with workspace.lent_to_thread():
        return await in_daemon_thread(call)
