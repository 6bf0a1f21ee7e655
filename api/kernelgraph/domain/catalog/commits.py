"""The commit that a kernel is at: a full hash, a short one, or any other name such as a tag."""

import re
from collections.abc import Mapping
from typing import Any

from kernelgraph.domain.catalog.names import title_of
from kernelgraph.domain.manifests.fields import COMMIT

MAX_COMMIT_LENGTH = 100
_HASH = re.compile(r"[0-9a-f]{7,64}", re.IGNORECASE)


def version_of(name: str) -> str:
    """As `projectRevision.version` holds a commit or, for a harness's kernel without one, its name."""
    return name[:MAX_COMMIT_LENGTH]


def revision_at(commit: str) -> dict[str, str]:
    """The fields of `projectRevision` that record it. The format's `commit` takes only a full hash."""
    whole = {"commit": commit.lower()} if re.fullmatch(COMMIT, commit.lower()) else {}
    return {"version": version_of(commit), **whole}


def commit_of(implementation: Mapping[str, Any]) -> str | None:
    """Without a commit, a harness's kernel has its name as its version, and a leaderboard's has no tree."""
    revision = implementation["spec"]["projectRevision"]
    name: str | None = revision.get("commit")
    if name is None and "treeDigest" in revision:
        version = revision.get("version")
        name = None if version == version_of(title_of(implementation["metadata"])) else version
    return normal_commit(name) if name else None


def is_hash(name: str) -> bool:
    return _HASH.fullmatch(name) is not None


def normal_commit(name: str) -> str:
    return name.lower() if is_hash(name) else name


def short_commit(name: str) -> str:
    """As people are shown it."""
    return name[:12] if is_hash(name) else name
