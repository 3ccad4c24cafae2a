"""What BUNDLE, "latest" and BUNDLE:ARM name."""

from pathlib import Path

from benchpack._base.errors import bad_input, did_you_mean
from benchpack._bundle.bundle import Bundle, open_bundle
from benchpack._spec.results import Arm

Reference = Bundle | str | Path


def select_arms(reference: Reference) -> tuple[Bundle, list[Arm]]:
    """A bundle and all its arms, or the one arm of BUNDLE:ARM."""
    if isinstance(reference, Bundle):
        return reference, reference.manifest.arms
    text = str(reference)
    # Folders and model names may both hold colons.
    colons = [] if Path(text).exists() else [i for i, char in enumerate(text) if char == ":"]
    for at in reversed(colons):
        if text[:at] == "latest" or (at and Path(text[:at]).exists()):
            bundle = open_bundle(text[:at])
            return bundle, [_find_arm(bundle, text[at + 1 :])]
    bundle = open_bundle(text)
    return bundle, bundle.manifest.arms


def _find_arm(bundle: Bundle, name: str) -> Arm:
    """By its name, or by a runner or model that no other arm has."""
    arms, wanted = bundle.manifest.arms, name.casefold()
    found = [arm for arm in arms if arm.name.casefold() == wanted] or [
        arm
        for arm in arms
        if wanted in map(str.casefold, (arm.runner, arm.model or arm.runner))
        or wanted == f"{arm.runner}+{arm.model}".casefold()
    ]
    if len(found) == 1:
        return found[0]
    if found:
        fix = f"Name one: {', '.join(arm.name for arm in found)}."
        raise bad_input(bundle.path, f'"{name}" fits {len(found)} arms', fix)
    fix = did_you_mean(name, [arm.name for arm in arms], "Its arms")
    raise bad_input(bundle.path, f'has no arm "{name}"', fix)
