"""Turns expected errors into messages. Any other error is a bug, and keeps its traceback."""

from kernelgraph.cli.client import ServiceError
from kernelgraph.cli.runtime import CommandError
from kernelgraph.domain.errors import InputError
from kernelgraph.domain.text import printable


def explain(error: BaseException) -> list[str] | None:
    """One printable message for each cause, or None for an unexpected error."""
    match error:
        case BaseExceptionGroup():
            parts = [explain(part) for part in error.exceptions]
            return None if None in parts else [message for part in parts for message in part or ()]
        case CommandError() | InputError() | ServiceError():
            return [printable(str(error))]
        case OSError(strerror=str(cause), filename=name):
            return [printable(cause if name is None else f"{name}: {cause}")]
    return _explain_server_error(error)


def _explain_server_error(error: BaseException) -> list[str] | None:
    # Imported late, so that a command that only talks to a service fails as quickly as it starts.
    from pydantic import ValidationError

    from kernelgraph.workflows.errors import Refusal, UserError
    from kernelgraph_db.backups import BackupError
    from kernelgraph_db.local import LocalServerError
    from kernelgraph_db.pools import DatabaseUnavailable
    from kernelgraph_db.schema import SchemaError

    match error:
        case BackupError() | LocalServerError() | SchemaError():
            return ["\n".join(printable(line) for line in str(error).split("\n"))]
        case UserError() | Refusal():
            return [printable(str(error))]
        case DatabaseUnavailable():
            return [printable(f"The database is unavailable: {error}. It is safe to try again.")]
        case ValidationError() if error.title.endswith("Settings"):
            return [printable(_bad_setting(fault["loc"], fault["msg"])) for fault in error.errors()]
    return None


def _bad_setting(place: tuple[int | str, ...], cause: str) -> str:
    cause = cause.removeprefix("Value error, ")
    return f"KERNELGRAPH_{str(place[0]).upper()}: {cause}" if place else cause
