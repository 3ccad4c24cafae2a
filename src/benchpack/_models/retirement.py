"""Which models their providers have retired, by litellm's table."""

from datetime import date, timedelta

from benchpack._models.prices import listing

_NOTICE = timedelta(days=60)


def retirement_notice(model: str, today: date | None = None) -> str | None:
    """A warning for a model that is retired or soon will be, with a successor that is not."""
    today = today or date.today()
    day = _retires_on(model)
    if day is None or day > today + _NOTICE:
        return None
    tense = "was" if day <= today else "will be"
    notice = f'"{model}" {tense} retired on {day}, by litellm\'s table.'
    successor = _successor(model, today)
    return f'{notice} Use "{successor}".' if successor else f"{notice} It names no live successor."


def _retires_on(model: str) -> date | None:
    try:
        return date.fromisoformat(listing(model).get("deprecation_date", ""))
    except (ValueError, TypeError):
        return None


def _successor(model: str, today: date) -> str | None:
    """The first in the line of successors that is not retired, spelled as `model` is."""
    line = [model]
    while (name := listing(line[-1]).get("successor_model")) and name not in line:
        line.append(name)
        if (_retires_on(name) or date.max) > today:
            prefix = model.partition("/")[0] + "/"
            prefixed = prefix + str(name).removeprefix(prefix)
            return prefixed if "/" in model and listing(prefixed) else str(name)
    return None
