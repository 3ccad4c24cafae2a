"""The Gemini API's generateContent.

Sources: ai.google.dev/api/generate-content; ai.google.dev/gemini-api/docs, on thought signatures,
function calling and troubleshooting. Like the real one, it takes names in either letter case style.
"""

import base64
import json
import re

from support.model_server import Raw
from support.providers.mock import KEY, Mock, Prompt, digest, require

_FIELDS = "contents systemInstruction tools toolConfig generationConfig safetySettings"
_CONFIG_FIELDS = """temperature topP topK seed candidateCount maxOutputTokens stopSequences
thinkingConfig responseMimeType responseSchema responseJsonSchema"""
_PART_FIELDS = "text thought thoughtSignature functionCall functionResponse"
_SCHEMA_FIELDS = """type format title description nullable enum maxItems minItems properties
required minProperties maxProperties minLength maxLength pattern example anyOf propertyOrdering
default items minimum maximum"""
_STATUSES = {
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}
_ENDINGS = {
    "output_limit": "MAX_TOKENS",
    "window": "MAX_TOKENS",
    "refusal": "SAFETY",
    "filtered": "RECITATION",
}
_SKIP = "skip_thought_signature_validator"  # documented, for calls that the model did not make


def signature_for(name):
    return base64.b64encode(digest(name).encode()).decode()


def check_signature(signature, name, lapses):
    """The first call of each step of the turn that is under way must have one."""
    require(signature, f"Function call `{name}` is missing a thought_signature.")
    if signature in (_SKIP, base64.b64encode(_SKIP.encode()).decode()):
        lapses.append("a thought signature was replaced by the placeholder")
    else:
        require(signature == signature_for(name), "Corrupted thought signature.")


def google_error(status, message, details=()):
    name = _STATUSES.get(status, "INVALID_ARGUMENT")
    return {"error": {"code": status, "message": message, "status": name, "details": list(details)}}


def _camel(fields):
    return {re.sub(r"_(.)", lambda m: m[1].upper(), name): value for name, value in fields.items()}


class Gemini(Mock):
    prefix, model, base_path = "gemini", "gemini-3.8-flash", "/v1beta"
    key_variable, address_variable = "GEMINI_API_KEY", "GEMINI_API_BASE"
    unknown_field = 'Invalid JSON payload received. Unknown name "{place}": Cannot find field.'

    def error(self, status, message, headers=None, details=(), retry_delay=None):
        if retry_delay:
            kind = "type.googleapis.com/google.rpc.RetryInfo"
            details = [*details, {"@type": kind, "retryDelay": retry_delay}]
        return Raw(status, google_error(status, message, details), headers or {})

    def read(self, path, headers, body):
        route, _, query = path.partition("?")
        require(route == f"/v1beta/models/{self.model}:generateContent", f"{route} not found", 404)
        known = headers.get("x-goog-api-key") == KEY or f"key={KEY}" in query
        info = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}
        require(known, "API key not valid. Please pass a valid API key.", details=[info])
        self.only(_camel(body), _FIELDS)
        config = _camel(_camel(body).get("generationConfig", {}))
        self.only(config, _CONFIG_FIELDS, "generation_config")
        self._check_schema(config.get("responseSchema", {}))
        turns = [self._turn(content) for content in body["contents"]]
        _check_pairs(turns)
        asked = [
            n for n, (role, parts) in enumerate(turns) if role == "user" and _of(parts, "text")
        ]
        for _, parts in turns[max(asked, default=0) :]:
            for part in [part for part in parts if "functionCall" in part][:1]:
                name = part["functionCall"]["name"]
                check_signature(part.get("thoughtSignature"), name, self.lapses)
        responses = [each for _, parts in turns for each in _of(parts, "functionResponse")]
        return Prompt(
            body,
            sum(role == "model" for role, _ in turns),
            self._tools(body),
            [_result_text(each["response"]) for each in responses],
            config.get("responseJsonSchema") or config.get("responseSchema"),
            config.get("maxOutputTokens"),
        )

    def _turn(self, content):
        self.only(content, "role parts", "contents")
        role, parts = content.get("role", "user"), [_camel(part) for part in content["parts"]]
        require(role in ("user", "model"), "Please use a valid role: user, model.")
        require(parts, "contents.parts must not be empty.")
        for part in parts:
            self.only(part, _PART_FIELDS, "contents.parts")
        return role, parts

    def _tools(self, body):
        tools = {}
        for tool in body.get("tools", ()):
            for function in map(_camel, _camel(tool)["functionDeclarations"]):
                self.only(function, "name description parameters parametersJsonSchema", "tools")
                self._check_schema(function.get("parameters", {}))
                schema = function.get("parameters") or function.get("parametersJsonSchema")
                tools[function["name"]] = schema or {}
        return tools

    def _check_schema(self, schema):
        """These are OpenAPI's schemas, which lack much of JSON Schema."""
        schema = _camel(schema)
        self.only(schema, _SCHEMA_FIELDS, "schema")
        inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
        for each in [*inner, schema["items"]] if "items" in schema else inner:
            self._check_schema(each)

    def write(self, turn, prompt):
        tokens = turn.usage
        usage = {
            "promptTokenCount": tokens.input,
            "cachedContentTokenCount": tokens.cached,
            "candidatesTokenCount": tokens.output - tokens.reasoning,
            "thoughtsTokenCount": tokens.reasoning,
            "totalTokenCount": tokens.input + tokens.output,
        }
        head = {"responseId": self.new_id("r"), "modelVersion": self.model, "usageMetadata": usage}
        if turn.ending == "blocked":
            return head | {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
        calls = [{"functionCall": {"name": name, "args": args}} for name, args in turn.calls]
        parts = [{"text": turn.text}, *calls] if turn.text else calls
        if parts:
            signed, name = (calls[0], turn.calls[0][0]) if calls else (parts[0], "")
            signed["thoughtSignature"] = signature_for(name)
        if turn.thinking and re.search(r'"include_?thoughts": true', prompt.text, re.I):
            parts = [{"text": turn.thinking, "thought": True}, *parts]
        candidate = {"index": 0, "finishReason": _ENDINGS.get(turn.ending, turn.ending) or "STOP"}
        if parts:
            candidate["content"] = {"role": "model", "parts": parts}
        return head | {"candidates": [candidate]}


def _of(parts, kind):
    return [part[kind] for part in parts if kind in part]


def _result_text(response):
    content = response.get("content")
    return content if isinstance(content, str) else json.dumps(response)


def _check_pairs(turns):
    waiting = []
    for index, (_, parts) in enumerate([*turns, ("user", [])]):
        answered = [each["name"] for each in _of(parts, "functionResponse")]
        require(waiting or not answered, "A function response turn must follow a function call.")
        unequal = "The number of function response parts must equal that of function call parts."
        require(sorted(answered) == sorted(waiting), unequal)
        waiting = [each["name"] for each in _of(parts, "functionCall")]
        require(index or not waiting, "A function call turn must come after a user turn.")
