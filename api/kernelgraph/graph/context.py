"""What one request's resolvers share: the caller, the database and batched loading."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Coroutine, Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

import strawberry

from kernelgraph.graph.execution.metering import Meter
from kernelgraph.graph.pooling import BATCH_ROWS, KeyedQuery, LookupPool
from kernelgraph.workflows.actors import Actor
from kernelgraph.workflows.services import Services
from kernelgraph_db.database import Reader, Row, Session
from kernelgraph_db.queries.events.log import EventRow

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

_UNLOADED: Any = object()


class Loader(Generic[K, V]):
    """Loads many keys in one statement. A key that `fetch` leaves out loads as None.

    With `weigh`, which gives a value's rough size in memory in bytes, values are shared between
    requests until the next publication. That suits public things that only a publication can change.
    """

    def __init__(
        self,
        fetch: Callable[["Context", list[K]], Awaitable[Mapping[K, V]]],
        *,
        weigh: Callable[[V], int] | None = None,
    ) -> None:
        self.fetch = fetch
        self.weigh = weigh


def pooled_loader(
    query: Callable[[Session, list[K]], Awaitable[Mapping[K, V]]], weigh: Callable[[V], int] | None = None
) -> Loader[K, V]:
    """A loader of what a keyed query gives: rows, lists of them, or values too small to need metering.

    Concurrent requests share its statement and its values, so these must not depend on the caller.
    """
    return Loader(lambda context, keys: context.look_up(query, keys), weigh=weigh)


class SharedValues:
    """A cache of loaded values across requests, valid for one publication. It is cleared when full."""

    def __init__(self, capacity_bytes: int) -> None:
        self._capacity = capacity_bytes
        self._weight = 0
        self._publication = -1
        self._values: dict[tuple[Any, Any], Any] = {}

    def as_of(self, publication: int) -> Mapping[tuple[Any, Any], Any]:
        if publication > self._publication:
            self._publication, self._values, self._weight = publication, {}, 0
        return self._values if publication == self._publication else {}

    def keep(self, publication: int | None, key: tuple[Any, Any], value: object, weight: int) -> None:
        if publication != self._publication or key in self._values:
            return
        if self._weight + weight > self._capacity:
            self._values.clear()
            self._weight = 0
        self._values[key] = value
        self._weight += weight


class Context:
    def __init__(
        self,
        services: Services,
        actor: Actor | None,
        session: Session,
        shared: SharedValues,
        lookups: LookupPool,
        meter: Meter | None = None,
        event: EventRow | None = None,
    ) -> None:
        self.services = services
        self.settings = services.settings
        self.actor = actor
        # The event that a subscription is being answered for.
        self.event = event
        self.meter = meter or Meter(services.settings)
        # Turn this off for an answer that can change without a write that is announced.
        self.cacheable = True
        # Turn this on where each resolver has a task: cancelling one must not cancel its batch.
        self.shield_batches = False
        self._session = session
        self._shared = shared
        self._lookups = lookups
        self._tasks: set[asyncio.Task[Any]] = set()
        self._given_db: Session | None = None
        self._holding = False
        self._runs_held: asyncio.Task[Any] | None = None
        self._held: tuple[Loader[Any, Any], asyncio.Future[None]] | None = None
        self.forget()

    @property
    def db(self) -> Session:
        """Made anew each time, since keeping it would make a cycle that only the garbage collector frees."""
        return self._given_db or Reader(self._fetch)

    @db.setter
    def db(self, session: Session) -> None:
        self._given_db = session

    def forget(self) -> None:
        """Clear this request's loader caches, for example after a write."""
        self._publication: int | None = None
        self._newest_publication = -1
        self._shared_values: Mapping[tuple[Any, Any], Any] = {}
        self._values: dict[tuple[Any, Any], Any] = {}
        self._open_batches: dict[Any, tuple[dict[Any, None], asyncio.Future[None]]] = {}
        self._loading: dict[tuple[Any, Any], asyncio.Future[None]] = {}

    def close(self) -> None:
        for task in self._tasks:
            if not task.cancel() and not task.cancelled():
                task.exception()  # Retrieve it, or asyncio logs that nobody did.
        self._tasks.clear()
        self.forget()

    def saw_publication(self, publication: int) -> None:
        """Report a row's LATEST_PUBLICATION column. Shared values are used only after this."""
        # Statements can finish out of order, and rows of an older publication must not be cached as new.
        self._publication = publication
        if publication > self._newest_publication:
            self._newest_publication = publication
            self._shared_values = self._shared.as_of(publication)

    @property
    def newest_publication(self) -> int | None:
        """The newest that any of this request's rows has reported."""
        return None if self._publication is None else self._newest_publication

    def prime(self, loader: Loader[K, V], key: K, value: V | None, *, share: bool = True) -> None:
        """Give a loader a value that came with another statement."""
        self._values[loader, key] = value
        if share and loader.weigh is not None and value is not None:
            self._shared.keep(self._publication, (loader, key), value, loader.weigh(value))

    async def load(self, loader: Loader[K, V], key: K) -> V | None:
        slot, values = (loader, key), self._values
        value: V | None = self._shared_values.get(slot) if loader.weigh else None
        if value is None and (value := values.get(slot, _UNLOADED)) is _UNLOADED:
            batch = self._request(loader, key)
            await (asyncio.shield(batch) if self.shield_batches else batch)
            value = values[slot]
        return value

    async def load_existing(self, loader: Loader[K, V], key: K) -> V:
        """Load a value that must exist, such as the target of a foreign key."""
        value = await self.load(loader, key)
        if value is None:
            raise LookupError(f"{loader.fetch!r} found nothing for {key!r}")
        return value

    async def load_many(self, loader: Loader[K, V], keys: Iterable[K]) -> list[V | None]:
        """Use this in place of `asyncio.gather`, or of loads in a loop."""
        keys = list(keys)
        shared = [self._shared_values.get((loader, key)) for key in keys]
        if all(shared):
            return shared
        for key in keys:
            if (loader, key) not in self._values and (loader, key) not in self._shared_values:
                self._request(loader, key)
        return [await self.load(loader, key) for key in keys]

    async def look_up(
        self, query: KeyedQuery, keys: list[K], *arguments: Hashable, rows_per_key: int = 1
    ) -> Mapping[K, Any]:
        """Run a keyed query. For few rows, it shares its statement with other requests that are in flight."""
        most_rows = len(keys) * rows_per_key
        if len(keys) > 1 and most_rows > BATCH_ROWS:
            return await query(self.db, *arguments, keys)
        if not keys:
            return {}
        self.meter.start_statement()
        batch = await self._lookups.ask_many(self._session, query, arguments, keys, most_rows)
        found = {key: batch[key] for key in keys if key in batch}
        if rows := _rows_among(found.values()):
            self.meter.loaded(rows)
        return found

    def hold_next_batch(self) -> None:
        """Keep the next batch for `run_held_batch`, since a new task costs more than a small lookup."""
        self._holding = True

    async def run_held_batch(self) -> None:
        held, self._held, self._holding = self._held, None, False
        if held is not None:
            loader, done = held
            self._runs_held = asyncio.current_task()
            try:
                await self._load_batch(loader)
            except Exception as error:
                done.set_exception(error)
                done.exception()  # Retrieve it, or asyncio logs that nobody did.
                raise
            finally:
                self._runs_held = None
            done.set_result(None)

    def start_held_batch(self) -> None:
        """In place of `run_held_batch`, for a caller that has failed."""
        self._holding = False
        if self._held is not None:
            self._spawn(self.run_held_batch())

    def _request(self, loader: Loader[K, V], key: K) -> asyncio.Future[None]:
        done = self._loading.get((loader, key))
        if done is None:
            if loader not in self._open_batches:
                self._open_batches[loader] = ({}, self._open_batch(loader))
            keys, done = self._open_batches[loader]
            keys[key] = None
            self._loading[loader, key] = done
        return done

    def _open_batch(self, loader: Loader[K, V]) -> asyncio.Future[None]:
        if not self._holding:
            return self._spawn(self._load_batch(loader))
        self._holding, self._held = False, (loader, asyncio.get_running_loop().create_future())
        return self._held[1]

    async def _load_batch(self, loader: Loader[K, V]) -> None:
        keys, publication = list(self._open_batches.pop(loader)[0]), self._publication
        found = await loader.fetch(self, keys)
        # If another statement reported a publication meanwhile, these values may be older than that.
        if loader.weigh is None or publication not in (None, self._publication):
            self._values.update({(loader, key): found.get(key) for key in keys})
            return
        for key in keys:
            self.prime(loader, key, found.get(key))

    async def _fetch(self, query: str, /, *args: Any) -> list[Row]:
        self.meter.start_statement()
        statement = self._lookups.fetch_alone(self._session, query, *args)
        # A plan steps many resolvers within one task, so a statement has to advance in a task of its own.
        task = asyncio.current_task()
        rows = await (statement if task is self._runs_held or task in self._tasks else self._spawn(statement))
        self.meter.loaded(rows)
        return rows

    def _spawn(self, work: Coroutine[Any, Any, V]) -> asyncio.Task[V]:
        task = asyncio.get_running_loop().create_task(work)
        self._tasks.add(task)
        return task


def _rows_among(values: Collection[Any]) -> list[Row]:
    rows = []
    for value in values:
        if isinstance(value, Row):
            rows.append(value)
        elif isinstance(value, list) and value and isinstance(value[0], Row):
            rows += value
    return rows


# Resolvers use `info.context` alone: a compiled plan gives them nothing more.
if TYPE_CHECKING:
    Info: TypeAlias = strawberry.Info[Context, None]
else:
    Info = strawberry.Info
