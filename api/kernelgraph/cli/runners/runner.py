"""The `kernelgraph runner` commands, and `keygen`, which makes the key that a runner signs with."""

import os
from pathlib import Path
from typing import Annotated

import typer

from kernelgraph.cli.runners.signed_reruns import DEFAULT_KEY_FILE
from kernelgraph.cli.runners.work import work
from kernelgraph.cli.runtime import CommandError, err


def register(app: typer.Typer) -> None:
    runner = typer.Typer(help="Set up and run a machine that signs controlled reruns.", no_args_is_help=True)
    runner.command()(keygen)
    # Whatever follows the first word of the operator's command is that command's, also without `--`.
    runner.command(context_settings={"allow_interspersed_args": False})(work)
    app.add_typer(runner, name="runner")


def keygen(
    file: Annotated[
        Path, typer.Argument(help="Where the private key goes. The public key goes to FILE.pub.")
    ] = DEFAULT_KEY_FILE,
) -> None:
    """Make an Ed25519 key pair, and print the public key for an admin to register."""
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    from kernelgraph.domain.evidence.runner_keys import private_pem, public_pem

    key = Ed25519PrivateKey.generate()
    public_key, public_file = public_pem(key.public_key()), Path(f"{file}.pub")
    _create(file, private_pem(key), 0o600)
    try:
        _create(public_file, public_key, 0o644)
    except BaseException:
        file.unlink()
        raise
    print(public_key, end="")
    err.print(f"Wrote the private key to {file}; it must never leave this machine.")
    err.print(f"Wrote the public key to {public_file}; an admin registers it at /admin/runners.")


def _create(path: Path, text: str, mode: int) -> None:
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    except FileExistsError:
        raise CommandError(
            f"{path} exists already, and a key is never overwritten. Name another file."
        ) from None
    with os.fdopen(descriptor, "w") as stream:
        stream.write(text)
