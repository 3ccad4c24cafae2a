"""The pages on writing and importing a pack, and the formats' reference, against the product."""

import re
import shlex

from ruamel.yaml import YAML

from benchpack._bundle.tables import COLUMNS
from benchpack._spec.case import Case
from benchpack._spec.pack import PackFile
from support.command import ROOT, bench, write_pack
from support.importing import saved


def page(path):
    return (ROOT / path).read_text(encoding="utf-8")


def blocks(path, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page(path), re.DOTALL | re.MULTILINE)


def test_the_tutorial_runs():
    for line in blocks("docs/packs.md", "sh")[0].splitlines():
        shown = bench(*shlex.split(line)[1:]).out
    assert "Published hotel-desk@0.1.0" in shown


def test_the_examples_together_are_a_sound_pack():
    pack = {"cases": []}
    for example in map(YAML(typ="safe").load, blocks("docs/packs.md", "yaml")):
        pack |= {"cases": pack["cases"] + example} if isinstance(example, list) else example
    result = bench("validate", write_pack(**pack), "--json").json
    assert (result["cases"], result["warnings"]) == (4, [])
    files = {"cases.csv": blocks("docs/packs.md", "csv")[0]}
    bench("validate", write_pack("table", files, cases="cases.csv"))


def test_the_import_prints_what_its_page_shows():
    saved("quiz.csv", "question,answer\n2 + 2?,4\n3 + 3?,6\nThe capital of France?,Paris\n")
    command, shown = blocks("docs/import.md", "console")[0].split("\n", 1)
    assert bench(*command.split()[2:]).out == shown


def test_every_key_and_column_is_described():
    keys = [*PackFile.model_fields, *Case.model_fields]
    assert [key for key in keys if f"`{key}`" not in page("docs/packs.md")] == []
    columns = {column for table in COLUMNS.values() for column in table}
    assert [name for name in columns if f"`{name}`" not in page("spec/README.md")] == []
