"""The system's Chromium, headless, with a fresh profile and none of its own traffic."""

import os
import shutil

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]


def launch(playwright):
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # which its sandbox refuses
    return playwright.chromium.launch(
        executable_path=CHROMIUM, args=_QUIET, chromium_sandbox=not as_root
    )
