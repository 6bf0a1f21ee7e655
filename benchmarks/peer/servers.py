"""Installs and starts PostGraphile 4 and 5, and signs the JWTs that they accept."""

import argparse
import os
import secrets
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import jwt

from benchmarks import harness
from benchmarks.harness import Server

_VERSIONS = ("v4", "v5")
_OLDEST_NODE = 22
_SECRET = secrets.token_hex(32)
# For the role that the JWTs name.
_GRANTS = """
do $$ begin create role peer_member; exception when duplicate_object then null; end $$;
grant peer_member to current_user;
grant usage on schema {schema} to peer_member;
grant select, insert on all tables in schema {schema} to peer_member;
grant usage on all sequences in schema {schema} to peer_member;
"""


def node_program(name: str) -> Path:
    """For argparse: a Node.js that can run both versions."""
    found = shutil.which(name)
    version = subprocess.check_output([found, "--version"], text=True).strip() if found else None
    if not found or int(version[1:].partition(".")[0]) < _OLDEST_NODE:
        raise argparse.ArgumentTypeError(
            f"PostGraphile 5 needs Node.js {_OLDEST_NODE} or newer, and {name} is {version or 'not found'}"
        )
    return Path(found).absolute()


@contextmanager
def peers(node: Path, url: str, work: Path, schema: str = "peer") -> Iterator[dict[str, Server]]:
    """One process of each version, by name."""
    environment = {
        "PATH": f"{node.parent}{os.pathsep}{os.environ['PATH']}",
        "NODE_ENV": "production",
        "GRAPHILE_ENV": "production",
        "GRAPHILE_TURBO": "1",
        "PGOPTIONS": "-c jit=off",
        "DATABASE_URL": url,
        "SCHEMA": schema,
        "JWT_SECRET": _SECRET,
    }
    harness.execute(url, _GRANTS.format(schema=schema))
    with ExitStack() as stack:
        servers = {}
        for version in _VERSIONS:
            folder = Path(__file__).parent / version
            if not (folder / "node_modules").exists():
                subprocess.run(["npm", "ci"], cwd=folder, env=os.environ | environment, check=True)
            command = [node, folder / "server.mjs"]
            servers[version] = stack.enter_context(harness.server(command, work, **environment))
        yield servers


def jwts(people: int) -> list[str]:
    claims = {"aud": "postgraphile", "role": "peer_member"}
    return [jwt.encode(claims | {"person": number + 1}, _SECRET) for number in range(people)]
