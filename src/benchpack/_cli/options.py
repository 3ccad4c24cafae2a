"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

AsJson = Annotated[bool, Option("--json", help="Print one JSON document on stdout.")]
PackReference = Annotated[
    str,
    Argument(metavar="PACK", help="name, name@1.2.0, name@^1.2, name@sha256:... or a folder."),
]
BundleReference = Annotated[
    str, Argument(metavar="BUNDLE", help='A run\'s folder, or "latest" for the newest in ./runs.')
]
Registry = Annotated[
    str | None,
    Option("--registry", metavar="WHERE", help="A folder, a git URL or an HTTP(S) address."),
]
AllowCode = Annotated[
    bool, Option("--allow-code", help="Run the Python in a pack that comes from a registry.")
]
Variant = Annotated[
    str | None, Option("--variant", metavar="NAME", help="Which of the pack's variants to use.")
]
DataDir = Annotated[
    Path | None,
    Option("--data-dir", metavar="DIR", help="Local copies of the pack's remote files."),
]
