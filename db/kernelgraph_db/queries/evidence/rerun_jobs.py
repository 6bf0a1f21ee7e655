"""The jobs that runners take, their leases, and each runner's last contact."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import TypedDict

from kernelgraph_db.database import Session
from kernelgraph_db.paging import Key, Listing
from kernelgraph_db.pools import Transaction
from kernelgraph_db.queries.catalog.rerunnable import OBSTACLE, OPEN_REQUESTS


class JobRow(TypedDict):
    id: int
    run_id: int
    runner_id: int
    state: str
    leased_at: datetime
    ends_at: datetime
    rerun_id: int | None
    failure: str | None


class ActivityRow(TypedDict):
    runner_id: int
    last_contact_at: datetime | None
    gpu: str | None
    confirmed: int
    contradicted: int
    failed: int


# A lease that has run out is only marked so when a runner next asks for a job.
_STATE = "case when state = 'LEASED' and ends_at < now() then 'LAPSED' else state end"
_COLUMNS = f"id, run_id, runner_id, {_STATE} as state, leased_at, ends_at, rerun_id, failure"
# A runner that keeps failing at a run waits twice as long each time, up to this many times.
_MOST_DOUBLINGS = 9


def newest_first(runner_id: int | None, state: str | None) -> Listing[JobRow]:
    jobs = Listing("rerun-jobs", _COLUMNS, "rerun_jobs", (Key("id", "bigint"),), descending=True, row=JobRow)
    return jobs.filter("runner_id = {}", runner_id).filter(f"{_STATE} = {{}}", state)


async def use_nonce(tx: Transaction, runner_id: int, nonce: str, expires_at: datetime, now: datetime) -> bool:
    """False when it was used before."""
    await tx.execute("delete from runner_nonces where runner_id = $1 and expires_at < $2", runner_id, now)
    insert = "insert into runner_nonces values ($1, $2, $3) on conflict do nothing returning true"
    return bool(await tx.fetchval(insert, runner_id, nonce, expires_at))


async def note_contact(tx: Transaction, runner_id: int, gpu: str | None) -> None:
    await tx.execute(
        """
        insert into runner_contacts values ($1, clock_timestamp(), $2)
        on conflict (runner_id) do update
            set at = excluded.at, gpu = coalesce(excluded.gpu, runner_contacts.gpu)
        """,
        runner_id,
        gpu,
    )


async def newest_rerun(session: Session) -> int:
    return int(await session.fetchval("select coalesce(max(id), 0) from reruns"))


async def lease_next(
    tx: Transaction,
    *,
    runner_id: int,
    colleagues: Sequence[int],
    gpus: Sequence[str],
    harness: str | None,
    queue: Sequence[int],
    queue_read_at_rerun: int,
    verified: Collection[str],
    lease_seconds: float,
    retry_seconds: float,
) -> JobRow | None:
    """Lease the first run that this runner may have: of `queue`, then leaders, then runs to replicate.

    `colleagues` are the runners of its operator, itself included. `verified` names levels.
    `harness` is the start of a harness's name, in any case.
    """
    await tx.execute("select pg_advisory_xact_lock('rerun_jobs'::regclass::integer, 0)")
    await tx.execute(
        "update rerun_jobs set state = 'LAPSED' where state = 'LEASED' and ends_at < clock_timestamp()"
    )
    return await tx.fetchrow(
        f"""
        with own as (
            select run_id from reruns where runner_id = any($2::bigint[]) and verdict <> 'NOT_COMPARABLE'
        ),
        wanted as (
            -- An operator does not settle a dispute that it is part of, unless a curator asks.
            select run_id, 1 as tier, place
            from unnest($4::bigint[]) with ordinality as queue (run_id, place)
            join standings using (run_id)
            where run_id not in (select run_id from reruns where id > $5)
                and (not disputed or run_id not in (select * from own) or run_id in {OPEN_REQUESTS})
            union all
            select run_id, 2, -view_sizes[1]
            from group_standings join standings using (group_id)
            where gpu = any($3::text[]) and views & 1 <> 0 and rank = 1
                and level <> all($6::text[]) and not disputed
            union all
            select run_id, 3, rank
            from standings
            where run_id in (select run_id from reruns) and level = 'VERIFIED'
                and run_id not in (select * from own)
        ),
        -- A curator's new request wipes the slate.
        setbacks as (
            select run_id,
                max(ends_at) filter (where state = 'FAILED') as last_failure,
                max(ends_at) filter (where runner_id = $1) as own_last,
                count(*) filter (where runner_id = $1) as own_count
            from rerun_jobs left join rerun_requests using (run_id)
            where state in ('FAILED', 'LAPSED') and ends_at > coalesce(requested_at, '-infinity')
            group by run_id
        ),
        resting as (
            select run_id from setbacks
            where clock_timestamp() < greatest(
                last_failure + make_interval(secs => $8),
                own_last + make_interval(secs => $8 * 2 ^ least(own_count, {_MOST_DOUBLINGS}))
            )
        )
        insert into rerun_jobs (run_id, runner_id, ends_at)
        select runs.id, $1, clock_timestamp() + make_interval(secs => $7)
        from wanted
        join runs on runs.id = wanted.run_id
        join group_standings using (group_id)
        where gpu = any($3::text[]) and {OBSTACLE} is null
            and ($9::text is null or group_id in (
                select id from comparison_groups join protocols on digest = protocol_digest
                where starts_with(lower(protocols.manifest::json #>> '{{spec,harness,name}}'), lower($9))
            ))
            -- It may have been revoked since its signature was checked.
            and exists (select from runners where id = $1 and revoked_at is null)
            and runs.id not in (select * from resting)
            and runs.id not in (select run_id from rerun_jobs where state = 'LEASED')
        order by tier, place, runs.id
        limit 1
        returning {_COLUMNS}
        """,
        runner_id,
        colleagues,
        gpus,
        queue,
        queue_read_at_rerun,
        list(verified),
        lease_seconds,
        retry_seconds,
        harness,
    )


async def renew(tx: Transaction, job_id: int, runner_id: int, lease_seconds: float) -> JobRow | None:
    """None unless this runner still holds the job."""
    return await tx.fetchrow(
        f"""
        update rerun_jobs set ends_at = clock_timestamp() + make_interval(secs => $3)
        where id = $1 and runner_id = $2 and state = 'LEASED'
        returning {_COLUMNS}
        """,
        job_id,
        runner_id,
        lease_seconds,
    )


async def release(tx: Transaction, job_id: int, runner_id: int, failure: str) -> JobRow | None:
    """None unless this runner still holds the job."""
    return await tx.fetchrow(
        f"""
        update rerun_jobs set state = 'FAILED', ends_at = clock_timestamp(), failure = $3
        where id = $1 and runner_id = $2 and state = 'LEASED'
        returning {_COLUMNS}
        """,
        job_id,
        runner_id,
        failure,
    )


async def finish(tx: Transaction, run_id: int, runner_id: int, rerun_id: int, failure: str | None) -> None:
    """End the runner's job on this run, if it has one."""
    await tx.execute(
        """
        update rerun_jobs
        set state = case when $4::text is null then 'DONE' else 'FAILED' end,
            ends_at = clock_timestamp(), rerun_id = $3, failure = $4
        where run_id = $1 and runner_id = $2 and state = 'LEASED'
        """,
        run_id,
        runner_id,
        rerun_id,
        failure,
    )


async def activities(
    session: Session, runner_ids: Sequence[int], confirming: Collection[str], contradicting: Collection[str]
) -> list[ActivityRow]:
    return await session.fetch(
        f"""
        select runners.id as runner_id, greatest(contact.at, signed.at) as last_contact_at, gpu,
            confirmed, contradicted,
            (
                select count(*) from rerun_jobs
                where runner_id = runners.id and {_STATE} in ('FAILED', 'LAPSED')
            ) as failed
        from runners
        left join runner_contacts contact on contact.runner_id = runners.id
        cross join lateral (
            select max(recorded_at) as at,
                count(*) filter (where verdict = any($2::text[])) as confirmed,
                count(*) filter (where verdict = any($3::text[])) as contradicted
            from reruns where runner_id = runners.id
        ) signed
        where runners.id = any($1::bigint[])
        """,
        runner_ids,
        list(confirming),
        list(contradicting),
    )
