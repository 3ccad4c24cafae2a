"""What the mocks share: the neutral script, the server, and the way to point a client at it."""

import hashlib
import itertools
import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.model_server import Raw

KEY = "dummy-key-for-a-mock"


@dataclass
class Tokens:
    """`input` includes `cached` and `written`; `output` includes `reasoning`."""

    input: int
    output: int
    cached: int = 0
    written: int = 0
    reasoning: int = 0
    cost: float | None = None  # only OpenRouter reports one


@dataclass
class Turn:
    """A reply in no provider's terms.

    `calls` are (name, arguments) pairs. `thinking` may be empty, or None for no reasoning at all.
    `ending` is "output_limit", "refusal", "filtered", "blocked" (the prompt was), "window", or
    else the provider's own word.
    """

    text: str = ""
    calls: list = field(default_factory=list)
    thinking: str | None = "Let me see."
    usage: Tokens | None = None
    ending: str | None = None


@dataclass
class Prompt:
    """A request in no provider's terms. `step` counts its assistant turns."""

    body: dict
    step: int
    tools: dict  # name: the schema of its parameters
    results: list  # the text of each tool result
    schema: dict | None = None  # of the structured output that was asked for
    limit: int | None = None  # on output tokens

    @property
    def text(self):
        return json.dumps(self.body, ensure_ascii=False)


class Refused(Exception):
    def __init__(self, message, status=400, **details):
        super().__init__(message)
        self.status, self.details = status, details


def require(condition, message, status=400, **details):
    if not condition:
        raise Refused(message, status, **details)


def digest(*parts):
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def text_of(content):
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return content or ""


def as_json(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.answer(self.path, self.headers, body)
        data = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(data)}
        with suppress(OSError):
            self.send_response(reply.status)
            for name, value in (headers | reply.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


class Mock(ThreadingHTTPServer):
    """A provider's API: `read` checks a request, `write` words a turn, and `error` a failure.

    It keeps each request's body, path and headers. `refusals` says why it refused any, and `lapses`
    what the real one would accept in silence but answer worse for.
    """

    request_queue_size = 1024
    block_on_close = False
    clients = ("litellm",)
    prefix = ""  # litellm's name for the provider
    model = ""
    base_path = ""
    key_variable = address_variable = None
    unknown_field = "{place}: Extra inputs are not permitted"

    def __init__(self, *script, model=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script or ("Done.",)
        self.model = model or self.model
        self.requests, self.paths, self.headers = [], [], []
        self.refusals, self.lapses = [], []
        self.url = f"http://127.0.0.1:{self.server_port}{self.base_path}"
        self._numbers = itertools.count(1)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        pass  # a client that was killed resets its connections

    def name(self, client="litellm"):
        if client == "litellm":
            return f"{self.prefix}/{self.model}"
        # The thin client takes one "openai/" off a name.
        return f"openai/{self.model}" if self.model.startswith("openai/") else self.model

    def options(self, client="litellm"):
        chosen = {"client": "litellm"} if client == "litellm" else {}
        return {"model": self.name(client), "api_base": self.url, **chosen}

    def flags(self, client="litellm"):
        options = self.options(client).items()
        return [word for key, value in options for word in (f"--{key.replace('_', '-')}", value)]

    def environment(self):
        """Dummy keys, and this address as the provider's own, for a run with no --api-base."""
        variables = {"OPENAI_API_KEY": KEY, self.key_variable: KEY, self.address_variable: self.url}
        return {name: value for name, value in variables.items() if name}

    def answer(self, path, headers, body):
        self.requests.append(body)
        self.paths.append(path)
        self.headers.append(headers)
        try:
            prompt = self._read_or_refuse(path, headers, body)
        except Refused as refusal:
            self.refusals.append(str(refusal))
            return self.error(refusal.status, str(refusal), **refusal.details)
        reply = self.script[min(prompt.step, len(self.script) - 1)]
        reply = reply(prompt) if callable(reply) else reply
        if isinstance(reply, Raw):
            return reply
        turn = _cut(Turn(reply) if isinstance(reply, str) else reply, prompt.limit)
        counted = Tokens(len(prompt.text) // 4, 16 + len(turn.text) // 4)
        return Raw(200, self.write(replace(turn, usage=turn.usage or counted), prompt))

    def _read_or_refuse(self, path, headers, body):
        try:
            return self.read(path, headers, body)
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise Refused(f"The request is malformed: {error!r}") from None

    def only(self, fields, known, place=""):
        for name in fields:
            where = f"{place}.{name}".lstrip(".")
            require(name in known.split(), self.unknown_field.format(place=where))

    def new_id(self, prefix):
        return f"{prefix}{next(self._numbers):06}"


def _cut(turn, limit):
    """A token is four characters."""
    if limit is None or len(turn.text) <= 4 * limit:
        return turn
    return replace(turn, text=turn.text[: 4 * limit], calls=[], ending="output_limit")
