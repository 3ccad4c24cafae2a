"""What one reply cost: by the provider's own word, or by its tokens and a price."""

from datetime import UTC, datetime
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from benchpack._spec.messages import Reply, Request, Usage
from benchpack._spec.results import OffPeak, OffPeakHours, Price, rates_for

# Those that put the cost in every reply: litellm's prefix, and the host.
_REPORT_COST = {"openrouter": "openrouter.ai", "xai": "api.x.ai", "perplexity": "api.perplexity.ai"}
_AMPLE_TOKENS = 32_000
_UNPRICED_CEILING = 1.0  # dollars
_MESSAGE_OVERHEAD = 20  # characters


def reports_cost(model: str, address: str | None) -> bool:
    host = urlsplit(address or "").hostname
    return model.partition("/")[0] in _REPORT_COST or host in _REPORT_COST.values()


def cost_of(reply: Reply, price: Price | None, now: datetime | None = None) -> float | None:
    """By the user's own price, else as the provider reported it, else by the listed price."""
    if not price or not reply.usage or (price.listed and reply.cost_usd is not None):
        return reply.cost_usd
    if price.off_peak and _is_off_peak(price.off_peak, now or datetime.now(UTC)):
        price = at_off_peak(price)
    cost, rates = price.cost(reply.usage), rates_for(price, reply.usage.input_tokens)
    if rates.reasoning is not None:
        reasoning = min(reply.reasoning_tokens, reply.usage.output_tokens)
        cost += reasoning * (rates.reasoning - rates.output) / 1e6
    return cost


def size_of(request: Request) -> int:
    """About how many characters its messages have."""
    return sum(
        _MESSAGE_OVERHEAD + len(each.content) + sum(len(call.arguments) for call in each.tool_calls)
        for each in request.messages
    )


def ceiling_of(size: int, price: Price | None) -> float:
    """What a call with a prompt of this size is unlikely to exceed."""
    if not price:
        return _UNPRICED_CEILING
    return price.cost(Usage(max(size, _AMPLE_TOKENS), output_tokens=_AMPLE_TOKENS))


def at_off_peak(price: Price) -> Price:
    rates = price.off_peak.rates if price.off_peak else {}
    above = {size: tier.model_copy(update=rates) for size, tier in price.above.items()}
    return price.model_copy(update={**rates, "above": above})


def _is_off_peak(off_peak: OffPeak, now: datetime) -> bool:
    weekday = now.astimezone(ZoneInfo(off_peak.weekday_timezone)).isoweekday()
    today = [hours for hours in off_peak.hours if weekday in (hours.weekdays or [weekday])]
    return any(_is_within(hours, now) for hours in today)


def _is_within(hours: OffPeakHours, now: datetime) -> bool:
    clock = now.astimezone(UTC).time()
    if hours.start < hours.end:
        return hours.start <= clock < hours.end
    return clock >= hours.start or clock < hours.end
