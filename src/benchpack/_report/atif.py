"""Trials in Harbor's Agent Trajectory Interchange Format."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path
from typing import Any

from benchpack._analysis.summary import pack_name
from benchpack._analysis.traces import Trace, read_trace
from benchpack._base.errors import bad_input
from benchpack._base.files import folder_name, write_atomic
from benchpack._base.progress import Progress, no_progress
from benchpack._bundle import Reference, TrialKey, select_arms
from benchpack._spec.events import End, Event, ModelCall, Note, Start, ToolResult, Turn
from benchpack._spec.messages import ToolCall
from benchpack._spec.results import Arm, RunManifest
from benchpack._spec.trial import Trial

_VERSION = "ATIF-v1.7"  # the first with `llm_call_count`, by which a step says it had no model
_OUTCOME = {"outcome", "stop_reason", "reason", "score", "delivered", "violations", "scores"}
Json = dict[str, Any]


@dataclass(frozen=True)
class Export:
    out: Path
    planned: int
    written: int
    partial: int  # of those written: unfinished, or with a damaged log


def export_atif(reference: Reference, out: Path | None, progress: Progress = no_progress) -> Export:
    """Write each trial's last attempt as trials/ARM/CASE/REPEAT/trajectory.json."""
    bundle, arms = select_arms(reference)
    manifest = bundle.manifest
    out = out or Path(folder_name(f"{manifest.run_id}-atif"))
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise bad_input(out, "is not an empty folder", "Choose a new one with --out.")
    repeats = range(1, manifest.settings.repeats + 1)
    planned, written, partial = len(arms) * len(manifest.cases) * len(repeats), 0, 0
    for done, (arm, case, repeat) in enumerate(product(arms, manifest.cases, repeats), 1):
        trace = read_trace(bundle, arm, case.id, repeat)
        if trace.events:
            text = json.dumps(_trajectory(manifest, arm, trace), indent=1, ensure_ascii=False)
            folder = TrialKey(arm.name, case.id, repeat).folder(out)
            write_atomic(folder / "trajectory.json", text + "\n")
            written += 1
            partial += bool(trace.damaged_lines or not trace.result)
        progress("trials", done, planned)
    return Export(out, planned, written, partial)


def _trajectory(manifest: RunManifest, arm: Arm, trace: Trace) -> Json:
    trial, steps = Trial(trace.events, trace.folder), _Steps(arm.simulated)
    for event in trace.events:
        steps.add(event)
    tools = next((call.tools for call in trial.model_calls if call.tools), [])
    usage, result = trial.usage, trace.result
    totals = _given(
        total_prompt_tokens=usage and usage.input_tokens,
        total_completion_tokens=usage and usage.output_tokens,
        total_cached_tokens=usage and usage.cached_tokens,
        total_cost_usd=trial.cost_usd,
    )
    trial_id = f"{manifest.run_id}/{arm.name}/{trace.case_id}/{trace.repeat}"
    return _given(
        schema_version=_VERSION,
        session_id=trial_id,
        agent=_given(
            name=arm.runner,
            version=manifest.versions.get("benchpack", "unknown"),
            model_name=arm.model,
            tool_definitions=[{"type": "function", "function": asdict(tool)} for tool in tools],
        ),
        steps=steps.steps,
        notes=" ".join(_labels(manifest, trace)) or None,
        final_metrics=({} if arm.simulated else totals) | {"total_steps": len(steps.steps)},
        extra={
            "run_id": manifest.run_id,
            "pack": pack_name(manifest),
            "pack_digest": manifest.pack.digest,
            "arm": arm.name,
            "case_id": trace.case_id,
            "repeat": trace.repeat,
            "attempt": trace.attempt,
            "simulated": arm.simulated,
            "synthetic": manifest.pack.synthetic,
            **(result.model_dump(mode="json", include=_OUTCOME) if result else {}),
        },
    )


def _labels(manifest: RunManifest, trace: Trace) -> Iterator[str]:
    if trace.simulated:
        yield "Simulated: these steps were written down, and no model chose them."
    if manifest.pack.synthetic:
        yield "The data is synthetic."
    if manifest.settings.replay:
        yield "A replay: the replies and costs are those of an earlier run."
    if trace.damaged_lines or not trace.result:
        yield "Partial: the trial is unfinished, or its record is damaged."


class _Steps:
    def __init__(self, simulated: bool) -> None:
        self.steps: list[Json] = []
        self._simulated = simulated
        self._callers: dict[str, Json] = {}  # the step of each call that awaits its result
        self._said = ""

    def add(self, event: Event) -> None:
        match event:
            case Start():
                if event.system:
                    self._step("system", event.system, timestamp=event.time)
                self._step("user", event.task, timestamp=event.time)
            case ModelCall(purpose="agent" | "summary"):
                self._model_call(event)
            case ToolResult():
                self._tool_result(event)
            case Turn(via="message"):
                self._say(event.said)
                if event.reply is not None:
                    self._step("user", event.reply)
            case Note():
                self._step("system", event.text, extra={"note": event.kind})
            case End():
                self._say(event.answer)

    def _step(self, source: str, message: str, **fields: Any) -> Json:
        number = len(self.steps) + 1
        self.steps.append(_given(step_id=number, source=source, message=message, **fields))
        return self.steps[-1]

    def _say(self, text: str) -> None:
        """For an agent whose model calls were not seen."""
        if text and text != self._said:
            self._said = self._step("agent", text)["message"]

    def _model_call(self, call: ModelCall) -> None:
        usage, reply = call.usage, call.reply
        metrics = _given(
            prompt_tokens=usage and usage.input_tokens,
            completion_tokens=usage and usage.output_tokens,
            cached_tokens=usage and usage.cached_tokens,
            cost_usd=call.cost_usd,
        )
        if reply is None:
            self._step("system", call.error or "", extra={"failed_model_call": call.purpose})
        elif call.purpose == "summary":
            # ATIF allows metrics on the agent's steps only.
            self._step("system", reply.content, extra={"purpose": "summary", "metrics": metrics})
        else:
            step = self._step(
                "agent",
                reply.content,
                model_name=None if self._simulated else call.model,
                tool_calls=[_tool_call(each) for each in reply.tool_calls] or None,
                metrics=None if self._simulated else metrics,
                llm_call_count=int(not self._simulated),
            )
            self._said = reply.content
            self._callers |= {each.id: step for each in reply.tool_calls}

    def _tool_result(self, event: ToolResult) -> None:
        step = self._callers.pop(event.call_id, None)
        if step is None:
            call = ToolCall(event.call_id, event.tool, json.dumps(event.args or {}))
            step = self._step("agent", "", tool_calls=[_tool_call(call)])
        extra = _given(status=event.status, fault=event.fault)
        result = {"source_call_id": event.call_id, "content": event.text, "extra": extra}
        step.setdefault("observation", {"results": []})["results"].append(result)


def _tool_call(call: ToolCall) -> Json:
    named = {"tool_call_id": call.id, "function_name": call.name}
    try:
        arguments = json.loads(call.arguments or "{}")
        json.dumps(arguments, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        arguments = None
    if isinstance(arguments, dict):
        return {**named, "arguments": arguments}
    return {**named, "arguments": {}, "extra": {"unparsed_arguments": call.arguments}}


def _given(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
