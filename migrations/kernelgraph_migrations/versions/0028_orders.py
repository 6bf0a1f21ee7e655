"""The keys that groups and operations are ordered by."""

from kernelgraph_migrations.scripts import run_script

revision = "0028"
down_revision = "0027"


def upgrade() -> None:
    run_script(__file__)
