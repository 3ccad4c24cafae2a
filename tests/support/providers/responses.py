"""OpenAI's Responses API, for a model that takes tools on no other route.

Sources: the openai SDK's `types/responses/`; OpenAI's guides to function calling (strict mode) and
reasoning (keeping reasoning items, `phase`); litellm's `responses/bridge_check.py`.
"""

from support.providers.chat import OpenAIChat, check_strict
from support.providers.mock import Prompt, as_json, digest, require, text_of

_FIELDS = """model input instructions include max_output_tokens metadata parallel_tool_calls
prompt_cache_key reasoning service_tier store stream temperature text tool_choice tools top_p
truncation user"""
_ITEM_FIELDS = {
    "message": "type id role content status phase",
    "reasoning": "type id summary content encrypted_content status",
    "function_call": "type id call_id name arguments status",
    "function_call_output": "type id call_id output status",
}
_INCOMPLETE = {
    "output_limit": "max_output_tokens",
    "window": "max_output_tokens",
    "filtered": "content_filter",
    "blocked": "content_filter",
}
_FILLERS = {"string": "", "integer": 0, "number": 0, "boolean": False, "array": [], "object": {}}


class OpenAIResponses(OpenAIChat):
    model = "gpt-5.6"

    def __init__(self, *script, **options):
        self._reasoning_of = {}  # the id of a call or message: the id of the reasoning before it
        self._stored = set()
        super().__init__(*script, **options)

    def read(self, path, headers, body):
        if path != "/v1/responses":
            prompt = super().read(path, headers, body)
            require(
                not prompt.tools or body.get("reasoning_effort") == "none",
                f"Function tools with reasoning_effort are not supported for {self.model} in "
                "/v1/chat/completions. To use function tools, use /v1/responses or set "
                "reasoning_effort to 'none'.",
            )
            return prompt
        self.admit(headers, body)
        self.only(body, _FIELDS)
        require(body.get("max_output_tokens", 16) >= 16, "'max_output_tokens' must be >= 16.")
        items = body["input"]
        items = [{"role": "user", "content": items}] if isinstance(items, str) else items
        for index, item in enumerate(items):
            self._check_item(item, f"input[{index}]")
        self._check_reasoning(items)
        _check_pairs(items)
        for tool in body.get("tools") or ():
            self.only(tool, "type name description parameters strict", "tools")
            if tool.get("strict"):
                check_strict(tool["parameters"])
        wanted = (body.get("text") or {}).get("format") or {}
        self.only(wanted, "type name schema strict description", "text.format")
        if wanted.get("strict"):
            check_strict(wanted["schema"])
        own = [_is_models(item) for item in items]
        return Prompt(
            body,
            sum(now and not before for before, now in zip([False, *own], own, strict=False)),
            {tool["name"]: tool["parameters"] for tool in body.get("tools") or ()},
            [text_of(item["output"]) for item in items if "output" in item],
            wanted.get("schema"),
            body.get("max_output_tokens"),
        )

    def _check_item(self, item, place):
        kind = item.get("type", "message")
        self.only(item, _ITEM_FIELDS[kind], place)
        if kind == "reasoning":
            require("summary" in item, f"Missing required parameter: '{place}.summary'.")
            sealed = item.get("encrypted_content")
            require(sealed or item["id"] in self._stored, f"Item '{item['id']}' not found.", 404)
            require(sealed in (None, digest(item["id"])), "The encrypted content is not valid.")
        elif kind == "function_call":
            require(item.get("id", "fc").startswith("fc"), f"'{place}.id' must begin with 'fc'.")
        elif kind == "message":
            require(item["role"] != "tool", f"Invalid value for '{place}.role': 'tool'.")
            allowed = ("output_text", "refusal") if _is_models(item) else ("input_text",)
            for part in item["content"] if isinstance(item["content"], list) else ():
                require(part["type"] in allowed, f"Invalid value: '{part['type']}'.")
                self.only(part, "type text refusal annotations logprobs", f"{place}.content")
            if _is_models(item) and text_of(item["content"]) and not item.get("phase"):
                self.lapses.append("`phase` did not come back")

    def _check_reasoning(self, items):
        seen = set()
        for item, following in zip(items, [*items[1:], {}], strict=True):
            if item.get("type") == "reasoning":
                require(item["id"] not in seen, f"Duplicate item found with id {item['id']}.")
                alone = f"Item '{item['id']}' was provided without its required following item."
                require(_is_models(following), alone)
                seen.add(item["id"])
            elif needed := self._reasoning_of.get(item.get("id")):
                missing = f"Item '{item['id']}' was provided without its required 'reasoning' item."
                require(needed in seen, missing)
            elif (needed := self._reasoning_of.get(item.get("call_id"))) and needed not in seen:
                self.lapses.append("a reasoning item did not come back")

    def write(self, turn, prompt):
        body = prompt.body
        if "messages" in body:
            return super().write(turn, prompt)
        output = [self._message(turn)] if turn.text or turn.ending == "refusal" else []
        output += [self._function_call(name, arguments, body) for name, arguments in turn.calls]
        if turn.thinking is not None:
            output.insert(0, self._reasoning(turn.thinking, output, body))
        reason = None if turn.ending == "refusal" else _INCOMPLETE.get(turn.ending, turn.ending)
        tokens = turn.usage
        return {
            "id": self.new_id("resp_"),
            "object": "response",
            "created_at": 1,
            "model": self.model,
            "status": "incomplete" if reason else "completed",
            "incomplete_details": reason and {"reason": reason},
            "error": None,
            "output": output,
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
            "usage": {
                "input_tokens": tokens.input,
                "input_tokens_details": {"cached_tokens": tokens.cached},
                "output_tokens": tokens.output,
                "output_tokens_details": {"reasoning_tokens": tokens.reasoning},
                "total_tokens": tokens.input + tokens.output,
            },
        }

    def _message(self, turn):
        part = {"type": "output_text", "text": turn.text, "annotations": []}
        if turn.ending == "refusal":
            part = {"type": "refusal", "refusal": turn.text or "I can't help with that."}
        head = {"type": "message", "id": self.new_id("msg_"), "role": "assistant"}
        phase = "commentary" if turn.calls else "final_answer"
        return head | {"status": "completed", "phase": phase, "content": [part]}

    def _function_call(self, name, arguments, body):
        tool = next((tool for tool in body.get("tools") or () if tool["name"] == name), None)
        if tool and tool.get("strict") is not False and isinstance(arguments, dict):
            # The schema is made strict, so the model has to give every parameter a value.
            for key, schema in tool["parameters"].get("properties", {}).items():
                if key not in arguments:
                    self.lapses.append(f"the optional `{key}` of {name} became required")
                    arguments = arguments | {key: _FILLERS.get(str(schema.get("type")))}
        head = {"type": "function_call", "id": self.new_id("fc_"), "call_id": self.new_id("call_")}
        return head | {"name": name, "arguments": as_json(arguments), "status": "completed"}

    def _reasoning(self, thinking, following, body):
        summary = [{"type": "summary_text", "text": thinking}] if thinking else []
        item = {"type": "reasoning", "id": self.new_id("rs_"), "summary": summary}
        if body.get("store") is not False:
            self._stored.add(item["id"])
        if "reasoning.encrypted_content" in (body.get("include") or ()):
            item["encrypted_content"] = digest(item["id"])
        for each in following:
            for key in {"id", "call_id"} & set(each):
                self._reasoning_of[each[key]] = item["id"]
        return item


def _is_models(item):
    return item.get("role") == "assistant" or item.get("type") in ("reasoning", "function_call")


def _check_pairs(items):
    waiting = set()
    for item in items:
        if item.get("type") == "function_call":
            waiting.add(item["call_id"])
        elif item.get("type") == "function_call_output":
            require(item["call_id"] in waiting, "No tool call found for function call output.")
            waiting.remove(item["call_id"])
    require(not waiting, "No tool output found for function call.")
