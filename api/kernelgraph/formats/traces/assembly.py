"""Puts a spec and its metadata together as a valid manifest."""

import re
from typing import Any

from kernelgraph.domain.errors import InputError
from kernelgraph.domain.manifests import Kind, Manifest, validate_manifest
from kernelgraph.domain.manifests.identity import API_VERSION


def present(**fields: Any) -> dict[str, Any]:
    """The fields that have a value, since no null may enter a digest."""
    return {name: value for name, value in fields.items() if value is not None}


def slug(text: str, *, otherwise: str = "unnamed") -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:100].strip("-") or otherwise


def manifest(
    kind: Kind,
    spec: dict[str, Any],
    *,
    title: str | None = None,
    name: str | None = None,
    description: str | None = None,
    author: str | None = None,
) -> Manifest:
    """Metadata is outside the digest, so text that is too long for it is cut and not refused."""
    metadata = present(
        name=slug(name or title or ""),
        title=_shortened(title, 200),
        description=_shortened(description, 2000),
        authors=[{"name": author}] if author else None,
    )
    try:
        return validate_manifest(
            {"apiVersion": API_VERSION, "kind": kind.value, "metadata": metadata, "spec": spec}
        )
    except InputError as error:
        raise InputError(f"this makes no valid {kind}: {error}") from None


def _shortened(text: str | None, limit: int) -> str | None:
    if not text:
        return None
    return text if len(text) <= limit else text[: limit - 1] + "…"
