-- Audit events, reruns and changes of level in one order, with what they are filtered by. What an entry says
-- stays in its own table: `step` is 0, 1 or 2 for the three, and `number` is its key there.
create table history_entries (
    -- In whole milliseconds, within which `step` puts a cause before its effect.
    at timestamptz not null,
    step bigint not null,
    number bigint not null,
    kind text collate "C" not null,
    -- As targets are written, or `operator`.
    actor text collate "C",
    subjects text[] collate "C" not null,
    primary key (at, step, number)
);
create index on history_entries (kind, at, step, number);
create index on history_entries (split_part(kind, '.', 1), at, step, number);
create index on history_entries (actor, at, step, number);
create index on history_entries using gin (subjects) with (fastupdate = off);

create index on audit_events (position) where action = 'runner.revoke';
create index on evidence_changes (publication);
create index on users (lower(login));

-- A publication is stamped just after its audit event, in whole milliseconds.
create view revocations as
select position, target, (
    select id from publications where stored_at >= date_trunc('milliseconds', at) order by stored_at limit 1
) as publication
from audit_events where action = 'runner.revoke';

-- `cause` is the key of the row whose arrival completes an entry: for a change of level, its publication's.
create view derived_history_entries as
select date_trunc('milliseconds', at) as at, 0::bigint as step, position as number, action as kind,
    coalesce('User:' || actor_id, 'operator') as actor,
    array_remove(array[target, 'User:' || actor_id, 'AuditEvent:' || position], null) as subjects,
    position as cause
from audit_events
union all
select date_trunc('milliseconds', recorded_at), 1::bigint, id, 'rerun.record', 'Runner:' || runner_id,
    array[(select 'Run:' || digest collate "default" from runs where id = run_id), 'Runner:' || runner_id], id
from reruns
union all
select date_trunc('milliseconds', stored_at), 2::bigint, c.id, 'level.change', runner,
    array_remove(array['Run:' || digest collate "default", runner], null), c.publication
from evidence_changes c
    -- The level that a run arrives with is no change.
    cross join lateral (select digest from runs where id = c.run_id and publication < c.publication limit 1) r
    join publications on publications.id = c.publication
    cross join lateral (
        select coalesce(
            (select 'Runner:' || runner_id from reruns where id = c.rerun_id),
            (select min(target) from revocations where publication = c.publication)
        ) as runner
        offset 0
    ) behind;

-- As the owner, so that no writer can add an entry for what did not happen.
create function index_history() returns trigger language plpgsql
security definer set search_path = public, pg_temp set plan_cache_mode = force_custom_plan as $$
declare
    its_step bigint := tg_argv[0];
    its_cause bigint := to_jsonb(new) -> tg_argv[1];
begin
    insert into history_entries
    select at, step, number, kind, actor, subjects from derived_history_entries
    where step = its_step and cause = its_cause;
    return null;
end
$$;
revoke all on function index_history from public;
create trigger indexed after insert on audit_events for each row execute function index_history(0, 'position');
create trigger indexed after insert on reruns for each row execute function index_history(1, 'id');
create trigger indexed after insert on publications for each row execute function index_history(2, 'id');

insert into history_entries select at, step, number, kind, actor, subjects from derived_history_entries;

grant select on history_entries, derived_history_entries, revocations to :reader;
