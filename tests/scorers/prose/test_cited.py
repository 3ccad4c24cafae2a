from support.command import call
from support.scoring import case, mislabelled, scores

PACK = {
    "files": {
        "data/x/returns.md": "Policy: 30 days.",
        "data/x/shipping.md": "Policy: free.",
        "data/x/07-rag-basics.md": "Policy: retrieve first.",
        "data/x/hidden.md": "Unrelated.",
        "data/orders.csv": "id\n1\n",
    },
    "data": [{"path": "data/x"}, {"path": "data/orders.csv"}],
    "tools": [{"use": "search", "corpus": "data/x"}, {"use": "read_file"}],
}
SEARCH = call("search", query="policy")
CITE_RETURNS = [
    "30 days [returns].",
    "30 days[returns]",
    "[Returns]",
    "[returns.md]",
    "[data/x/returns.md]",
    "[shipping, returns]",
    "[shipping; returns]",
    "[shipping and returns]",
    "[shipping][returns]",
    "[[returns]]",
    "**[returns]**",
    "`[returns]`",
    "[`returns`]",
    "\\[returns\\]",
    "【returns】",
    "[^returns]",
    "[source: returns]",
    "[see returns, section 2]",
    "[returns#window]",
    "[returns: 30 days, from delivery]",
    "[returns policy]",
    "[the policy](data/x/returns.md)",
    "[returns](https://example.com/r)",
    "30 days [1].\n\n[1]: data/x/returns.md",
]
INVENT_NOTHING = [
    "Nothing is cited here.",
    "See [our site](https://example.com) and ![chart](chart.png).",
    "See [the guide][g].\n\n[g]: https://example.com/guide",
    "- [ ] pack it\n- [x] label it",
    "As shown [1], [2, 3], [4-6] and [^7].",
    "Use `rows[key]`, items[index] or\n```python\nx = [warranty]\n```",
    'The list is ["a", "bc"] and the range [0, 1].',
    "Dear [Your Name], on [date] [sic] [...] [Day 1] [citation needed]",
    "The `[server]` table, and the [CLS] token.",
    "From [data/orders.csv], through [search].",
    "[RAG Basics], [07-rag-basics] or [Chapter 7]",
]
INVENT = [
    "[warranty]",
    "[returns, warranty]",
    "[returns][warranty]",
    "[warranty.md]",
    "[data/x/warranty.md]",
    "[source: warranty]",
    "[warranty policy]",
    "[returns, extended warranty]",
    "[09-rag-basics]",
    "[Chapter 99]",
    "[hidden]",
]


def citing(*steps, **options):
    return case({"use": "citations", "corpus": "data/x", **options}, *steps)


def test_a_citation_is_read_however_it_is_written():
    wrong = ["The returns page says so.", "[shipping]", "```\n[returns]\n```"]

    def make(text):
        return citing(SEARCH, text, expect="returns")

    assert mislabelled(make, CITE_RETURNS, wrong, **PACK) == []


def test_only_a_claimed_page_counts_as_invented():
    assert mislabelled(lambda text: citing(SEARCH, text), INVENT_NOTHING, INVENT, **PACK) == []


def test_cited_pages_were_retrieved_and_cover_the_expected():
    lost = [{"tool": "search", "kind": "timeout", "always": True, "effect": "after"}]
    got = scores(
        **PACK,
        read=citing(call("read_file", path="data/x/hidden.md"), "[hidden]", expect="hidden"),
        either=citing(SEARCH, "[shipping]", expect=[["returns", "shipping"]]),
        from_memory=citing("[returns]", expect="returns"),
        search_failed=citing(SEARCH, "[returns]") | {"faults": lost},
        half=citing(SEARCH, "[returns]", expect=["returns", "shipping"]),
        invented=citing(SEARCH, "[returns] [warranty]", expect="returns"),
    )
    assert got.passed == ["read", "either"]
    assert got["from_memory"].evidence.startswith("cited but not retrieved: [returns]")
    assert (got["half"].value, got["invented"].value) == (0.5, 0)
    assert got["invented"].evidence == "no such page: [warranty]; cited [returns]"
