"""Servers that speak chat completions, each in its own way.

All refuse another provider's fields, though some of the real ones would overlook them.
"""

from dataclasses import replace

from support.model_server import Raw
from support.providers.chat import FIELDS, OpenAIChat
from support.providers.gemini import check_signature, google_error, signature_for
from support.providers.mock import digest, require


def _calling(messages):
    return [message for message in messages if message.get("tool_calls")]


class _Compatible(OpenAIChat):
    fields = FIELDS
    reasoning_field = "reasoning"

    def __init__(self, *script, **options):
        self._attached = {}  # by the id of the turn's first call
        super().__init__(*script, **options)

    def attach(self, message, thinking):
        message[self.reasoning_field] = thinking
        self.remember(message, thinking)

    def remember(self, message, value):
        if message.get("tool_calls"):
            self._attached[message["tool_calls"][0]["id"]] = value

    def attached_to(self, message):
        return self._attached.get(message["tool_calls"][0]["id"])

    def check_history(self, body):
        for message in _calling(body["messages"]):
            if (sent := self.attached_to(message)) and message.get(self.reasoning_field) != sent:
                self.lapses.append(f"`{self.reasoning_field}` did not come back")


class OpenRouter(_Compatible):
    """Sources: openrouter.ai/docs, on reasoning tokens, usage accounting and errors.

    The model behind it signs its reasoning, and wants it back in the turn that is under way.
    """

    prefix, model, base_path = "openrouter", "google/gemini-3.8-flash", "/api/v1"
    key_variable, address_variable = "OPENROUTER_API_KEY", "OPENROUTER_API_BASE"
    fields = f"{FIELDS} usage reasoning provider transforms models route plugins"
    assistant_fields = "reasoning reasoning_content reasoning_details cache_control"
    call_fields, part_fields = "index", "cache_control"

    def error(self, status, message, headers=None, inside_200=False, **_):
        body = {"error": {"code": status, "message": message}}
        return Raw(200 if inside_200 else status, body, headers or {})

    def attach(self, message, thinking):
        detail = {"type": "reasoning.encrypted", "data": digest(self.new_id("")), "index": 0}
        message |= {"reasoning": thinking, "reasoning_details": [detail]}
        self.remember(message, [detail])

    def check_history(self, body):
        for message in _calling(_current_turn(body["messages"])):
            sent = self.attached_to(message)
            kept = not sent or message.get("reasoning_details") == sent
            require(kept, "Provider returned error: reasoning_details must be preserved.")

    def usage(self, tokens):
        usage = super().usage(tokens)
        usage["prompt_tokens_details"]["cache_write_tokens"] = tokens.written
        return usage | {"cost": 0.001 if tokens.cost is None else tokens.cost}


class DeepSeek(_Compatible):
    """Sources: api-docs.deepseek.com, on thinking mode, JSON output and context caching."""

    prefix, model = "deepseek", "deepseek-v4-pro"
    key_variable, address_variable = "DEEPSEEK_API_KEY", "DEEPSEEK_API_BASE"
    fields = f"{FIELDS} thinking"
    assistant_fields = reasoning_field = "reasoning_content"
    call_fields = "index"
    formats = ("text", "json_object")

    def attach(self, message, thinking):
        super().attach(message, thinking)
        message["content"] = message["content"] or ""

    def check_history(self, body):
        missing = "The `reasoning_content` in the thinking mode must be passed back to the API."
        for message in _calling(body["messages"]):
            kept = isinstance(message.get("reasoning_content"), str)
            require(kept or self.attached_to(message) is None, missing)
        super().check_history(body)

    def usage(self, tokens):
        hit, miss = tokens.cached, tokens.input - tokens.cached
        split = {"prompt_cache_hit_tokens": hit, "prompt_cache_miss_tokens": miss}
        return super().usage(tokens) | split


