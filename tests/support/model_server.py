"""An OpenAI-compatible server on loopback whose replies a test decides."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """A reply sent as it is: an error, or a completion with unusual parts."""

    status: int
    body: object
    headers: dict = field(default_factory=dict)


def calls(*pairs, content=None):
    """An assistant message that calls tools, from (name, arguments) pairs."""
    tool_calls = [
        {
            "id": f"call_{index}",
            "type": "function",
            "function": {
                "name": name,
                "arguments": args if isinstance(args, str) else json.dumps(args),
            },
        }
        for index, (name, args) in enumerate(pairs)
    ]
    return {"role": "assistant", "content": content, "tool_calls": tool_calls}


def completion(message, usage=None, finish_reason=None):
    message = {"role": "assistant", "content": message} if isinstance(message, str) else message
    reason = finish_reason or ("tool_calls" if message.get("tool_calls") else "stop")
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": "test",
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": usage and usage | {"total_tokens": 0},
    }


def in_turn(*replies):
    """Reply by how many assistant messages the prompt holds; the last reply repeats."""

    def respond(request):
        step = sum(message["role"] == "assistant" for message in request["messages"])
        return replies[min(step, len(replies) - 1)]

    return respond


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        request = json.loads(body)
        self.server.requests.append(request)
        self.server.paths.append(self.path)
        self.server.headers.append(self.headers)
        reply = self.server.respond(request)
        if not isinstance(reply, Raw):
            usage = {"prompt_tokens": len(body) // 4, "completion_tokens": 16}
            reply = Raw(200, completion(reply, usage))
        text = reply.body if isinstance(reply.body, str) else json.dumps(reply.body)
        with suppress(OSError):
            self.send_response(reply.status)
            headers = {"Content-Type": "application/json", "Content-Length": len(text.encode())}
            for name, value in (headers | reply.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    """`respond(request)` returns text, an assistant message or a `Raw`."""

    request_queue_size = 1024
    block_on_close = False

    def __init__(self, respond):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond = respond
        self.requests = []
        self.paths = []
        self.headers = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, *_):
        pass  # a client that was killed resets its connections

    def stop(self):
        self.shutdown()
        self.server_close()
