"""Which statements may run and which files they write, read with DuckDB's own tokenizer.

DuckDB's settings keep a statement inside the working directory but leave all of it writable.
Everything that could write there is either checked here or refused.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

import duckdb

from benchpack._workspace.sql.common import SqlError


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_READS = _names(
    "( select from with values table describe desc show summarize pivot unpivot pivot_wider"
    " pivot_longer call analyze analyse vacuum checkpoint"
)
_CHANGES = _names(
    "insert update delete merge truncate create drop alter comment use prepare execute deallocate"
)
_TRANSACTIONS = _names("begin start commit end rollback abort")
_PRAGMAS = _names(
    "table_info show show_tables show_tables_expanded show_databases database_list database_size"
    " storage_info metadata_info version platform functions collations user_agent"
)
_SETTINGS = _names("variable schema search_path")
# A query may hide a change in a WITH clause or a function.
_HIDDEN_CHANGES = _names("insert update delete merge truncate nextval setval setseed store_rejects")
_VOLATILE = _names(
    "current_date current_time localtime current_timestamp localtimestamp tablesample"
)
_VOLATILE_FUNCTIONS = _names(
    "random uuid uuidv4 uuidv7 gen_random_uuid now today age ago get_current_time"
    " get_current_timestamp current_localtime current_localtimestamp transaction_timestamp"
    " pg_conf_load_time pg_postmaster_start_time reservoir_quantile"
)
# These run SQL that is given as text, which the checks here would not see.
_SQL_RUNNERS = re.compile(r"query|json_execute_serialized_sql|\w+_external_resource(_type)?")
# None of these makes COPY write a folder or a second file.
_COPY_OPTIONS = _names(
    "format header delimiter delim sep separator quote escape null nullstr new_line prefix suffix"
    " force_quote dateformat date_format timestampformat timestamp_format encoding array"
    " compression compression_level codec row_group_size row_group_size_bytes chunk_size field_ids"
    " kv_metadata parquet_version dictionary_size_limit string_dictionary_page_size_limit"
    " write_bloom_filter bloom_filter_false_positive_ratio overwrite overwrite_or_ignore"
    " use_tmp_file preserve_order write_empty_file return_files return_stats csv as force"
)
# The parser takes these for spaces, and the tokenizer for letters.
_WIDE_SPACES = re.compile("[\u00a0\u2000-\u200f\u202f\u205f\u2060\u3000\ufeff]")
_SHORT_CHARS = 10_000
_PLAIN_TEXT = re.compile(r"""'((?:[^']|'')*)'|"([^"]*)\"""")


class Token(NamedTuple):
    text: str
    word: str  # in lower case, quotes kept
    start: int  # in bytes
    depth: int  # of brackets; a bracket counts as outside itself


@dataclass(frozen=True)
class Statement:
    sql: str
    verb: str
    parameters: frozenset[str]
    targets: tuple[str, ...]  # the files it writes
    changes: bool  # whether it may change the database
    volatile: bool  # whether it may do something else when run again
    session_only: bool  # whether it leaves something that the database's file would not hold
    explained: str | None  # the statement inside an EXPLAIN

    @property
    def controls_transaction(self) -> bool:
        return self.verb in _TRANSACTIONS


def admit(connection: duckdb.DuckDBPyConnection, sql: str) -> list[Statement]:
    """The statements of `sql`, if every one of them is allowed."""
    if "\0" in sql:
        raise SqlError("The SQL holds a NUL character. Write chr(0) instead.")
    parsed = connection.extract_statements(sql)
    admit_one = _admit_short if len(sql) <= _SHORT_CHARS else _admit_one
    return [admit_one(each.query, frozenset(each.named_parameters)) for each in parsed]


def _admit_one(sql: str, parameters: frozenset[str]) -> Statement:
    spaced = _WIDE_SPACES.sub(" ", sql)
    tokens = _tokens(spaced)
    inner = _without_explain(tokens)
    verb = _allowed_verb([token.word for token in inner])
    targets = _targets(tokens)
    if spaced != sql:
        targets += _targets(_tokens(sql))
    words = {token.word.strip('"') for token in tokens}
    changes = verb not in _READS and verb != "pragma"
    if verb == "copy" and targets:
        changes = False
    elif verb == "copy" and "from" not in words:
        raise SqlError("Write COPY as: COPY (SELECT ...) TO 'result.csv' (HEADER).")
    return Statement(
        sql=sql,
        verb=verb,
        parameters=parameters,
        targets=tuple(targets),
        changes=changes or not words.isdisjoint(_HIDDEN_CHANGES),
        volatile=not words.isdisjoint(_VOLATILE) or _draws_or_reads_clock(tokens),
        session_only=bool(targets) or "setseed" in words or _is_session_only(verb, inner),
        explained=spaced.encode()[inner[0].start :].decode() if inner is not tokens else None,
    )


_admit_short = lru_cache(maxsize=256)(_admit_one)  # a pack's tools send the same SQL in each trial


def _draws_or_reads_clock(tokens: list[Token]) -> bool:
    """A column may be named `sample`, and have the type `uuid`."""
    return any(
        (token.word.strip('"') in _VOLATILE_FUNCTIONS and following.word.startswith("("))
        or (token.word, following.word) == ("using", "sample")
        for token, following in pairwise(tokens)
    )


