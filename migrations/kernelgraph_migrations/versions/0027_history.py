"""An index of the staff's history."""

from kernelgraph_migrations.scripts import run_script

revision = "0027"
down_revision = "0026"


def upgrade() -> None:
    run_script(__file__)
