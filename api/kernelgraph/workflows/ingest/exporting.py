"""Writes the catalog as a file that an import reads back, and its evidence for `verify --export`."""

import gzip
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import zstandard

from kernelgraph.formats.exports.checksums import CHECKSUMS_TABLE, Checksums
from kernelgraph.formats.exports.evidence import FORMAT_TABLE, FORMAT_VERSION
from kernelgraph.formats.exports.writing import export_line
from kernelgraph.formats.replacing import replacing
from kernelgraph.workflows.services import Services
from kernelgraph_db.database import Role
from kernelgraph_db.queries.ingest import exports


async def export_catalog(services: Services, write: Callable[[bytes], object]) -> Counter[str]:
    """Writes the lines of one snapshot, and counts the rows of each table."""
    written: Counter[str] = Counter()
    checksums = Checksums()

    def add(table: str, row: Mapping[str, Any]) -> None:
        write(line := export_line(table, row))
        checksums.add(line)
        written[table] += 1

    async with services.db.transaction(Role.READER) as tx:
        add(FORMAT_TABLE, {"version": FORMAT_VERSION})
        async for table, row in exports.rows(tx):
            add(table, row)
    add(CHECKSUMS_TABLE, {"tables": checksums.by_table()})
    return written


async def export_file(services: Services, path: Path) -> Counter[str]:
    """Compressed if its name ends in .zst or .gz. An earlier file is replaced only by a complete one."""
    with replacing(path) as file:
        suffix = path.suffix.lower()
        if suffix in (".zst", ".zstd"):
            with zstandard.ZstdCompressor(write_checksum=True).stream_writer(file, closefd=False) as zstd:
                return await export_catalog(services, zstd.write)
        if suffix == ".gz":
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as gzipped:
                return await export_catalog(services, gzipped.write)
        return await export_catalog(services, file.write)
