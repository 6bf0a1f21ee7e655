"""The staff dashboard. Each page posts to its own URL, which preserves its filters and cursor."""

from importlib import import_module
from pkgutil import walk_packages

from starlette.routing import Route

from kernelgraph.web.admin import pages


def routes() -> list[Route]:
    """The routes that the modules of this package declare with `staff_page`."""
    for module in walk_packages(__path__, f"{__name__}."):
        import_module(module.name)
    return pages.routes
