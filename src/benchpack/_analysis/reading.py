"""Naming bundles and arms, and reading their tables a batch at a time."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from benchpack._base.errors import BenchError, Problem, bad_input, did_you_mean
from benchpack._base.progress import log
from benchpack._bundle import Bundle, open_bundle
from benchpack._bundle.layout import TableName
from benchpack._spec.results import Arm

T = TypeVar("T")
Reference = Bundle | str | Path
_BATCH_ROWS = 2000


class DamagedTable(BenchError):
    def __init__(self, bundle: Bundle, path: Path) -> None:
        fix = "Delete it, and it is rebuilt from the bundle's trials/ folder."
        super().__init__(Problem(str(path), "is damaged", fix))
        self.bundle = bundle


def rows(bundle: Bundle, table: TableName, columns: str) -> Iterator[tuple[Any, ...]]:
    """The values of the named columns, row by row. Call it under `despite_damage`."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    names, path = columns.split(), bundle.table_path(table)
    try:
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches(_BATCH_ROWS, columns=names, use_threads=False):
                yield from zip(*(batch[name].to_pylist() for name in names), strict=True)
    except (pa.ArrowException, OSError, KeyError, UnicodeDecodeError):
        raise DamagedTable(bundle, path) from None


def despite_damage(read: Callable[[], T]) -> T:
    """Call `read`; if it meets a damaged table, again on tables made from the trials' logs."""
    mended: list[Bundle] = []
    while True:
        try:
            return read()
        except DamagedTable as error:
            if error.bundle in mended:
                raise
            log.warning("%s", error)
            error.bundle.use_scratch_tables()
            mended.append(error.bundle)


def select(reference: Reference) -> tuple[Bundle, list[Arm]]:
    """A bundle and all its arms, or the one arm of BUNDLE:ARM."""
    if isinstance(reference, Bundle):
        return reference, reference.manifest.arms
    text = str(reference)
    # Folders and model names may both hold colons.
    colons = [] if Path(text).exists() else [i for i, char in enumerate(text) if char == ":"]
    for at in reversed(colons):
        if text[:at] == "latest" or (at and Path(text[:at]).exists()):
            bundle = open_bundle(text[:at])
            return bundle, [find_arm(bundle, text[at + 1 :])]
    bundle = open_bundle(text)
    return bundle, bundle.manifest.arms


def find_arm(bundle: Bundle, name: str) -> Arm:
    """By its name, or by a runner or model that no other arm has."""
    arms, wanted = bundle.manifest.arms, name.casefold()
    found = [arm for arm in arms if arm.name.casefold() == wanted] or [
        arm
        for arm in arms
        if wanted in map(str.casefold, (arm.runner, arm.model or arm.runner))
        or wanted == f"{arm.runner}+{arm.model}".casefold()
    ]
    if len(found) == 1:
        return found[0]
    if found:
        fix = f"Name one: {', '.join(arm.name for arm in found)}."
        raise bad_input(bundle.path, f'"{name}" fits {len(found)} arms', fix)
    fix = did_you_mean(name, [arm.name for arm in arms], "Its arms")
    raise bad_input(bundle.path, f'has no arm "{name}"', fix)
