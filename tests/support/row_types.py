"""Holds each query to the row type that it declares, whenever any test runs it.

mypy takes a query's TypedDict on trust, since the rows come from SQL.
"""

import importlib
import inspect
import pkgutil
from functools import cache, wraps
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints, is_typeddict

from kernelgraph_db import paging, queries

fields_of = cache(get_type_hints)


def query_modules():
    found = pkgutil.walk_packages(queries.__path__, f"{queries.__name__}.")
    return [importlib.import_module(module.name) for module in found]


def public_functions(module):
    return {
        name: function
        for name, function in vars(module).items()
        if inspect.isfunction(function) and function.__module__ == module.__name__ and name[0] != "_"
    }


def mismatch(value, declared):
    """How a value differs from its declared type, or None. Of a list, only the first item is checked."""
    origin, arguments = get_origin(declared), get_args(declared)
    if is_typeddict(declared):
        if value is None:
            return f"None is no {declared.__name__}"
        for name, kind in fields_of(declared).items():
            if fault := mismatch(value[name], kind) if name in value else "is not selected":
                return f"{declared.__name__}.{name}: {fault}"
        return None
    if origin in (Union, UnionType):
        faults = [mismatch(value, each) for each in arguments]
        return faults[0] if all(faults) else None
    if origin in (list, dict) and isinstance(value, origin):
        first = next(iter(value.values() if origin is dict else value), None)
        return None if first is None else mismatch(first, arguments[-1])
    if declared is Any or not isinstance(origin or declared, type) or isinstance(value, origin or declared):
        return None
    return f"{value!r} is no {declared}"


def checked(function, declared_by):
    """`declared_by` gives the result's type from the call's arguments."""

    @wraps(function)
    async def call(*arguments, **keywords):
        result = await function(*arguments, **keywords)
        fault = mismatch(result, declared_by(*arguments, **keywords))
        assert fault is None, f"{function.__module__}.{function.__name__}: {fault}"
        return result

    return call


def check_every_query():
    """Call it before anything imports a query by name."""
    for module in query_modules():
        for name, function in public_functions(module).items():
            if inspect.iscoroutinefunction(function):
                declared = get_type_hints(function)["return"]
                setattr(module, name, checked(function, lambda *_, declared=declared, **__: declared))
    paging.fetch_pages = checked(paging.fetch_pages, lambda _, listing, *__: dict[Any, list[listing.row]])
