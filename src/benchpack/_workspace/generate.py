"""Files that a pack's SQL makes, and the hash of their rows. It imports pyarrow, which is slow."""

import asyncio
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchpack._base.errors import bad_input
from benchpack._base.files import link_files, sha256_file
from benchpack._workspace.cache import Hashes
from benchpack._workspace.sql import SqlError, SqlPool, SqlSession
from benchpack._workspace.sql.common import DATA_SECONDS

_FORMATS = {
    ".parquet": "FORMAT parquet",
    ".csv": "FORMAT csv, HEADER",
    ".json": "FORMAT json, ARRAY",
    ".jsonl": "FORMAT json",
}
_BATCH_ROWS = 32_768  # small enough to stay in the processor's cache
_WORD = pa.uint64()
_ODD = pa.scalar(0x9E3779B97F4A7C15, _WORD)
_NULL = pa.scalar(0xD6E8FEB86659FD93, _WORD)
_HALF = pa.scalar(32, _WORD)


async def generate(
    path: str, sql: str, earlier: Mapping[str, Path], pool: SqlPool, draft: Path
) -> Hashes:
    """Write the rows of `sql`, which can read the `earlier` data items, to `draft`."""
    folder = draft.parent / "sql"
    link_files(earlier, folder)
    ending = PurePosixPath(path).suffix
    # Dot files are no part of a pack, so these names are free.
    rows, output = ".rows.parquet", f".rows{ending}"
    query = "(\n" + sql.strip().rstrip("; \t\n") + "\n)"
    if output == rows:
        script = f"COPY {query} TO '{rows}' (FORMAT parquet)"
    else:
        script = (
            f"CREATE TABLE generated_rows AS {query};"
            f"COPY generated_rows TO '{rows}' (FORMAT parquet);"
            f"COPY generated_rows TO '{output}' ({_FORMATS[ending]})"
        )
    session = SqlSession(pool, folder, earlier)
    try:
        await session.run(script, seconds=DATA_SECONDS)
    except SqlError as error:
        fix = "It must be one query, and can read only the data items listed before it."
        raise bad_input(path, "its sql failed", f"{error}\n{fix}") from None
    finally:
        await session.close()
    identity = await asyncio.to_thread(_hash_rows, folder / rows)
    (folder / output).replace(draft)
    return Hashes(await asyncio.to_thread(sha256_file, draft), identity)


def _hash_rows(parquet: Path) -> str:
    """A hash of a table's names and values, whatever the order of its rows or its file's bytes.

    Each value becomes 64 bits, a row mixes those of its values, and the rows are added up. It
    tells data sets apart; it is no defence against forgery, which the pack's digest covers.
    """
    total = rows = 0
    with pq.ParquetFile(parquet, pre_buffer=False) as file:
        names = file.schema_arrow.names
        for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
            mixed = _ODD
            for column in batch.columns:
                mixed = _mix(pc.add(mixed, pc.fill_null(_words(column), _NULL)))
            total += pc.sum(_mix(_mix(mixed)), min_count=0).as_py()
            rows += batch.num_rows
    return hashlib.sha256(json.dumps([names, rows, total % 2**64]).encode()).hexdigest()


def _mix(words: Any) -> Any:
    product = pc.multiply(words, _ODD)  # wraps around
    return pc.bit_wise_xor(product, pc.shift_right(product, _HALF))


def _words(column: Any) -> Any:
    kind = column.type
    if pa.types.is_floating(kind):
        doubles = column.cast(pa.float64())
        # A NaN's bits differ between processors.
        return pc.if_else(pc.is_nan(doubles), _ODD, doubles.view(_WORD))
    if pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        return column.cast(pa.int64(), safe=False).view(_WORD)
    if pa.types.is_temporal(kind):
        return _words(column.view(pa.int64() if kind.bit_width == 64 else pa.int32()))
    if pa.types.is_string(kind) or pa.types.is_decimal(kind):
        encoded = column.dictionary_encode()
        return _hash_each(encoded.dictionary).take(encoded.indices)
    return _hash_each(column)


def _hash_each(values: Any) -> Any:
    texts = (json.dumps(value, default=str).encode() for value in values.to_pylist())
    digests = (hashlib.blake2b(text, digest_size=8).digest() for text in texts)
    return pa.array([int.from_bytes(digest) for digest in digests], _WORD)
