import json

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

import benchpack
from benchpack._schemas import schemas
from support.command import REFUND_DESK, ROOT


def errors(name, data, definition=None):
    schema = json.loads((ROOT / "spec" / f"{name}.schema.json").read_text())
    if definition:
        schema["$ref"] = f"#/$defs/{definition}"
    return [error.message for error in Draft202012Validator(schema).iter_errors(data)]


def test_schemas_match_the_models():
    for name, text in schemas().items():
        Draft202012Validator.check_schema(json.loads(text))
        stored = json.loads((ROOT / "spec" / name).read_text())
        assert stored == json.loads(text), f"spec/{name} has drifted; run: make generated"


SHIPPED = [
    *(
        ("pack", path)
        for path in [*ROOT.glob("taskpacks/*/*/pack.yaml"), REFUND_DESK / "pack.yaml"]
    ),
    *(("runner", path) for path in ROOT.glob("runners/*.yaml")),
    *(("scorer", path) for path in ROOT.glob("scorers/*.yaml")),
    ("registry", ROOT / "registry.json"),
]


@pytest.mark.parametrize(("kind", "path"), sorted(SHIPPED), ids=lambda each: str(each)[-45:])
def test_shipped_file_fits_its_schema(kind, path):
    data = YAML(typ="safe").load(path)
    if kind == "pack" and isinstance(data["cases"], str):
        data["cases"] = YAML(typ="safe").load(path.parent / data["cases"])
    assert errors(kind, data) == []


@pytest.mark.parametrize(
    "change",
    [
        {"limit": 3},
        {"tools": [{"use": "search", "corpos": "data"}]},
        {"tools": [{"name": "t", "description": "d", "return": "x"}]},
        {"scorers": [{"use": "number", "expects": 1}]},
        {"cases": [{"id": "a"}]},
    ],
)
def test_pack_schema_refuses_what_the_loader_refuses(change):
    pack = {"name": "p", "version": "1.0.0", "cases": [{"id": "a", "task": "t"}]}
    assert not errors("pack", pack)
    assert errors("pack", pack | change)


def test_a_bundle_fits_its_schema():
    folder = benchpack.run(REFUND_DESK).path
    assert errors("bundle", json.loads((folder / "run.json").read_text())) == []
    expected = json.loads((folder / "pack" / "expected-values.json").read_text())
    assert errors("bundle", expected, "Expected") == []
    trials = list(folder.glob("trials/*/*/*"))
    assert len(trials) == 6
    for trial in trials:
        assert (
            errors("bundle", json.loads((trial / "result.json").read_text()), "TrialResult") == []
        )
        for line in (trial / "events.jsonl").read_text().splitlines():
            assert errors("bundle", json.loads(line), "Event") == []
