"""OpenAI's chat completions, on which the compatible servers build.

Sources: the openai SDK's `types/chat/`; OpenAI's guides to function calling, structured outputs
and error codes. OpenAI itself overlooks some unknown fields in a message; this mock does not.
"""

import json
import re

from support.model_server import Raw
from support.providers.mock import KEY, Mock, Prompt, as_json, require, text_of

FIELDS = """messages model frequency_penalty logit_bias logprobs max_completion_tokens max_tokens
metadata n parallel_tool_calls presence_penalty prompt_cache_key reasoning_effort response_format
seed service_tier stop store stream stream_options temperature tool_choice tools top_logprobs top_p
user verbosity"""
_MESSAGE_FIELDS = {
    "system": "role content name",
    "developer": "role content name",
    "user": "role content name",
    "assistant": "role content name tool_calls refusal annotations audio function_call",
    "tool": "role content name tool_call_id",
}
_ENDINGS = {
    "output_limit": "length",
    "window": "length",
    "refusal": "stop",
    "filtered": "content_filter",
    "blocked": "content_filter",
}


def check_strict(schema):
    """In strict mode every object is closed and every property required."""
    if isinstance(schema, dict) and isinstance(schema.get("properties"), dict):
        closed = schema.get("additionalProperties") is False
        require(closed, "Invalid schema: 'additionalProperties' is required to be false.")
        complete = set(schema.get("required", ())) == set(schema["properties"])
        require(complete, "Invalid schema: 'required' must include every key in properties.")
    if isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            check_strict(part)


class OpenAIChat(Mock):
    clients = ("litellm", "thin")
    prefix, model, base_path = "openai", "gpt-5.2", "/v1"
    key_variable, address_variable = "OPENAI_API_KEY", "OPENAI_BASE_URL"
    unknown_field = "Unknown parameter: '{place}'."
    fields = FIELDS.replace(" max_tokens", "")  # reasoning models take max_completion_tokens
    assistant_fields = call_fields = part_fields = ""
    formats = ("text", "json_object", "json_schema")
    endings = _ENDINGS

    def error(self, status, message, type="invalid_request_error", code=None, headers=None):
        error = {"message": message, "type": type, "param": None, "code": code}
        return Raw(status, {"error": error}, headers or {})

    def admit(self, headers, body):
        known = not self.key_variable or headers.get("Authorization") == f"Bearer {KEY}"
        require(known, "Incorrect API key provided.", 401, code="invalid_api_key")
        missing = f"The model `{body['model']}` does not exist."
        require(body["model"] == self.model, missing, 404, code="model_not_found")

    def read(self, path, headers, body):
        require(path == f"{self.base_path}/chat/completions", f"Invalid URL (POST {path})", 404)
        self.admit(headers, body)
        self.only(body, self.fields)
        messages = body["messages"]
        require(messages, "Invalid 'messages': empty array.")
        for index, message in enumerate(messages):
            self._check_message(message, f"messages[{index}]")
        _check_pairs(messages)
        self.check_history(body)
        return Prompt(
            body,
            sum(each["role"] == "assistant" for each in messages),
            self._tools(body),
            [text_of(each["content"]) for each in messages if each["role"] == "tool"],
            self._schema(body),
            body.get("max_completion_tokens") or body.get("max_tokens"),
        )

    def check_history(self, body):
        """What a server wants back."""

    def _check_message(self, message, place):
        role, content = message["role"], message.get("content")
        own = self.assistant_fields if role == "assistant" else self.part_fields
        self.only(message, f"{_MESSAGE_FIELDS[role]} {own}", place)
        require(content is not None or message.get("tool_calls"), f"{place}.content is null.")
        require(message.get("tool_calls") != [], f"Invalid '{place}.tool_calls': empty array.")
        for part in content if isinstance(content, list) else ():
            self.only(part, f"type text {self.part_fields}", f"{place}.content")
        for call in message.get("tool_calls") or ():
            self.only(call, f"id type function {self.call_fields}", f"{place}.tool_calls")
            require(isinstance(call["function"]["arguments"], str), "'arguments' must be a string.")

    def _tools(self, body):
        require(body.get("tools") != [], "Invalid 'tools': empty array.")
        for name in ("tool_choice", "parallel_tool_calls"):
            require("tools" in body or name not in body, f"'{name}' is only allowed with 'tools'.")
        functions = [tool["function"] for tool in body.get("tools", ())]
        for function in functions:
            self.only(function, "name description parameters strict", "tools.function")
            require(re.fullmatch(r"[\w-]{1,64}", function["name"], re.A), "Invalid tool name.")
            if function.get("strict"):
                check_strict(function["parameters"])
        return {function["name"]: function.get("parameters", {}) for function in functions}

    def _schema(self, body):
        wanted = body.get("response_format") or {"type": "text"}
        require(wanted["type"] in self.formats, "This response_format type is unavailable now")
        if wanted["type"] == "json_object":
            named = "json" in json.dumps(body["messages"]).lower()
            require(named, "'messages' must contain the word 'json' to use 'json_object'.")
            return {}
        if wanted.get("json_schema", {}).get("strict"):
            check_strict(wanted["json_schema"]["schema"])
        return wanted.get("json_schema", {}).get("schema")

    def write(self, turn, prompt):
        message = {"role": "assistant", "content": turn.text or None}
        if turn.ending == "refusal":
            message |= {"content": None, "refusal": turn.text or "I can't help with that."}
        if turn.calls:
            message["tool_calls"] = [self._call(*call) for call in turn.calls]
        if turn.thinking is not None:
            self.attach(message, turn.thinking)
        reason = self.endings.get(turn.ending, turn.ending)
        reason = reason or ("tool_calls" if turn.calls else "stop")
        return {
            "id": self.new_id("chatcmpl-"),
            "object": "chat.completion",
            "created": 1,
            "model": self.model,
            "choices": [{"index": 0, "message": message, "finish_reason": reason}],
            "usage": self.usage(turn.usage),
        }

    def _call(self, name, arguments):
        function = {"name": name, "arguments": as_json(arguments)}
        return {"id": self.new_id("call_"), "type": "function", "function": function}

    def attach(self, message, thinking):
        """Add the reasoning in the server's own way. OpenAI shows none here."""

    def usage(self, tokens):
        return {
            "prompt_tokens": tokens.input,
            "completion_tokens": tokens.output,
            "total_tokens": tokens.input + tokens.output,
            "prompt_tokens_details": {"cached_tokens": tokens.cached},
            "completion_tokens_details": {"reasoning_tokens": tokens.reasoning},
        }


def _check_pairs(messages):
    waiting = set()
    for message in [*messages, {"role": "user"}]:
        if message["role"] == "tool":
            orphan = "A message with role 'tool' must be a response to a preceding 'tool_calls'."
            require(message["tool_call_id"] in waiting, orphan)
            waiting.remove(message["tool_call_id"])
        else:
            require(not waiting, "'tool_calls' must be followed by a tool message for each id.")
            waiting = {call["id"] for call in message.get("tool_calls") or ()}
