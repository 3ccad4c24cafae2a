import re
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest

from support.command import ROOT
from support.manual import PAGES, spans, tokens

READMES = [
    path.relative_to(ROOT).as_posix()
    for folder in ("spec", "taskpacks", "examples", "benchmarks")
    for path in sorted((ROOT / folder).rglob("README.md"))
]


def links(path):
    """Each link into the repository, as its file and anchor."""
    for span in spans(path):
        url = urlsplit(span.attrs.get("href") or span.attrs.get("src") or "")
        if not url.scheme and (url.path or url.fragment):
            target = (ROOT / path).parent / unquote(url.path) if url.path else ROOT / path
            yield target.resolve(), url.fragment


def anchors(path):
    titles = [text.content for tag, text in pairwise(tokens(path)) if tag.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("path", PAGES + READMES)
def test_links_and_anchors_resolve(path):
    for target, anchor in links(path):
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target}#{anchor}"


@pytest.mark.parametrize("path", PAGES)
def test_files_named_in_the_text_exist(path):
    code = " ".join(span.content for span in spans(path) if span.type == "code_inline")
    named = re.findall(r"\b(?:benchmarks|examples|spec|src|templates|tests)/[\w./-]+", code)
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_readme_leads_to_every_page():
    assert {ROOT / path for path in PAGES[1:]} <= {target for target, _ in links("README.md")}
