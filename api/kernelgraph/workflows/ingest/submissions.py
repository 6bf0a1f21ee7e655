"""Submitting runs, and accepting or rejecting them. Nothing is public until a curator accepts it."""

import asyncio
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum

from kernelgraph.domain.audit_actions import AuditAction
from kernelgraph.domain.errors import InputError
from kernelgraph.domain.events import RunPublished, SubmissionDecided, SubmissionOpened
from kernelgraph.formats.disclosure import Disclosure, split_cited
from kernelgraph.formats.entries import ArtifactEntry, Entry, RunEntry
from kernelgraph.formats.harnesses.stated import NotStated
from kernelgraph.formats.traces.collection import HarnessFiles, TraceOptions
from kernelgraph.workflows import audit, idempotency, own_matters, quotas
from kernelgraph.workflows.actors import Actor, StaffRole, may_act_as, may_write, require, signed_in
from kernelgraph.workflows.confirmations import require_previewed
from kernelgraph.workflows.errors import Forbidden, UserError, conflict, invalid, not_found
from kernelgraph.workflows.events import log as event_log
from kernelgraph.workflows.evidence.publications import publication
from kernelgraph.workflows.ingest.previews import (
    RunPreview,
    preview_runs,
    previews_from_json,
    previews_to_json,
    token_of,
)
from kernelgraph.workflows.ingest.publishing import publish
from kernelgraph.workflows.ingest.submitted_files import read_submitted_files
from kernelgraph.workflows.inputs import optional_text, required_text, stated_input
from kernelgraph.workflows.services import Services
from kernelgraph_db.database import Role, Session, Transaction
from kernelgraph_db.queries.ingest import submissions
from kernelgraph_db.queries.ingest.submissions import SubmissionRow

MAX_FILES = 100
MAX_NAME_LENGTH = 200
_DOCUMENT = "document"


class SubmissionState(Enum):
    PENDING = "PENDING"
    ACCEPTED = "ACCEPTED"
    REJECTED = "REJECTED"
    WITHDRAWN = "WITHDRAWN"


@dataclass(frozen=True, slots=True)
class Offer:
    """What a person sends: a document, further files by name, and how to read traces among them."""

    document: str
    files: Sequence[tuple[str, str]] = ()
    harness: str | None = None
    timezone: str | None = None
    source_license: str | None = None
    include_logs: bool = True
    stated: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Receipt:
    """The stored submission, or None for a dry run, and what accepting it would publish."""

    submission: SubmissionRow | None
    previews: list[RunPreview]
    artifacts: list[ArtifactEntry]


def may_see(actor: Actor | None, submission: SubmissionRow) -> bool:
    return actor is not None and (
        actor.user_id == submission["submitter_id"] or actor.holds(StaffRole.CURATOR)
    )


def may_withdraw(actor: Actor | None, submission: SubmissionRow) -> bool:
    own = may_write(actor) and actor.user_id == submission["submitter_id"]
    return own and submission["state"] == "PENDING"


def may_reject(actor: Actor | None, submission: SubmissionRow) -> bool:
    return may_act_as(actor, StaffRole.CURATOR) and submission["state"] == "PENDING"


def may_accept(actor: Actor | None, submission: SubmissionRow) -> bool:
    return may_reject(actor, submission) and own_matters.may_decide(actor, [submission["person_id"]])


async def submit_runs(
    services: Services, actor: Actor | None, offer: Offer, *, dry_run: bool = False
) -> tuple[SubmissionRow | None, list[RunPreview]]:
    """The stored submission, or None for a dry run, and what accepting it would do."""
    receipt = await receive_offer(services, actor, offer, dry_run=dry_run)
    return receipt.submission, receipt.previews


