"""Anthropic's Messages API, for a model that thinks by default and preserves its thinking.

Sources: the anthropic SDK's `types/message_create_params.py` and
`types/beta/beta_thinking_block_binding_param.py`; platform.claude.com/docs, on preserved thinking,
tool use, prompt caching, stop reasons and errors.
"""

import json
import re

from support.model_server import Raw
from support.providers.mock import KEY, Mock, Prompt, digest, require, text_of

_FIELDS = """model max_tokens messages cache_control metadata output_config output_format
service_tier stop_sequences stream system thinking tool_choice tools"""
_BLOCK_FIELDS = {
    "text": "type text citations cache_control",
    "thinking": "type thinking signature",
    "tool_use": "type id name input caller cache_control",
    "tool_result": "type tool_use_id content is_error cache_control",
}
_ERROR_TYPES = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}
_ENDINGS = {
    "output_limit": "max_tokens",
    "window": "model_context_window_exceeded",
    "filtered": "refusal",
    "blocked": "refusal",
}
BINDING_BETA = "thinking-binding-controls-2026-08-01"


class Conversation:
    """Claude's rules for a history, on any platform.

    `turns` are (role, blocks), with blocks in the Messages API's form. A thinking block's signature
    covers its text, all else before it, and the thinking block that it followed. So the oldest
    blocks may be left out, but none between others.
    """

    def __init__(self, system, tools, turns):
        self._before = digest(system, tools)
        self._last_thinking = ""
        self.turns = []
        for role, blocks in turns:  # the API joins neighbours of one role
            if self.turns and self.turns[-1][0] == role:
                self.turns[-1][1].extend(blocks)
            else:
                self.turns.append((role, list(blocks)))
        self.step = sum(role == "assistant" for role, _ in self.turns)
        blocks = [block for _, blocks in self.turns for block in blocks]
        self.results = [text_of(b.get("content")) for b in blocks if b["type"] == "tool_result"]

    def check(self, thinking, betas):
        binding = (thinking or {}).get("block_binding")
        require(not binding or BINDING_BETA in betas, f"block_binding requires {BINDING_BETA}")
        drops = (binding or {}).get("prefix_mismatch_behavior") == "drop_block"
        require(self.turns[-1][0] == "user", "The conversation must end with a user message.")
        self._check_pairs()
        for index, (role, blocks) in enumerate(self.turns):
            require(blocks, f"messages.{index}: all messages must have non-empty content")
            for position, block in enumerate(blocks):
                if block["type"] == "thinking":
                    self._check_thinking(block, f"messages.{index}.content.{position}", drops)
                else:
                    blank = block["type"] == "text" and not block["text"].strip()
                    require(not blank, "messages: text content blocks must be non-empty")
                    self._before = digest(self._before, role, _meaning(block))

    def sign(self, thinking):
        return f"{digest(thinking)}.{self._before}.{self._last_thinking}"

    def _check_thinking(self, block, place, drops):
        invalid = f"{place}: Invalid `signature` in `thinking` block."
        require(block["signature"].startswith(digest(block["thinking"])), invalid)
        _, before, followed = block["signature"].split(".")
        if before == self._before and self._last_thinking in ("", followed):
            self._last_thinking = digest(block["thinking"], before)
            return
        require(
            drops,
            f"{invalid} The block is bound to a different conversation. Remove the block, or set "
            '`thinking.block_binding.prefix_mismatch_behavior` to "drop_block".',
        )

    def _check_pairs(self):
        waiting, used = [], set()
        for index, (_, blocks) in enumerate(self.turns):
            answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
            orphan = f"messages.{index}: unexpected `tool_use_id` found in `tool_result` blocks"
            require(set(answered) <= set(waiting), orphan)
            leading = [block.get("tool_use_id", "") for block in blocks[: len(waiting)]]
            unanswered = "`tool_use` ids were found without `tool_result` blocks immediately after"
            require(sorted(leading) == sorted(waiting), f"messages.{index}: {unanswered}")
            waiting = [block["id"] for block in blocks if block["type"] == "tool_use"]
            for each in waiting:
                require(each not in used, "`tool_use` ids must be unique")
                require(re.fullmatch(r"[\w-]+", each, re.A), "tool_use.id: should match pattern")
                used.add(each)


def _meaning(block):
    """What the model reads of a block: cache marks may move."""
    if block["type"] == "tool_result":
        return block["tool_use_id"], text_of(block.get("content"))
    return [block.get(key) for key in ("text", "id", "name", "input")]


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


class Anthropic(Mock):
    prefix, model = "anthropic", "claude-sonnet-5-5"
    key_variable, address_variable = "ANTHROPIC_API_KEY", "ANTHROPIC_API_BASE"

    def error(self, status, message, type=None, headers=None):
        kind = type or _ERROR_TYPES.get(status, "invalid_request_error")
        body = {"type": "error", "error": {"type": kind, "message": message}}
        return Raw(status, body, headers or {})

    def read(self, path, headers, body):
        require(path.split("?")[0] == "/v1/messages", "Not found", 404)
        require(headers.get("x-api-key") == KEY, "invalid x-api-key", 401)
        require(headers.get("anthropic-version"), "anthropic-version: header is required")
        require(body["model"] == self.model, f"model: {body['model']}", 404)
        self.only(body, _FIELDS)
        require("max_tokens" in body, "max_tokens: Field required")
        marks = json.dumps(body).count('"cache_control": {')
        require(marks <= 4, "A maximum of 4 blocks with cache_control may be provided.")
        for index, message in enumerate(body["messages"]):
            self.only(message, "role content", f"messages.{index}")
            require(message["role"] in ("user", "assistant", "system"), "Unexpected role")
            for block in _blocks(message["content"]):
                self.only(block, _BLOCK_FIELDS[block["type"]], f"messages.{index}.content")
        for tool in body.get("tools", ()):
            self.only(tool, "type name description input_schema strict cache_control", "tools")
        tools = {tool["name"]: tool["input_schema"] for tool in body.get("tools", ())}
        turns = [(message["role"], _blocks(message["content"])) for message in body["messages"]]
        conversation = Conversation(text_of(body.get("system")), tools, turns)
        conversation.check(body.get("thinking"), headers.get("anthropic-beta", ""))
        wanted = body.get("output_config", {}).get("format") or body.get("output_format") or {}
        step, results = conversation.step, conversation.results
        prompt = Prompt(body, step, tools, results, wanted.get("schema"), body["max_tokens"])
        prompt.sign = conversation.sign
        return prompt

    def write(self, turn, prompt):
        content = []
        if turn.thinking is not None:
            signature = prompt.sign(turn.thinking)
            content.append({"type": "thinking", "thinking": turn.thinking, "signature": signature})
        if turn.text:
            content.append({"type": "text", "text": turn.text})
        for name, arguments in turn.calls:
            call = {"id": self.new_id("toolu_"), "name": name, "input": arguments}
            content.append({"type": "tool_use", **call})
        reason, tokens = _ENDINGS.get(turn.ending, turn.ending), turn.usage
        return {
            "id": self.new_id("msg_"),
            "type": "message",
            "role": "assistant",
            "model": self.model,
            "content": content,
            "stop_reason": reason or ("tool_use" if turn.calls else "end_turn"),
            "stop_sequence": None,
            "usage": {
                "input_tokens": tokens.input - tokens.cached - tokens.written,
                "cache_read_input_tokens": tokens.cached,
                "cache_creation_input_tokens": tokens.written,
                "output_tokens": tokens.output,
            },
        }
