"""One plug-in of each sort. A class's fields are its keys in YAML."""

from collections.abc import Mapping
from typing import Any

from benchpack import (
    Brief,
    ContextPolicy,
    Form,
    Gateway,
    Plan,
    Runner,
    Score,
    Scorer,
    Scoring,
    Tool,
    ToolInfo,
    ToolOutput,
    Trial,
    Workspace,
)


class OneShot(Runner):
    """Answers in one step, with no tools."""

    async def run(self, brief: Brief, gateway: Gateway) -> str:
        return (await gateway.complete(brief.messages(), tools=())).message.content


class CountWords(Tool):
    def info(self) -> ToolInfo:
        path = {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}
        return ToolInfo("count_words", "Count the words in a file.", path)

    async def call(self, args: Mapping[str, Any], workspace: Workspace) -> ToolOutput:
        words = len(workspace.read_text(args["path"]).split())
        return ToolOutput(f"The file {args['path']} has {words} words.")


class Concise(Scorer):
    most_words: int = 50

    async def score(self, trial: Trial, scoring: Scoring) -> Score:
        words = len(trial.answer.split())
        passed = 0 < words <= self.most_words
        verdict = "pass" if passed else "fail"
        return Score(value=float(passed), verdict=verdict, evidence=f"{words} words")


class NewestOnly(ContextPolicy):
    """Shows each tool output once."""

    def plan(self, plan: Plan) -> None:
        for index in plan.results(above=Form.DROP):
            if index < plan.new:
                plan.show(index, Form.DROP)
