"""The client's address, and the rate limit for each client."""

import time
from collections.abc import Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from starlette.types import Scope

_MAX_CLIENTS = 50_000


@lru_cache(maxsize=1024)
def _address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def client_address(scope: Scope, proxies: Sequence[IPv4Network | IPv6Network]) -> str:
    """The peer's address or, behind our proxies, the last one in X-Forwarded-For that is not theirs.

    Earlier entries are whatever the client chose to write.
    """
    client: str = scope["client"][0] if scope.get("client") else ""
    if not proxies:
        return client
    forwarded = b",".join(value for name, value in scope["headers"] if name == b"x-forwarded-for")
    for entry in reversed(forwarded.decode("latin-1").split(",")):
        peer, sender = _address(client), _address(entry.strip()[:64])
        if peer is None or sender is None or not any(peer in network for network in proxies):
            break
        client = str(sender)
    return client


def client_key(client: str) -> str:
    """What a client's limits are counted under. One IPv6 customer holds a whole /64."""
    return address.packed[:8].hex() if ":" in client and (address := _address(client)) else client


class RateLimiter:
    """Counts each client's requests to this worker, in windows of a minute."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._counts: dict[str, int] = {}
        self._window_ends = 0.0

    def seconds_to_wait(self, client: str) -> int:
        """Count a request. Zero means that it may go ahead."""
        if not self._per_minute:
            return 0
        now = time.monotonic()
        if now >= self._window_ends or len(self._counts) >= _MAX_CLIENTS:
            self._counts, self._window_ends = {}, now + 60
        client = client_key(client)
        count = self._counts[client] = self._counts.get(client, 0) + 1
        return 0 if count <= self._per_minute else int(self._window_ends - now) + 1
