"""Logged model replies, offered again for the same prompts. Resume and replay both use this."""

from collections.abc import Sequence

from benchpack._base.text import one_line
from benchpack._gateway.stopping import TrialStopped
from benchpack._spec.events import ModelCall
from benchpack._spec.messages import Message, Purpose, Request
from benchpack._spec.trial import Prompt, Trial


class Recording:
    def __init__(self, trial: Trial, *, replaying: bool = False) -> None:
        """While `replaying` there is no model, so a prompt that was never logged ends the trial."""
        self._prompts = list(trial.prompts())
        self._end = trial.end
        self._replaying = replaying

    @classmethod
    def for_new_attempt(cls, earlier: Sequence[Trial]) -> "Recording":
        """The agent's replies are paid for already. What failed is asked anew, as is the judge."""
        recording = cls(earlier[-1])
        recording._prompts = [
            prompt
            for trial in reversed(earlier)
            for prompt in trial.prompts()
            if prompt.call.reply and prompt.call.purpose != "judge" and not prompt.call.reused
        ]
        return recording

    def take(self, purpose: Purpose, request: Request, step: int) -> ModelCall | None:
        messages, tools = list(request.messages), list(request.tools)
        same_purpose = [prompt for prompt in self._prompts if prompt.call.purpose == purpose]
        for prompt in same_purpose:
            if prompt.messages == messages and prompt.tools == tools:
                self._prompts = [other for other in self._prompts if other is not prompt]
                return prompt.call
        if not self._replaying:
            return None
        if not same_purpose and self._end and self._end.stop_reason != "answer":
            raise TrialStopped(self._end.stop_reason, self._end.error or "")
        change = _change(same_purpose[0], messages) if same_purpose else "no reply was recorded"
        raise TrialStopped("diverged", f"the replay diverges at step {step}: {change}")


def _change(recorded: Prompt, messages: Sequence[Message]) -> str:
    for then, now in zip(recorded.messages, messages, strict=False):
        if then != now:
            pairs = enumerate(zip(then.content, now.content, strict=False))
            shorter = min(len(then.content), len(now.content))
            start = max(0, next((i for i, (a, b) in pairs if a != b), shorter) - 20)
            was, is_now = (one_line(each.content[start:], 80) for each in (then, now))
            return f'a {now.role} message was "{was}" and is now "{is_now}"'
    if len(recorded.messages) != len(messages):
        return f"the prompt had {len(recorded.messages)} messages and now has {len(messages)}"
    return "the tools on offer differ"
