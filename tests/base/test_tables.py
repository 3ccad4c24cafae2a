import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from benchpack._base.tables import parse_table
from benchpack._base.text import decode

CELL = st.text('aü€1,;|\t"\n ', max_size=5).map(lambda text: f"x{text}")


@given(
    st.lists(st.lists(CELL, min_size=3, max_size=3), min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([[], [["Title"], []], [["Title", "", ""], ["", "", ""]]]),
)
def test_a_table_reads_back_however_it_was_saved(rows, delimiter, line_end, encoding, above):
    header, text = ["id", "task", "group"], io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=line_end)
    writer.writerows([*above, header, *rows, ["", "", ""]])
    table = parse_table(decode(text.getvalue().encode(encoding)), "t.csv", header)
    assert (table.header, [row.cells for row in table.rows]) == (header, rows)