class GeminiCompatible(_Compatible):
    """Sources: ai.google.dev/gemini-api/docs, on OpenAI compatibility and thought signatures."""

    model, base_path = "gemini-3.8-flash", "/v1beta/openai"
    fields = f"{FIELDS} extra_body"
    assistant_fields = call_fields = "extra_content"
    unknown_field = 'Invalid JSON payload received. Unknown name "{place}": Cannot find field.'

    def error(self, status, message, headers=None, details=(), **_):
        return Raw(status, [google_error(status, message, details)], headers or {})

    def write(self, turn, prompt):
        return super().write(replace(turn, thinking=""), prompt)  # calls are always signed

    def attach(self, message, thinking):
        for call in message.get("tool_calls", ())[:1]:
            signature = signature_for(call["function"]["name"])
            call["extra_content"] = {"google": {"thought_signature": signature}}

    def check_history(self, body):
        for message in _calling(_current_turn(body["messages"])):
            call = message["tool_calls"][0]
            signature = call.get("extra_content", {}).get("google", {}).get("thought_signature")
            check_signature(signature, call["function"]["name"], self.lapses)


class Cerebras(_Compatible):
    """Source: inference-docs.cerebras.ai, on reasoning and chat completions."""

    prefix, model = "cerebras", "gpt-oss-120b"
    key_variable, address_variable = "CEREBRAS_API_KEY", "CEREBRAS_API_BASE"
    assistant_fields = "reasoning"
    unknown_field = "{place}: property '{place}' is unsupported"

    def error(self, status, message, type="invalid_request_error", code=None, headers=None):
        body = {"message": message, "type": type, "param": "", "code": code or "wrong_api_format"}
        return Raw(status, body, headers or {})


class Vllm(_Compatible):
    """Source: docs.vllm.ai, on reasoning outputs and tool calling.

    `tool_parser = False` is a server started without --enable-auto-tool-choice.
    """

    prefix, model = "hosted_vllm", "Qwen/Qwen3-8B"
    key_variable, address_variable = None, "HOSTED_VLLM_API_BASE"
    fields = f"{FIELDS} top_k min_p chat_template_kwargs"
    assistant_fields = "reasoning"
    tool_parser = True

    def error(self, status, message, type="BadRequestError", code=None, headers=None):
        return super().error(status, message, type, status, headers)

    def check_history(self, body):
        flags = "--enable-auto-tool-choice and --tool-call-parser"
        unable = f'"auto" tool choice requires {flags} to be set'
        require(self.tool_parser or "tools" not in body, unable)
        super().check_history(body)


class Groq(_Compatible):
    """Source: console.groq.com/docs, on reasoning, rate limits and errors.

    The body of `tool_use_failed` is from memory.
    """

    prefix, model, base_path = "groq", "openai/gpt-oss-120b", "/openai/v1"
    key_variable, address_variable = "GROQ_API_KEY", "GROQ_API_BASE"
    fields = f"{FIELDS} reasoning_format include_reasoning"
    assistant_fields = "reasoning"
    unknown_field = "'{place}' : property '{place}' is unsupported"

    def over_tokens_per_minute(self):
        message = (
            f"Request too large for model `{self.model}` on tokens per minute (TPM): Limit 8000, "
            "Requested 9000, please reduce your message size and try again."
        )
        return self.error(413, message, "tokens", "rate_limit_exceeded")

    def tool_use_failed(self, generation):
        reply = self.error(400, "Failed to call a function.", code="tool_use_failed")
        reply.body["error"]["failed_generation"] = generation
        return reply

    def write(self, turn, prompt):
        return super().write(turn, prompt) | {"service_tier": "on_demand"}


class Ollama(_Compatible):
    """Sources: ollama's docs/context-length.mdx and docs/api/openai-compatibility.mdx.

    A prompt over `context_length` is cut in silence. `has_tools = False` is a model without tools.
    """

    model = "qwen3:8b"
    key_variable = None
    assistant_fields, call_fields = "reasoning", "index"
    context_length = 4096
    has_tools = True

    def check_history(self, body):
        require(self.has_tools or "tools" not in body, f"{self.model} does not support tools")
        super().check_history(body)

    def usage(self, tokens):
        read = min(tokens.input, self.context_length)
        counts = {"prompt_tokens": read, "completion_tokens": tokens.output}
        return counts | {"total_tokens": read + tokens.output}


def _current_turn(messages):
    users = [index for index, message in enumerate(messages) if message["role"] == "user"]
    return messages[max(users, default=0) :]
