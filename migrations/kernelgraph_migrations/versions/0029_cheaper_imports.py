"""Less work for each manifest that an import adds."""

from kernelgraph_migrations.scripts import run_script

revision = "0029"
down_revision = "0028"


def upgrade() -> None:
    run_script(__file__)
