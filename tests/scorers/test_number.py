from support.command import say
from support.scoring import case, mislabelled, scores

RIGHT = [
    ({"expect": 1250}, "$1,250.00"),
    ({"expect": "1,250"}, "It is USD 1250."),
    ({"expect": 1250.5}, "1 250,5 €"),
    ({"expect": -8}, "It fell to −8."),
    ({"expect": -8}, "Net: ($8)"),
    ({"expect": 8}, "There are eight (8)."),
    ({"expect": 12}, "12%"),
    ({"expect": 0.12}, "12 percent"),
    ({"expect": 1000}, "1e3"),
    ({"expect": 1200000}, "$1.2 million"),
    ({"expect": 0.75}, "3/4"),
    ({"expect": 1250}, r"\[ \boxed{1{,}250} \]"),
    ({"expect": 20}, "between 10-20"),
    ({"expect": 5}, "on 2027-01-05"),
    ({"expect": 42}, "答案是42个"),
    ({"expect": 30}, "**30** days in Q3 [07-returns] [2]"),
    ({"expect": 7}, "[7]"),
    ({"expect": 7}, "There are seven."),
    ({"expect": 7, "pick": "first"}, "7, not 8"),
    ({"expect": 7, "pick": "any"}, "6, 7 or 8"),
    ({"expect": 7, "pattern": r"Total: (\S+)"}, "Total: 7 in 3 boxes"),
    ({"expect": 1, "abs": 0.01}, "1.01"),
    ({"expect": 200, "rel": 0.01}, "198"),
    ({"expect": 14}, r"\boxed{\textbf{(B) } 14}"),
    ({"expect": 36}, "3 dozen"),
    ({"expect": 25}, "5 squared"),
    ({"expect": 9.81}, "9.81 m/s²"),
    ({"expect": 20}, "(2 + 3) * 4"),
    ({"expect": 9, "pick": "first"}, "9 + 9 = 18"),
    ({"expect": 7}, r"\boxed{7} " + "1 " * 30_000),
    ({"expect": 7}, "1 " * 30_000 + "so 7."),
]
WRONG = [
    ({"expect": 7}, "37"),
    ({"expect": -8}, "8"),
    ({"expect": 8}, "-$8"),
    ({"expect": -20}, "10–20"),
    ({"expect": 7}, "7 million"),
    ({"expect": 4}, "3/4"),
    ({"expect": 7}, "7, not 8"),
    ({"expect": 0}, "I do not know."),
    ({"expect": 1}, "No one knows."),
    ({"expect": 100}, "two hundred"),
    ({"expect": 2}, "two hundred"),
    ({"expect": 7, "pattern": r"Total: (\S+)"}, "7"),
    ({"expect": 1, "abs": 0.01}, "1.011"),
    ({"expect": 10**17}, str(10**17 + 1)),
    ({"expect": 7}, "7" * 5000),
    ({"expect": 4}, "a/4"),
    ({"expect": 4}, "3 + 4"),
    ({"expect": 100}, "100 - x"),
    ({"expect": 7}, "y = 3x + 7"),
]


def test_numbers_are_compared_by_value():
    assert mislabelled(lambda p: case({"use": "number", **p[0]}, p[1]), RIGHT, WRONG) == []


def test_a_query_gives_the_value_and_a_wrong_one_names_its_pitfall():
    scorer = {"use": "number", "expect_sql": "SELECT sum(n) FROM 'n.csv'"}
    pitfalls = {"counts": [say("There are 2")], "averages": [say("3.5")]}
    got = scores(
        files={"n.csv": "n\n3\n4\n"},
        data=[{"path": "n.csv"}],
        right=case(scorer, "7"),
        wrong=case(scorer, "It is 2.0.", pitfalls=pitfalls),
    )
    assert got.passed == ["right"]
    expected = 'expected 7, got 2.0 (the last number); same as the pitfall "counts"'
    assert (got["wrong"].evidence, got["wrong"].pitfalls) == (expected, ["counts"])
