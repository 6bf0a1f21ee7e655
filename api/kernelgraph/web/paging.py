"""A page's lists: what their operations ask for, and which part of each the address names."""

import re

from starlette.requests import Request

from kernelgraph.web import paths

# What the macro `ui.pagination` needs.
_FRAGMENT = "fragment Paging on PageInfo { hasPreviousPage startCursor hasNextPage endCursor }\n"
_ARGUMENTS = {"first": "Int", "after": "String", "last": "Int", "before": "String"}
_WINDOW = re.compile(r"\$(\w*)[wW]indow\b(: Window)?")


def paged(operation: str) -> str:
    """The operation with the fragment `Paging`, and with each window written out.

    `$window: Window` declares the variables of `window()`, and `runs($window)` passes them as `first`,
    `after`, `last` and `before`. A further list has a name of its own, as in `$runsWindow`.
    """
    return _WINDOW.sub(_written_out, operation) + _FRAGMENT


def _written_out(found: re.Match[str]) -> str:
    prefix, is_declaration = found.groups()
    if is_declaration:
        return ", ".join(f"${_variable(prefix, name)}: {type}" for name, type in _ARGUMENTS.items())
    return ", ".join(f"{name}: ${_variable(prefix, name)}" for name in _ARGUMENTS)


def _variable(prefix: str, argument: str) -> str:
    return prefix + argument.capitalize() if prefix else argument


def window(
    request: Request, parameter: str = "after", size: int | None = None
) -> dict[str, int | str | None]:
    """The variables of `$window`, for the part of the list that the pager's links ask for.

    A page with several lists gives each its own parameter: "runs_after" gives those of `$runsWindow`.
    """
    size = page_size(request, size or request.app.state.services.settings.default_page_size)
    before = request.query_params.get(paths.before_parameter(parameter))
    variables = {"first": size, "after": request.query_params.get(parameter) or None}
    if before:
        variables = {"last": size, "before": None if before == paths.END_OF_LIST else before}
    prefix = parameter.removesuffix("after").removesuffix("_")
    return {_variable(prefix, name): value for name, value in variables.items()}


def page_size(request: Request, wanted: int) -> int:
    """The wanted page size, capped at the `max_page_size` setting."""
    limit: int = request.app.state.services.settings.max_page_size
    return min(wanted, limit)
