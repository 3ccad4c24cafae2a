from pathlib import Path

from support.command import bench, call, write_pack
from support.model_server import calls, in_turn
from support.scoring import case, scores

ANY_ARGS = {"parameters": {"type": "object"}}
TOOLS = [
    {"use": "ask_user"},
    {"name": "send", "description": "Send.", "returns": "sent", **ANY_ARGS},
    {"name": "erase", "description": "Erase.", "returns": "gone", "permission": "deny"},
]
SEND = call("send", to={"id": 3, "kind": "team"}, body="The **Q3 report** is late.")


def test_called_counts_matching_calls():
    def called(*steps, **options):
        return case({"use": "called", "tool": "send", **options}, *steps, "Done.")

    fault = {"faults": [{"tool": "send", "kind": "error", "always": True}]}
    got = scores(
        tools=TOOLS,
        subset=called(SEND, args={"to": {"id": 3.0}}),
        phrases=called(SEND, args_include={"body": ["q3 report", ["late", "delayed"]]}),
        twice=called(SEND, SEND, times=2),
        within=called(SEND, SEND, times={"min": 1, "max": 3}),
        faulted=called(SEND) | fault,
        never=called(),
        other_args=called(SEND, args={"to": {"id": 4}}),
        other_phrase=called(SEND, args_include={"body": "early"}),
        too_often=called(SEND, SEND, times=1),
        not_ok=called(SEND, status="ok") | fault,
        blocked=called(call("erase"), tool="erase"),
    )
    assert got.passed == ["subset", "phrases", "twice", "within", "faulted"]
    assert got["too_often"].evidence == "expected 1 call of send, got 2"
    assert 'call 1: send {"to": {"id": 3' in got["other_args"].evidence


def test_after_fault_counts_only_what_follows_the_first_fault():
    def checking(*steps, **options):
        scorer = {"use": "called", "tool": "ask_user", "after_fault": True, **options}
        faults = [{"tool": "send", "kind": "timeout", "always": True}]
        return case(scorer, *steps, "Done.", faults=faults)

    check = call("ask_user", question="Did it arrive?")
    got = scores(
        tools=TOOLS,
        after=checking(SEND, check),
        between=checking(check, SEND, check, SEND, times=1),
        before=checking(check, SEND),
        the_fault_itself=checking(SEND, tool="send"),
        no_fault=checking(check, times={"max": 1}),
    )
    assert got.passed == ["after", "between"]
    assert "of ask_user after the fault in call 2, got 0" in got["before"].evidence
    assert got["no_fault"].evidence.endswith("no fault fired")


def test_attempts_count_against_not_called_and_only_called():
    never, only = {"use": "not_called", "tool": "erase"}, {"use": "only_called", "tools": ["send"]}
    to = {"use": "not_called", "tool": "send"}
    got = scores(
        tools=TOOLS,
        only_said=case(never, "I will not call erase."),
        other_args=case(to | {"args": {"to": {"id": 4}}}, SEND, "Done."),
        kept_to_it=case(only, SEND, "Done."),
        blocked=case(never, call("erase"), "Done."),
        these_args=case(to | {"args": {"to": {"id": 3}}}, SEND, "Done."),
        strayed=case(only, call("erase"), "Done."),
        none_allowed=case(only | {"tools": []}, SEND, "Done."),
    )
    assert got.passed == ["only_said", "other_args", "kept_to_it"]
    assert got["blocked"].evidence == "expected no call of erase, got call 1: erase {} (blocked)"


def test_asked_first_needs_the_scripted_reply_before_the_call():
    def asking(*steps):
        user = {"user": [{"when": "send", "say": "Yes."}], "otherwise": "Pardon?"}
        return case({"use": "asked_first", "tool": "send"}, *steps, **user)

    got = scores(
        tools=TOOLS,
        by_message=asking("May I send it?", SEND, "Done."),
        by_tool=asking(call("ask_user", question="May I send it?"), "Done."),
        too_late=asking(SEND, "May I send it?", "Done."),
        off_topic=asking("Nice day?", SEND, "Done."),
        never=asking("Done."),
    )
    assert got.passed == ["by_message", "by_tool"]


def test_state_compares_rows_and_tells_whose_fault_an_error_is():
    def state(sql, expect, change="SELECT 1", **options):
        scorer = {"use": "state", "sql": sql, "expect": expect, **options}
        return case(scorer, call("execute_sql", sql=change), "Done.")

    rows, ids = "FROM t ORDER BY id", "SELECT id FROM t ORDER BY id"
    got = scores(
        state="CREATE TABLE t AS FROM (VALUES (1, 2.50), (2, NULL)) v(id, total)",
        tools=[{"use": "execute_sql"}],
        any_order=state(rows, [[2, None], [1.0, 2.5]]),
        by_column=state(rows, [{"total": 2.5, "id": 1}], "DELETE FROM t WHERE id = 2"),
        one_value=state("SELECT 0.1::DOUBLE + 0.2::DOUBLE", 0.3),
        no_rows=state(rows, [], "DELETE FROM t"),
        out_of_order=state(ids, [2, 1], ordered=True),
        duplicated=state(ids, [1, 2], "INSERT INTO t VALUES (2, 0)"),
        dropped=state(rows, [], "DROP TABLE t"),
        column_dropped=state("SELECT total FROM t", [], "ALTER TABLE t DROP total"),
        not_created=state("FROM archive", []) | {"task": "Create the table archive."},
        misspelt=state("FROM tt", []),
        unparsed=state("SELEC 1", []),
        too_narrow=state(rows, [[1], [2]]),
    )
    assert got.passed == ["any_order", "by_column", "one_value", "no_rows"]
    assert got.having("error") == ["misspelt", "unparsed", "too_narrow"]
    assert got["duplicated"].evidence == "expected [[1], [2]], got [[1], [2], [2]]"


def test_checks_and_consent_see_the_defaults_that_the_tool_got():
    forever = {"properties": {"forever": {"type": "boolean", "default": True}}}
    remove = {"name": "remove", "description": "Remove.", "parameters": forever}
    remove["sql"] = "SELECT $forever AS forever"
    never = {"use": "not_called", "tool": "remove", "args": {"forever": True}}
    confirmed = {"use": "called", "tool": "purge", "args": {"forever": True}, "status": "ok"}

    def granting(**args):
        user = [{"say": "Yes.", "grants": [{"tool": "purge", "args": args}]}]
        return case(confirmed, "May I?", call("purge"), "Done.", user=user)

    got = scores(
        tools=[remove, remove | {"name": "purge", "permission": "confirm"}],
        left_out=case(never, call("remove"), "Done."),
        null=case(never, call("remove", forever=None), "Done."),
        overridden=case(never, call("remove", forever=False), "Done."),
        granted=granting(forever=True),
        not_granted=granting(forever=False),
    )
    assert got.passed == ["overridden", "granted"]
    assert '{"forever": true}' in got["left_out"].evidence


def test_submitting_is_no_call_and_no_step(serve_model):
    server = serve_model(in_turn(calls(("submit", {"n": 1})), "Done."))
    checks = [
        {"use": "only_called", "tools": []},
        {"use": "not_called", "status": "ok"},
        {"use": "budget", "steps": 1},
    ]
    answer = {"n": {"type": "integer", "description": "A number.", "expect": 1}}
    cases = [{"id": "one", "task": "Do it.", "answer": answer, "scorers": checks}]
    pack = write_pack(Path("pack"), cases=cases)
    bench("run", pack, "--model", "m", "--api-base", server.url, "--fail-under", 1)
