"""bench validate and publish."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from benchpack._base.errors import ExitCode
from benchpack._base.text import clip, count
from benchpack._cli import options as shared
from benchpack._cli import output

if TYPE_CHECKING:
    from benchpack._authoring.validation import Finding, Validation

Ignore = Annotated[
    list[str] | None, Option(metavar="NAME", help="Switch a warning off. Repeatable.")
]
_SHOWN_PROBLEMS = 100
_SHOWN_WARNINGS = 5  # of each name


def validate(
    pack: shared.PackReference,
    variant: shared.Variant = None,
    data_dir: shared.DataDir = None,
    judge_model: shared.JudgeModel = None,
    api_base: shared.ApiBase = None,
    ignore: Ignore = None,
    registry: shared.Registry = None,
    allow_code: shared.AllowCode = False,
    as_json: shared.AsJson = False,
) -> int:
    """Prove a pack sound: solutions pass; pitfalls and lazy agents fail."""
    from benchpack._authoring.validation import validate

    with output.progress_bars() as progress:
        result = validate(
            pack,
            registry=registry,
            variant=variant,
            data_dir=data_dir,
            judge_model=judge_model,
            api_base=api_base,
            ignore=ignore,
            allow_code=allow_code,
            progress=progress,
        )
    _show_findings(result.warnings, "warning: ", _SHOWN_WARNINGS)
    _show_findings(result.problems, "", _SHOWN_PROBLEMS)
    if as_json:
        output.emit_json(result)
    else:
        _show_verdict(result)
    return ExitCode.DONE if result.ok else ExitCode.GATE


def publish(
    folder: Annotated[str, Argument(metavar="FOLDER", help="The pack's folder.")],
    registry: shared.Registry = None,
    unproven: Annotated[
        bool, Option("--unproven", help="Publish cases that have no solution, and record that.")
    ] = False,
    allow_secret: Annotated[
        list[str] | None,
        Option(metavar="PATH", help="A file in the pack that only looks secret. Repeatable."),
    ] = None,
    data_dir: shared.DataDir = None,
    judge_model: shared.JudgeModel = None,
    api_base: shared.ApiBase = None,
    ignore: Ignore = None,
    allow_code: Annotated[bool, Option("--allow-code", hidden=True)] = False,  # a folder needs none
    as_json: shared.AsJson = False,
) -> int:
    """Validate a pack, and add it to a registry for good."""
    from benchpack._authoring.publishing import publish

    with output.progress_bars() as progress:
        done = publish(
            folder,
            registry,
            {
                "data_dir": data_dir,
                "judge_model": judge_model,
                "api_base": api_base,
                "ignore": [*(ignore or ()), "secret-file"],
                "progress": progress,
            },
            unproven=unproven,
            allow_secrets=allow_secret or (),
        )
    release = done.release
    _show_findings(done.validation.warnings, "warning: ", _SHOWN_WARNINGS)
    if as_json:
        where = {"registry": done.registry, "changed": done.changed}
        output.emit_json(release.describe() | where | {"validation": done.validation})
    elif done.changed:
        import shlex

        _show_verdict(done.validation)
        marked = ", marked as unproven" * release.entry.unproven
        output.say(f"Published {release} ({count(done.files, 'file')}{marked}) to {done.registry}")
        output.say(f"Digest: {release.entry.digest}")
        output.say(f"Run it: bench run {release} --registry {shlex.quote(done.registry)}")
    else:
        output.say(f"{release} is already published with this content. Nothing changed.")
    return ExitCode.DONE


def _show_findings(findings: Sequence["Finding"], prefix: str, most: int) -> None:
    seen: Counter[str] = Counter()
    for finding in findings:
        seen[finding.name] += 1
        if seen[finding.name] <= most:
            output.remark(f"{prefix}{finding}")
    for name, times in seen.items():
        if times > most:
            output.remark(f"{prefix}and {times - most:,} more [{name}]; --json lists all")


def _show_verdict(result: "Validation") -> None:
    name = result.pack + (f" (variant {result.variant})" if result.variant else "")
    warnings = count(len(result.warnings), "warning")
    if result.ok:
        output.say(f"{name} is valid: {count(result.cases, 'case')}, {warnings}.")
    else:
        output.say(f"{name} is not valid: {count(len(result.problems), 'problem')}, {warnings}.")
    waived = Counter(proof for proofs in result.waivers.values() for proof in proofs)
    lines = {
        "Proofs that hold": [f"{proof} {times:,}" for proof, times in result.proofs.items()],
        "Waived": [f"{proof} {times:,}" for proof, times in waived.items()],
        "Not proved": result.unproven,
        "Failed": [f"{each.case} ({each.name})" for each in result.problems if each.case],
    }
    for label, items in lines.items():
        if items:
            output.say(f"  {label}: {clip(', '.join(items), 300)}")
    if result.warnings:
        output.say("  Switch a warning off with --ignore NAME, or ignore_warnings in pack.yaml.")
