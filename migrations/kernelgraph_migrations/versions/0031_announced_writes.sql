-- Announces a write by its table's name, or with the argument 'by run' by its row's run. Every worker is
-- notified at the commit. The writer can read the same tags from the setting, and need not wait for that.
create function announce_write() returns trigger language plpgsql as $$
declare
    written text := coalesce(current_setting('kernelgraph.written', true), '');
    tags text := tg_table_name;
begin
    -- Past a few hundred runs, the table's name is cheaper for everyone.
    if tg_argv[0] = 'by run' and length(written) < 8000 then
        tags := 'run:any run:' || new.run_id;
    end if;
    if strpos(written || ' ', ' ' || tags || ' ') = 0 then
        perform set_config('kernelgraph.written', written || ' ' || tags, true), pg_notify('kernelgraph_changes', tags);
    end if;
    return null;
end
$$;

-- Tables that no cached answer reads are left out, since commits that notify take turns. An answer that
-- does read a table without this trigger is not cached.
do $$
declare
    name text;
begin
    foreach name in array '{
        advisories, artifacts, audit_events, comparison_groups, environments, evidence_changes, group_facts,
        group_orders, group_sources, group_standings, history_entries, implementation_displays,
        implementation_facts, implementations, inquiries, inquiry_messages, issue_report_events,
        issue_reports, operation_displays, operation_facts, operation_orders, operations, project_claims,
        project_displays, project_links, projects, protocols, publications, record_events, replies,
        rerun_jobs, rerun_requests, reruns, retractions, run_displays, run_facets, run_uuids, runners, runs,
        search_terms, serving_parts, serving_runs, source_readings, sources, staff_roles, standings,
        submissions, submitted_runs, supersessions, tolerances, workload_bounds, workload_displays,
        workload_facts, workloads
    }'::text[] loop
        execute format(
            'create trigger announced after insert or update or delete or truncate on %I '
            'execute function announce_write()', name);
    end loop;
end
$$;

create trigger announced after update or delete or truncate on attestations execute function announce_write();
create trigger announced_insert after insert on attestations for each row execute function announce_write('by run');

-- Each sign-in writes these two rows again, and mostly leaves them as they were.
create trigger announced after delete or truncate on users execute function announce_write();
create trigger announced_insert after insert on users for each row execute function announce_write();
create trigger announced_update after update on users
    for each row when (old is distinct from new) execute function announce_write();

create trigger announced after delete or truncate on people execute function announce_write();
create trigger announced_insert after insert on people for each row execute function announce_write();
create trigger announced_update after update on people
    for each row when (old is distinct from new) execute function announce_write();
