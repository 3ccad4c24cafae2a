"""Small sound packs, and registries of each kind to put them in."""

import json
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from support.command import bench, say, write_pack


def sound_case(id="capital", **keys):
    case = {"task": "Name the capital of France.", "must_include": ["Paris"]}
    return {"id": id, **case, "solution": [say("Paris")], **keys}


def sound_pack(folder="pack", files=None, **keys):
    return write_pack(folder, files, **{"cases": [sound_case()], **keys})


def publish(registry="registry", *options, code=0, **keys):
    return bench("publish", sound_pack(**keys), "--registry", registry, *options, code=code)


def read_index(folder="registry"):
    return json.loads(Path(folder, "registry.json").read_text())["packs"]


def git(*arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    done = subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)
    return done.stdout.decode().strip()


def bare_repository(name="remote.git", branch="main"):
    git("init", "--bare", f"--initial-branch={branch}", name)
    return Path(name).resolve().as_uri()


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        server, authorization = self.server, self.headers["Authorization"]
        server.seen.append((self.path, authorization))
        if server.authorization not in (None, authorization):
            self.send_error(401, f"Not {authorization}")
        elif server.redirect and not self.path.startswith("/registry/"):
            self.send_response(302)
            self.send_header("Location", server.redirect + self.path)
            self.end_headers()
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


class FileServer(ThreadingHTTPServer):
    """Serves a folder on loopback, and keeps each request's path and Authorization header."""

    def __init__(self, folder, authorization=None, redirect=None):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=Path(folder).resolve()))
        self.authorization, self.redirect, self.seen = authorization, redirect, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
