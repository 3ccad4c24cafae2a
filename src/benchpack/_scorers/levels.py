"""The levels that a judge chooses from, out of the ways in which people write a scale."""

from dataclasses import dataclass
from typing import Any

from benchpack._base.errors import did_you_mean
from benchpack._base.text import fold, one_line
from benchpack._base.values import as_number

_MOST = 101  # 0 to 100
_NAME_CHARS = 40  # a longer text in a list describes its level, which is named by its place
_SHAPES = "List them from worst to best, or map each name to its description or to a number."
_KEYS = {
    **dict.fromkeys(("name", "label", "level"), "name"),
    **dict.fromkeys(("value", "score", "points"), "points"),
    **dict.fromkeys(("description", "meaning", "rubric"), "description"),
}


@dataclass(frozen=True)
class Level:
    name: str
    description: str
    value: float  # from 0 to 1
    points: float | None = None  # the number that the author gave it


@dataclass(frozen=True)
class Scale:
    levels: tuple[Level, ...]  # worst first
    pass_value: float = 1

    def passes(self, level: Level) -> bool:
        return level.value >= self.pass_value - 1e-9

    @property
    def lowest_pass(self) -> Level:
        return next(filter(self.passes, self.levels))

    def named(self, verdict: object) -> Level | None:
        """A plain "pass" or "fail" is read on any scale."""
        plain = {"pass": self.lowest_pass, "fail": self.levels[0]}
        return (plain | {_key(level.name): level for level in self.levels}).get(_key(verdict))


PASS_OR_FAIL = Scale((Level("fail", "", 0), Level("pass", "", 1)))


def read_levels(written: Any) -> tuple[Level, ...]:
    """Worst first. Raises ValueError, as a validator does."""
    if isinstance(written, int):
        written = list(range(1, min(written, _MOST + 1) + 1))
    if isinstance(written, dict):
        entries = [_entry_named(name, rest) for name, rest in written.items()]
    else:
        entries = [_entry(item, place) for place, item in enumerate(written, 1)]
    if not 2 <= len(entries) <= _MOST:
        raise ValueError(f"a scale has from 2 to {_MOST} levels\n{_SHAPES}")
    if len({_key(each["name"]) for each in entries}) < len(entries):
        raise ValueError("two levels have the same name\nRename one.")
    given = [_number(each.get("points", each["name"])) for each in entries]
    points = [each for each in given if each is not None]
    if len(points) < len(entries):
        if any("points" in each for each in entries):
            raise ValueError("only some levels have a number\nGive one to each, or to none.")
        given, points = [None] * len(entries), [*range(1, len(entries) + 1)]
    low, high = min(points), max(points)
    if low == high:
        raise ValueError("all levels are worth the same\nGive the better ones higher numbers.")
    if low >= 0 and high <= 1:
        low, high = 0, 1  # they are shares already
    levels = (
        Level(str(each["name"]), str(each.get("description") or ""), (n - low) / (high - low), own)
        for each, n, own in zip(entries, points, given, strict=True)
    )
    return tuple(sorted(levels, key=lambda level: level.value))


def scale_of(levels: tuple[Level, ...], pass_at: str | float | None) -> Scale:
    """Raises ValueError unless `pass_at` lets one level pass and another fail."""
    value = levels[-1].value if pass_at is None else _value_at(levels, pass_at)
    names = [level.name for level in levels]
    if value is None or value > levels[-1].value:
        fix = did_you_mean(str(pass_at), names, "The levels")
        raise ValueError(f'"{pass_at}" is not one of the levels\n{fix}')
    scale = Scale(levels, value)
    if scale.passes(levels[0]):
        fix = f"Name a higher one. From worst to best they are: {one_line(', '.join(names), 200)}."
        raise ValueError(f"even the lowest level would pass\n{fix}")
    return scale


def _value_at(levels: tuple[Level, ...], pass_at: str | float) -> float | None:
    """A level's name, else a number on the scale, else a share."""
    for level in levels:
        if _key(pass_at) in (_key(level.name), _key(level.description)):
            return level.value
    number = _number(pass_at)
    if number is None:
        return None
    lowest = levels[0].points
    if 0 <= number <= 1 and (lowest is None or number < max(lowest, 1)):
        return number
    points = (n if each.points is None else each.points for n, each in enumerate(levels, 1))
    return next((each.value for each, n in zip(levels, points, strict=True) if n >= number), None)


def _entry(item: Any, place: int) -> dict[str, Any]:
    if not isinstance(item, dict):
        if isinstance(item, str) and len(item) > _NAME_CHARS:
            return {"name": place, "description": item}
        return _entry_named(item, None)
    if len(item) == 1 and not item.keys() & _KEYS.keys():
        return _entry_named(*next(iter(item.items())))
    details = _details(item)
    return _entry_named(details.get("name", details.get("points", place)), item)


def _entry_named(name: Any, rest: Any) -> dict[str, Any]:
    if not isinstance(name, str | int | float) or not str(name).strip() or isinstance(rest, list):
        raise ValueError(f"a level is blank, or is a list\n{_SHAPES}")
    if isinstance(rest, dict):
        return _details(rest) | {"name": name}
    return {"name": name, "description" if _number(rest) is None else "points": rest}


def _details(item: dict[Any, Any]) -> dict[str, Any]:
    for key in item:
        if key not in _KEYS:
            raise ValueError(f'unknown key "{key}" in a level\nUse name, description and value.')
    return {_KEYS[key]: value for key, value in item.items()}


def _number(value: Any) -> float | None:
    number = None if isinstance(value, bool) else as_number(value)
    return None if number is None else float(number)


def _key(name: object) -> str | float:
    number = _number(name)
    return fold(str(name)) if number is None else number
