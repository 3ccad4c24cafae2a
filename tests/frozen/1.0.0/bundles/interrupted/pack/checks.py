import pyarrow.parquet as pq


def left_behind(trial):
    """Reads whole tables: rows and a table that the agent never touched count too."""
    tables = {path.stem: pq.read_table(path).to_pylist() for path in trial.state.glob("*.parquet")}
    shipped = [row["part"] for row in tables["parts"] if row["shipped"]]
    sent = trial.files / "notes" / "sent.txt"
    note = sent.read_text() if sent.exists() else "no note"
    seen = f"shipped {shipped} of {len(tables['parts'])} from {tables['depots'][0]['name']}: {note}"
    return shipped == [2] and note == "TRK-2", seen
