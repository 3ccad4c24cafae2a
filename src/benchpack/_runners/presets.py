"""Runner presets: the shipped ones by name, a user's by file, a plug-in's by its kind."""

from pathlib import Path
from typing import Any

from benchpack._base.errors import bad_input, did_you_mean
from benchpack._base.files import shipped_root
from benchpack._base.plugins import Plugins
from benchpack._runners.base import Runner
from benchpack._spec.document import Document, read_document

RUNNERS = Plugins(
    "benchpack.runners",
    Runner,  # type: ignore[type-abstract]
    {
        "simulated": "benchpack._runners.simulated:Simulated",
        "idle": "benchpack._runners.simulated:Idle",
        "raw": "benchpack._runners.loop:ToolLoop",
        "intent": "benchpack._runners.intent.runner:IntentRunner",
        "langchain": "benchpack._runners.langchain.runner:LangChain",
        "deepagents": "benchpack._runners.langchain.runner:DeepAgents",
        "python": "benchpack._runners.python:PythonAgent",
        "command": "benchpack._runners.command.runner:Command",
    },
)


def shipped_presets() -> dict[str, Path]:
    return {path.stem: path for path in sorted((shipped_root() / "runners").glob("*.yaml"))}


def load_runner(reference: str | Path) -> Runner:
    shipped = shipped_presets()
    path = shipped.get(str(reference), Path(reference))
    if path.is_file() or path.suffix.lower() in (".yaml", ".yml", ".json"):
        return _build(read_document(path), path.stem, path.absolute().parent)
    if RUNNERS.find(str(reference)):
        return runner_from({"kind": str(reference)}, str(reference), Path.cwd())
    known = did_you_mean(str(reference), shipped, "Give a preset's file, or one of")
    raise bad_input("--runner", f'unknown runner "{reference}"', known)


def runner_from(preset: dict[str, Any], name: str, folder: Path) -> Runner:
    return _build(Document(f"runner {name}", preset), name, folder)


def _build(document: Document, name: str, folder: Path) -> Runner:
    if not isinstance(document.data, dict):
        fix = "Start from a copy of a shipped preset; the least is: kind: raw"
        raise bad_input(document.name, "is not a runner preset", fix)
    document.data = {"name": name, "kind": "raw", **document.data}
    kind = str(document.data["kind"])
    runner_class = RUNNERS.find(kind)
    if runner_class is None:
        fix = did_you_mean(kind, RUNNERS.names(), "Kinds")
        raise bad_input(document.place(("kind",)), f'unknown kind "{kind}"', fix)
    runner = document.parse(runner_class)
    runner._folder = folder
    return runner
