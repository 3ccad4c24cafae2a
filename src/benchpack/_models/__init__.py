"""Model clients and prices."""

from functools import partial
from typing import TYPE_CHECKING

from benchpack._models.watched import Watched
from benchpack._spec.messages import Model

if TYPE_CHECKING:
    from benchpack._models.thin import ThinClient

_REQUEST_SECONDS = 600


class Clients:
    """The thin client for an OpenAI-compatible address, else litellm."""

    def __init__(self, kind: str, timeout: float | None) -> None:
        self._kind = kind
        self._timeout = timeout or _REQUEST_SECONDS
        self._watching = timeout is None  # a user who says how long to wait is taken at their word
        self._thin: dict[str, ThinClient] = {}

    def connect(self, name: str, api_base: str | None) -> Model:
        model = self._client(name, api_base)
        if not api_base or not self._watching:
            return model
        from benchpack._models.thin import answers

        return Watched(model, partial(answers, api_base))

    def _client(self, name: str, api_base: str | None) -> Model:
        if api_base and self._kind != "litellm":
            from benchpack._models.thin import ThinClient

            if api_base not in self._thin:
                self._thin[api_base] = ThinClient(api_base, self._timeout)
            return self._thin[api_base].for_model(name)
        from benchpack._models.litellm_client import LitellmClient

        return LitellmClient(name, api_base, self._timeout)
