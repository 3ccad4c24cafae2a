"""One row for each profile and policy."""

from collections.abc import Iterable
from dataclasses import dataclass

from benchpack._context.guarded import Guarded
from benchpack._models.prices import price_of
from benchpack._simulator.bill import Bill, Rules
from benchpack._simulator.intent import IntentEstimate
from benchpack._simulator.play import Player
from benchpack._simulator.profiles import Profile
from benchpack._simulator.strategy import Strategy
from benchpack._simulator.workload import Conversation
from benchpack._spec.results import Price

_FREE = Price(input=0, output=0)


@dataclass(frozen=True)
class Row:
    """Simulated figures. After an overflow they cover only the work up to it."""

    profile: str
    policy: str
    cost_usd: float | None
    cache_hit: float
    turns: int
    requests: int
    recovery_reads: float | None  # unknown for recorded work, which does not say what it needed
    compactions: int
    max_prompt_tokens: int
    repeat_reads: float | None
    prompt_tokens: int
    cached_tokens: int
    output_tokens: int
    tokens_saved: int
    prompt_usd: float | None
    output_usd: float | None
    summaries_usd: float | None
    recovery_usd: float | None
    failed_turn: int | None
    failed_workload: str | None
    estimate: bool
    arm: str | None = None
    recorded_prompt_tokens: int | None = None


class Cell:
    """One policy on one profile: play conversations, then read the row."""

    def __init__(self, strategy: Strategy, profile: Profile, rules: Rules) -> None:
        self.strategy, self.profile = strategy, profile
        self._policy = policy = strategy.policy
        if rules.reference and isinstance(policy, Guarded):
            self._policy = policy.model_copy(update={"past_budget": "handle"})
        price = profile.price or _FREE
        summary_price = price_of(policy.summary_model) if policy.summary_model else None
        self._bill = Bill(rules, price, summary_price or price)

    def play(self, conversation: Conversation) -> None:
        window = self.strategy.window or self.profile.window
        if isinstance(self._policy, IntentEstimate):
            conversation = self._policy.reshape(conversation)
        Player(conversation, self._policy, window, self._bill).play()

    def row(self) -> Row:
        bill = self._bill
        usages = bill.steps.usages()
        prompt_tokens = sum(usage.input_tokens for usage in usages)
        cached_tokens = sum(usage.cached_tokens for usage in usages)
        steps, prompts = bill.steps.usd(), bill.steps.usd(with_output=False)
        summaries, recoveries = bill.summaries.usd(), bill.recoveries.usd()
        failed_workload, failed_turn = bill.overflow or (None, None)
        return Row(
            profile=self.profile.name,
            policy=self.strategy.name,
            cost_usd=self._usd(steps + summaries + recoveries),
            cache_hit=round(cached_tokens / max(1, prompt_tokens), 4),
            turns=bill.turns,
            requests=bill.requests,
            recovery_reads=round(bill.recovery_reads, 2),
            compactions=bill.compactions,
            max_prompt_tokens=bill.max_prompt_tokens,
            repeat_reads=round(bill.repeat_reads, 2),
            prompt_tokens=prompt_tokens,
            cached_tokens=cached_tokens,
            output_tokens=sum(usage.output_tokens for usage in usages),
            tokens_saved=bill.tokens_saved,
            prompt_usd=self._usd(prompts),
            output_usd=self._usd(steps - prompts),
            summaries_usd=self._usd(summaries),
            recovery_usd=self._usd(recoveries),
            failed_turn=failed_turn,
            failed_workload=failed_workload,
            estimate=self.strategy.estimate,
        )

    def _usd(self, amount: float) -> float | None:
        return round(float(amount), 8) if self.profile.price else None


def simulate(
    conversations: Iterable[Conversation], strategy: Strategy, profile: Profile, rules: Rules
) -> Row:
    cell = Cell(strategy, profile, rules)
    for conversation in conversations:
        cell.play(conversation)
    return cell.row()