async def receive_offer(
    services: Services,
    actor: Actor | None,
    offer: Offer,
    *,
    dry_run: bool = False,
    idempotency_key: str | None = None,
) -> Receipt:
    actor = signed_in(actor)
    files = _named_files(offer)
    harness = optional_text(offer.harness, "harness", MAX_NAME_LENGTH)
    timezone = optional_text(offer.timezone, "timezone", MAX_NAME_LENGTH)
    _check_trace_options(harness, timezone)
    if "variant" in offer.stated:
        raise invalid("A submission publishes every variant that its files have.", "stated", "variant")
    options = TraceOptions(harness, timezone, stated_input(offer.stated))
    disclosure = Disclosure(_license(offer.source_license), offer.include_logs)
    request = (files, harness, timezone, disclosure.source_license, disclosure.include_logs)
    facts = (dict(offer.stated),) if offer.stated else ()
    key = idempotency.Key(actor, "submissions", None if dry_run else idempotency_key, request + facts)
    # A repeat is answered even at the daily cap, so it pays for reading the files as a dry run does.
    if dry_run or await key.is_repeat(services):
        await quotas.spend_dry_run(services, actor)
    else:
        await quotas.spend_attempt(services, actor, "submissions", services.settings.submissions_per_day)
    with _as_user_errors(_DOCUMENT, [name for name, _ in offer.files]):
        entries = await _read(services, files, options, disclosure)
    previews = await preview_runs(services.db.reader, entries)
    if not previews:
        raise invalid(
            "There is no run in this. Send a run document, a bundle with runs, or a harness's files.",
            _DOCUMENT,
        )
    artifacts = list({each.digest: each for each in entries if isinstance(each, ArtifactEntry)}.values())
    if dry_run:
        return Receipt(None, previews, artifacts)
    async with services.db.transaction(Role.COMMUNITY, announce=False) as tx:
        if first := await key.first_result(tx):
            return Receipt((await submissions.by_ids(tx, [first]))[0], previews, artifacts)
        await quotas.spend(tx, actor, "submissions", services.settings.submissions_per_day)
        stored = await submissions.insert(
            tx,
            actor.user_id,
            files,
            harness,
            timezone,
            previews_to_json(previews),
            disclosure.source_license,
            disclosure.include_logs,
            json.dumps(dict(offer.stated)),
        )
        await event_log.append(tx, actor, SubmissionOpened(subject_id=stored["id"]))
        await key.keep(tx, stored["id"])
    return Receipt(stored, previews, artifacts)


async def withdraw_submission(services: Services, actor: Actor | None, submission_id: int) -> SubmissionRow:
    actor = signed_in(actor)
    async with services.db.transaction(Role.COMMUNITY, announce=False) as tx:
        if not may_withdraw(actor, await _lock_pending(tx, actor, submission_id)):
            raise Forbidden("Only its submitter can withdraw a submission.")
        return await submissions.withdraw(tx, submission_id)


async def preview_submission(services: Services, actor: Actor | None, submission_id: int) -> list[RunPreview]:
    """What accepting it would do now. For curators only, since reading the files again is costly."""
    require(actor, StaffRole.CURATOR)
    reader = services.db.reader
    [submission] = await submissions.by_ids(reader, [submission_id])
    with _as_user_errors("submission"):
        return await preview_runs(reader, await _read_stored(services, reader, submission))


async def accept_submission(
    services: Services,
    actor: Actor | None,
    submission_id: int,
    note: str,
    *,
    preview_token: str | None = None,
) -> SubmissionRow:
    """Publishes the files as their submitter chose. Only the runs that are new are credited to them."""
    actor = require(actor, StaffRole.CURATOR)
    remark = optional_text(note, "note", services.settings.max_note_length)
    async with publication(services, actor) as p:
        submission = await _lock_pending(p.tx, actor, submission_id)
        if not may_accept(actor, submission):
            raise Forbidden("Only an admin can accept their own submission.")
        with _as_user_errors("submission"):
            entries = await _read_stored(services, p.tx, submission)
            if preview_token is not None:
                require_previewed(preview_token, token_of(await preview_runs(p.tx, entries)))
            await _correct_preview(p.tx, submission, entries)
            summary = await publish(p, entries, submitted=True)
        await submissions.credit(p.tx, submission_id, [run.id for run in summary.new_runs])
        accepted = await submissions.decide(p.tx, submission_id, "ACCEPTED", remark)
        await event_log.append(
            p.tx,
            actor,
            SubmissionDecided(subject_id=submission_id, state="ACCEPTED"),
            *(RunPublished(run_id=run.id) for run in summary.new_runs),
        )
        own = own_matters.audit_data(actor, [submission["person_id"]])
        await audit.record(
            p.tx, actor, AuditAction.SUBMISSION_ACCEPT, f"Submission:{submission_id}", remark, own
        )
    return accepted


