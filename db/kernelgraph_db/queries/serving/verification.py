"""Every serving run and part, beside what it should follow from."""

from collections.abc import AsyncIterator

from kernelgraph_db.database import Session
from kernelgraph_db.queries.evidence.verification import StoredManifestRow, scan
from kernelgraph_db.queries.serving.merging import PART_MANIFESTS, PARTS, PartsRow


class StoredRunRow(StoredManifestRow, PartsRow):
    """A run with the manifests of its parts."""


def parts(session: Session) -> AsyncIterator[StoredManifestRow]:
    return scan(session, "select * from serving_parts", "digest")


def runs(session: Session) -> AsyncIterator[StoredRunRow]:
    return scan(session, f"select r.*, {PART_MANIFESTS} from serving_runs r {PARTS}", "r.digest")
