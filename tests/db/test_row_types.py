"""Every query declares its rows, and the check that holds it to them can fail."""

import re
from typing import TypedDict, get_type_hints

import pytest

from kernelgraph_db import paging
from kernelgraph_db.paging import Key, Listing, Window
from tests.support.row_types import public_functions, query_modules


def test_no_query_returns_untyped_rows():
    returned = {
        f"{module.__name__}.{name}": str(get_type_hints(function)["return"])
        for module in query_modules()
        for name, function in public_functions(module).items()
    }
    assert len(returned) > 100
    untyped = re.compile(r"\.Record\b|\[(typing\.)?Any\]|Listing'>")
    assert {name: kind for name, kind in returned.items() if untyped.search(kind)} == {}


def test_every_listing_of_rows_names_its_row():
    found = {
        f"{module.__name__}.{name}": value.row
        for module in query_modules()
        for name, value in vars(module).items()
        if isinstance(value, Listing) and value.columns
    }
    assert found
    assert [name for name, row in found.items() if row is None] == []


class Pair(TypedDict):
    id: int
    name: str


@pytest.mark.parametrize(
    ("columns", "fault"),
    [("id", "Pair.name: is not selected"), ("id, null as name", "Pair.name: None is no <class 'str'>")],
)
async def test_a_row_that_differs_from_its_type_fails_the_test_that_reads_it(services, columns, fault):
    listing = Listing("pairs", columns, "(select 1 as id) pairs", (Key("id", "bigint"),), row=Pair)
    with pytest.raises(AssertionError, match=fault):
        await paging.fetch_pages(services.db.reader, listing, Window(1), [None])
