"""The installed benchpack's public API as plain data, which says nothing of where code lives."""

import dataclasses
import inspect
import re
import typing
from enum import Enum
from functools import cached_property
from importlib.metadata import distribution
from pathlib import Path, PurePath
from unittest.mock import Mock

import typer
from pydantic import BaseModel

import benchpack
from benchpack._cli.app import build_app

UNSTATED = "unstated"  # the default of a key of **options, which no signature shows
_NO_DEFAULT = inspect.Parameter.empty
_PLUMBING = {"object", "ABC", "Generic", "Protocol", "ReprEnum"}


def describe_api():
    exported = {name: getattr(benchpack, name) for name in [*benchpack.__all__, "__version__"]}
    root = typer.main.get_command(build_app())
    commands = {f"bench {name}": command for name, command in root.commands.items()}
    points = distribution("benchpack").entry_points
    return {
        "names": {name: _export(value) for name, value in exported.items()},
        "classes": _classes(list(exported.values())),
        "commands": {name: _command(each) for name, each in ({"bench": root} | commands).items()},
        "pytest": _pytest_plugin(points.select(group="pytest11")["benchpack"].load()),
        "entry_points": sorted(f"{point.group}: {point.name}" for point in points),
        "plugin_groups": _quoted_in_source(r"benchpack\.[a-z]+"),
        "environment": _quoted_in_source(r"(?:BENCH|OPENAI)_[A-Z_]+"),
    }


def _export(value):
    if inspect.isfunction(value):
        return _function(value)
    return {"kind": "class" if inspect.isclass(value) else "value"}


def _function(function, kind="function"):
    is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
    return {"kind": "async " * is_async + kind, "parameters": _parameters(function)}


def _parameters(function):
    found = []
    for each in inspect.signature(function).parameters.values():
        if each.kind == each.VAR_KEYWORD and typing.get_origin(each.annotation) is typing.Unpack:
            options = typing.get_args(each.annotation)[0]
            for key in options.__annotations__:
                default = {} if key in options.__required_keys__ else {"default": UNSTATED}
                found.append({"name": key, "kind": "keyword_only"} | default)
        elif each.name not in ("self", "cls"):
            found.append(_parameter(each.name, each.kind.name.lower(), each.default))
    return found


def _parameter(name, kind, default):
    return {"name": name, "kind": kind} | _default(default)


def _default(value):
    return {} if value is _NO_DEFAULT else {"default": _literal(value)}


def _literal(value):
    """As text, so that 1, 1.0 and True differ."""
    if isinstance(value, BaseModel):
        return f"a model of {value.model_dump(exclude_defaults=True)}"
    if isinstance(value, Enum):
        return _literal(value.value)
    if isinstance(value, PurePath):
        return repr(value.as_posix())
    return "a function" if callable(value) else repr(value)


def _classes(exported):
    """A class that a public member returns or takes is public too, exported or not."""
    named = [each for each in exported if inspect.isclass(each)]
    # Programs build what they can import, and the models inside those, from dictionaries.
    built = [cls for cls in named if not _stated_members(cls)]
    for cls in built:
        fields = cls.model_fields.values() if issubclass(cls, BaseModel) else ()
        hints = [each.annotation for each in fields] or inspect.get_annotations(cls).values()
        inside = [each for each in _own_classes(hints) if issubclass(each, BaseModel)]
        built += [each for each in inside if each not in built]
    classes, found = list(named), {}
    for cls in classes:
        assert cls.__name__ not in found, f"two public classes are called {cls.__name__}"
        members = {}
        for name, hints in _member_hints(cls).items():
            reached = _own_classes(hints)
            classes += [each for each in reached if each not in classes]
            members[name] = _member(cls, name, cls in built)
            if reached:
                members[name]["classes"] = [each.__name__ for each in reached]
        found[cls.__name__] = {"bases": _bases(cls, named), "members": members}
        if issubclass(cls, tuple):
            found[cls.__name__]["unpacks_as"] = list(cls._fields)
        if cls in built and not issubclass(cls, Enum):
            found[cls.__name__]["constructor"] = _constructor(cls)
            found[cls.__name__]["abstract"] = sorted(getattr(cls, "__abstractmethods__", ()))
    return found


def _bases(cls, named):
    if _stated_members(cls):
        return []
    public = [base for base in cls.__mro__[1:] if base in named or not _is_own(base)]
    names = [base.__name__ for base in public if base.__name__ not in _PLUMBING]
    return names + ["dataclass"] * dataclasses.is_dataclass(cls)


def _constructor(cls):
    if issubclass(cls, BaseModel):
        return [
            _parameter(
                field.alias or name,
                "keyword_only",
                _NO_DEFAULT
                if field.is_required()
                else field.get_default(call_default_factory=True),
            )
            for name, field in cls.model_fields.items()
        ]
    found = _parameters(cls if issubclass(cls, tuple) else cls.__init__)
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    made = {f.name: _default(f.default_factory()) for f in fields if callable(f.default_factory)}
    return [each | made.get(each["name"], {}) for each in found]


