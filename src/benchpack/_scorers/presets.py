"""Presets: named, versioned sets of scorers in YAML, found in the pack or shipped."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import Field, InstanceOf, JsonValue

from benchpack._base.errors import BenchError, did_you_mean
from benchpack._base.files import shipped_root
from benchpack._scorers.base import Scorer, Scoring
from benchpack._scorers.kinds import SCORERS, configure
from benchpack._scorers.parts import Composite, Part, uses_within
from benchpack._spec.base import Flaw, Strict, Text
from benchpack._spec.case import ScorerEntry, Step
from benchpack._spec.document import read_document
from benchpack._spec.results import DetailedScore, Score, Verdict
from benchpack._spec.scope import Scope
from benchpack._spec.trial import Trial

_FOLDER = "scorers"
_REFERENCE = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}@[0-9]{1,9}")
_SLOT = re.compile(r"\$\{(\w+)\}")

_SHOWN_FIRST: list[Verdict] = ["error", "fail", "pass", "skipped"]


class Parameter(Strict):
    description: Text
    required: bool = False
    default: JsonValue = None


class PartEntry(ScorerEntry):
    """A scorer in which ${name} stands for a parameter."""

    weight: float = Field(1, gt=0, description="Its share of the preset's value.")
    given: Text | None = Field(None, description="Only used when this parameter is given.")


class Example(Strict):
    """Steps that the preset passes or fails."""

    options: dict[str, JsonValue] = Field({}, description="The preset's parameters.")
    steps: tuple[Step, ...]


class Examples(Strict):
    pack: dict[str, JsonValue] = Field({}, description="Keys of the pack that they run in.")
    files: dict[str, str] = Field({}, description="That pack's files.")
    case: dict[str, JsonValue] = Field({}, description="Keys of their case.")
    passing: dict[str, Example] = Field({}, description="By what each shows.")
    failing: dict[str, Example] = Field({}, description="By what each gets wrong.")


class PresetFile(Strict):
    """scorers/NAME@VERSION.yaml."""

    description: Text
    parameters: dict[str, Parameter] = Field({}, description="The keys that a pack may give it.")
    parts: tuple[PartEntry, ...] = Field(min_length=1, description="All must pass.")
    examples: Examples | None = None


class Combined(Composite):
    """The scorer that a preset becomes: weighted parts, all of which must pass."""

    parts: tuple[InstanceOf[Part], ...]
    number: int  # the preset's version

    def members(self) -> Sequence[Part]:
        return self.parts

    def own_version(self) -> int:
        return self.number

    async def score(self, trial: Trial, scoring: Scoring) -> Score:
        scored = await self.score_parts(trial, scoring)
        scored.sort(key=lambda pair: _SHOWN_FIRST.index(pair[1].verdict))
        verdict = scored[0][1].verdict
        # Beside a failure, the details of what passed would only hide the cause.
        evidence = "; ".join(
            f"{part.name} (pass)"
            if score.verdict == "pass" and verdict != "pass"
            else f"{part.name} ({score.verdict}): {score.evidence}"
            for part, score in scored
        )
        if verdict in ("error", "skipped"):
            return Score(value=None, verdict=verdict, evidence=evidence)
        counted = [(part.weight, score.value) for part, score in scored if score.value is not None]
        value = sum(weight * each for weight, each in counted) / sum(w for w, _ in counted)
        return DetailedScore(
            value=min(value, 1),
            verdict=verdict,
            evidence=evidence,
            fields=[field for _, score in scored for field in score.fields],
            pitfalls=sorted({name for _, score in scored for name in score.pitfalls}),
            unchecked=[part.name for part, score in scored if score.verdict == "skipped"],
        )


def build_scorer(entry: ScorerEntry, scope: Scope) -> tuple[Scorer | None, list[Flaw]]:
    """The scorer that an entry names, or its flaws. No code of the pack is run."""
    try:
        if path := _find(entry.use, scope.folder):
            stat = path.stat()
            return _combine(entry, _read(path, stat.st_mtime_ns, stat.st_size), scope)
        if kind := SCORERS.find(entry.use):
            return configure(kind, entry.options, scope)
    except BenchError as error:
        return None, [Flaw(("use",), f"{p.place}: {p.cause}", p.fix) for p in error.problems]
    known = [*SCORERS.names(), *_preset_names(scope.folder)]
    fix = did_you_mean(entry.use, known, "Kinds and presets")
    return None, [Flaw(("use",), f'unknown scorer "{entry.use}"', fix)]


def preset_files(entries: Iterable[ScorerEntry], pack_folder: Path) -> dict[str, Path]:
    """The file of each preset in use, by the path that its copy has in a pack."""
    uses = {use for entry in entries for use in uses_within(entry.use, entry.options)}
    found = {use: _find(use, pack_folder) for use in sorted(uses)}
    return {f"{_FOLDER}/{use}.yaml": path for use, path in found.items() if path}


def _folders(pack_folder: Path) -> list[Path]:
    return [pack_folder / _FOLDER, shipped_root() / _FOLDER]


def _find(use: str, pack_folder: Path) -> Path | None:
    if not _REFERENCE.fullmatch(use):
        return None
    paths = (folder / f"{use}.yaml" for folder in _folders(pack_folder))
    return next((path for path in paths if path.is_file()), None)


def _preset_names(pack_folder: Path) -> list[str]:
    names = {path.stem for folder in _folders(pack_folder) for path in folder.glob("*@*.yaml")}
    return sorted(filter(_REFERENCE.fullmatch, names))


@lru_cache(maxsize=256)
def _read(path: Path, modified_ns: int, size: int) -> PresetFile:
    """The time and the size only key the cache, so that an edited file is read again."""
    document = read_document(path)
    preset = document.build(PresetFile, document.data)
    if preset:
        document.report(_check_parts(preset))
    if document.problems or not preset:
        raise BenchError(*document.problems)
    return preset


def _check_parts(preset: PresetFile) -> Iterator[Flaw]:
    for index, part in enumerate(preset.parts):
        if part.use not in SCORERS.built_in and part.use not in SCORERS.names():
            fix = did_you_mean(part.use, SCORERS.names(), "A part is one of the kinds")
            yield Flaw(("parts", index, "use"), f'unknown scorer "{part.use}"', fix)
        for name in [*_SLOT.findall(repr(part.options)), *filter(None, [part.given])]:
            if name not in preset.parameters:
                fix = did_you_mean(name, preset.parameters, "Parameters")
                yield Flaw(("parts", index), f'unknown parameter "{name}"', fix)


def _check_options(options: Mapping[str, Any], preset: PresetFile) -> Iterator[Flaw]:
    for key in options:
        if key not in preset.parameters:
            fix = did_you_mean(key, preset.parameters, "Valid keys")
            yield Flaw((key,), f'unknown key "{key}"', fix)
    for name, parameter in preset.parameters.items():
        if parameter.required and options.get(name) is None:
            yield Flaw((name,), f'"{name}" is missing', f"Add it. {parameter.description}")


def _combine(
    entry: ScorerEntry, preset: PresetFile, scope: Scope
) -> tuple[Scorer | None, list[Flaw]]:
    if flaws := list(_check_options(entry.options, preset)):
        return None, flaws
    values = {name: each.default for name, each in preset.parameters.items()} | entry.options
    parts = []
    for part in preset.parts:
        kind = SCORERS.find(part.use)
        if kind is None or (part.given and values[part.given] is None):
            continue
        filled = {key: _fill(value, values) for key, value in part.options.items()}
        options = {key: value for key, value in filled.items() if value is not None}
        if inner := next(filter(_REFERENCE.fullmatch, uses_within(part.use, options)), None):
            cause = f'its part "{part.name or part.use}" names the preset "{inner}"'
            flaws.append(Flaw((), cause, "A preset is made of kinds: write that one's parts out."))
            continue
        scorer, wrong = configure(kind, options, scope)
        flaws += [_at_parameter(flaw, part) for flaw in wrong]
        if scorer:
            parts.append(Part(part.name or part.use, part.use, scorer, part.weight))
    if not parts and not flaws:
        fix = f"Give at least one of: {', '.join(preset.parameters)}."
        flaws.append(Flaw((), f"{entry.use} has nothing to check", fix))
    if flaws:
        return None, list(dict.fromkeys(flaws))
    return Combined(parts=tuple(parts), number=int(entry.use.rpartition("@")[2])), []


def _fill(value: Any, values: Mapping[str, Any]) -> Any:
    """A slot that stands alone keeps its parameter's type; within text it becomes text."""
    if isinstance(value, dict):
        return {key: _fill(item, values) for key, item in value.items()}
    if isinstance(value, list):
        return [_fill(item, values) for item in value]
    if not isinstance(value, str):
        return value
    if whole := _SLOT.fullmatch(value):
        return values[whole[1]]
    return _SLOT.sub(lambda slot: _as_text(values[slot[1]]), value)


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_as_text, value))
    return "" if value is None else str(value)


def _at_parameter(flaw: Flaw, part: PartEntry) -> Flaw:
    """A part's flaw, moved to the parameter that the user wrote."""
    key = str(flaw.path[0]) if flaw.path else ""
    if slot := _SLOT.fullmatch(str(part.options.get(key))):
        cause = flaw.cause.replace(f'"{key}"', f'"{slot[1]}"', 1)
        return Flaw((slot[1], *flaw.path[1:]), cause, flaw.fix)
    return Flaw((), f'its part "{part.name or part.use}": {flaw.cause}', flaw.fix)
