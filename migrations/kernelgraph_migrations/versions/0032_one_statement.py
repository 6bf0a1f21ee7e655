"""Displays of protocols and environments, and a budget for the bytes of one statement."""

from kernelgraph_migrations.scripts import run_script

revision = "0032"
down_revision = "0031"


def upgrade() -> None:
    run_script(__file__)
