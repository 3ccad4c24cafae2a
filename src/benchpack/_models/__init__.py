"""Model clients and prices."""

from typing import TYPE_CHECKING

from benchpack._spec.messages import Model

if TYPE_CHECKING:
    from benchpack._models.thin import ThinClient


class Clients:
    """The thin client for an OpenAI-compatible address, else litellm."""

    def __init__(self, kind: str, timeout: float) -> None:
        self._kind = kind
        self._timeout = timeout
        self._thin: dict[str, ThinClient] = {}

    def connect(self, name: str, api_base: str | None) -> Model:
        if api_base and self._kind != "litellm":
            from benchpack._models.thin import ThinClient

            if api_base not in self._thin:
                self._thin[api_base] = ThinClient(api_base, self._timeout)
            return self._thin[api_base].for_model(name)
        from benchpack._models.litellm_client import LitellmClient

        return LitellmClient(name, api_base, self._timeout)
