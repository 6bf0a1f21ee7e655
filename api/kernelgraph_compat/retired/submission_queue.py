"""The retired synchronous resolver of the submission queue, which cannot look up an author."""

from kernelgraph.graph.connections import Connection, connection
from kernelgraph.graph.context import Info
from kernelgraph.graph.subjects.ingest.submissions import StateFilter, Submission, submission_from
from kernelgraph.graph.subjects.review import Review
from kernelgraph.workflows.actors import StaffRole, require
from kernelgraph_db.queries.ingest.submissions import queue


def submissions(
    root: Review, info: Info, state: StateFilter = None, first: int | None = None, after: str | None = None
) -> Connection[Submission]:
    require(root.actor, StaffRole.CURATOR)
    return connection(info, queue(state.value if state else None), submission_from, first, after)
