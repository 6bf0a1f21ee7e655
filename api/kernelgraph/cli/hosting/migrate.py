"""`kernelgraph migrate`."""

import typer

from kernelgraph.cli.runtime import load_settings, located_database, out, run


def register(app: typer.Typer) -> None:
    app.command()(migrate)


def migrate() -> None:
    """Bring the database's schema up to date. Safe to repeat."""
    from kernelgraph_db import schema

    with located_database(load_settings()) as url:
        before, after = run(schema.migrate(url))
    if before == after:
        out.print(f"The schema is up to date, at revision {after}.")
    elif before is None:
        out.print(f"Created the schema, at revision {after}.")
    else:
        out.print(f"Migrated the schema from revision {before} to {after}.")
