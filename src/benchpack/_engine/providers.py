"""The models of a run, connected on first use."""

from collections.abc import Mapping

from benchpack._base.progress import log
from benchpack._gateway.provider import Provider
from benchpack._gateway.stopping import RunControl
from benchpack._models import Clients
from benchpack._models.prices import price_of, window_of
from benchpack._spec.results import Price, Settings

DEFAULT_WINDOW = 128_000


def judge_address(settings: Settings) -> str | None:
    address = settings.judge_api_base or settings.api_base
    return None if address == "provider" else address


class Providers:
    def __init__(self, settings: Settings, prices: Mapping[str, Price | None]) -> None:
        self.control = RunControl(settings.max_cost)
        self._settings = settings
        self._prices = prices
        self._clients = Clients(settings.client, settings.request_timeout)
        self._connected: dict[tuple[str, str | None], Provider] = {}
        self._windows: dict[str | None, int] = {}

    def for_agent(self, name: str) -> Provider:
        return self._provider(name, self._settings.api_base)

    def for_judge(self, name: str) -> Provider:
        return self._provider(name, judge_address(self._settings))

    def window(self, name: str | None) -> int:
        if name not in self._windows:
            known = window_of(name) if name else None
            self._windows[name] = known or DEFAULT_WINDOW
            if not known:
                assumed = f"assuming {DEFAULT_WINDOW:,} tokens. Set `window` in the preset"
                log.warning('the window of "%s" is unknown; %s', name, assumed)
        return self._windows[name]

    async def close(self) -> None:
        for provider in self._connected.values():
            await provider.model.close()

    def _provider(self, name: str, address: str | None) -> Provider:
        if (name, address) not in self._connected:
            settings = self._settings
            model = self._clients.connect(name, address)
            price = self._prices[name] if name in self._prices else price_of(name)
            provider = Provider(name, model, price, self.control, settings.concurrency)
            self._connected[name, address] = provider
        return self._connected[name, address]
