"""`kernelgraph token create`."""

import re

VIEWER = "{ viewer { roles user { id roles } apiTokens { nodes { name expiresAt } } } }"


async def test_it_prints_only_a_token_and_reuses_the_account(cli, api):
    first = cli("token", "create", "operator", "--role", "admin", "--role", "Curator")
    second = cli("token", "create", "Operator", "--name", "ci", "--days", "7")

    assert re.fullmatch(r"kg_[\w-]{43}\n", first.stdout), first.stderr
    admin, plain = [(await api.data(VIEWER, token=done.stdout.strip()))["viewer"] for done in (first, second)]
    assert (admin["roles"], plain["roles"]) == (["CURATOR", "ADMIN"], [])
    assert admin["user"] == plain["user"]
    tokens = plain["apiTokens"]["nodes"]
    assert [(token["name"], bool(token["expiresAt"])) for token in tokens] == [
        ("ci", True),
        ("command line", False),
    ]


async def test_bad_input_is_named_and_makes_nothing(cli, superuser):
    for arguments, message in [(["two words"], "A login has"), (["member", "--role", "king"], "king")]:
        done = cli("token", "create", *arguments)
        assert done.returncode != 0 and done.stdout == ""
        assert message in done.stderr and "Traceback" not in done.stderr
    assert await superuser.fetchval("select count(*) from users") == 0
