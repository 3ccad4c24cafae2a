"""From a caller's options to the settings that a bundle stores."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import ValidationError

from benchpack._base.errors import BenchError, Problem, bad_input
from benchpack._spec.explain import explain
from benchpack._spec.results import Settings


def make_settings(options: Mapping[str, Any], base: Settings | None = None) -> Settings:
    given = {
        name: value
        for name, value in options.items()
        if name in Settings.model_fields and name != "script" and value is not None
    }
    for name in given.keys() & {"data_dir", "replay", "registry"}:
        path = Path(given[name])
        given[name] = str(path.absolute() if path.exists() else given[name])
    for name in given.keys() & {"api_base", "judge_api_base"}:
        _check_address(name, given[name])
    try:
        return Settings.model_validate((base.model_dump() if base else {}) | given)
    except ValidationError as error:
        flaws = [flaw for flaw, _ in explain(error, Settings, given)]
        problems = [Problem(_flag(str(flaw.path[0])), flaw.cause, flaw.fix) for flaw in flaws]
        raise BenchError(*problems) from None


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _check_address(name: str, address: str) -> None:
    if (name, address) == ("judge_api_base", "provider"):
        return
    try:
        parts = urlsplit(address)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound:
        raise bad_input(_flag(name), "is not an address", "Write it as http://127.0.0.1:8000/v1.")
    if "@" in parts.netloc or "key=" in parts.query.lower():
        cause = "holds a password or key, which the bundle would store"
        raise bad_input(_flag(name), cause, "Put the key in OPENAI_API_KEY.")
