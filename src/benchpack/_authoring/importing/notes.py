"""What an import tells its user. Nothing is changed or left out without one of these."""

from dataclasses import dataclass

# By name: what happened, and what to do about it.
_WORDING = {
    "other-sheets": ("only one sheet is imported, not these", "Choose another with --sheet NAME."),
    "other-keys": (
        "these keys stand beside the list of cases, and are not imported",
        "Put what they say into pack.yaml.",
    ),
    "no-value": (
        "these cells hold an error or a formula that was never calculated, and count as blank",
        "Mend them in a spreadsheet program, save, and import again.",
    ),
    "no-prompt": (
        "promptfoo keeps its prompt in another file, so each task only lists these variables",
        'Give the prompt as a template: --task "... {{COLUMN}} ..."',
    ),
    "unseen-columns": (
        "the agent does not see these columns",
        'If it needs them, give a template: --task "... {{COLUMN}} ..."',
    ),
    "file-reference": (
        "these tasks name a file://, which is not read",
        "Put the file's text in its place.",
    ),
    "no-task": (
        "these rows have no task, and are kept in rows-without-task.jsonl",
        "Give them a task and import again, or delete that file.",
    ),
    "mended-id": (
        "these cases got a new id, as theirs was missing, taken or too long",
        "An old id is kept in the case's metadata.",
    ),
    "ambiguous-number": (
        "a comma or point may group thousands or mark decimals, and is read like this",
        "If that is wrong, write the number without grouping and with a decimal point.",
    ),
    "alternatives": (
        "these cases expect a list, and any one of its items passes",
        'If all are needed, change "any" to "all" in their scorers.',
    ),
    "form-requested": (
        'these cases expect a choice, so each task now asks for a closing line "Answer: ..."',
        "Reword that request as you like. Where several letters are expected, all are needed.",
    ),
    "not-carried": (
        "these assertions cannot be carried over, and are not checked",
        "They are kept in each case's metadata. Add a scorer in their place.",
    ),
    "no-expectation": (
        "these cases have nothing to check, so a judge decides with no reference",
        "Give each a scorer and a solution.",
    ),
    "no-solution": (
        "no solution could be derived for these cases",
        "Write one for each, or publish with --unproven.",
    ),
    "judge-only": (
        "only a judge can score these cases",
        "Run with --judge-model NAME, or give them must_include.",
    ),
    "waived": (
        "an agent that only repeats the task passes these cases, so the echo proof is waived",
        'Each has the reason under "waive". Rewording the task is better.',
    ),
    "waived-idle": (
        "a blank answer reaches these cases' threshold, so the idle and paste proofs are waived",
        'Each has the reason under "waive". Raising "pass_at" is better.',
    ),
}


@dataclass(frozen=True)
class Note:
    name: str
    text: str
    about: list[str]  # cases, rows, cells or columns
    fix: str


class Notes:
    def __init__(self) -> None:
        self._about: dict[str, list[str]] = {name: [] for name in _WORDING}

    def add(self, name: str, *about: str) -> None:
        self._about[name] += about

    def about(self, name: str) -> list[str]:
        return self._about[name]

    def all(self) -> list[Note]:
        return [
            Note(name, f"{text} ({len(about):,})", about, fix)
            for name, (text, fix) in _WORDING.items()
            if (about := self._about[name])
        ]
