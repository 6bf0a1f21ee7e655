"""`kernelgraph schema`."""

import typer


def register(app: typer.Typer) -> None:
    app.command()(schema)


def schema() -> None:
    """Print the GraphQL schema. Needs no database."""
    from kernelgraph.graph.schema import schema_text

    # Bytes, so that the file is the same in every locale.
    typer.echo(schema_text().encode(), nl=False)
