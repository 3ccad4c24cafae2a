import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchpack._base.errors import BenchError
from benchpack._tools.search_index import SearchIndex

SEARCH = {"use": "search", "corpus": "docs"}
PAGES = {
    "returns": "# Returns\n\nGoods can be returned within 30 days. Our policies are generous.",
    "shipping": "# Shipping\n\nParcels leave within two days. For returns, see the other page.",
    "french": "Le café est préparé à Zürich.",
    "german": "Die Rückgabe ist in der Hauptstraße möglich.",
    "russian": "Доставка заказа занимает два дня.",
    "chinese": "商品可以在三十天内退货，用RAG检索。",
    "japanese": "配送料は無料です。クレジットカードが使えます。",
    "korean": "환불은 일주일 안에 처리됩니다.",
    "thai": "ลูกค้าสามารถคืนสินค้าได้ภายในสามสิบวัน",
    "hindi": "सामान की वापसी तीस दिनों में होती है।",
    "arabic": "يُمْكِنُ إِرْجَاعُ البضائع خلال شهر",
}


@pytest.fixture
def trial(start):
    pages = {f"docs/{name}.md": text for name, text in PAGES.items()}
    return start(pages | {"docs/logo.png": b"\x89PNG\0 returns", "docs2/secret.md": "warranty"})


@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("How do I RETURN goods?", "returns"),
        ("returns", "returns"),
        ("policy", "returns"),
        ("parcel", "shipping"),
        ("cafes zurich", "french"),
        ("Rückgaben", "german"),
        ("hauptstrasse", "german"),
        ("доставки", "russian"),
        ("怎么退货", "chinese"),
        ("货", "chinese"),
        ("ｒａｇ", "chinese"),
        ("ｶｰﾄﾞ", "japanese"),
        ("환불", "korean"),
        ("คืนสินค้า", "thai"),
        ("वापसी", "hindi"),
        ("إرجاع", "arabic"),
    ],
)
def test_the_best_hit_is_the_page_that_answers(trial, query, page):
    output = trial.output(SEARCH, query=query)
    assert output.pages[0] == page
    assert output.text.startswith(f"[{page}] docs/{page}.md\n{PAGES[page]}")


@pytest.mark.parametrize("query", ["warranty", '"*) NEAR(', "zebra"])
def test_no_hit_is_no_error(trial, query):
    output = trial.output(SEARCH, query=query)
    assert (output.text, output.pages) == ("No results.", [])


def test_a_rare_word_outweighs_a_common_one(start):
    pages = {f"docs/{number}.md": "common common common" for number in range(6)}
    trial = start(pages | {"docs/z.md": "rare, among several other words"})
    assert trial.output({**SEARCH, "hits": 2}, query="common rare").pages == ["z", "0"]


def test_a_long_page_shows_the_passage_that_matches_and_its_line(start):
    filler = "Nothing of note is said on this line.\n" * 200
    trial = start({"docs/long.md": f"{filler}The deposit is 40 euros.\n{filler}".encode("utf-16")})
    assert trial({**SEARCH, "snippet_chars": 30}, query="deposits") == (
        "[long] docs/long.md, from line 201\n… The deposit is 40 euros. …"
    )


def test_a_small_snippet_still_shows_the_match(start):
    trial = start({"docs/long.md": "word " * 30 + "deposit " + "word " * 30})
    assert "deposit" in trial({**SEARCH, "snippet_chars": 40}, query="deposit")


def test_the_index_is_built_once_per_run(start, trial):
    trial(SEARCH, query="parcels")
    for file in trial.workspace.resources.inputs.values():
        file.unlink()
    assert start(trial.workspace.resources).output(SEARCH, query="parcels").pages == ["shipping"]


def test_a_corpus_without_text_is_the_packs_fault(start):
    with pytest.raises(BenchError, match="no text file"):
        start({"docs/a.bin": b"\0"})(SEARCH, query="a")


@given(page=st.text(max_size=600), query=st.text(st.characters(), max_size=30))
def test_any_query_is_safe_and_a_snippet_is_part_of_its_page(page, query):
    hits = SearchIndex({"a.md": f"needle {page}"}).search(
        f"{query} needle", hits=1, snippet_chars=50
    )
    (snippet,) = [hit.snippet.strip("… ") for hit in hits]
    assert len(snippet) <= 50
    assert snippet in f"needle {page}"
