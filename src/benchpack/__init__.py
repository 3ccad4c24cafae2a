"""Declare, prove, publish and run benchmarks for LLM agents.

The names in `__init__.pyi` are the public API. Everything under a leading underscore may change,
and so may the members of a class that its docstring leaves out of a "Public:" list.
"""

from functools import cache
from importlib import import_module

from benchpack._base.version import __version__ as __version__


@cache
def _homes():
    """The stub that type checkers read also says where each name lives."""
    import re
    from pathlib import Path

    stub = Path(__file__).with_suffix(".pyi").read_text("utf-8")
    imports = re.findall(r"^from (\S+) import ([A-Za-z]\w*) as ", stub, re.MULTILINE)
    return {name: module for module, name in imports}


def __getattr__(name):
    """Names are imported on first use, so that the command starts quickly."""
    if name == "__all__":
        return sorted(_homes())
    if name not in _homes():
        raise AttributeError(f"module 'benchpack' has no attribute {name!r}")
    return getattr(import_module(_homes()[name]), name)


def __dir__():
    return [*_homes(), "__version__"]
