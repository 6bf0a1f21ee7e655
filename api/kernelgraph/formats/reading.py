"""Reads files, folders and submitted texts into entries."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from kernelgraph.domain.errors import InputError
from kernelgraph.domain.limits import Limits
from kernelgraph.formats.decoding import peek, plain_utf8
from kernelgraph.formats.documents import document_entries
from kernelgraph.formats.entries import Entry, Origin
from kernelgraph.formats.exports.rows import importable_entries, is_export_row
from kernelgraph.formats.harnesses.adapters import HEAD_BYTES, holds_results, json_results, text_results
from kernelgraph.formats.parsed import Parsed, too_long
from kernelgraph.formats.parsing import parse_decoded, parse_documents
from kernelgraph.formats.recognising import has_known_shape
from kernelgraph.formats.traces.collection import HarnessFiles, TraceOptions
from kernelgraph.formats.traces.files import count_records, is_harness_document

_SUFFIXES = {".json", ".jsonl", ".ndjson", ".yaml", ".yml"}
_TEXT_SUFFIXES = {".csv", ".tsv", ".log", ".txt", ".out"}
_COMPRESSED_SUFFIXES = {".zst", ".zstd", ".gz", ".bz2", ".xz"}
_CHUNK_BYTES = 64 * 1024


class Reading:
    """The files of one import or submission.

    A trace means nothing without its definition and solution, which may be in a later file. So what a
    harness wrote is gathered in `harness_files`, and becomes entries once everything has been read.
    """

    def __init__(self, limits: Limits, options: TraceOptions | None = None, *, exports: bool = True) -> None:
        self._limits = limits
        self._exports = exports
        self.harness_files = HarnessFiles(options or TraceOptions())
        # For each of a folder's files that holds nothing of a known shape, why it could not be read.
        self.stray: list[InputError] = []

    def file(
        self,
        name: str,
        content: str | bytes | Iterable[bytes],
        *,
        in_folder: bool = False,
    ) -> Iterator[Entry]:
        """A folder's file is skipped if nothing in it has a known shape. One odd line is still an error."""
        empty, known = True, False
        stray: InputError | None = None
        with Origin(name):
            head, chunks = peek(plain_utf8(content), HEAD_BYTES)
            gathered = self.harness_files
            if not in_folder and (results := text_results(head, chunks, name, gathered.stated, self._limits)):
                gathered.results.append(results)
                return
            for parsed in parse_decoded(chunks, self._limits):
                empty = False
                for document, origin in self._documents(name, parsed):
                    recognised = not in_folder or has_known_shape(document)
                    known = known or recognised
                    try:
                        entries = self._document(document, origin, in_folder)
                        yield from entries if recognised else list(entries)
                    except InputError as error:
                        if recognised:
                            raise
                        stray = stray or error
                    if stray and known:
                        raise stray
            if empty and not in_folder:
                raise InputError("the file is empty")
        if stray:
            self.stray.append(stray)

    def _documents(self, name: str, parsed: Parsed) -> Iterator[tuple[object, Origin]]:
        value, origin = parsed.value, Origin(name, parsed.line)
        if parsed.line_bytes > self._limits.max_line_bytes and (
            is_export_row(value) or is_harness_document(value)
        ):
            raise too_long(self._limits, parsed.line)
        if isinstance(value, list):
            yield from ((item, origin.at(index)) for index, item in enumerate(value))
        else:
            yield value, origin

    def _document(self, document: object, origin: Origin, in_folder: bool) -> Iterable[Entry]:
        if is_export_row(document):
            if not self._exports:
                raise origin.error("a catalog export cannot be submitted: send run documents or a bundle")
            return importable_entries(document, origin, self._limits)
        if not in_folder and (
            results := json_results(document, origin, self.harness_files.stated, self._limits)
        ):
            self.harness_files.results.append(results)
            return ()
        if is_harness_document(document):
            with origin:
                count_records(document, self._limits)
            self.harness_files.add(document, origin, in_folder=in_folder)
            return ()
        return document_entries(document, origin, self._limits)


def files_of(path: Path) -> list[tuple[Path, bool]]:
    """The files that a path stands for, each with whether it is to be read as `in_folder`."""
    results = [(file, False) for file in _result_files_under(path)]
    return results or [(file, file != path) for file in files_under(path)]


def is_stray(file: Path) -> bool:
    """Whether `Reading` finds nothing in this file of a folder."""
    with Origin(str(file)):
        first = next(parse_documents(chunks_of(file), Limits()), None)
    if first and has_known_shape(first.value):
        return False
    reading = Reading(Limits())
    entries = reading.file(str(file), chunks_of(file), in_folder=True)
    return next(entries, None) is None and not reading.harness_files


def strays_warning(files: Iterable[object]) -> str:
    return f"Files skipped for holding no trace or other known document: {', '.join(map(str, files))}."


def files_under(path: Path) -> list[Path]:
    """The path itself if it is a file, else the folder's JSON and YAML files, sorted, without hidden ones."""
    if not path.is_dir():
        if not path.exists():
            raise InputError("no such file or folder", file=str(path))
        return [path]
    if found := _files_named(path, _SUFFIXES):
        return found
    raise InputError("the folder holds no JSON, JSON Lines or YAML file", file=str(path))


def _result_files_under(path: Path) -> list[Path]:
    """A folder's result files of other harnesses. Beside any other JSON or YAML they are strays, so none."""
    if not path.is_dir():
        return []
    documents = _files_named(path, _SUFFIXES)
    if not all(holds_results(chunks_of(file)) for file in documents):
        return []
    texts = _files_named(path, _TEXT_SUFFIXES)
    found = documents + [file for file in texts if holds_results(chunks_of(file))]
    # A profiler's report is passed over beside results. With none, its refusal says why.
    return found or [file for file in texts if holds_results(chunks_of(file), or_unread=True)]


def _files_named(path: Path, suffixes: set[str]) -> list[Path]:
    found: list[Path] = []
    for folder, folders, names in os.walk(path, onerror=_refuse_unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += [Path(folder, name) for name in sorted(names) if _has_suffix(name, suffixes)]
    return found


def chunks_of(path: Path, on_read: Callable[[int], object] | None = None) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                yield chunk
                if on_read:
                    on_read(len(chunk))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", file=str(path)) from None


def _has_suffix(name: str, suffixes: set[str]) -> bool:
    path = Path(name.lower())
    if path.suffix in _COMPRESSED_SUFFIXES:
        path = path.with_suffix("")
    return path.suffix in suffixes and not name.startswith(".")


def _refuse_unreadable(error: OSError) -> None:
    raise InputError(f"cannot be read: {error.strerror}", file=error.filename)
