"""Audit events, reruns and changes of level, as one list."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypedDict

from kernelgraph_db.database import Session
from kernelgraph_db.paging import Key, Listing
from kernelgraph_db.queries.community.reports import against


class HistoryRow(TypedDict):
    at: datetime
    kind: str
    # Null for a rerun or a change of level.
    position: int | None
    actor_id: int | None
    target: str
    reason: str | None
    data: str | None


class DemotionRow(TypedDict):
    run_id: int
    level_before: str
    level_after: str


# Stored levels start at REPORTED, without a row.
_CHANGES = """(
    select c.*, coalesce(was.level, 'REPORTED') as level_before, coalesce(was.disputed, false) as was_disputed
    from evidence_changes c
    left join lateral (
        select level, disputed from evidence_changes
        where run_id = c.run_id and id < c.id order by id desc limit 1
    ) was on true
)"""

# A publication is stamped just after its audit event, in whole milliseconds.
_REVOCATIONS = """(
    select position, target, (
        select id from publications
        where stored_at >= date_trunc('milliseconds', at) order by stored_at limit 1
    ) as publication
    from audit_events where action = 'runner.revoke'
)"""

# `step` puts a cause before its effect within one millisecond. `runner` is the runner behind an entry.
# The first release's supersessions did not name the replacement in their event.
_ENTRIES = f"""(
    select at, 0::bigint as step, position as number, action as kind, position, actor_id, target, reason,
        case when action = 'run.supersede' and data is null then (
            select json_build_object('replacement', replacement.digest)::text
            from runs join supersessions on run_id = runs.id
            join runs replacement on replacement.id = replacement_id
            where runs.digest = substr(target, length('Run:') + 1) collate "C"
        ) else data end as data,
        null::text as runner
    from audit_events
    union all
    select recorded_at, 1, reruns.id, 'rerun.record', null, null, 'Run:' || digest collate "default", null,
        json_build_object('runner', runner_id, 'verdict', verdict)::text, 'Runner:' || runner_id
    from reruns join runs on runs.id = run_id
    union all
    select stored_at, 2, c.id, 'level.change', null, null, 'Run:' || digest collate "default", reason,
        json_build_object(
            'before', level_before || case when was_disputed then ' (disputed)' else '' end,
            'after', level || case when disputed then ' (disputed)' else '' end
        )::text,
        coalesce(
            (select 'Runner:' || runner_id from reruns where id = rerun_id),
            (select target from {_REVOCATIONS} revocations where publication = c.publication)
        )
    from {_CHANGES} c
    join runs on runs.id = c.run_id and runs.publication < c.publication
    join publications on publications.id = c.publication
) as entries"""

_LEVELS = "array['REPORTED', 'REPRODUCIBLE', 'VERIFIED', 'REPLICATED']"
_DEMOTIONS = f"""(
    select position, target, c.id, run_id, level_before, level as level_after
    from {_REVOCATIONS} revocations join {_CHANGES} c using (publication)
    where array_position({_LEVELS}, level) < array_position({_LEVELS}, level_before)
) as demotions"""

DEMOTIONS = Listing(
    "demotions",
    "run_id, level_before, level_after",
    _DEMOTIONS,
    (Key("id", "bigint"),),
    parent=Key("position", "bigint"),
    row=DemotionRow,
)


def entries(
    kind: str | None, actors: tuple[str, ...] | None, subjects: tuple[str, ...] | None
) -> Listing[HistoryRow]:
    """The newest first. Actors and subjects are written as targets are; the operator is `operator`."""
    order = (
        Key("date_trunc('milliseconds', at)", "timestamptz"),
        Key("step", "bigint"),
        Key("number", "bigint"),
    )
    columns = "at, kind, position, actor_id, target, reason, data"
    return (
        Listing("history", columns, _ENTRIES, order, descending=True, row=HistoryRow)
        .filter("{}::text in (kind, split_part(kind, '.', 1))", kind)
        .filter(
            "case step when 0 then coalesce('User:' || actor_id, 'operator') else runner end = any({})",
            actors,
        )
        .filter(
            "array[target, runner, 'User:' || actor_id, 'AuditEvent:' || position] && {}::text[]", subjects
        )
    )


async def accounts_and_runners_named(session: Session, name: str) -> list[str]:
    rows = await session.fetch(
        """
        select 'User:' || id from users where lower(login) = lower($1)
        union all
        select 'Runner:' || id from runners where lower(name) = lower($1)
        """,
        name,
    )
    return [row[0] for row in rows]


async def subjects_of_run(session: Session, run_id: int, hidden_attestations: bool) -> list[str]:
    """The run, what was filed on it, its logs, and the events that concern it under another target."""
    rows = await session.fetch(
        f"""
        select 'Run:' || digest collate "default" from runs where id = $1
        union all select 'Artifact:' || unnest(raw_evidence) from runs where id = $1
        union all select 'IssueReport:' || id from issue_reports where run_id = $1
        union all
        select 'Attestation:' || id from attestations where run_id = $1 and (state = 'PUBLISHED' or $2)
        union all select 'Reply:' || id from replies where run_id = $1 and $2
        union all select 'Submission:' || submission_id from submitted_runs where run_id = $1
        union all select 'AuditEvent:' || position from {_DEMOTIONS} where run_id = $1
        union all
        select 'AuditEvent:' || position
        from supersessions join runs on runs.id = run_id
        join audit_events on target = 'Run:' || digest collate "default" and action = 'run.supersede'
        where replacement_id = $1
        """,
        run_id,
        hidden_attestations,
    )
    return [row[0] for row in rows]


async def reports_against(session: Session, user_id: int) -> list[str]:
    """What others have filed on the runs that this account's person maintains."""
    rows = await session.fetch(
        f"select 'IssueReport:' || id from issue_reports where {against('$1::bigint')}", user_id
    )
    return [row[0] for row in rows]


async def subjects_of_accounts(
    session: Session, user_ids: Sequence[int], hidden_attestations: bool, submissions: bool
) -> list[str]:
    """What these accounts filed, posted and submitted."""
    rows = await session.fetch(
        """
        select 'IssueReport:' || id from issue_reports where reporter_id = any($1::bigint[])
        union all
        select 'Attestation:' || id from attestations
        where author_id = any($1) and (state = 'PUBLISHED' or $2)
        union all
        select 'Submission:' || id from submissions where submitter_id = any($1) and $3
        union all select 'Reply:' || id from replies where author_id = any($1) and $2
        union all select 'ProjectClaim:' || id from project_claims where claimant_id = any($1) and $3
        """,
        user_ids,
        hidden_attestations,
        submissions,
    )
    return [row[0] for row in rows]
