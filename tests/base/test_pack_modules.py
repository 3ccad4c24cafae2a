"""Each pack's Python has its own modules, also when several packs run in one process."""

from pathlib import Path

import pytest

import benchpack
from support.command import call, say, write_pack

WAYS = {
    "at the top": "import helpers\ndef word(): return helpers.WORD",
    "in a function": "def word():\n    from helpers import WORD\n    return WORD",
    "from a package": "import lib.words as words\ndef word(): return words.WORD",
    "through a package": "import lib.words\ndef word(): return lib.words.WORD",
    "relative": "from .helpers import WORD\ndef word(): return WORD",
}


def pack_saying(word, way):
    files = {
        "my-tools.py": WAYS[way],
        "checks.py": "import helpers\ndef check(answer): return answer == helpers.WORD",
        "helpers.py": f"WORD = {word!r}",
        "lib/words.py": "from helpers import WORD",
    }
    case = {"id": "c", "task": "Say it.", "solution": [call("word"), say(word)]}
    return write_pack(
        word,
        files,
        tools=[{"name": "word", "description": "The word.", "python": "my-tools.py:word"}],
        scorers=[{"use": "python", "target": "checks.py:check"}],
        cases=[case],
    )


def played(pack):
    bundle = benchpack.run(f"./{pack}")
    return bundle.trial("c").tool_calls[0].text, next(bundle.results()).outcome


@pytest.mark.parametrize("way", WAYS)
def test_two_packs_each_get_their_own_helpers(way):
    first, second = pack_saying("one", way), pack_saying("two", way)
    seen = [played(pack) for pack in (first, second, first)]
    assert seen == [("one", "pass"), ("two", "pass"), ("one", "pass")]


def test_a_helper_edited_between_two_runs_is_read_again():
    pack = pack_saying("one", "at the top")
    played(pack)
    Path(pack, "helpers.py").write_text("WORD = 'three'")
    assert played(pack) == ("three", "fail")


def test_a_packs_file_hides_no_library_and_can_be_imported_by_name():
    pack = pack_saying("one", "at the top")
    for name in ("json", "pydantic", "by_its_name"):
        Path(pack, f"{name}.py").write_text("WORD = 'own'")
    Path(pack, "my-tools.py").write_text(
        "import importlib, json, pydantic\n"
        "def word():\n"
        "    own = importlib.import_module('by_its_name').WORD\n"
        "    return f'{json.dumps(1)} {pydantic.BaseModel.__name__} {own}'"
    )
    assert played(pack)[0] == "1 BaseModel own"
