"""bench runs and bench query."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from benchpack._analysis.wording import arm_label, pack_label, passes
from benchpack._base.errors import ExitCode, bad_input
from benchpack._base.text import dollars
from benchpack._cli import options as shared
from benchpack._cli import output

if TYPE_CHECKING:
    from benchpack._analysis.summary import Summary

Runs = Annotated[
    Path | None, Option("--runs", metavar="DIR", help="Where the bundles are.  [default: ./runs]")
]
_ROWS_SHOWN = 1000
_RUN_KEYS = "bundle run_id created pack variant synthetic replay_of rescored_from complete"
_ARM_KEYS = "name simulated planned passed errors missing score cost_usd"


def runs(folder: Runs = None, as_json: shared.AsJson = False) -> int:
    """List past bundles, newest first."""
    from benchpack._analysis.reading import past_runs
    from benchpack._analysis.summary import summarize

    found = [summarize(bundle) for bundle in reversed(past_runs(folder))]
    if as_json:
        output.emit_json([_listed(each) for each in found])
    elif found:
        header = ["bundle", "started (UTC)", "pack", "arm", "passed", "cost"]
        output.table(header, [row for each in found for row in _rows(each)])
    else:
        output.say(f"There is no bundle under {folder or './runs'}. Start with: bench run PACK")
    return ExitCode.DONE


def _listed(run: "Summary") -> dict[str, Any]:
    arms = [{key: getattr(arm, key) for key in _ARM_KEYS.split()} for arm in run.arms]
    return {key: getattr(run, key) for key in _RUN_KEYS.split()} | {"arms": arms}


def _rows(run: "Summary") -> list[list[object]]:
    pack = pack_label(run.pack, run.variant, run.synthetic) + ", rescored" * bool(run.rescored_from)
    about = [run.bundle, run.created[:16].replace("T", " "), pack]
    return [
        [
            *(about if arm is run.arms[0] else [""] * len(about)),
            arm_label(arm.name, arm.simulated, bool(run.replay_of)),
            passes(arm),
            dollars(arm.cost_usd),
        ]
        for arm in run.arms
    ]


def query(
    sql: Annotated[
        str, Argument(metavar="SQL", help="Over trials, scores, model_calls, tool_calls and runs.")
    ],
    folder: Runs = None,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV on stdout.")] = False,
    as_json: shared.AsJson = False,
) -> int:
    """Run DuckDB SQL over the tables of all bundles."""
    from benchpack._analysis.query import query
    from benchpack._analysis.reading import past_runs
    from benchpack._base.tables import csv_text

    if as_csv and as_json:
        raise bad_input("--csv", "cannot go with --json", "Choose one.")
    if not (bundles := past_runs(folder)):
        fix = "Start with `bench run PACK`, or name a folder with --runs."
        raise bad_input(folder or "./runs", "holds no bundle", fix)
    answer = query(sql, bundles, None if as_csv or as_json else _ROWS_SHOWN + 1)
    if as_json:
        output.emit_json([dict(zip(answer.columns, row, strict=True)) for row in answer.rows])
    elif as_csv:
        output.write(csv_text(answer.columns, (map(_flat, row) for row in answer.rows)))
    else:
        output.table(answer.columns, [[*map(_cell, row)] for row in answer.rows[:_ROWS_SHOWN]])
        if len(answer.rows) > _ROWS_SHOWN:
            output.remark(f"These are the first {_ROWS_SHOWN:,} rows; --csv or --json gives all.")
    return ExitCode.DONE


def _flat(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict | bool) else value


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.12g}"
    return "NULL" if value is None else _flat(value)
