"""Plays one conversation under one policy, and adds up the plans."""

from collections.abc import Sequence

from benchpack._context import ContextPolicy, Entry, Form, Plan, forecast_summary
from benchpack._context.guarded import Snapshot
from benchpack._simulator.bill import Bill
from benchpack._simulator.intent import IntentEstimate
from benchpack._simulator.workload import Conversation, Need, Step

SUMMARY_REQUEST_TOKENS = 256
FILE_REREADS = 3  # of a file that cannot stay in the prompt, before the agent gives up


class Player:
    def __init__(self, talk: Conversation, policy: ContextPolicy, window: int, bill: Bill) -> None:
        self.talk, self.policy, self.bill = talk, policy, bill
        self.coarse = bill.rules.reference and isinstance(policy, Snapshot)
        self.plan = Plan(window, talk.fixed_tokens, reference=self.coarse)
        self.pressure = policy.pressure_point(window) if isinstance(policy, Snapshot) else None
        self.results: list[list[int]] = []  # by turn
        self.summaries = iter(talk.summaries)
        self.whole = talk.fixed_tokens  # the prompt if nothing were ever left out
        self.last_prompt = self.last_fixed = talk.fixed_tokens if bill.rules.starts_cached else 0

    def play(self) -> None:
        plan, bill = self.plan, self.bill
        bill.scale = self.talk.scale
        stored: Sequence[Need] = ()
        for number, turn in enumerate(self.talk.turns):
            self.add([turn.user])
            self.results.append([])
            for position, step in enumerate(turn.steps):
                if not self.request(step):
                    bill.overflowed(self.talk.name, number + 1)
                    return
                if position == 0:
                    self.recover([*stored, *turn.needs_at_start])
                if position == len(turn.steps) - 1:
                    self.recover(turn.needs_at_end)
                self.add(step.entries)
            stored = turn.needs_once_stored
            bill.turns += 1
        if stored:  # the last loop is stored as if a turn followed
            self.add([Entry("user", (0,))])
            self.policy.plan(plan)
            self.recover(stored)

    def add(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            if entry.kind == "result":
                self.results[-1].append(len(self.plan.entries))
            self.plan.add(entry)
            self.whole += entry.sizes[0]

    def request(self, step: Step) -> bool:
        plan = self.plan
        plan.density = step.density
        self.policy.plan(plan)
        summarised = plan.wanted is not None and self.summarise(plan.wanted)
        if plan.tokens > plan.share(1) and plan.tokens > self.talk.fitted:
            return False
        expired = step.pause_seconds > self.bill.rules.cache_seconds
        shared = 0 if expired else self.shared_prefix(summarised)
        self.bill.request(plan.tokens, shared, step.output_tokens, self.whole)
        self.last_prompt, self.last_fixed = plan.tokens, plan.fixed
        plan.sent()
        return True

    def summarise(self, stop: int) -> bool:
        span = self.plan.span(stop)
        tokens = next(self.summaries, forecast_summary(span))
        if tokens is not None:
            self.bill.summary(span + SUMMARY_REQUEST_TOKENS, tokens)
        return self.plan.settle_summary(tokens)

    def shared_prefix(self, summarised: bool) -> int:
        """The tokens with which this prompt and the one before it both start."""
        plan = self.plan
        if plan.fixed != self.last_fixed:
            return 0
        if isinstance(self.policy, IntentEstimate):  # one message, written anew each time
            return plan.fixed - self.policy.template_tokens
        if summarised:
            return plan.fixed + (plan.size(0) if 0 in plan.pinned else 0)
        first = min(plan.changed) if plan.changed else plan.new
        if self.coarse:
            running = plan.turns[-1]
            if running < plan.new and self.under_pressure(first < plan.new):
                return plan.fixed
            if first < plan.new:  # a finished loop was stored, and perhaps older ones aged
                if first < plan.turns[-2]:
                    return plan.fixed
                first = plan.turns[-2] + 1
        if first >= plan.new:
            return self.last_prompt
        return plan.tokens - plan.total(first, len(plan.entries))

    def under_pressure(self, rewritten: bool) -> bool:
        """Whether the reference takes the running loop as rewritten, which it may not be."""
        plan = self.plan
        if rewritten or (plan.changed and type(self.policy) is Snapshot):
            return True
        return self.pressure is not None and plan.tokens > plan.share(self.pressure)

    def recover(self, needs: Sequence[Need]) -> None:
        reread = self.policy.reread
        for need in needs:
            reads = need.probability * self.missed(need)
            if not reads:
                continue
            tokens, times = need.range_tokens if reread == "range" else need.result_tokens, 1
            if reread == "file" and need.file_tokens:
                tokens = need.file_tokens
                if self.plan.fixed + tokens > self.plan.share(self.pressure or 1):
                    times = FILE_REREADS
            self.bill.recovery(reads, times, tokens, self.last_prompt)

    def missed(self, need: Need) -> float:
        """The share of what is needed that the prompt no longer holds."""
        plan, results = self.plan, self.results[need.turn]
        fullest = Form.KEEP
        if need.kind == "exact_evidence":
            results = [results[n] for n in self.talk.turns[need.turn].working_evidence]
            fullest = Form.EXCERPT
        entries, forms, start = plan.entries, plan.forms, plan.start
        kept = 0
        for index in results:
            sizes, form = entries[index].sizes, forms[index]
            kept += index >= start and (form <= fullest or sizes[form] == sizes[0])
        if not kept:
            return 1
        return 0 if need.kind == "local_detail" else 1 - kept / len(results)
