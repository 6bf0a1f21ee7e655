"""Fills the peer's tables with what our API answers."""

import asyncio
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

import asyncpg

from benchmarks.harness import Server
from benchmarks.peer.layout import Layout, Slot, Table, label

_ROOTS = Path(__file__).with_name("roots.sql")
_BATCH = 25
# The rest of the rows are found by following foreign keys.
_LISTINGS = {
    "Operation": "operations(first: 20, after: $after)",
    "ComparisonGroup": "comparisonGroups(first: 20, after: $after, leaderboardsOnly: true)",
    "Run": "runs(first: 100, after: $after)",
}
# The settings of a server that can answer a batch.
LIMITS = {"max_query_aliases": 10**6, "max_query_tokens": 10**6, "max_query_nodes": 10**9}


def fill(url: str, layout: Layout, server: Server, again: bool) -> None:
    """Create and fill the schema `peer`, unless it has this layout already."""
    asyncio.run(_fill(url, layout, server, again))


async def _fill(url: str, layout: Layout, server: Server, again: bool) -> None:
    tables = "\n".join(layout.create_tables())
    relations = "\n".join([*layout.create_relations(), _ROOTS.read_text()])
    stamp = hashlib.sha256((tables + relations).encode()).hexdigest()
    connection = await asyncpg.connect(url)
    try:
        # Another run may be filling the same folder.
        await connection.execute("select pg_advisory_lock(hashtext('peer'))")
        filled = await connection.fetchval("select obj_description(to_regnamespace('peer'))")
        if filled == stamp and not again:
            return
        print("Filling the peer's tables.", flush=True)
        await connection.execute(f"drop schema if exists peer cascade; create schema peer; {tables}")
        for rows in _Reader(layout, server).batches():
            for name, records in rows.items():
                await connection.copy_records_to_table(name, schema_name="peer", records=records)
        await connection.execute(relations)
        await connection.execute("vacuum analyze")
        await connection.execute(f"comment on schema peer is '{stamp}'")
    finally:
        await connection.close()


class _Reader:
    def __init__(self, layout: Layout, server: Server) -> None:
        self._layout, self._server = layout, server
        self._keys: dict[str, dict[str, int]] = defaultdict(dict)
        self._unread: dict[str, dict[str, None]] = defaultdict(dict)
        self._rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self._items = 0

    def batches(self) -> Iterator[dict[str, list[tuple[Any, ...]]]]:
        """Rows by their table's name."""
        for type_name, nodes in chain(self._listed(), self._referred_to()):
            for node in nodes:
                self._add_row(self._layout.table(type_name), self._key(type_name, node["id"]), None, node)
                del self._unread[type_name][node["id"]]
            yield self._rows
            self._rows.clear()

    def _listed(self) -> Iterator[tuple[str, list[Any]]]:
        for type_name, listing in _LISTINGS.items():
            for page in self._server.pages(listing, f"id {_selection(self._layout.table(type_name))}"):
                yield type_name, page["nodes"]

    def _referred_to(self) -> Iterator[tuple[str, list[Any]]]:
        while type_name := next((name for name, ids in self._unread.items() if ids), None):
            ids = list(islice(self._unread[type_name], _BATCH))
            query = _batch_query(type_name, self._layout.table(type_name), len(ids))
            variables = {f"n{number}": each for number, each in enumerate(ids)}
            yield type_name, list(self._server.ask({"query": query, "variables": variables}).values())

    def _key(self, type_name: str, node_id: str) -> int:
        keys = self._keys[type_name]
        if node_id not in keys:
            keys[node_id] = len(keys) + 1
            self._unread[type_name][node_id] = None
        return keys[node_id]

    def _add_row(self, table: Table, key: int, parent: int | None, answer: Any) -> None:
        values = [self._stored(slot, slot.read(answer, label)) for slot in table.columns]
        self._rows[table.name].append((key, parent, *values))
        for name, page in table.pages.items():
            for item in table.slots[name].read(answer, label):
                self._items += 1
                self._add_row(page, self._items, key, item)

    def _stored(self, slot: Slot, value: Any) -> Any:
        if value is None:
            return None
        if slot.is_join:
            return self._key(slot.end.type_name, value["id"])
        if slot.sql_type == "json":
            return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
        return datetime.fromisoformat(value) if slot.sql_type == "timestamptz" else value


def _batch_query(type_name: str, table: Table, size: int) -> str:
    variables = " ".join(f"$n{number}: ID!" for number in range(size))
    nodes = " ".join(f"n{number}: node(id: $n{number}) {{ ...Row }}" for number in range(size))
    return f"query ({variables}) {{ {nodes} }} fragment Row on {type_name} {{ id {_selection(table)} }}"


def _selection(table: Table) -> str:
    """What our API must be asked for one row of a table."""
    tree: dict[str, Any] = {}
    for name, slot in table.slots.items():
        branch = tree
        for step in slot.path:
            branch = branch.setdefault(f"{label(step)}: {step.name}{step.arguments}", {})
        if slot.is_page:
            branch[_selection(table.pages[name])] = {}
        else:
            branch.update({text: {} for text in (["id"] if slot.is_join else map(str, slot.end.children))})
    return _written(tree)


def _written(tree: dict[str, Any]) -> str:
    return " ".join(f"{text} {{ {_written(inner)} }}" if inner else text for text, inner in tree.items())
