"""Files that a pack's SQL makes."""

import asyncio
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from benchpack._base.errors import bad_input
from benchpack._base.files import link_files, sha256_file
from benchpack._workspace.data.cache import Made
from benchpack._workspace.sql import SqlError, SqlPool

SQL_SECONDS = 1800.0
_FORMATS = {
    ".parquet": "FORMAT parquet",
    ".csv": "FORMAT csv, HEADER",
    ".json": "FORMAT json, ARRAY",
    ".jsonl": "FORMAT json",
}


async def generate(
    path: str, sql: str, earlier: Mapping[str, Path], pool: SqlPool, draft: Path
) -> Made:
    from benchpack._workspace.data.row_hash import hash_rows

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
    session = pool.session(folder, earlier)
    try:
        await session.run(script, seconds=SQL_SECONDS)
    except SqlError as error:
        fix = "It must be one query, and can read only the data items listed before it."
        raise bad_input(path, "its sql failed", f"{error}\n{fix}") from None
    finally:
        await session.close()
    identity = await asyncio.to_thread(hash_rows, folder / rows)
    (folder / output).replace(draft)
    return Made(await asyncio.to_thread(sha256_file, draft), identity)
