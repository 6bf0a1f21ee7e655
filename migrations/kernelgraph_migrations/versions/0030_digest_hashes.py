"""Hash indexes for the joins by digest that each row of a page makes."""

from kernelgraph_migrations.scripts import run_script

revision = "0030"
down_revision = "0029"


def upgrade() -> None:
    run_script(__file__)
