"""What the server really answered, dug out of litellm's exceptions, which go by wording."""

import json
import re

import httpx

from benchpack._base.secrets import describe_exception, redact
from benchpack._base.text import one_line
from benchpack._models import failures
from benchpack._models.wire.usage import billed_in
from benchpack._spec.messages import ModelError, Request

_KEY_VARIABLES = {
    "bedrock": "AWS_ACCESS_KEY_ID",
    "vertex_ai": "GOOGLE_APPLICATION_CREDENTIALS",
    "together_ai": "TOGETHERAI_API_KEY",
    "ollama_chat": "OLLAMA_API_KEY",
}
# Matched only when nothing was sent, so these are litellm's words or an SDK's.
_NO_KEY = re.compile(r"missing .{0,30}key|credentials|api_key", re.IGNORECASE)


def explain(error: Exception, model: str, request: Request, received: object) -> ModelError:
    """`received` is the body that litellm logged, if any."""
    import litellm  # by now the client has, with its settings

    if isinstance(error, ModelError):
        return error
    chain = failures.causes(error)
    for cause in reversed(chain):
        if isinstance(cause, httpx.HTTPStatusError):
            answer = cause.response
            refusal = failures.model_error(
                answer.status_code, answer.text, answer.headers, request, _key_variable(model)
            )
            refusal.billed = billed_in(answer.text)
            return refusal
    for cause in reversed(chain):
        if isinstance(cause, httpx.TransportError | litellm.Timeout):
            return failures.connection_error(cause)
    if inside := error_in_reply(received, model, request):
        return inside
    # litellm also logs some of its own errors as the body.
    answered = received is not None and str(received) != str(chain[-1])
    if answered or isinstance(chain[-1], json.JSONDecodeError):
        shown = one_line(redact(str(received or chain[-1])), 300)
        return ModelError("server", f"the reply is not a chat completion: {shown}")
    return _unsent(error, model, request)


def error_in_reply(received: object, model: str, request: Request) -> ModelError | None:
    body = json.dumps(received, default=str) if isinstance(received, dict) else str(received)
    return failures.error_in_reply(body, request, _key_variable(model))


def _unsent(error: Exception, model: str, request: Request) -> ModelError:
    """litellm itself refused the call."""
    import litellm

    text = one_line(describe_exception(error).partition("\nTraceback")[0], 600)
    if isinstance(error, litellm.ContextWindowExceededError):
        return ModelError("overflow", text)
    if isinstance(error, litellm.UnsupportedParamsError):
        if "response_format" in request.params:
            return ModelError("rejected", text)
        fix = "Take that parameter out of the preset's `params`, or choose a model that has it."
        return ModelError("setup", text, fix=fix)
    if "LLM Provider NOT provided" in text:
        fix = "Write the model as PROVIDER/NAME, or give its server's address with --api-base."
        return ModelError("setup", text, fix=fix)
    if isinstance(error, litellm.AuthenticationError) or _NO_KEY.search(text):
        return ModelError("setup", text, fix=failures.key_fix(_key_variable(model)))
    return failures.Refusal(text, text)


def _key_variable(model: str) -> str:
    import litellm

    provider, slash, _ = model.partition("/")
    if not slash:
        provider = litellm.model_cost.get(model, {}).get("litellm_provider", "openai")
    return _KEY_VARIABLES.get(provider, f"{provider.upper()}_API_KEY")
