"""What the requests of a simulation cost, under a set of rules about caching."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from math import inf

from benchpack._spec.messages import Usage
from benchpack._spec.results import Price

RECOVERY_OUTPUT_TOKENS = 64
REFERENCE_RECOVERY_TOKENS = 1400


@dataclass(frozen=True)
class Rules:
    reference: bool = False  # DuckAgent's coarser prefixes, and its flat price for a recovery read
    free_cache_writes: bool = False
    cache_seconds: float = 300
    cache_minimum: int = 1024
    cache_step: int = 128
    starts_cached: bool = False  # an earlier conversation left the fixed prefix there


LIKELY = Rules()
REFERENCE = Rules(reference=True, free_cache_writes=True, cache_seconds=inf)
CHEAPEST = Rules(
    free_cache_writes=True, cache_seconds=inf, cache_minimum=0, cache_step=1, starts_cached=True
)


class Meter:
    """Adds up tokens by price tier, and prices them once, at the end."""

    def __init__(self, price: Price) -> None:
        tiers = sorted(price.above)
        self._tiers = tiers
        self._prices = [
            Price.model_validate(rates.model_dump(exclude={"above"}))
            for rates in (price, *map(price.above.__getitem__, tiers))
        ]
        self._sums = [[0.0, 0.0, 0.0, 0.0] for _ in self._prices]

    def add(self, prompt: int, cached: int, written: int, output: int, times: float = 1) -> None:
        sums = self._sums[bisect_left(self._tiers, prompt)]
        sums[0] += prompt * times
        sums[1] += cached * times
        sums[2] += written * times
        sums[3] += output * times

    def usages(self) -> list[Usage]:
        return [Usage(*map(round, sums)) for sums in self._sums]

    def usd(self, *, with_output: bool = True) -> float:
        usages = [u if with_output else replace(u, output_tokens=0) for u in self.usages()]
        return sum(price.cost(usage) for price, usage in zip(self._prices, usages, strict=True))


class Bill:
    """Running totals. Its methods take the plan's tokens, and count `scale` times as many."""

    def __init__(self, rules: Rules, price: Price, summary_price: Price) -> None:
        self.rules = rules
        self.scale = 1.0
        self.steps = Meter(price)
        self.summaries = Meter(summary_price)
        self.recoveries = Meter(price)
        self.turns = self.requests = self.compactions = 0
        self.tokens_saved = self.max_prompt_tokens = 0
        self.recovery_reads = self.repeat_reads = 0.0
        self.overflow: tuple[str, int] | None = None  # the first conversation to fail, and when

    def request(self, prompt: int, shared: int, output: int, whole: int) -> None:
        """`whole` is what the prompt would be if nothing had ever been left out."""
        if self.scale != 1:
            prompt, shared, whole = (round(n * self.scale) for n in (prompt, shared, whole))
        cached, written = self._cache(prompt, shared)
        self.steps.add(prompt, cached, written, output)
        self.requests += 1
        self.tokens_saved += whole - prompt
        if prompt > self.max_prompt_tokens:
            self.max_prompt_tokens = prompt

    def summary(self, read: int, written: int) -> None:
        self.summaries.add(round(read * self.scale), 0, 0, round(written * self.scale))
        self.compactions += 1

    def recovery(self, reads: float, times: int, tokens: int, prompt: int) -> None:
        """`reads` expected misses, each mended by reading `tokens` that many `times`."""
        if self.rules.reference:
            sent, cached, written = REFERENCE_RECOVERY_TOKENS + tokens, 0, 0
        else:
            sent = prompt + tokens
            cached, written = self._cache(sent, prompt)
        self.recoveries.add(sent, cached, written, RECOVERY_OUTPUT_TOKENS, reads * times)
        self.recovery_reads += reads * times
        self.repeat_reads += reads * (times - 1)

    def overflowed(self, conversation: str, turn: int) -> None:
        self.overflow = self.overflow or (conversation, turn)

    def _cache(self, prompt: int, shared: int) -> tuple[int, int]:
        """The tokens read from the cache, and those written to it."""
        rules = self.rules
        cached = shared - shared % rules.cache_step if shared >= rules.cache_minimum else 0
        writes = prompt >= rules.cache_minimum and not rules.free_cache_writes
        return cached, prompt - cached if writes else 0
