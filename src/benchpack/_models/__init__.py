"""Model clients and prices."""

from benchpack._spec.messages import Model


def connect(name: str, api_base: str | None, client: str, timeout: float) -> Model:
    """The thin client for an OpenAI-compatible address, else litellm."""
    if api_base and client != "litellm":
        from benchpack._models.thin import ThinClient

        return ThinClient(name, api_base, timeout)
    from benchpack._models.litellm_client import LitellmClient

    return LitellmClient(name, api_base, timeout)
