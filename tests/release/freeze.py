"""Freezes what the release in this checkout offers and stores. See README.md in this folder."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from kernelgraph.settings import Settings
from kernelgraph_db import OLDEST_MAJOR
from tests.release import answers, interface, questions, stored_rows
from tests.release.made_up_story import Story
from tests.server.sign_in.providers import CLIENT_ID, CLIENT_SECRET, OpenIdMock
from tests.support.api import running_api
from tests.support.commands import environment, run_command, serving
from tests.support.postgres import finish, running_postgres


def freeze(destination):
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        folder = home / "frozen"
        folder.mkdir()
        _write(folder / "schema.graphql", interface.bare_schema())
        _write(folder / "interface.txt", "".join(f"{fact}\n" for fact in sorted(interface.facts())))
        with running_postgres(home) as postgres, postgres.database() as url:
            assert postgres.cluster.major == OLDEST_MAJOR, (
                f"Freeze with PostgreSQL {OLDEST_MAJOR}, as no pg_restore reads a newer pg_dump's backup."
            )
            _freeze_stored_data(url, home, folder)
        shutil.copytree(folder, destination, copy_function=shutil.copyfile)


def _freeze_stored_data(url, scratch, folder):
    provider = OpenIdMock()
    env = environment(database_url=url, response_cache_mb=0)
    sign_in = environment(
        oidc_discovery_url=f"{provider.url}/.well-known/openid-configuration",
        oidc_client_id=CLIENT_ID,
        oidc_client_secret=CLIENT_SECRET,
    )

    def cli(*arguments):
        done = run_command(*arguments, env=env)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    try:
        with serving(log=scratch / "story.log", env=env | sign_in) as served:
            story = Story(served.api, cli, provider)
            finish(story.tell(scratch))
    finally:
        provider.stop()
    # With no service running, what this leaves for the rerun queue stays in its table.
    story.sync()
    cli("verify")
    cli("export", folder / "export.jsonl")
    cli("backup", folder / "backup.dump")
    _write(folder / "database.sql", stored_rows.dump(url))

    with running_api(Settings(database_url=url, response_cache_mb=0, public_url=answers.PUBLIC_URL)) as api:
        of_export, of_database = (questions.Recorder(story.schema, api) for _ in range(2))
        finish(of_export.ask(questions.RANKS))
        finish(questions.ask_everything(of_database, story))
    _write(folder / "answers.json", _answers_text(story.admin, of_export.exchanges, of_database.exchanges))


def _answers_text(token, of_export, of_database):
    """JSON, with a line for each exchange."""

    def listed(exchanges):
        lines = (json.dumps(each, ensure_ascii=False, separators=(",", ":")) for each in exchanges)
        return "[\n" + ",\n".join(lines) + "\n]"

    note = "Everything here is made up. The tokens open only the rows in database.sql and backup.dump."
    return (
        f'{{"note": "{note}",\n"token": "{token}",\n'
        f'"export": {listed(of_export)},\n"database": {listed(of_database)}}}\n'
    )


def _write(path, text):
    path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    freeze(Path(sys.argv[1]))
