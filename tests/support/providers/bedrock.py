"""Amazon Bedrock's Converse API, with Claude behind it.

Sources: botocore's `bedrock-runtime` service model, which checks each request's shape here; the
Bedrock user guide on inference profiles; litellm's bug tracker for the cut at 4,096 tokens.
"""

import json
import os
from functools import cache
from urllib.parse import unquote

from support.model_server import Raw
from support.providers.anthropic import Conversation
from support.providers.mock import KEY, Mock, Prompt, require

_DEFAULT_LIMIT = 4096
_MODEL_FIELDS = "thinking anthropic_beta output_config tool_choice top_k"
_ERROR_TYPES = {
    403: "AccessDeniedException",
    404: "ResourceNotFoundException",
    429: "ThrottlingException",
    500: "InternalServerException",
    503: "ServiceUnavailableException",
}
_ENDINGS = {
    "output_limit": "max_tokens",
    "window": "model_context_window_exceeded",
    "refusal": "content_filtered",
    "filtered": "content_filtered",
    "blocked": "guardrail_intervened",
}


@cache
def _request_shape():
    from botocore.loaders import Loader
    from botocore.model import ServiceModel

    service = ServiceModel(Loader().load_service_model("bedrock-runtime", "service-2"))
    return service.operation_model("Converse").input_shape


class Bedrock(Mock):
    prefix, model = "bedrock", "us.anthropic.claude-sonnet-5-5"
    key_variable, address_variable = "AWS_SECRET_ACCESS_KEY", "AWS_BEDROCK_RUNTIME_ENDPOINT"

    def environment(self):
        return super().environment() | {
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_REGION_NAME": "us-east-1",
            # So that boto looks for credentials nowhere else.
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        }

    def error(self, status, message, type=None, headers=None):
        kind = type or _ERROR_TYPES.get(status, "ValidationException")
        return Raw(status, {"message": message}, {"x-amzn-ErrorType": kind, **(headers or {})})

    def read(self, path, headers, body):
        from botocore.validate import ParamValidator

        require(unquote(path) == f"/model/{self.model}/converse", "The model ID is invalid.")
        require(KEY in headers.get("Authorization", ""), "The security token is invalid.", 403)
        require(
            not self.model.startswith("anthropic."),
            f"Invocation of model ID {self.model} with on-demand throughput isn’t supported. Retry "
            "your request with the ID or ARN of an inference profile that contains this model.",
        )
        faults = ParamValidator().validate(body | {"modelId": self.model}, _request_shape())
        require(not faults.has_errors(), faults.generate_report())
        own = body.get("additionalModelRequestFields", {})
        self.only(own, _MODEL_FIELDS)
        listed = body.get("toolConfig", {}).get("tools", ())
        specs = [tool["toolSpec"] for tool in listed if "toolSpec" in tool]
        tools = {spec["name"]: spec["inputSchema"]["json"] for spec in specs}
        turns = [
            (message["role"], [_block(b) for b in message["content"] if "cachePoint" not in b])
            for message in body["messages"]
        ]
        require(turns[0][0] == "user", "A conversation must start with a user message.")
        system = [block["text"] for block in body.get("system", ()) if "text" in block]
        conversation = Conversation(system, tools, turns)
        undefined = "The toolConfig field must be defined when using toolUse and toolResult blocks."
        require(tools or not conversation.results, undefined)
        conversation.check(own.get("thinking"), own.get("anthropic_beta", ()))
        limit = body.get("inferenceConfig", {}).get("maxTokens", _DEFAULT_LIMIT)
        prompt = Prompt(body, conversation.step, tools, conversation.results, _schema(body), limit)
        prompt.sign = conversation.sign
        return prompt

    def write(self, turn, prompt):
        content = []
        if turn.thinking is not None:
            reasoning = {"text": turn.thinking, "signature": prompt.sign(turn.thinking)}
            content.append({"reasoningContent": {"reasoningText": reasoning}})
        if turn.text:
            content.append({"text": turn.text})
        for name, arguments in turn.calls:
            call = {"toolUseId": self.new_id("tooluse_"), "name": name, "input": arguments}
            content.append({"toolUse": call})
        reason, tokens = _ENDINGS.get(turn.ending, turn.ending), turn.usage
        return {
            "output": {"message": {"role": "assistant", "content": content}},
            "stopReason": reason or ("tool_use" if turn.calls else "end_turn"),
            "metrics": {"latencyMs": 1},
            "usage": {
                "inputTokens": tokens.input - tokens.cached - tokens.written,
                "cacheReadInputTokens": tokens.cached,
                "cacheWriteInputTokens": tokens.written,
                "outputTokens": tokens.output,
                "totalTokens": tokens.input + tokens.output,
            },
        }


def _schema(body):
    if wanted := body.get("outputConfig", {}).get("textFormat"):
        return json.loads(wanted["structure"]["jsonSchema"]["schema"])
    own = body.get("additionalModelRequestFields", {})
    return own.get("output_config", {}).get("format", {}).get("schema")


def _block(block):
    """In the Messages API's form."""
    if call := block.get("toolUse"):
        return {"type": "tool_use", "id": call["toolUseId"], **call}
    if result := block.get("toolResult"):
        return {"type": "tool_result", "tool_use_id": result["toolUseId"], **result}
    if reasoning := block.get("reasoningContent", {}).get("reasoningText"):
        return {"type": "thinking", "thinking": reasoning["text"], **reasoning}
    return {"type": "text", "text": block["text"]}
