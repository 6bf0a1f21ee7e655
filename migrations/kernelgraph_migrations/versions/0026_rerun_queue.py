"""The rerun queue as a table, and the changes that it has yet to take in."""

from kernelgraph_migrations.scripts import run_script

revision = "0026"
down_revision = "0025"


def upgrade() -> None:
    run_script(__file__)
