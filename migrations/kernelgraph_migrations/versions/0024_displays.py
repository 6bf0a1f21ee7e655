"""What the graph shows of each manifest, in typed columns."""

from kernelgraph_migrations.scripts import run_script

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    run_script(__file__)