async def reject_submission(
    services: Services, actor: Actor | None, submission_id: int, note: str
) -> SubmissionRow:
    actor = require(actor, StaffRole.CURATOR)
    note = required_text(note, "note", services.settings.max_note_length)
    async with services.db.transaction(Role.EVIDENCE, announce=False) as tx:
        await _lock_pending(tx, actor, submission_id)
        rejected = await submissions.decide(tx, submission_id, "REJECTED", note)
        await event_log.append(tx, actor, SubmissionDecided(subject_id=submission_id, state="REJECTED"))
        await audit.record(tx, actor, AuditAction.SUBMISSION_REJECT, f"Submission:{submission_id}", note)
    return rejected


async def _lock_pending(tx: Transaction, actor: Actor, submission_id: int) -> SubmissionRow:
    submission = await submissions.lock(tx, submission_id)
    if submission is None or not may_see(actor, submission):
        raise not_found("No Submission has this id.", "submission")
    if submission["state"] != "PENDING":
        raise conflict(f"This submission is already {submission['state'].lower()}.", "submission")
    return submission


async def _correct_preview(tx: Transaction, submission: SubmissionRow, entries: Sequence[Entry]) -> None:
    """An earlier release may have shown other digests, as it did not mask logs."""
    shown = {each.digest for each in previews_from_json(submission["preview"])}
    if shown != {entry.manifest.digest for entry in entries if isinstance(entry, RunEntry)}:
        await submissions.replace_preview(
            tx, submission["id"], previews_to_json(await preview_runs(tx, entries))
        )


def _license(given: str | None) -> str | None:
    name = optional_text(given, "sourceLicense", MAX_NAME_LENGTH)
    if name and not name.isprintable():
        raise invalid("Name the licence on one line, as in Apache-2.0.", "sourceLicense")
    # SPDX's two words for the lack of a licence.
    return None if name and name.upper() in ("NONE", "NOASSERTION") else name


def _named_files(offer: Offer) -> list[tuple[str, str]]:
    if len(offer.files) > MAX_FILES:
        raise invalid(f"There are {len(offer.files):,} files, and the limit is {MAX_FILES}.", "files")
    for index, (name, _) in enumerate(offer.files):
        if not name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
            cause = f"A file's name must be 1 to {MAX_NAME_LENGTH} printable characters."
            raise invalid(cause, "files", str(index), "name")
    if offer.document.strip():
        return [(_DOCUMENT, offer.document), *offer.files]
    if not offer.files:
        raise invalid("This cannot be empty, unless files come with it.", _DOCUMENT)
    return list(offer.files)


def _check_trace_options(harness: str | None, timezone: str | None) -> None:
    with _as_user_errors("harness"):
        HarnessFiles(TraceOptions(harness=harness))
    with _as_user_errors("timezone"):
        HarnessFiles(TraceOptions(timezone=timezone))


async def _read_stored(services: Services, session: Session, submission: SubmissionRow) -> Sequence[Entry]:
    [stored] = (await submissions.files(session, [submission["id"]])).values()
    files = list(zip(stored["file_names"], stored["file_contents"], strict=True))
    disclosure = Disclosure(submission["source_license"], submission["include_logs"])
    stated = stated_input(json.loads(submission["stated"]))
    options = TraceOptions(submission["harness"], submission["timezone"], stated)
    return await _read(services, files, options, disclosure)


async def _read(
    services: Services,
    files: Sequence[tuple[str, str]],
    options: TraceOptions,
    disclosure: Disclosure,
) -> Sequence[Entry]:
    documents, cited = await asyncio.to_thread(split_cited, files)
    return await read_submitted_files(
        services.db.reader, documents, services.settings, options, disclosure, cited
    )


@contextmanager
def _as_user_errors(field: str, file_names: Sequence[str] = ()) -> Iterator[None]:
    """A fault in one of the named files points at that file, and any other at `field`."""

    def located(error: InputError) -> UserError:
        if isinstance(error, NotStated):
            return invalid(str(error), "stated")
        if error.file in file_names:
            return invalid(str(error), "files", str(file_names.index(error.file)), "content")
        return invalid(str(error), field)

    try:
        yield
    except InputError as error:
        raise located(error) from None
