"""What both transports share: who the caller is, and opening a subscription within the bounds."""

from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

from starlette.requests import HTTPConnection
from starlette.types import Scope

from kernelgraph.browser import is_same_origin
from kernelgraph.graph.engine import Engine
from kernelgraph.graph.execution.errors import describe
from kernelgraph.graph.execution.preparing import Operation
from kernelgraph.graph.subscribers import SendAnswer, Subscriber, Subscribers
from kernelgraph.server.credentials import Credentials
from kernelgraph.server.subscriptions.capacity import Capacity

# A subscription keeps its query and variables in memory, so a large one takes several places.
_BYTES_PER_PLACE = 100_000
_DECODED_BYTES_PER_BYTE = 30
_HTTP_SCHEMES = {"ws": "http", "wss": "https"}


def caller_of(scope: Scope, given: Mapping[bytes, bytes] | None = None) -> HTTPConnection:
    """The request, with any headers `given` in place of its own, and with no cookie from another site.

    A browser sends cookies with a WebSocket that any page opens, and lets that page read it.
    """
    given = given or {}
    headers = [*given.items(), *(header for header in scope["headers"] if header[0] not in given)]
    scope = {**scope, "scheme": _HTTP_SCHEMES.get(scope["scheme"], scope["scheme"])}
    if not is_same_origin(HTTPConnection(scope)):
        headers = [header for header in headers if header[0] != b"cookie"]
    return HTTPConnection({**scope, "headers": headers})


class OpenSubscription(NamedTuple):
    subscribers: Subscribers
    subscriber: Subscriber
    # Its transport closes this, to give the places back.
    places: ExitStack

    async def deliver(self, send: SendAnswer) -> list[dict[str, Any]]:
        """Send answers until something ends the subscription, and give that as GraphQL errors."""
        try:
            await self.subscribers.deliver(self.subscriber, send)
        except OSError:
            raise  # how ASGI says that the client has gone
        except Exception as error:
            return describe(error)


class Subscriptions:
    def __init__(self, engine: Engine, credentials: Credentials) -> None:
        self.settings = engine.services.settings
        self.engine = engine
        self.credentials = credentials
        self.sockets = Capacity("WebSockets", self.settings)
        self.places = Capacity("subscriptions", self.settings)
        self._subscribers = Subscribers(engine)

    async def open(
        self, operation: Operation, caller: HTTPConnection, size: int, resume_after: str | None = None
    ) -> OpenSubscription:
        """`size` is that of the request, in bytes."""
        weight = operation.variant.weight + _DECODED_BYTES_PER_BYTE * size
        with ExitStack() as places:
            turn = places.enter_context(self.places.hold(caller.state.client, 1 + weight // _BYTES_PER_PLACE))
            identify = partial(self.credentials.identify, caller)
            subscriber = await self._subscribers.start(operation, identify, turn, resume_after)
            return OpenSubscription(self._subscribers, subscriber, places.pop_all())
