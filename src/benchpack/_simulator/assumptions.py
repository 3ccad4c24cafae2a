"""What a simulation takes for granted, in the words that every report carries."""

from collections.abc import Sequence

from benchpack._models.prices import price_of
from benchpack._simulator.bill import REFERENCE_RECOVERY_TOKENS, Rules
from benchpack._simulator.built_in import BUILT_IN
from benchpack._simulator.intent import NOTE_TOKENS, IntentEstimate
from benchpack._simulator.strategy import Strategy
from benchpack._simulator.workload import Conversation
from benchpack._simulator.workload_file import FIXED_TOKENS

OF_RECORDINGS = [
    "It assumes that the agent would act the same under another policy or model. An agent that"
    " sees less may read again or go astray; no such recovery read is counted.",
    "Tokens are estimated from the text, and scaled to the provider's count for each trial."
    " Another model would count the same text differently.",
]


def of_workloads(work: Sequence[Conversation]) -> list[str]:
    notes = [
        f"Every prompt starts with a fixed {FIXED_TOKENS:,} tokens. Recovery reads are expected"
        " values, from the chances that the workload states."
    ]
    if synthetic := [each.name for each in work if each.name in BUILT_IN]:
        notes.append(
            f"Synthetic workloads, with made-up sizes and chances: {', '.join(synthetic)}."
        )
    return notes


def of_rules(rules: Rules, strategies: Sequence[Strategy]) -> list[str]:
    cache = (
        "The cache holds what a prompt shares with the one before it in its conversation, from"
        f" {rules.cache_minimum:,} tokens, in steps of {rules.cache_step}."
    )
    if rules.reference:
        cache += (
            " By the reference's rules, pressure leaves only the fixed prefix cached, writes are"
            f" free, nothing expires, and a recovery read costs {REFERENCE_RECOVERY_TOKENS:,}"
            " tokens plus what it reads."
        )
    else:
        cache += (
            f" It expires after {rules.cache_seconds:g} seconds, and writes and long prompts cost"
            " what the profile says. A recovery read is one more request with the whole prompt."
        )
    notes = [
        cache,
        "Tokens saved are counted against sending the whole history every time, with no window.",
        "No model was called, so nothing here tells how well an agent would do. The price of"
        " lossy summaries shows only in a live run.",
    ]
    for each in strategies:
        if each.estimate:
            notes.append(f"{each.name} is an estimate: a policy imitates that runner's prompts.")
        if isinstance(each.policy, IntentEstimate):
            added = f"{NOTE_TOKENS} tokens of notes to each call that has none"
            notes.append(
                f"{each.name} adds {added}, and only its system prompt and tools are cached."
            )
        if each.window:
            notes.append(f"{each.name} keeps the window of its preset, {each.window:,} tokens.")
        if (model := each.policy.summary_model) and not price_of(model):
            notes.append(f"{model} has no listed price, so its summaries cost the profile's.")
    return list(dict.fromkeys(notes))
