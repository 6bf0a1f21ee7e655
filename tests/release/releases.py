"""The frozen releases: a folder for each, written by `freeze.py`."""

from contextlib import contextmanager
from pathlib import Path

import pytest

from kernelgraph_migrations.runner import upgrade
from tests.release import stored_rows
from tests.support.postgres import finish

RELEASES = sorted((Path(__file__).parent / "frozen").glob("*/"))

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@contextmanager
def released_database(postgres, release):
    """The URL of a database with the release's rows, at the release's revision."""
    script = (release / "database.sql").read_text(encoding="utf-8")
    with postgres.database(migrated=False) as url:
        finish(upgrade(url, stored_rows.revision_of(script)))
        stored_rows.execute(postgres.superuser_url(url), script)
        yield url
