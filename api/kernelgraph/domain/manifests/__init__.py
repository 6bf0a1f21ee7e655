"""Manifests: their kinds, their validation and their identity."""

from kernelgraph.domain.manifests.identity import Kind, Manifest
from kernelgraph.domain.manifests.validation import validate_manifest, validate_run_document

# The public names.
__all__ = ["Kind", "Manifest", "validate_manifest", "validate_run_document"]
