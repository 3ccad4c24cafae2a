"""DuckDB's results as strict JSON, within a size."""

import datetime
import math
import struct
from decimal import Decimal
from typing import Any

import duckdb

from benchpack._base.limits import MB
from benchpack._sql.messages import RESULT_BYTES, Message, SqlError

_BATCH = 64
_BYTES_PER_VALUE = 8


def fetch(connection: duckdb.DuckDBPyConnection, max_rows: int) -> Message:
    """The fields of `Rows`, from the statement that just ran."""
    description = connection.description or []
    singles = [index for index, column in enumerate(description) if column[1].id == "float"]
    meter = _Meter()
    rows: list[list[Any]] = []
    result = {"columns": [column[0] for column in description], "rows": rows, "more": True}
    while batch := connection.fetchmany(min(_BATCH, max_rows + 1 - len(rows))):
        for raw in batch:
            if len(rows) == max_rows:
                return result
            row = [meter.plain(value) for value in raw]
            if meter.size > RESULT_BYTES:
                if rows:
                    return result
                raise SqlError(
                    f"One row of the result is larger than {RESULT_BYTES // MB} MB. "
                    "Select less of it, for example with left(text, 1000) or len(list)."
                )
            for index in singles:
                row[index] = _shortest_single(row[index])
            rows.append(row)
    return result | {"more": False}


class _Meter:
    def __init__(self) -> None:
        self.size = 0

    def plain(self, value: Any) -> Any:
        self.size += _BYTES_PER_VALUE
        if value is None or isinstance(value, int) or self.size > RESULT_BYTES:
            return value
        if isinstance(value, float):
            return value if math.isfinite(value) else str(value).replace("nan", "NaN")
        if isinstance(value, Decimal):
            return int(value) if value.as_tuple().exponent == 0 else float(value)
        if isinstance(value, list | tuple):
            return [self.plain(item) for item in value]
        if isinstance(value, dict):
            return {str(self.plain(key)): self.plain(item) for key, item in value.items()}
        text = _text(value)
        self.size += len(text)
        return text


def _text(value: object) -> str:
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, datetime.timedelta) and value.days < 0:
        return f"-{-value}"
    if isinstance(value, bytes):
        return repr(value[: RESULT_BYTES + 1])[2:-1]
    return str(value)


def _shortest_single(value: Any) -> Any:
    """1.1 for the FLOAT that widens to 1.100000023841858."""
    if isinstance(value, float) and abs(value) < 1e38:
        for digits in (6, 7, 8):
            short = float(f"{value:.{digits}g}")
            if struct.pack("f", short) == struct.pack("f", value):
                return short
    return value
