import pytest

from benchpack._workspace.sql import SqlSession


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "workspace"
    (folder / "data").mkdir(parents=True)
    (folder / "data/orders.csv").write_text("id,total\n1,10.5\n2,20\n")
    (folder / "notes.csv").write_text("note\nkeep\n")
    return folder


@pytest.fixture
def session(pool, wait, folder):
    setup = "CREATE TABLE orders AS FROM 'data/orders.csv'"
    session = SqlSession(pool, folder, ["data/orders.csv", "notes.csv"], setup=setup)
    yield session
    wait(session.close())


@pytest.fixture
def rows(session, wait):
    return lambda sql, *parameters, **limits: wait(session.run(sql, *parameters, **limits)).rows
