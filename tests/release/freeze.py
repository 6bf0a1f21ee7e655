"""Freezes what the release in this checkout offers and stores. See README.md in this folder."""

import json
import sys
import tempfile
from pathlib import Path

from tests.release import answers, interface, stored_rows
from tests.release.made_up_story import Story
from tests.server.sign_in.providers import CLIENT_ID, CLIENT_SECRET, OpenIdMock
from tests.support.commands import environment, run_command, serving
from tests.support.postgres import finish, running_postgres


def freeze(folder):
    files = {
        "schema.graphql": interface.bare_schema(),
        "interface.txt": "".join(f"{fact}\n" for fact in sorted(interface.facts())),
    }
    with (
        tempfile.TemporaryDirectory() as home,
        running_postgres(Path(home)) as postgres,
        postgres.database() as url,
    ):
        files |= _stored_data(url, Path(home))
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


def _stored_data(url, scratch):
    provider = OpenIdMock()
    env = environment(
        database_url=url,
        response_cache_mb=0,
        oidc_discovery_url=f"{provider.url}/.well-known/openid-configuration",
        oidc_client_id=CLIENT_ID,
        oidc_client_secret=CLIENT_SECRET,
    )

    def cli(*arguments, **options):
        done = run_command(*arguments, env=env, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    try:
        with serving(log=scratch / "serve.log", env=env) as served:
            story = Story(served.api, cli, provider)
            finish(story.tell(scratch))

            def record(query):
                return {"query": query, "data": finish(served.api.data(query, token=story.admin))}

            recorded = {
                "note": "Everything here is made up. The token opens only the rows in database.sql.",
                "token": story.admin,
                "export": [record(answers.RANKS)],
                "database": [record(each) for each in (answers.EVIDENCE, answers.COMMUNITY, answers.AUDIT)],
            }
    finally:
        provider.stop()
    cli("verify")
    cli("export", scratch / "export.jsonl")
    return {
        "database.sql": stored_rows.dump(url),
        "export.jsonl": (scratch / "export.jsonl").read_text(encoding="utf-8"),
        "answers.json": json.dumps(recorded, indent=1, ensure_ascii=False) + "\n",
    }


if __name__ == "__main__":
    freeze(Path(sys.argv[1]))
