"""The Python names that the docs call public stay at their paths."""

from pkgutil import resolve_name

import pytest

PUBLIC_NAMES = [
    "kernelgraph.cli.client:Client",
    "kernelgraph.domain.canonical:digest_of",
    "kernelgraph.domain.envelopes:Envelope",
    "kernelgraph.domain.errors:InputError",
    "kernelgraph.domain.manifests:Kind",
    "kernelgraph.domain.manifests:Manifest",
    "kernelgraph.domain.manifests:validate_manifest",
    "kernelgraph.domain.manifests:validate_run_document",
    "kernelgraph.graph.schema:schema_text",
    "kernelgraph.server.app:create_app",
    "kernelgraph.settings:Settings",
    "kernelgraph_db.schema:migrate",
]


@pytest.mark.parametrize("name", PUBLIC_NAMES)
def test_a_public_name_imports_from_its_path(name):
    assert callable(resolve_name(name))
