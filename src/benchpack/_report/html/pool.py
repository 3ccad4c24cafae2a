"""Data for the page's scripts, in which a value that recurs is stored once."""

import json

from benchpack._base.text import count, printable
from benchpack._report.charts import Html, tag

_TEXT_CHARS = 20_000


def _json(value: object) -> str:
    """With no "<", which alone could end the script element."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.replace("<", "\\u003c")


class Pool:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self.size = 0  # in bytes

    def add(self, value: object) -> int:
        """The value's number in the pool."""
        text = _json(value)
        if text not in self._numbers:
            self._numbers[text] = len(self._numbers)
            self.size += len(text.encode())
        return self._numbers[text]

    def text(self, text: str, most: int = _TEXT_CHARS) -> int:
        if len(text) > most:
            text = f"{text[:most]}\n[{count(len(text) - most, 'more character')} left out]"
        return self.add(shown(text))

    def element(self, id: str, content: object) -> Html:
        document = f'{{"pool":[{",".join(self._numbers)}],"content":{_json(content)}}}'
        return tag("script", Html(document), type="application/json", id=id)


def shown(text: str) -> str:
    return printable(text.replace("\r\n", "\n"))
