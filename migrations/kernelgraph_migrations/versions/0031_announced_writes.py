"""Triggers that tell the workers' response caches which tables a commit wrote."""

from kernelgraph_migrations.scripts import run_script

revision = "0031"
down_revision = "0030"


def upgrade() -> None:
    run_script(__file__)
