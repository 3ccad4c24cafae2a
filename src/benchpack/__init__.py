"""Declare, prove, publish and run benchmarks for LLM agents.

These names are the public API. Everything under a leading underscore may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from benchpack._base.version import __version__ as __version__

if TYPE_CHECKING:
    from benchpack._analysis.comparison import Comparison as Comparison
    from benchpack._analysis.comparison import compare as compare
    from benchpack._analysis.summary import Summary as Summary
    from benchpack._analysis.summary import summarize as summarize
    from benchpack._authoring.validation import Validation as Validation
    from benchpack._authoring.validation import validate as validate
    from benchpack._base.errors import BenchError as BenchError
    from benchpack._bundle import Bundle as Bundle
    from benchpack._bundle import open_bundle as open_bundle
    from benchpack._context import ContextPolicy as ContextPolicy
    from benchpack._context import Form as Form
    from benchpack._context import Plan as Plan
    from benchpack._engine.rescoring import rescore as rescore
    from benchpack._engine.resuming import resume as resume
    from benchpack._engine.runs import run as run
    from benchpack._engine.runs import run_async as run_async
    from benchpack._gateway import Brief as Brief
    from benchpack._gateway import Gateway as Gateway
    from benchpack._gateway import TrialStopped as TrialStopped
    from benchpack._packs import Pack as Pack
    from benchpack._packs import load as load
    from benchpack._runners import Runner as Runner
    from benchpack._scorers import Scorer as Scorer
    from benchpack._scorers.base import Scoring as Scoring
    from benchpack._spec.events import ToolResult as ToolResult
    from benchpack._spec.messages import Message as Message
    from benchpack._spec.messages import ModelError as ModelError
    from benchpack._spec.messages import Reply as Reply
    from benchpack._spec.messages import ToolCall as ToolCall
    from benchpack._spec.messages import ToolInfo as ToolInfo
    from benchpack._spec.results import Score as Score
    from benchpack._spec.results import TrialResult as TrialResult
    from benchpack._spec.tool_output import ToolError as ToolError
    from benchpack._spec.tool_output import ToolOutput as ToolOutput
    from benchpack._spec.trial import Trial as Trial
    from benchpack._tools import Tool as Tool
    from benchpack._tools import Workspace as Workspace

# Imported on first use, so that the command starts quickly.
_HOMES = {
    "BenchError": "_base.errors",
    "Brief": "_gateway",
    "Bundle": "_bundle",
    "ContextPolicy": "_context",
    "Form": "_context",
    "Comparison": "_analysis.comparison",
    "Gateway": "_gateway",
    "Message": "_spec.messages",
    "Reply": "_spec.messages",
    "ModelError": "_spec.messages",
    "Pack": "_packs",
    "Plan": "_context",
    "Runner": "_runners",
    "Score": "_spec.results",
    "Scorer": "_scorers",
    "Scoring": "_scorers.base",
    "Summary": "_analysis.summary",
    "Tool": "_tools",
    "Workspace": "_tools",
    "ToolCall": "_spec.messages",
    "ToolError": "_spec.tool_output",
    "ToolInfo": "_spec.messages",
    "ToolOutput": "_spec.tool_output",
    "ToolResult": "_spec.events",
    "Trial": "_spec.trial",
    "TrialResult": "_spec.results",
    "TrialStopped": "_gateway",
    "Validation": "_authoring.validation",
    "compare": "_analysis.comparison",
    "load": "_packs",
    "open_bundle": "_bundle",
    "rescore": "_engine.rescoring",
    "resume": "_engine.resuming",
    "run": "_engine.runs",
    "run_async": "_engine.runs",
    "validate": "_authoring.validation",
    "summarize": "_analysis.summary",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'benchpack' has no attribute {name!r}")
        return getattr(import_module(f"benchpack.{_HOMES[name]}"), name)

    def __dir__():
        return [*__all__, "__version__"]
