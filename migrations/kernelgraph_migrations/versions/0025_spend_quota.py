"""A function that counts an action against a daily cap."""

from kernelgraph_migrations.scripts import run_script

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    run_script(__file__)
