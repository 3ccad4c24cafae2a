"""One long trial under each shipped context policy: its log's growth, and what planning takes.

    python benchmarks/long_trial.py [--steps 1000]

The model is a stand-in in another process. It answers at once, so a step here is only benchpack's
own work, and planning has its largest possible share. Each tool output has 1,000 tokens.
"""

import argparse
import json
import multiprocessing
import os
import tempfile
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from pathlib import Path

import benchpack
from benchpack._runners import load_runner, shipped_presets
from benchpack._runners.loop import PlannedHistory

calls_made = count()
planning_seconds = 0.0


class StandIn(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        message = {"role": "assistant", "content": "It looked many things up. " * 40}
        if b'"tools":' in body:
            number = next(calls_made)
            function = {"name": "look", "arguments": json.dumps({"n": number})}
            call = {"id": f"call_{number}", "type": "function", "function": function}
            message = {"role": "assistant", "content": None, "tool_calls": [call]}
        usage = {"prompt_tokens": len(body) // 4, "completion_tokens": 16}
        reply = json.dumps({"choices": [{"message": message}], "usage": usage}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_: object) -> None:
        pass


def timed(method):
    def wrapper(*arguments):
        global planning_seconds
        started = time.thread_time()
        method(*arguments)
        planning_seconds += time.thread_time() - started

    return wrapper


def write_pack(folder: Path, steps: int) -> None:
    parameters = {"type": "object", "properties": {"n": {"type": "integer"}}}
    tool = {"name": "look", "description": "Look.", "parameters": parameters}
    pack = {"spec": 1, "name": "long", "version": "1.0.0", "license": "CC0-1.0"}
    pack["limits"] = {"steps": steps, "seconds": 3600}
    pack["tools"] = [tool | {"returns": "a line of 20 bytes.\n" * 200}]
    pack["cases"] = [{"id": "long", "task": "Look for ever.", "must_include": ["done"]}]
    folder.mkdir()
    (folder / "pack.yaml").write_text(json.dumps(pack))


def log_bytes(bundle: benchpack.Bundle, steps: int) -> tuple[int, int]:
    """What the first and the second half of the steps added to the log."""
    halves = [0, 0]
    for line in (bundle.trial("long").folder / "events.jsonl").read_bytes().splitlines():
        halves[json.loads(line).get("step", 0) > steps // 2] += len(line) + 1
    return halves[0], halves[1]


def main() -> None:
    global planning_seconds
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=1000)
    steps = parser.parse_args().steps
    server = HTTPServer(("127.0.0.1", 0), StandIn)
    model = multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True)
    model.start()
    address = f"http://127.0.0.1:{server.server_port}/v1"
    PlannedHistory._make_plan = timed(PlannedHistory._make_plan)  # the policy, and the new texts
    PlannedHistory.add = timed(PlannedHistory.add)  # measuring each message

    print("| Preset | Log, MB | Second half ÷ first | CPU per step, ms | Planning per step, ms |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["BENCH_HOME"] = scratch
        pack = Path(scratch, "pack")
        write_pack(pack, steps)
        write_pack(warm_up := Path(scratch, "warm-up"), 2)
        options = {"model": "gpt-4.1-mini", "api_base": address}
        benchpack.run(warm_up, runner="masking", out=Path(scratch, "warmed"), **options)
        for name in (name for name in shipped_presets() if load_runner(name).kind == "raw"):
            preset = load_runner(name).model_dump(mode="json")
            file = Path(scratch, f"{name}.json")
            file.write_text(json.dumps(preset | {"window": 128_000 if preset["context"] else None}))
            planning_seconds, started = 0.0, time.process_time()
            bundle = benchpack.run(pack, runner=file, out=Path(scratch, name), **options)
            cpu = time.process_time() - started
            (result,) = bundle.results()
            assert (result.steps, result.stop_reason) == (steps, "step_limit"), result
            first, second = log_bytes(bundle, steps)
            print(
                f"| `{name}` | {(first + second) / 1e6:.1f} | {second / first:.2f}"
                f" | {cpu / steps * 1000:.2f} | {planning_seconds / steps * 1000:.3f} |",
                flush=True,
            )
    model.terminate()


if __name__ == "__main__":
    main()
