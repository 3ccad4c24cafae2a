"""How figures are put in words, alike in the terminal and in reports."""

from benchpack._base.text import count
from benchpack._base.text import dollars as dollars


def percent(share: float | None) -> str:
    """Never 0% or 100% unless it is."""
    if share is None:
        return "unknown"
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share * 100:.1f}".removesuffix(".0") + "%"


def percent_range(interval: tuple[float, float]) -> str:
    return " to ".join(map(percent, interval))


def points(gap: float) -> str:
    """The size of a gap between two rates."""
    size = f"{abs(gap) * 100:.3g}"
    return f"{size} point" + ("" if size == "1" else "s")


def amount(number: float | None, decimals: int = 0) -> str:
    return "unknown" if number is None else f"{number:,.{decimals}f}"


def passed_of(passed: int, planned: int, errors: int = 0, missing: int = 0) -> str:
    """Such as "3 of 5, 1 error": trials with no verdict are counted and named."""
    parts = [f"{passed:,} of {planned:,}"]
    parts += [count(errors, "error")] if errors else []
    parts += [f"{missing:,} not run"] if missing else []
    return ", ".join(parts)


def arm_label(name: str, simulated: bool, replayed: bool = False) -> str:
    if simulated:
        return name if name == "simulated" else f"{name} (simulated)"
    return f"{name} (replay)" if replayed else name


def pack_label(pack: str, variant: str | None, synthetic: bool) -> str:
    return pack + (f", variant {variant}" if variant else "") + " (synthetic data)" * synthetic
