"""What all formats share: strict models and a few field types."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from benchpack._base.files import stays_inside
from benchpack._base.patterns import refusal

KeyPath = tuple[str | int, ...]


class Strict(BaseModel):
    """Written by people: unknown keys are errors, and a number given for text keeps its digits."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        use_attribute_docstrings=False,
    )


class Stored(BaseModel):
    """Written by benchpack: a later release may add keys, so unknown ones are ignored."""

    model_config = ConfigDict(extra="ignore", defer_build=True, allow_inf_nan=False)


@dataclass(frozen=True)
class Flaw:
    """Something wrong at `path` within one entry of a file; the loader adds line and column."""

    path: KeyPath
    cause: str
    fix: str = ""


def as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


def readable_up_to(newest: int) -> BeforeValidator:
    """For a format's number. Packs, registries and bundles each count their own."""

    def check(number: Any) -> Any:
        if isinstance(number, int) and number > newest:
            raise ValueError(
                f"format {number} is newer than this benchpack reads\nUpgrade benchpack."
            )
        return int(number) if isinstance(number, int) or number == str(newest) else number

    return BeforeValidator(check)


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("is blank\nWrite some text here.")
    return text


def _relative(path: str) -> str:
    path = path.removeprefix("./").rstrip("/")
    if not stays_inside(path):
        fix = 'Write a relative path with "/" and without "..", such as data/orders.csv.'
        raise ValueError(f'"{path}" is not a path inside the folder\n{fix}')
    return path


def _compiles(pattern: str) -> str:
    if reason := refusal(pattern):
        raise ValueError(reason)
    return pattern


# A validator's ValueError reads "cause\nfix".
Text = Annotated[str, AfterValidator(_not_blank)]
Texts = Annotated[
    tuple[Text, ...],
    BeforeValidator(as_list, json_schema_input_type=str | list[str | float]),
]
RelativePath = Annotated[str, AfterValidator(_relative)]
Pattern = Annotated[str, AfterValidator(_compiles)]
