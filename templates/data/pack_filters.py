"""What the template needs beyond Jinja. Cookiecutter loads it, with or without benchpack."""

import json
import re
from pathlib import Path

from jinja2.ext import Extension

SCHEMA = Path(__file__).resolve().parents[2] / "spec" / "pack.schema.json"


def quoted(text):
    """Any text as a YAML scalar. JSON leaves a few characters bare that YAML does not allow."""
    unsafe = "[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]"
    return re.sub(unsafe, lambda found: ascii(found[0])[1:-1], json.dumps(text, ensure_ascii=False))


def pack_name(text):
    return re.sub(r"[^a-z0-9._-]+", "-", text.lower())[:64].strip("._-") or "my-pack"


def pack_schema():
    """A template that was copied away from spec/ still works, with no completion."""
    return SCHEMA.read_text(encoding="utf-8") if SCHEMA.is_file() else "{}\n"


class PackFilters(Extension):
    def __init__(self, environment):
        super().__init__(environment)
        environment.filters.update(quoted=quoted, pack_name=pack_name)
        environment.globals.update(pack_schema=pack_schema)
