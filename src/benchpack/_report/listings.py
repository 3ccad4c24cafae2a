"""The formats that list every planned trial: JUnit XML and CSV."""

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from benchpack._base.csv_output import csv_text
from benchpack._base.text import clip, one_line, printable
from benchpack._report.boards import Board, Entry
from benchpack._report.trials import TrialRow, read_trials

_ANSWER_CHARS = 10_000  # CI servers refuse very large files
_NOT_XML = re.compile("[\ufffe\uffff]")  # beyond what `printable` escapes


def _about(entry: Entry) -> dict[str, object]:
    run, arm = entry.run, entry.arm
    return {
        "run_id": run.run_id,
        "pack": run.pack,
        "variant": run.variant,
        "synthetic": run.synthetic,
        "arm": arm.name,
        "runner": arm.runner,
        "model": arm.model,
        "simulated": arm.simulated,
        "replay_of": run.replay_of,
    }


def csv(boards: Sequence[Board]) -> str:
    def rows() -> Iterator[list[object]]:
        for board in boards:
            groups = {case.id: case.group for case in board.cases}
            for entry, trials in read_trials(board).items():
                about = _about(entry).values()
                yield from ([*about, groups[trial.case_id], *trial] for trial in trials)

    return csv_text([*_about(boards[0].entries[0]), "case_group", *TrialRow._fields], rows())


def junit(boards: Sequence[Board]) -> str:
    """A suite for each arm and a test for each trial. One that never finished is an error."""
    entries = [entry for board in boards for entry in board.entries]
    root = Element("testsuites", name="benchpack", attrib=_counts(entries))
    for board in boards:
        for entry, trials in read_trials(board).items():
            name = f"{board.title}: {entry.label}"
            seconds = f"{sum(trial.seconds or 0 for trial in trials):.3f}"
            suite = _add(root, "testsuite", name=name, time=seconds, **_counts([entry]))
            properties = _add(suite, "properties")
            for key, value in _about(entry).items():
                if value is not None:
                    text = str(value).lower() if isinstance(value, bool) else str(value)
                    _add(properties, "property", name=key, value=text)
            for trial in trials:
                _add_test(suite, name, trial, entry.run.repeats)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _counts(entries: Sequence[Entry]) -> dict[str, str]:
    return {
        "tests": str(sum(entry.figures.planned for entry in entries)),
        "failures": str(sum(entry.figures.failed for entry in entries)),
        "errors": str(sum(entry.undecided for entry in entries)),
    }


def _add_test(suite: Element, classname: str, trial: TrialRow, repeats: int) -> None:
    name = trial.case_id + f"[{trial.repeat}]" * (repeats > 1)
    test = _add(suite, "testcase", name=name, classname=classname, time=f"{trial.seconds or 0:.3f}")
    if trial.outcome != "pass":
        kind = "failure" if trial.outcome == "fail" else "error"
        _add(test, kind, trial.reason, message=one_line(trial.reason, 500), type=trial.outcome)
        if trial.answer:
            # Jenkins and GitLab take [[ATTACHMENT|path]] in this element as an order.
            answer = trial.answer.replace("[[ATTACHMENT|", "[ [ATTACHMENT|")
            _add(test, "system-out", clip(answer, _ANSWER_CHARS))


def _add(parent: Element, tag: str, text: str = "", /, **attributes: str) -> Element:
    element = SubElement(parent, tag, {key: _legal(value) for key, value in attributes.items()})
    element.text = _legal(text)
    return element


def _legal(text: str) -> str:
    return _NOT_XML.sub("\ufffd", printable(text.replace("\r\n", "\n")))