def _is_session_only(verb: str, tokens: list[Token]) -> bool:
    head = takewhile(lambda token: token.word not in ("(", "as"), tokens)
    temporary = any(token.word.strip('"') in ("temp", "temporary") for token in head)
    return verb in ("set", "reset", "use", "prepare") or (verb == "create" and temporary)


def _tokens(sql: str) -> list[Token]:
    raw = sql.encode()
    tokens = []
    depth = 0
    for (start, kind), (end, _) in pairwise([*duckdb.tokenize(sql), (len(raw), None)]):
        text = raw[start:end].decode().strip()
        if kind == duckdb.token_type.comment or text in ("", ";"):
            continue
        if text in (")", "]", "}"):
            depth -= 1
        tokens.append(Token(text, text.lower(), start, depth))
        if text in ("(", "[", "{"):
            depth += 1
    return tokens


def _without_explain(tokens: list[Token]) -> list[Token]:
    while len(tokens) > 1 and tokens[0].word == "explain":
        tokens = tokens[2:] if tokens[1].word in ("analyze", "analyse") else tokens[1:]
        if len(tokens) > 1 and tokens[0].word == "(":
            close = next(i for i, token in enumerate(tokens) if i and token.depth == 0)
            is_query = tokens[1].word in _READS - {"analyze", "analyse"}
            if not is_query:  # the brackets hold EXPLAIN's options
                tokens = tokens[close + 1 :]
    return tokens


def _allowed_verb(words: list[str]) -> str:
    verb, subject = [*words, "", ""][:2]
    if verb == "pragma":
        if subject in _PRAGMAS and "=" not in words:
            return verb
        raise SqlError(
            f"PRAGMA {subject[:60]} is not available: settings are fixed. "
            "PRAGMA table_info('name'), DESCRIBE and SHOW TABLES are."
        )
    if verb in ("set", "reset"):
        if subject in _SETTINGS:
            return verb
        raise SqlError("Settings are fixed. Leave this statement out; SET VARIABLE is allowed.")
    if verb in ("install", "load", "force") or (verb, subject) == ("update", "extensions"):
        raise SqlError("Extensions cannot be added. Parquet, CSV, JSON and ICU are built in.")
    if verb in ("create", "drop"):
        modifiers = ("or", "replace", "temp", "temporary", "persistent")
        subject = next((word for word in words[1:] if word not in modifiers), "")
    elsewhere = subject in ("secret", "external", "extension") and verb in ("create", "drop")
    if elsewhere or (verb, subject) == ("copy", "from"):
        verb = f"{verb} {subject}"
    if verb in _READS or verb in _CHANGES or verb in _TRANSACTIONS or verb == "copy":
        return verb
    raise SqlError(
        f"{verb[:60].upper()} is not allowed. You can query, create and change tables and views, "
        "and write a file with COPY (SELECT ...) TO 'result.csv'."
    )


def _targets(tokens: list[Token]) -> list[str]:
    """The files written by each COPY, also one inside WITH, EXPLAIN, PREPARE or a trigger."""
    targets = []
    for index, (token, following) in enumerate(pairwise(tokens)):
        name = token.word.strip("\"'")
        if following.word == "(" and _SQL_RUNNERS.fullmatch(name):
            raise SqlError(f"{name}() is not allowed. Write the query itself.")
        if token.word == "copy" and tokens[0].word != "alter":
            destination = _destination(tokens, index)
            if destination is not None:
                targets.append(_target(destination))
    return targets


def _destination(tokens: list[Token], copy: int) -> list[Token] | None:
    """What follows the TO of a COPY. None for COPY FROM, or a column that is named copy."""
    depth = tokens[copy].depth
    end = next((i for i in range(copy, len(tokens)) if tokens[i].depth < depth), len(tokens))
    for index in range(copy + 1, end):
        if tokens[index].word == "to" and tokens[index].depth == depth:
            similar_to = tokens[index - 1].word == "similar" and tokens[index - 2].word[-1] != "."
            if not similar_to:
                return tokens[index + 1 : end]
    return None


def _target(destination: list[Token]) -> str:
    plain = _PLAIN_TEXT.fullmatch(destination[0].text) if destination else None
    options = destination[1:]
    if options and options[0].word == "with":
        options = options[1:]
    if not plain or (options and options[0].word != "(" and not options[0].word.isidentifier()):
        raise SqlError("Name the file as plain quoted text: COPY (SELECT ...) TO 'result.csv'.")
    depth = destination[0].depth
    names = [token.word for token in options if token.depth == depth and token.word[0].isalpha()]
    if options and options[0].word == "(":
        names += [
            token.word.strip("\"'")
            for before, token in pairwise(options)
            if token.depth == depth + 1 and before.word in ("(", ",")
        ]
    for name in names:
        if name not in _COPY_OPTIONS:
            raise SqlError(
                f"The COPY option {name[:60].upper()} is not allowed. "
                "Each COPY writes one file, with options such as FORMAT, HEADER and DELIMITER."
            )
    return plain[2] if plain[1] is None else plain[1].replace("''", "'")
