"""What programs and scripts may rely on. public_api.txt only ever gains names."""

import inspect
import re
import typing
from dataclasses import is_dataclass
from enum import Enum
from functools import cached_property
from pathlib import Path

import typer

import benchpack
from benchpack._cli.app import build_app

PINNED = Path(__file__).with_name("public_api.txt")


def test_the_public_names_and_flags_are_the_pinned_ones():
    found, pinned = sorted(surface()), PINNED.read_text().splitlines()
    assert not words_of(pinned) - words_of(found), "these were public, and must keep working"
    assert found == pinned, f"if this is to be public for good, add it to {PINNED.name}"


def words_of(lines):
    """Each word, with the command, function or class whose line it is on."""
    return {
        (re.split("[:(]", line)[0], word) for line in lines for word in re.findall(r"[-\w]+", line)
    }


def surface():
    for name, command in typer.main.get_command(build_app()).commands.items():
        arguments = [p.name.upper() for p in command.params if p.param_type_name == "argument"]
        flags = sorted(flag for p in command.params for flag in p.opts if flag.startswith("-"))
        yield " ".join([f"bench {name}:", *arguments, *flags])
    exported = [getattr(benchpack, name) for name in benchpack.__all__]
    for name, value in zip(benchpack.__all__, exported, strict=True):
        yield name + (parameters(value) if inspect.isfunction(value) else "")
    # A class that a public member returns or takes is public too, exported or not.
    classes = [each for each in exported if inspect.isclass(each)]
    for cls in classes:
        described = []
        for name, hints in members(cls).items():
            member = inspect.getattr_static(cls, name, None)
            described.append(name + (parameters(member) if inspect.isfunction(member) else ""))
            classes += [each for each in dict.fromkeys(own_classes(hints)) if each not in classes]
        if described:
            yield f"{cls.__name__}: {', '.join(described)}"


def parameters(function):
    """Their names, order and kinds; "=" marks one that may be left out."""
    words = []
    for each in inspect.signature(function).parameters.values():
        if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) and "*" not in words:
            words.append("*")
        if each.kind == each.VAR_KEYWORD:
            words += [f"{key}=" for key in typing.get_args(each.annotation)[0].__annotations__]
        elif each.name != "self":
            words.append(each.name + "=" * (each.default is not each.empty))
    return f"({' '.join(words)})"


def members(cls):
    """Each public member's type annotations, by its name."""
    if issubclass(cls, Enum):
        return {each.name: [] for each in cls}
    found = {}
    for base in filter(is_own, reversed(cls.__mro__)):
        found |= {name: [hint] for name, hint in inspect.get_annotations(base).items()}
        for name, member in vars(base).items():
            function = member.fget if isinstance(member, property) else member
            function = member.func if isinstance(member, cached_property) else function
            if inspect.isfunction(function):
                found[name] = list(function.__annotations__.values())
        if "__init__" in vars(base) and not is_dataclass(base):
            assigned = re.findall(r"self\.(\w+)(?:: (.*?))? = ", inspect.getsource(base.__init__))
            scope = vars(inspect.getmodule(base))
            for name, hint in assigned:
                found[name] = [scope[word] for word in re.findall(r"\w+", hint) if word in scope]
    if stated := re.search(r"Public: ([^.]*)", cls.__doc__ or ""):
        return {name: found[name] for name in re.split(r",\s+|\s+and\s+", stated[1])}
    found.pop("model_post_init", None)  # pydantic's own
    return {name: hints for name, hints in found.items() if not name.startswith("_")}


def own_classes(hints):
    for hint in hints:
        if is_own(hint):
            yield hint
        yield from own_classes(hint if isinstance(hint, list) else typing.get_args(hint))


def is_own(value):
    return inspect.isclass(value) and value.__module__.startswith("benchpack.")
