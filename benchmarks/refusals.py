"""How long the command takes to refuse synthetic input past a limit, beside a tiny sound run.

python benchmarks/refusals.py
"""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import openpyxl


def measure(title: str, words: str, *arguments: object) -> None:
    """The command must say `words`."""
    command = [sys.executable, "-m", "benchpack", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    said = process.stdout.read()
    _, _, usage = os.wait4(process.pid, 0)
    if words not in said:
        sys.exit(f"{title}: {said[-1000:]}")
    print(
        f"{title:36} {usage.ru_utime + usage.ru_stime:5.2f} CPU s {usage.ru_maxrss / 1024:5.0f} MB"
    )


def pack(name: str, text: str) -> Path:
    Path(name).mkdir()
    Path(name, "pack.yaml").write_text(text)
    return Path(name)


def delivering(name: str, path: str, rows: int) -> Path:
    copy = {"sql": f"COPY (SELECT range % 10 AS n FROM range({rows})) TO '{path}'"}
    case = {"id": "c", "task": "Write it.", "deliverables": [{"path": path}]}
    case["solution"] = [{"call": "execute_sql", "args": copy}]
    keys = {"name": name, "version": "1.0.0", "tools": [{"use": "execute_sql"}], "cases": [case]}
    return pack(name, json.dumps(keys))


def workbook(rows: int) -> str:
    openpyxl.Workbook().save("empty.xlsx")
    cell = '<c t="inlineStr"><is><t>text</t></is></c>'
    space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    with zipfile.ZipFile("empty.xlsx") as empty, zipfile.ZipFile("long.xlsx", "w", 8) as long:
        for name in empty.namelist():
            with long.open(name, "w") as part:
                if not name.endswith("sheet1.xml"):
                    part.write(empty.read(name))
                    continue
                head = f'<worksheet xmlns="{space}"><dimension ref="A1:B{rows}"/><sheetData>'
                part.write(head.encode())
                part.writelines([f"<row>{cell * 2}</row>".encode() * 1000] * (rows // 1000))
                part.write(b"</sheetData></worksheet>")
    return "long.xlsx"


def main() -> None:
    head = "name: big\nversion: 1.0.0\ncases:\n"
    measure("A sound deliverable of one row", "passed 1", "run", delivering("one", "a.csv", 1))
    measure("YAML: a long list", "values", "run", pack("list", head + "  - a\n" * 1_000_001))
    pairs = "".join(f"  k{number}: 1\n" for number in range(1_000_001))
    measure("YAML: a long mapping", "values", "run", pack("mapping", head + pairs))
    measure("A workbook of 1,000,000 rows", "rows", "import", workbook(1_000_000))
    for ending in ("csv", "parquet"):
        made = delivering(ending, f"a.{ending}", 20_000_000)
        bench = [sys.executable, "-m", "benchpack", "run", str(made), "--out", f"{ending}-run"]
        subprocess.run(bench, capture_output=True, check=True)
        measure(
            f"Scoring 20,000,000 rows of {ending}", "1,000,000 rows", "rescore", f"{ending}-run"
        )


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory(prefix="benchpack-refusals-") as scratch:
        os.environ["BENCH_HOME"] = scratch
        os.chdir(scratch)
        main()
