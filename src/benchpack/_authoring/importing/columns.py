"""Which column is the task, and which the expected answer."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from benchpack._authoring.importing.notes import Notes
from benchpack._authoring.importing.records import text_of
from benchpack._base.errors import BenchError, Problem, bad_input, did_you_mean
from benchpack._base.text import fold_name

# Each role's usual names, then those that count only if none of the usual ones is there.
_TASK = (
    "task question questions prompt input query problem instruction userinput frage pregunta 问题",
    "q text message utterance request",
)
_EXPECT = (
    "expected expect expectedanswer expectedoutput expectedresponse expectedresult answer answers"
    " ideal idealanswer target reference referenceanswer groundtruth groundtruths gold goldanswer"
    " goldenanswer correctanswer finalanswer antwort réponse respuesta 答案",
    "a output response completion solution label result",
)
_ID = ("id", "caseid testid taskid questionid qid uid uuid")
_GROUP = ("group", "category")
_REMARKS = ("note notes comment comments description difficulty tags source metadata unnamed1",)
_CONTEXT = ("context contexts passage document choices options system systemprompt",)
_ASSERTIONS = re.compile(r"__expected\d*|assert", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{\{\s*([^{}]*?)\s*\}\}")


@dataclass(frozen=True)
class Columns:
    task: str  # a column, or a template
    expect: list[str]
    id: str | None
    group: str | None
    metadata: list[str]
    guessed: list[str]


def known_names(task: str | None, expect: str | None) -> list[str]:
    """Names by which a header is told from a title."""
    given = [task or "", expect or "", *_PLACEHOLDER.findall(task or "")]
    usual = " ".join([_TASK[0], _EXPECT[0], *_ID, *_GROUP]).split()
    spaced = ["expected_answer", "expected_output", "ground_truth", "__expected", "__expected1"]
    return [*filter(None, given), *usual, *spaced]


def holds_assertions(column: str) -> bool:
    return bool(_ASSERTIONS.fullmatch(column))


def fill(template: str, values: Mapping[str, Any]) -> str:
    """A placeholder that names no column stays as it is."""
    if "{{" not in template:
        return template
    by_name = {fold_name(column): value for column, value in values.items()}
    return _PLACEHOLDER.sub(lambda m: text_of(by_name.get(fold_name(m[1]), m[0])), template)


def placeholders(template: str) -> list[str]:
    return _PLACEHOLDER.findall(template)


def choose_columns(
    names: Sequence[str], task: str | None, expect: str | None, place: str, notes: Notes
) -> Columns:
    guessed = [role for role, given in {"task": task, "expect": expect}.items() if given is None]
    expected = [_column(expect, names, "--expect")] if expect else []
    if expect is None:
        expected = list(filter(holds_assertions, names))
    task = None if task is None else _given_task(task, names)
    used = [*expected, *_used_by(task, names)]
    free = [name for name in names if name not in used and not name.startswith("__")]
    id_, group = (next(iter(_named(free, role)), None) for role in (_ID, _GROUP))
    if task is None and any(map(holds_assertions, expected)):
        task = _promptfoo_task([name for name in free if name not in (id_, "description")], notes)
    free = [name for name in free if name not in (id_, group)]
    open_roles = {"task": task is None, "expect": expect is None and not expected}
    found = _guess([role for role, is_open in open_roles.items() if is_open], free, names, place)
    task = task or found["task"][0]
    expected = expected or found.get("expect", [])
    rest = [name for name in names if name not in (task, *expected, id_)]
    seen = _used_by(task, names)
    notes.add("unseen-columns", *(name for name in _named(rest, _CONTEXT) if name not in seen))
    return Columns(task, expected, id_, group, rest, guessed)


def _guess(
    roles: list[str], free: list[str], names: Sequence[str], place: str
) -> dict[str, list[str]]:
    found = {role: _named(free, _TASK if role == "task" else _EXPECT) for role in roles}
    taken = [*(name for each in found.values() for name in each), *_named(free, _REMARKS)]
    rest = [name for name in free if name not in taken and name not in _named(free, _CONTEXT)]
    missing = [role for role in roles if not found[role]]
    if len(missing) == 1 and len(rest) == 1:
        found[missing[0]] = rest
    problems = []
    for role, columns in found.items():
        what = "the task" if role == "task" else "the expected answer"
        other = ', or a template: --task "... {{COLUMN}} ..."' if role == "task" else "."
        fix = f"Name it with --{role} COLUMN{other}"
        if len(columns) > 1:
            problems.append(Problem(place, f"{what} could be in {_either(columns)}", fix))
        elif not columns and (rest or role == "task"):
            cause = f"cannot tell whether {what} is in {_either(rest or names)}"
            problems.append(Problem(place, cause, f"{fix}\nThe first row must name the columns."))
    if problems:
        raise BenchError(*problems)
    return found


def _promptfoo_task(variables: list[str], notes: Notes) -> str | None:
    if len(variables) == 1 and _named(variables, _TASK):
        return variables[0]
    notes.add("no-prompt", *variables)
    return "\n".join(f"{name}: {{{{{name}}}}}" for name in variables) or None


def _given_task(task: str, names: Sequence[str]) -> str:
    if task in names or not placeholders(task):
        return _column(task, names, "--task")
    for name in placeholders(task):
        _column(name, names, "--task")
    return task


def _used_by(task: str | None, names: Sequence[str]) -> list[str]:
    if task is None or task in names:
        return [task] if task else []
    return [_column(name, names, "--task") for name in placeholders(task)]


def _column(given: str, names: Sequence[str], option: str) -> str:
    for name in names:
        if fold_name(name) == fold_name(given):
            return name
    raise bad_input(option, f'there is no column "{given}"', did_you_mean(given, names, "Columns"))


def _named(columns: Sequence[str], tiers: Sequence[str]) -> list[str]:
    for tier in tiers:
        if found := [column for column in columns if _bare(column) in tier.split()]:
            return found
    return []


@lru_cache(maxsize=1024)
def _bare(column: str) -> str:
    return re.sub(r"^(in|out)puts\.|[\W_]", "", fold_name(column))


def _either(columns: Sequence[str]) -> str:
    return " or ".join(f'"{column[:60]}"' for column in columns[:20])
