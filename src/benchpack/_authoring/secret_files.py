"""Files that look like credentials. A guard against accidents, not against a determined author."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchpack._base.limits import MB

_SECRET_NAME = re.compile(
    r"id_(rsa|dsa|ecdsa|ed25519)|_?netrc|kubeconfig|env"
    r"|(credentials?|secrets?)(\.(json|ya?ml|toml|ini|cfg|txt))?"
    r"|(client[_-]secret|service[_-]account).*\.json"
    r"|.+\.(env|pem|key|p12|pfx|ppk|jks|keystore|kdbx|tfstate)",
    re.IGNORECASE,
)
# Each starts with fixed text, which keeps the search through big data files quick.
_SECRET_CONTENT = {
    "a private key": rb"-----BEGIN [A-Z ]{0,20}PRIVATE KEY",
    "an AWS access key": rb"A[KS]IA(?<![\w+/]....)[A-Z0-9]{16}(?![\w+/])",
    "an API key": rb"sk-(?<![\w-]...)((proj|ant|or|svcacct)-[\w-]{20}|[A-Za-z0-9]{20})",
    "a Stripe key": rb"sk_live_[A-Za-z0-9]{20}",
    "a GitHub token": rb"gh[pousr]_[A-Za-z0-9]{36}",
    "a fine-grained GitHub token": rb"github_pat_\w{40}",
    "a GitLab token": rb"glpat-[\w-]{20}",
    "a Slack token": rb"xox[abprs]-\d{6,}-[\w-]{10}",
    "a Google API key": rb"AIza(?<![\w+/]....)[\w-]{35}(?![\w+/-])",
    "a Hugging Face token": rb"hf_(?<!\w...)[A-Za-z0-9]{34}(?!\w)",
}
_OVERLAP = 256


def likely_secrets(paths: Mapping[str, Path]) -> Iterator[tuple[str, str]]:
    """Each suspect path, and why. The reason never quotes the secret."""
    for path, file in paths.items():
        if kind := _held_secret(file):
            yield path, f"it seems to hold {kind}"
        elif _SECRET_NAME.fullmatch(path.rpartition("/")[2]):
            yield path, "it is named like a file of credentials"


def _held_secret(file: Path) -> str | None:
    window = b""
    with file.open("rb") as stream:
        while chunk := stream.read(4 * MB):
            window = window[-_OVERLAP:] + chunk
            for kind, pattern in _SECRET_CONTENT.items():
                if re.search(pattern, window):
                    return kind
    return None
