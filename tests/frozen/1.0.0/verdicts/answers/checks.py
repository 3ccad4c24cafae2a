def echo(value):
    return value


def raises():
    raise ValueError("broken")


def not_a_number():
    return float("nan")


async def later(case):
    return case.task == "Go on."


def short(answer, words):
    return len(answer.split()) <= words, "counted"


def worked(trial):
    return len(trial.tool_calls) == 2 and (trial.files / "a.md").is_file()
