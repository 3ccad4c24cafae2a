"""The manual's pages, as a Markdown parser sees them."""

import re
from dataclasses import dataclass

from markdown_it import MarkdownIt

from support.command import ROOT

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]


@dataclass
class Block:
    language: str
    text: str
    marks: dict  # from the `<!-- name: value -->` comments just above it


def page(path):
    return (ROOT / path).read_text(encoding="utf-8")


def tokens(path):
    return MarkdownIt().enable("table").parse(page(path))


def spans(path):
    return [child for token in tokens(path) for child in token.children or ()]


def blocks(path, language=None):
    found, marks = [], {}
    for token in tokens(path):
        if mark := re.fullmatch(r"<!-- (file|given|not run):(.+)-->\s*", token.content, re.DOTALL):
            marks[mark[1]] = mark[2].strip()
            continue
        if token.type == "fence" and language in (None, token.info):
            found.append(Block(token.info, token.content, marks))
        marks = {}
    return found
