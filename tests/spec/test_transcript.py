from benchpack._spec.events import End, ModelCall, ToolResult, Turn
from benchpack._spec.messages import Message, ToolCall
from benchpack._spec.transcript import Speech, ToolUse, UnansweredCall, transcript

FIRST, SECOND = ToolCall("0", "look", "{}"), ToolCall("1", "look", "{}")


def model(text="", *calls, purpose="agent"):
    return ModelCall(step=1, purpose=purpose, model="m", reply=Message("assistant", text, calls))


def result(call):
    return ToolResult(position=1, step=1, call_id=call.id, tool=call.name, status="ok", text="")


def end(answer):
    return End(stop_reason="answer", answer=answer, seconds=1)


def speeches(*events):
    return [part.text for part in transcript(events) if isinstance(part, Speech)]


def test_the_agent_speaks_only_where_no_reply_of_its_model_has_its_words():
    turn = Turn(via="message", said="42")
    assert speeches(model("42\n"), turn, end("42")) == []
    assert speeches(model('{"final": 42}'), turn, end("42")) == ["42"]
    assert speeches(model("42", purpose="summary"), turn, end("42")) == ["42"]
    assert speeches(model("42"), turn, turn, end("42")) == ["42"]
    assert speeches(end("42")) == ["42"]


def test_a_call_with_no_result_follows_the_results_of_its_step():
    step, got = model("", FIRST, SECOND), result(SECOND)
    parts = [step, ToolUse(got, SECOND, step), UnansweredCall(FIRST)]
    assert transcript([step, got]) == parts
    assert transcript([step, got, end("")]) == [*parts, end("")]


def test_a_result_finds_its_call_in_an_earlier_step():
    early, late, got = model("a", FIRST), model("b"), result(FIRST)
    assert transcript([early, late, got]) == [early, late, ToolUse(got, FIRST, early)]


def test_an_id_that_recurs_belongs_to_the_latest_step_and_is_answered_once():
    early, late, got = model("a", FIRST), model("b", FIRST), result(FIRST)
    parts = [early, UnansweredCall(FIRST), late, ToolUse(got, FIRST, late)]
    assert transcript([early, late, got]) == parts
    assert transcript([late, got, got])[-1] == ToolUse(got)
