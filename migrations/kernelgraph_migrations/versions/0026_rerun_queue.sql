-- It counts what people say, so it is the community's. It orders runs, and never lets a runner have one.
create table rerun_queue (
    run_id bigint primary key,
    gpu text collate "C" not null,
    priority double precision not null,
    could_not_reproduce integer not null,
    open_reports integer not null,
    reporters integer not null,
    disputed boolean not null,
    lead double precision,
    field integer not null,
    impossible boolean not null,
    requested boolean not null
);
create index on rerun_queue ((-priority), run_id);
create index on rerun_queue (gpu, (-priority), run_id);

-- Writers only append here, so an attestation never waits for an import that touches the same run.
create table rerun_queue_changes (
    id bigint generated always as identity primary key,
    run_ids bigint[] not null default '{}',
    -- Stands for all that they attested or reported, which is looked up once this has committed.
    person_id bigint
);

create function note_queue_change() returns trigger language plpgsql as $$
begin
    case tg_table_name
        when 'people' then insert into rerun_queue_changes (person_id) values (new.id);
        when 'users' then insert into rerun_queue_changes (person_id) values (new.person_id);
        when 'project_claims' then
            insert into rerun_queue_changes (person_id) select person_id from users where id = new.claimant_id;
        when 'workload_bounds' then
            insert into rerun_queue_changes (run_ids) select array(
                select unnest(array(select id from runs where group_id = g.id))
                from comparison_groups g where workload_digest = new.workload_digest
            );
        else insert into rerun_queue_changes (run_ids) values (array[coalesce(new.run_id, old.run_id)]);
    end case;
    return null;
end
$$;

-- A publication notes the runs of its groups itself.
create trigger changes_rerun_queue after insert or update of state on attestations
    for each row when (new.type <> 'ENVIRONMENT_NOTE') execute function note_queue_change();
create trigger changes_rerun_queue after insert or update of state on issue_reports
    for each row execute function note_queue_change();
-- A maintainer's own attestations do not count.
create trigger changes_rerun_queue after update of state on project_claims
    for each row when ((old.state = 'APPROVED') <> (new.state = 'APPROVED')) execute function note_queue_change();
create trigger changes_rerun_queue after insert or update or delete on rerun_requests
    for each row execute function note_queue_change();
create trigger changes_rerun_queue after insert or update on workload_bounds
    for each row execute function note_queue_change();
create trigger changes_rerun_queue after update of suspended_at on people
    for each row execute function note_queue_change();
create trigger changes_rerun_queue after update of deleted_at, person_id on users
    for each row execute function note_queue_change();

insert into rerun_queue_changes (run_ids) select array_agg(id) from runs group by id / 5000;

grant select on rerun_queue, rerun_queue_changes to :reader, :community;
grant insert, delete on rerun_queue to :community;
grant insert on rerun_queue_changes to :community, :accounts, :evidence;
grant delete on rerun_queue_changes to :community;
grant select on rerun_requests to :community;
