"""Strict stand-ins for the providers' APIs, on loopback. They are simulations, from documentation.

    mock = provider("anthropic", Turn(calls=[("sql", {"query": "SELECT 1"})]), "Done.")
    bench.run(pack, **mock.options())    # or mock.options("thin"), or mock.flags() for the command
    assert mock.refusals == []

`provider` is a fixture that also sets `mock.environment()`. A script is replies in order of the
prompt's assistant turns, the last repeating, or one function of a `Prompt`. A reply is text, a
`Turn`, an error from `mock.error(...)`, or any `Raw`.
"""

from support.model_server import Raw
from support.providers.anthropic import Anthropic
from support.providers.bedrock import Bedrock
from support.providers.chat import OpenAIChat
from support.providers.compatible import (
    Cerebras,
    DeepSeek,
    GeminiCompatible,
    Groq,
    Ollama,
    OpenRouter,
    Vllm,
)
from support.providers.gemini import Gemini
from support.providers.mock import Prompt, Tokens, Turn
from support.providers.responses import OpenAIResponses

PROVIDERS = {
    "openai": OpenAIChat,
    "responses": OpenAIResponses,
    "anthropic": Anthropic,
    "gemini": Gemini,
    "bedrock": Bedrock,
    "openrouter": OpenRouter,
    "deepseek": DeepSeek,
    "gemini-compatible": GeminiCompatible,
    "cerebras": Cerebras,
    "vllm": Vllm,
    "groq": Groq,
    "ollama": Ollama,
}
# Every (provider, client) that can speak to each other.
ROUTES = [(name, client) for name, mock in PROVIDERS.items() for client in mock.clients]

__all__ = ["PROVIDERS", "ROUTES", "Prompt", "Raw", "Tokens", "Turn"]
