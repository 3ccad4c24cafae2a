"""What a run prints at its end, and its exit code."""

from benchpack._base.errors import ExitCode
from benchpack._bundle import Bundle
from benchpack._cli import output


def conclude(bundle: Bundle, as_json: bool) -> int:
    manifest, results = bundle.manifest, list(bundle.results())
    passed = sum(result.outcome == "pass" for result in results)
    errors = sum(result.outcome == "error" for result in results)
    if as_json:
        counts = {"planned": manifest.planned, "passed": passed, "errors": errors}
        output.emit_json({"bundle": bundle.path, **counts})
    else:
        output.say(f"{passed} of {manifest.planned} passed, {errors} errors")
        for result in results:
            if result.outcome != "pass":
                output.say(f"  {result.outcome} {result.arm} {result.case_id}: {result.reason}")
        output.say(f"Bundle: {bundle.path}")
    if bundle.stopped:
        output.remark(bundle.stopped)
    if errors or len(results) < manifest.planned:
        return ExitCode.INCOMPLETE
    under = passed < (manifest.settings.fail_under or 0) * manifest.planned
    return ExitCode.GATE if under else ExitCode.DONE
