"""Plain tables: long ones with a row for each result, and wide ones such as Triton's `perf_report`."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kernelgraph.domain.errors import InputError
from kernelgraph.domain.reproduction.traced_cases import listed, name_key
from kernelgraph.formats.harnesses.cells import Row, Table, header_of, is_numeral, quantity, read_table
from kernelgraph.formats.harnesses.measured import MeasuredCase, Method, Note
from kernelgraph.formats.harnesses.stated import UNITS_IN_WORDS, Stated, read_date, read_unit, unit_named

_METHODS = {
    statistic: Method("results table", "results-table", "unspecified", statistic)
    for statistic in ("mean", "median", "unspecified")
}
_ROLES = {
    "solution": ("solution", "implementation", "impl", "provider", "kernel", "kernel-name", "name"),
    "operation": ("operation", "op"),
    "gpu": ("gpu", "gpu-name", "device"),
    "date": ("observed-at", "date", "timestamp"),
    "remark": ("comment", "comments", "note", "notes", "remark", "remarks"),
    "unit": ("unit", "units"),
}
_VALUE = re.compile(
    r"((mean|median|avg|average|gpu|kernel)(-|$))?"
    r"(value|result|latency|time|runtime|duration|elapsed|throughput|bandwidth)?(-(mean|median|avg))?"
)
_SPREAD = re.compile(r"(^|-)(std|stdev|stddev|err|error|min|max|p\d\d)(-|$)")
_UNIT_IN_BRACKETS = re.compile(r"(.*)[(\[\uff08]([^()\[\]]*)[)\]\uff09]")
_UNIT_AS_LAST_WORD = re.compile(r"(.*[ _]|)([^ _]+)")
_TOTAL = {"total", "sum", "mean", "average", "geomean"}
# YAML can hold lines that look like a table's, but no table has a line that starts with these keys.
_DOCUMENT = re.compile(
    r"""\A\s*[\[{<]"""
    r"""|(^[ -]*|[{,] ?)["']?(apiVersion|kind|metadata|spec|axes|workload|row|runs?)["']?:(\s|$)""",
    re.MULTILINE,
)
_MAX_HEADING_LENGTH = 200


class _Column(NamedTuple):
    heading: str
    # The heading without its unit.
    name: str
    unit: str | None

    @property
    def names_the_value(self) -> bool:
        return not self.name or _VALUE.fullmatch(name_key(self.name)) is not None


def recognises(head: str) -> bool:
    return not _DOCUMENT.search(head) and header_of(head) is not None


def read(lines: Iterable[str], stated: Stated) -> Iterator[MeasuredCase | Note]:
    table = read_table(lines)
    if any(len(heading) > _MAX_HEADING_LENGTH for heading in table.columns):
        raise InputError(f"a column's name has over {_MAX_HEADING_LENGTH} characters")
    if len(table.rows) > 1 and table.rows[-1].cells[table.columns[0]].lower() in _TOTAL:
        table.rows.pop()
        yield Note("The last row sums up the others, and is left out")
    keys = {name_key(heading): heading for heading in table.columns}
    roles = {
        role: heading
        for role, names in _ROLES.items()
        if (heading := next((keys[name] for name in names if name in keys), None))
    }
    others = [_column(heading) for heading in table.columns if heading not in roles.values()]
    axes, values = _split(table, others, "solution" in roles, stated)
    if stated.axes is None and not any(column.unit or column.names_the_value for column in values):
        yield Note(f"The axes are taken to be {listed(axes)}. If they are not, give {stated.option('axes')}")
    if stated.axes is None:
        _refuse_words_among_numbers(table, axes, stated)
    if unused := [each.heading for each in others if each.heading not in axes and each not in values]:
        yield Note(f"Columns left out: {listed(unused)}")
    for row in table.rows:
        yield from _cases(table, row, roles, axes, values)


def _column(heading: str) -> _Column:
    if (found := _UNIT_IN_BRACKETS.fullmatch(heading)) and unit_named(found[2]):
        return _Column(heading, found[1].strip(), unit_named(found[2]))
    if (found := _UNIT_AS_LAST_WORD.fullmatch(heading)) and (unit := unit_named(found[2])):
        column = _Column(heading, found[1].strip(" _"), unit)
        # `S` and `batch_s` are more likely axes than seconds.
        if unit != "s" or (column.name and column.names_the_value):
            return column
    if (found := _UNIT_IN_BRACKETS.fullmatch(heading)) and _VALUE.fullmatch(name_key(found[1])):
        raise InputError(f"the column {heading!r} has no known unit: use {UNITS_IN_WORDS}")
    return _Column(heading, heading, None)


def _split(
    table: Table, columns: list[_Column], long: bool, stated: Stated
) -> tuple[list[str], list[_Column]]:
    """The headings of the axes, and the columns of results."""

    def is_marked(column: _Column) -> bool:
        in_cells = (quantity(row.cells[column.heading])[1] for row in table.rows)
        return bool(column.unit or column.names_the_value or any(unit_named(u) for u in in_cells if u))

    def holds_fractions(column: _Column) -> bool:
        values = (table.axis(row, column.heading) for row in table.rows)
        return any(isinstance(value, str) and re.fullmatch(r"[-\d.e]+\d", value) for value in values)

    marked = list(filter(is_marked, columns))
    if stated.axes is not None:
        wanted = [name.strip() for name in stated.axes.split(",") if name.strip()]
        headings = {name: each.heading for each in columns for name in (each.heading.lower(), each.heading)}
        if unknown := [name for name in wanted if name not in headings and name.lower() not in headings]:
            raise InputError(f"{stated.option('axes')} names {unknown[0]!r}, which is not a column")
        axes = [headings.get(name) or headings[name.lower()] for name in wanted]
    elif marked:
        # What follows the results in a wide table is more of them.
        before = columns if long or marked[0].names_the_value else columns[: columns.index(marked[0])]
        axes = [each.heading for each in before if each not in marked and not _is_spread(each, columns)]
    elif long or len(columns) == 2:
        axes = [each.heading for each in columns[:-1]]
    else:
        first = next((i for i, each in enumerate(columns) if i and holds_fractions(each)), None)
        if first is None or holds_fractions(columns[0]):
            raise InputError(f"nothing shows which columns are the axes: give {stated.option('axes')}")
        axes = [each.heading for each in columns[:first]]
    values = [each for each in columns if each.heading not in axes]
    values = [each for each in values if not _is_spread(each, columns)] or values
    if not values:
        raise InputError("the table has no column of results")
    if long or any(each.names_the_value for each in values):
        values = ([each for each in values if each in marked] or values)[:1]
    return axes, values


def _refuse_words_among_numbers(table: Table, axes: list[str], stated: Stated) -> None:
    """A slip such as `#DIV/0!` would otherwise become a case of its own."""
    for name in axes:
        words = [row for row in table.rows if row.cells[name] and not is_numeral(row.cells[name])]
        if 0 < len(words) <= len(table.rows) / 2 and any(is_numeral(row.cells[name]) for row in table.rows):
            word = words[0].cells[name][:40]
            cause = f"{word!r} is among numbers. If it is meant, give {stated.option('axes')}"
            raise words[0].origin.at(name).error(cause)


def _is_spread(column: _Column, columns: list[_Column]) -> bool:
    """Such as `std` or `Triton-min`, but not the axis `max_len` or a kernel called `torch.max`."""
    key = name_key(column.name)
    rest = _SPREAD.sub("-", key).strip("-")
    return rest != key and bool(_VALUE.fullmatch(rest) or any(name_key(c.name) == rest for c in columns))


def _cases(
    table: Table, row: Row, roles: dict[str, str], axes: list[str], values: list[_Column]
) -> Iterator[MeasuredCase]:
    facts = {role: row.cells[heading] or None for role, heading in roles.items()}
    if empty := [name for name in axes if not row.cells[name]]:
        raise row.origin.at(empty[0]).error("this axis has no value")
    sizes = {name: table.axis(row, name) for name in axes}
    with row.origin:
        date = read_date(written) if (written := facts.get("date")) else None
    for column in values:
        number, unit = quantity(row.cells[column.heading])
        with row.origin.at(column.heading):
            unit = read_unit(written) if (written := unit or facts.get("unit")) else column.unit
        words = name_key(column.name).split("-") if column.names_the_value else []
        mean = "mean" if {"mean", "avg", "average"}.intersection(words) else "unspecified"
        yield MeasuredCase(
            _METHODS["median" if "median" in words else mean],
            sizes,
            value=table.number(row, column.heading, number),
            unit=unit,
            operation=facts.get("operation"),
            solution=facts.get("solution", None if column.names_the_value else column.name),
            gpu=facts.get("gpu"),
            observed_at=date,
            origin=row.origin.at(column.heading),
        )
