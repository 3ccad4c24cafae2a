"""Agreement with DuckAgent's published workloads and results."""

import csv

import pytest

from support.command import bench


def simulate(data, workload, *more):
    files = [
        "--workload",
        data / "workloads" / workload,
        "--profiles",
        data / "workloads/profiles.csv",
    ]
    return bench("simulate", "--reference", "--json", *files, *more).json


def test_all_35_cells_agree(shared_data):
    rows = simulate(shared_data, "combined-1188.json")["rows"]
    with (shared_data / "workloads/reference.csv").open() as file:
        expected = list(csv.DictReader(file))
    assert len(rows) == len(expected) == 35
    for row, wanted in zip(rows, expected, strict=True):
        assert list(row)[: len(wanted)] == list(wanted)
        assert (row["profile"], row["policy"]) == (wanted["profile"], wanted["policy"])
        assert (row["turns"], row["requests"]) == (1188, 9325)
        assert row["cost_usd"] == pytest.approx(float(wanted["cost_usd"]), rel=0.02)
        assert row["recovery_reads"] == pytest.approx(float(wanted["recovery_reads"]), rel=0.02)
        assert row["cache_hit"] == pytest.approx(float(wanted["cache_hit"]), abs=0.005)


def test_rereading_whole_files_triples_the_reads(shared_data):
    policies = ["--policy", "guarded-mid", "--policy", "whole-reread"]
    found = simulate(shared_data, "oscillation-20.json", "--profile", "deepseek-chat", *policies)
    reads = [(row["recovery_reads"], row["repeat_reads"]) for row in found["rows"]]
    assert reads == [(14, 0), (42, 28)]


def test_tuning_saves_45_percent_of_the_whole_suite(shared_data):
    suite = shared_data, "combined-1188.json", "--profile", "openai-gpt-5.4"
    start, tuned = simulate(*suite, "--tune")["rows"]
    assert tuned["cost_usd"] < 0.55 * start["cost_usd"]
    assert tuned["recovery_reads"] == pytest.approx(start["recovery_reads"], rel=0.02)
