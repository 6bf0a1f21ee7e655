"""The peer's form of a case: its query, the tables behind it, and the check that it answers as we do."""

import re
from collections.abc import Iterable
from typing import Any

from benchmarks.peer.layout import Layout, differences, peer_selection
from benchmarks.peer.selections import Field, root_fields
from benchmarks.queries import Case

# For each kind of subject, the type of the peer's `$key` and its root field.
_GROUP = ("String", "comparisonGroupByKey(key: $key)")
_OPERATION = ("String", "operationBySlug(slug: $key)")
_ROOTS = {
    "runs": ("String", "runByDigest(digest: $key)"),
    "implementations": ("String", "implementationByDigest(digest: $key)"),
    "large groups": _GROUP,
    "leaderboards": _GROUP,
    "operations": _OPERATION,
    "operations with their main axis": _OPERATION,
    "cursors": ("Int", "runsAfterList(place: $key, size: SIZE)"),
    "instants": ("Datetime", "runsBeforeList(instant: $key, size: SIZE)"),
}
# The columns that roots.sql indexes, and those that subjects are chosen by.
_KEYS = """{
  run { digest observedAt } implementation { digest } operation { slug mainAxis }
  comparisonGroup { key rankedCount }
}"""


class PeerForm:
    def __init__(self, case: Case) -> None:
        root, *self._beside = root_fields(case.ours, dict(case.variables))
        self._key, self._is_listing = root.key, root.name == "runs"
        key_type, peer_root = _ROOTS[case.subjects]
        if self._is_listing:
            # A simple collection has no `pageInfo`, so the peer is spared it.
            peer_root = peer_root.replace("SIZE", root.arguments.removeprefix("(first: ").removesuffix(")"))
            root = next(each for each in root.children if each.name == "nodes")
        self.type_name = root.type_name
        # The operation page asks for `runs(filter: {operation})` beside the operation: the operation's runs.
        self.fields = (*root.children, *map(_without_filter, self._beside))
        self.query = f"query ($key: {key_type}!) {{ root: {peer_root} {{ {peer_selection(self.fields)} }} }}"

    def differences(self, ours: Any, theirs: Any) -> list[str]:
        mine, other = ours[self._key], theirs["root"]
        if not mine:
            return ["our answer is empty"]
        if not self._is_listing:
            return list(differences(self.fields, mine | {f.key: ours[f.key] for f in self._beside}, other))
        if len(mine["nodes"]) != len(other):
            return [f"{len(mine['nodes'])} runs against {len(other)}"]
        return [d for pair in zip(mine["nodes"], other, strict=True) for d in differences(self.fields, *pair)]


def layout_of(cases: Iterable[Case]) -> Layout:
    layout = Layout()
    for root in root_fields(_KEYS, {}):
        layout.add(layout.table(root.type_name), root.children)
    for form in map(PeerForm, cases):
        layout.add(layout.table(form.type_name), form.fields)
    return layout


def _without_filter(field: Field) -> Field:
    return field._replace(arguments=re.sub(r"filter: \{.*\}, ", "", field.arguments))
