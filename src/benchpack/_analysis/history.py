"""The bundles under a folder."""

from pathlib import Path

from benchpack._base.errors import bad_input
from benchpack._base.progress import log
from benchpack._bundle import Bundle, bundles_in
from benchpack._bundle.layout import RUNS


def past_runs(folder: Path | None) -> list[Bundle]:
    """Oldest first. A copy of a bundle is left out, so that no trial counts twice."""
    if folder and not folder.is_dir():
        raise bad_input(folder, "no such folder", "Name a bundle, or a folder that holds some.")
    found: dict[str, Bundle] = {}
    for bundle in bundles_in(folder or RUNS):
        first = found.setdefault(bundle.manifest.run_id, bundle)
        if first is not bundle:
            log.warning("left out: %s is the same run as %s", bundle.path, first.path)
    return list(found.values())
