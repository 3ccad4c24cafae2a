"""Reading a bundle's tables a batch at a time."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from benchpack._base.errors import BenchError, Problem
from benchpack._base.progress import log
from benchpack._bundle import Bundle, TableName

T = TypeVar("T")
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