def _member(cls, name, is_built):
    """Fields and properties are both attributes: a reader cannot tell one from the other."""
    if issubclass(cls, Enum):
        return {"kind": "attribute", "value": _literal(cls[name])}
    member = inspect.getattr_static(cls, name, _NO_DEFAULT)
    if isinstance(member, classmethod | staticmethod):
        return _function(member.__func__, "class method")
    if inspect.isfunction(member):
        return _function(member, "method")
    is_constant = is_built and member is not _NO_DEFAULT and not hasattr(member, "__get__")
    is_constant &= name not in getattr(cls, "__dataclass_fields__", ())  # see the constructor
    return {"kind": "attribute"} | ({"value": _literal(member)} if is_constant else {})


def _member_hints(cls):
    """Each public member's type annotations, by its name."""
    if issubclass(cls, Enum):
        return {name: [] for name in cls.__members__}
    found = {}
    for base in filter(_is_own, reversed(cls.__mro__)):
        hints = {name: [hint] for name, hint in inspect.get_annotations(base).items()}
        for name, member in vars(base).items():
            function = member.fget if isinstance(member, property) else member
            function = member.func if isinstance(member, cached_property) else function
            function = (
                member.__func__ if isinstance(member, classmethod | staticmethod) else function
            )
            if inspect.isfunction(function) and function.__module__.startswith("benchpack"):
                hints[name] = list(function.__annotations__.values())
        if "__init__" in vars(base) and not dataclasses.is_dataclass(base):
            source, taken = inspect.getsource(base.__init__), base.__init__.__annotations__
            for name, hint, value in re.findall(r"self\.(\w+)(?:: (.*?))? = (.*)", source):
                hints[name] = [hint or taken.get(value)]
        scope = vars(inspect.getmodule(base))
        found |= {name: _resolved(each, scope) for name, each in hints.items()}
    found.pop("model_post_init", None)  # pydantic's own
    public = _stated_members(cls) or [name for name in found if not name.startswith("_")]
    return {name: found[name] for name in public if name in found}


def _resolved(hints, scope):
    words = [word for hint in hints if isinstance(hint, str) for word in re.findall(r"\w+", hint)]
    return hints + [scope[word] for word in words if word in scope]


def _stated_members(cls):
    """A docstring's "Public:" list keeps all else private, the constructor too."""
    stated = re.search(r"Public: ([^.]*)", cls.__doc__ or "")
    return re.split(r",\s+|\s+and\s+", stated[1]) if stated else []


def _own_classes(hints):
    found = []
    for hint in hints:
        found += [hint] * _is_own(hint)
        found += _own_classes(hint if isinstance(hint, list) else typing.get_args(hint))
    return list(dict.fromkeys(found))


def _is_own(value):
    return inspect.isclass(value) and value.__module__.startswith("benchpack.")


def _command(command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.params if each not in arguments]
    return {
        "arguments": [{"name": each.name.upper()} | _input(each) for each in arguments],
        "options": {
            flag: {"same_as": each.opts[0]} | _input(each)
            for each in options
            for flag in [*each.opts, *each.secondary_opts]
        },
        "help": list(command.context_settings.get("help_option_names", [])),
    }


def _input(param):
    variables = [param.envvar] if isinstance(param.envvar, str) else list(param.envvar or ())
    hint = param.type_descriptor.annotation
    hint = typing.get_args(hint)[0] if typing.get_origin(hint) is list else hint
    choices = list(typing.get_args(hint)) or None
    found = {
        "type": "choice" if choices else hint.__name__,
        "repeatable": param.multiple or param.nargs == -1,
        "environment": variables,
    }
    limits = {"choices": choices, "min": param.min, "max": param.max}
    found |= {key: limit for key, limit in limits.items() if limit is not None}
    return found | _default(_NO_DEFAULT if param.required else param.default)


def _pytest_plugin(module):
    parser = Mock()
    module.pytest_addoption(parser)
    settings = {}
    for method, arguments, keywords in parser.mock_calls:
        if method.endswith(("addoption", "addini")):
            how = {key: repr(keywords.get(key)) for key in ("action", "type", "default")}
            settings |= dict.fromkeys(arguments[:1] if method == "addini" else arguments, how)
    is_fixture = re.compile("pytest_?fixture").search
    fixtures = [name for name, value in vars(module).items() if is_fixture(repr(value)[:20])]
    return {"settings": settings, "fixtures": fixtures}


def _quoted_in_source(pattern):
    """Names that the code looks up outside itself, and that no object lists."""
    files = Path(benchpack.__file__).parent.rglob("*.py")
    quoted = re.compile(f'"({pattern})"')
    return sorted({name for file in files for name in quoted.findall(file.read_text("utf-8"))})
