"""Reading a file over HTTP(S), for web registries and data downloads."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpack._base import limits
from benchpack._base.text import one_line
from benchpack._base.version import __version__

if TYPE_CHECKING:
    import aiohttp

_CONNECT_SECONDS = 15


class HttpError(Exception):
    """Its text holds nothing that the server wrote, which could echo a token or a password."""

    def __init__(self, cause: str, *, status: int | None = None, transient: bool = False) -> None:
        super().__init__(cause)
        self.status = status
        self.transient = transient  # another try may succeed


@dataclass(frozen=True)
class Body:
    size: int | None  # as the server states it
    chunks: AsyncIterator[bytes]


@asynccontextmanager
async def get(
    url: str, *, silent_seconds: float, headers: Mapping[str, str] = {}, netrc: bool = False
) -> AsyncIterator[Body]:
    """The body of a 200 response, as it arrives. The caller bounds its size.

    An Authorization header follows a redirect only to the same scheme, host and port.
    """
    import aiohttp

    session = aiohttp.ClientSession(
        trust_env=netrc,
        middlewares=[_through_proxy],
        auto_decompress=False,  # hashes are of the file as published, which may be a .gz
        headers={"Accept-Encoding": "identity", "User-Agent": f"benchpack/{__version__}"},
        timeout=aiohttp.ClientTimeout(connect=_CONNECT_SECONDS, sock_read=silent_seconds),
    )
    try:
        async with session, session.get(url, headers=headers) as response:
            if (status := response.status) != 200:
                transient = status == 429 or status >= 500
                raise HttpError(_status_text(status), status=status, transient=transient)
            yield Body(response.content_length, response.content.iter_chunked(limits.MB))
    except (aiohttp.ClientPayloadError, aiohttp.ServerDisconnectedError):
        raise HttpError("the connection broke off", transient=True) from None
    except TimeoutError:
        raise HttpError("the server did not answer in time") from None
    except aiohttp.ClientHttpProxyError as error:
        raise HttpError(f"the proxy answered {_status_text(error.status)}") from None
    except aiohttp.ClientOSError as error:
        whom = "proxy" if isinstance(error, aiohttp.ClientProxyConnectionError) else "server"
        reason = one_line(str(error.__cause__ or error.strerror), 300)
        raise HttpError(f"no connection to the {whom}: {reason}") from None
    except aiohttp.TooManyRedirects:
        raise HttpError("too many redirects") from None
    except (aiohttp.InvalidURL, aiohttp.NonHttpUrlClientError):
        raise HttpError("its address, a redirect's or the proxy's is no HTTP(S) address") from None
    except (aiohttp.ClientError, ValueError):
        raise HttpError("no valid answer") from None


async def _through_proxy(
    request: "aiohttp.ClientRequest", send: "aiohttp.ClientHandlerType"
) -> "aiohttp.ClientResponse":
    """aiohttp's own look-up misses a proxy written with no scheme, and a port in NO_PROXY."""
    from urllib.request import getproxies, proxy_bypass

    from yarl import URL

    proxy = getproxies().get(request.url.scheme)
    if proxy and not proxy_bypass(f"{request.url.host}:{request.url.port}"):
        address = URL(proxy if "://" in proxy else f"http://{proxy}")
        request.update_proxy(address, request.proxy_auth, None)
    else:
        request.update_proxy(None, None, None)
    return await send(request)


def _status_text(status: int) -> str:
    from http.client import responses

    return f"HTTP {status} {responses.get(status, '')}".strip()
