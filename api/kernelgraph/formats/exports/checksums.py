"""The count and the SHA-256 digest of each table's lines, which end an export."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from typing_extensions import TypedDict

CHECKSUMS_TABLE = "export_checksums"

_TABLE = re.compile(rb'\s*\{\s*"table"\s*:\s*"(\w{1,300})"')


class Checksum(TypedDict):
    lines: int
    digest: str


class Checksums:
    """Each line counts with a line feed after it, whatever ends it in the file."""

    def __init__(self) -> None:
        self._lines: Counter[str] = Counter()
        self._hashes: defaultdict[str, hashlib._Hash] = defaultdict(hashlib.sha256)

    def add(self, line: bytes) -> None:
        if line := line.rstrip():
            table = named[1].decode() if (named := _TABLE.match(line)) else "(no table)"
            if table != CHECKSUMS_TABLE:
                self._lines[table] += 1
                self._hashes[table].update(line + b"\n")

    def adding(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Pass the chunks on, and add each line that they hold."""
        unfinished: list[bytes] = []
        for chunk in chunks:
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                self.add(b"".join([*unfinished, end]))
                unfinished.clear()
            unfinished.append(rest)
            yield chunk
        self.add(b"".join(unfinished))

    def by_table(self) -> dict[str, Checksum]:
        return {
            table: {"lines": lines, "digest": f"sha256:{self._hashes[table].hexdigest()}"}
            for table, lines in self._lines.items()
        }
