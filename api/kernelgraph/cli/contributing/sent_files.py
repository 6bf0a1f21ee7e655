"""What the commands that send result files share: choosing the files, and naming options as flags."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kernelgraph.cli.client import Client, ServiceError
from kernelgraph.cli.output import print_warning

if TYPE_CHECKING:
    from kernelgraph.formats.traces.collection import TraceOptions

_ASKS_FOR_COLUMNS = re.compile(r'(.*To confirm it,) give columns: (\[".*"\])', re.DOTALL)


def files_to_send(paths: Iterable[Path], read: Callable[[Path], str]) -> list[dict[str, str]]:
    """Those that an import of these paths would read."""
    from kernelgraph.formats.reading import files_of, is_stray, strays_warning

    found = [each for path in paths for each in files_of(path)]
    kept = (file for file, in_folder in found if not (in_folder and is_stray(file)))
    # If all are strays, the service says what it expected.
    files = dict.fromkeys(kept) or dict.fromkeys(file for file, _ in found)
    if skipped := [file for file, _ in found if file not in files]:
        print_warning(strays_warning(skipped))
    # Curators read the names, so a file's folders are sent only where they tell two files apart.
    names = Counter(file.name for file in files)
    return [
        {"name": file.name if names[file.name] == 1 else str(file), "content": read(file)} for file in files
    ]


def for_the_api(options: "TraceOptions") -> dict[str, object]:
    return {"harness": options.harness, "timezone": options.timezone, "stated": options.stated.for_the_api()}


def send_files(client: Client, mutation: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The mutation's payload. It must be safe to repeat."""
    try:
        return client.mutate(mutation, {"input": given}, idempotent=True)
    except ServiceError as error:
        raise type(error)(with_flags(str(error))) from None


def with_flags(message: str) -> str:
    """The service asks for the API's fields, as in "give `gpu` and `observedAt`"."""
    from kernelgraph.formats.harnesses.stated import NAMED_OPTION, column_flags, flag_of

    if asked := _ASKS_FOR_COLUMNS.fullmatch(message):
        with suppress(ValueError):
            return f"{asked[1]} give {column_flags(json.loads(asked[2]))}"
    return NAMED_OPTION.sub(lambda name: flag_of(name[1]), message)
