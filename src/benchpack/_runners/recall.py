"""The loop's own tool: it shows a result again from the history, and runs nothing."""

from collections.abc import Iterable

from benchpack._base.text import CHARS_PER_TOKEN
from benchpack._gateway import Gateway, parse_arguments
from benchpack._spec.events import ToolResult
from benchpack._spec.messages import ToolCall

_PAGE_CHARS = 40_000


def recall(call: ToolCall, results: Iterable[ToolResult], gateway: Gateway) -> ToolResult:
    args = parse_arguments(call.arguments)[0] or {}
    wanted, offset = str(args.get("id")), args.get("offset") or 0
    text = next((result.text for result in results if str(result.position) == wanted), None)
    if text is None:
        problem = "Error: no output has that id. Use the id in the note on a shortened output."
        return gateway.record_tool(call, problem, failed=True)
    if not isinstance(offset, int) or not 0 <= offset <= len(text):
        problem = f"Error: offset must be a whole number from 0 to {len(text)}."
        return gateway.record_tool(call, problem, failed=True)
    stop = offset + min(_PAGE_CHARS, gateway.window * CHARS_PER_TOKEN // 4)  # a quarter of it
    more = f"\n[There is more: go on with offset={stop}.]" if stop < len(text) else ""
    return gateway.record_tool(call, text[offset:stop] + more)
