import asyncio
from itertools import count
from pathlib import Path

import pytest

from benchpack._scorers import SCORERS, PitfallOutput, Scoring
from benchpack._spec.case import Case
from benchpack._spec.events import End
from benchpack._spec.trial import Trial
from benchpack._workspace.data import CachedData
from benchpack._workspace.sql import SqlPool


@pytest.fixture(scope="package")
def score(tmp_path_factory):
    """Prepare a scorer, then score one file of an agent's, or its answer if no file is named."""
    root, numbers, pool = tmp_path_factory.mktemp("trials"), count(), SqlPool(max_workers=1)

    async def run(use, content, *, pitfalls=None, deliverables=(), task="Do it.", **options):
        scorer = SCORERS.find(use).model_validate(options)
        case = Case(id="one", task=task, deliverables=deliverables)
        path = options.get("file") or (deliverables and deliverables[0]["path"])
        end = End.model_construct(answer="" if path else content)
        trial = Trial([end], root / str(next(numbers)))
        if path and content is not None:
            trial.files.mkdir(parents=True)
            raw = content if isinstance(content, bytes) else content.encode()
            (trial.files / path).write_bytes(raw)
        outputs = {
            name: PitfallOutput(text or "", {path: text} if path and text else {})
            for name, text in (pitfalls or {}).items()
        }
        data = CachedData({}, {}, None, pool)
        try:
            prepared = await scorer.prepare(data)
        finally:
            await data.close()
        result = await scorer.score(trial, Scoring(case, Path(), pool, prepared, outputs))
        return result.model_validate_json(result.model_dump_json())

    with asyncio.Runner() as runner:
        yield lambda *arguments, **options: runner.run(run(*arguments, **options))
        runner.run(pool.close())
