"""One session's database, inside a worker whose working directory is the session's folder."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from benchpack._base.text import clip
from benchpack._workspace.sql import guard, values
from benchpack._workspace.sql.engine import Engine
from benchpack._workspace.sql.guard import Statement
from benchpack._workspace.sql.messages import Message, SqlError
from benchpack._workspace.sql.paths import (
    ReadOnly,
    identifier,
    literal,
    loading_sql,
    table_file,
    tidy,
)
from benchpack._workspace.sql.watch import Watch

_ERROR_CHARS = 2000
_SHAPES_LATER_STATEMENTS = ("create", "drop", "alter")
_RELATIONS = (
    "SELECT schema_name, {0}_name FROM system.main.duckdb_{0}s()"
    " WHERE database_name = 'memory' AND NOT internal"
)


class Database:
    def __init__(self, engine: Engine, inputs: list[str], watch: Watch) -> None:
        self.engine = engine
        self.connection = engine.connect()
        self.journal: list[Message] = []  # the changes that the pool has not yet been told of
        self.volatile = False
        self._watch = watch
        self._read_only = ReadOnly(inputs)
        self._frozen = False
        self._in_transaction = False
        self._setup_views: list[tuple[str, str]] = []
        self._inputs = {path: _fingerprint(path) for path in map(Path, inputs)}

    def set_up(self, sql: str) -> None:
        self.run(sql)
        self.journal.clear()
        if "view" in sql.lower():
            self._setup_views = self.connection.execute(_RELATIONS.format("view")).fetchall()

    def load(self, stored: Path) -> None:
        """Make a read-only database of what `dump` wrote."""
        files = sorted(path for path in stored.glob("[!.]*.parquet") if path.is_file())
        with self._staging() as staging:
            for file in files:
                shutil.copyfile(file, staging / file.name)
            if files:
                self.connection.execute(loading_sql([file.name for file in files], staging.name))
        self._frozen = True

    def replay(self, entry: Message) -> None:
        self.run(entry["sql"], entry["parameters"])
        self.journal.clear()

    def run(
        self,
        sql: str,
        parameters: Message | None = None,
        max_rows: int = 0,
        *,
        every: bool = False,
        atomic: bool = False,
    ) -> list[Message]:
        statements = self._admit(sql)
        began_outside = not self._in_transaction
        wrap = atomic and began_outside and len(statements) > 1
        wrap = wrap and not any(statement.controls_transaction for statement in statements)
        reader = values.Reader(max_rows)
        done = 0
        try:
            if wrap:
                self.run("BEGIN")
            for statement in statements:
                wanted = every or statement is statements[-1]
                self._execute(statement, parameters or {}, reader if wanted else None)
                done += 1
            if wrap:
                self.run("COMMIT")
        except Exception as error:
            if self._in_transaction and (began_outside or self._aborted()):
                self._roll_back()
                error.add_note("The transaction was rolled back.")
            elif done:
                error.add_note(f"This was statement {done + 1}; those before it have run.")
            raise
        changed = any(statement.changes or statement.targets for statement in statements)
        return [result | {"changed": changed} for result in reader.results]

    def check(self, sql: str) -> None:
        """Bind each statement. Definitions run, for those after them, and are rolled back."""
        statements = self._admit(sql)
        own_transaction = not self._in_transaction
        if own_transaction:
            self.connection.begin()
        try:
            for statement in statements:
                self._bind(statement, own_transaction and statement is not statements[-1])
        finally:
            if own_transaction:
                self._undo()
            elif self._aborted():
                self._roll_back()

    def dump(self, folder: Path) -> None:
        if self._in_transaction:
            self._roll_back()
        relations = self.connection.execute(_RELATIONS.format("table")).fetchall()
        with self._staging() as staging:
            for schema, name in relations:
                try:
                    self._write_parquet(schema, name, staging)
                except duckdb.Error:  # a type that Parquet does not have
                    self._watch.raise_if_stopped()
                    self._write_parquet(schema, name, staging, "COLUMNS(*)::VARCHAR")
            for schema, name in self._setup_views:
                with suppress(duckdb.CatalogException, duckdb.BinderException):  # since dropped
                    self._write_parquet(schema, name, staging)
            for file in staging.iterdir():
                folder.mkdir(parents=True, exist_ok=True)
                shutil.move(file, folder / file.name)

    def changed_inputs(self) -> list[str]:
        return [str(path) for path, before in self._inputs.items() if _fingerprint(path) != before]

    def explain(self, error: Exception) -> str:
        """The error's text, without the paths of this machine."""
        text = self._watch.reason or str(error)
        for folder, shown in ((self.engine.spill, "<spill>"), (self.engine.folder, ".")):
            text = text.replace(str(folder), shown)
        for parent in (*self.engine.folder.parents[:-2], *self.engine.spill.parents[:-2]):
            text = text.replace(f"{parent}{os.sep}", "../")
        if isinstance(error, duckdb.OutOfMemoryException):
            text = text.partition("\n")[0] + "\nSelect fewer rows or columns, or use a view."
        elif isinstance(error, duckdb.PermissionException):
            text += "\nOnly files in the workspace can be used, by relative path."
        return "\n".join([clip(text, _ERROR_CHARS), *getattr(error, "__notes__", ())])

    def _admit(self, sql: str) -> list[Statement]:
        statements = guard.admit(self.connection, sql)
        if not statements:
            raise SqlError("The SQL holds no statement.")
        for statement in statements:
            if self._frozen and (statement.changes or statement.targets):
                raise SqlError("The stored state is read-only. Use a query.")
            for target in statement.targets:
                self._file(target)
        return statements

    def _file(self, target: str) -> Path:
        folder = self.engine.folder
        path = tidy(target.removeprefix(f"{folder}/"))
        file = folder / path
        # Over an existing file, DuckDB writes tmp_NAME first.
        refusal = self._read_only.refusal(path) or self._read_only.refusal(f"tmp_{path}")
        if refusal:
            raise SqlError(refusal)
        if file.is_dir() or file.resolve() != file or (file.exists() and file.stat().st_nlink > 1):
            raise SqlError(f"'{path}' is a folder or a link. Write under another name.")
        return file

    def _execute(
        self, statement: Statement, parameters: Message, reader: values.Reader | None
    ) -> None:
        bound = _bound(statement, parameters)
        has_effect = statement.changes or bool(statement.targets)
        self._watch.raise_if_stopped()
        with self._watch.writing([self._file(target) for target in statement.targets]):
            self.connection.execute(statement.sql, bound)
            try:
                if reader:
                    reader.read(self.connection)
            except SqlError:  # only the showing failed
                self._finish(statement, bound, to_the_end=has_effect)
                raise
            self._finish(statement, bound, to_the_end=has_effect or not reader)

    def _finish(self, statement: Statement, bound: Message, *, to_the_end: bool) -> None:
        if to_the_end:
            self.connection.complete()
        else:
            self.connection.abort()
        if statement.controls_transaction and not statement.explained:
            self._in_transaction = statement.verb in ("begin", "start")
        if statement.changes:
            self.journal.append({"sql": statement.sql, "parameters": bound})
            self.volatile |= statement.volatile

    def _bind(self, statement: Statement, may_define: bool) -> None:
        nulls = dict.fromkeys(statement.parameters)
        sql = statement.explained or statement.sql
        harmless = not statement.targets and not statement.explained
        if statement.controls_transaction:
            return
        if statement.verb == "pragma" or (
            may_define and harmless and statement.verb in _SHAPES_LATER_STATEMENTS
        ):
            self.connection.execute(sql, nulls).complete()
        else:
            self.connection.execute(f"EXPLAIN (FORMAT json) {sql}", nulls).complete()

    def _aborted(self) -> bool:
        try:
            self.connection.execute("SELECT 1").complete()
        except duckdb.Error:
            return True
        return False

    def _roll_back(self) -> None:
        self._undo()
        self._in_transaction = False
        self.journal.append({"sql": "ROLLBACK", "parameters": None})

    def _undo(self) -> None:
        with self._watch.shielded(), suppress(duckdb.TransactionException):
            self.connection.rollback()

    def _write_parquet(self, schema: str, name: str, folder: Path, columns: str = "*") -> None:
        source = f"(SELECT {columns} FROM memory.{identifier(schema)}.{identifier(name)})"
        target = literal(str(folder / table_file(schema, name)))
        self.connection.execute(f"COPY {source} TO {target} (FORMAT parquet)")

    @contextmanager
    def _staging(self) -> Iterator[Path]:
        """A folder that the confined instance can reach, for files from or for elsewhere."""
        staging = self.engine.spill / "staging"
        staging.mkdir(parents=True, exist_ok=True)
        try:
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _fingerprint(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def _bound(statement: Statement, parameters: Message) -> Message:
    """The statement's own parameters, whose names DuckDB reads in any letter case."""
    if not statement.parameters or statement.verb == "prepare":
        return {}
    by_folded = {name.lower(): value for name, value in parameters.items()}
    missing = sorted(name for name in statement.parameters if name.lower() not in by_folded)
    if missing:
        raise SqlError(f"No value was given for ${', $'.join(missing)}.")
    return {name: parameters.get(name, by_folded[name.lower()]) for name in statement.parameters}
