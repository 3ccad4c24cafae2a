"""A server that drops part of a prompt and answers anyway shows it only in its token count."""

import re
from functools import lru_cache

from benchpack._base.progress import log
from benchpack._spec.messages import Request, Usage

# Tokenizers do not join words, so each of these takes a token or more. Spaces and punctuation,
# of which one token can hold a long run, are left out.
_WORD = re.compile(r"[^\s\x00-\x40\x5b-\x60\x7b-\x7f]{1,16}|[0-9]{1,3}")
_USUAL_CHARS_PER_TOKEN = 5  # up to here, nothing is looked at
_SMALLEST_WINDOW = 2048
_MARGIN = 0.8


class Undercount:
    """Watches one model's replies, and warns once."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._most_counted = 0
        self._warned = False

    def check(self, request: Request, usage: Usage | None) -> None:
        if self._warned or not usage or not usage.input_tokens:
            return
        # Some servers leave what they cached out of the count, and some do not even report it.
        # So a prompt is in doubt only if it is longer than any that the server has counted.
        cached = usage.cached_tokens + usage.cache_write_tokens
        if cached >= usage.input_tokens:  # the cache was counted apart, and its size is not kept
            return
        counted = usage.input_tokens + cached
        self._most_counted = max(self._most_counted, counted)
        # A server may drop the thinking from the model's own turns.
        texts = [each.content for each in request.messages if each.role != "assistant"]
        if sum(map(len, texts)) <= self._most_counted * _USUAL_CHARS_PER_TOKEN:
            return
        sent = sum(map(_fewest_tokens, texts))
        if sent > _SMALLEST_WINDOW and self._most_counted < sent * _MARGIN:
            self._warned = True
            log.warning(
                f'the server of "%s" counted {usage.input_tokens:,} tokens in a prompt of at least'
                f" {sent:,}, so it may be dropping messages, and the scores may be too low. Raise"
                " its context length: for Ollama, start it with a larger OLLAMA_CONTEXT_LENGTH",
                self._model,
            )


@lru_cache(maxsize=256)  # a history is sent again at every step
def _fewest_tokens(text: str) -> int:
    return len(_WORD.findall(text))
