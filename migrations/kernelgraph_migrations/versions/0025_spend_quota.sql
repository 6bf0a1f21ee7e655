-- Makes one person's writes take turns, across all workers, until the transaction ends.
create function lock_person(person bigint) returns void language sql
    return pg_advisory_xact_lock(hashtextextended('kernelgraph person', person));

-- Counts one more action, unless the cap is reached. As a function it sees what committed while it waited
-- for the lock, which a single statement would not.
-- A person's actions are numbered, so the cap is reached exactly when the one `cap` back is recent. That is
-- one index lookup, however high the cap.
create function spend_quota(person bigint, capped text, cap bigint) returns boolean
language plpgsql set search_path = public, pg_temp set enable_seqscan = off
set plan_cache_mode = force_generic_plan as $$
begin
    perform lock_person(person);
    insert into capped_actions (person_id, action, number)
    select person, capped, latest.number + 1
    from (
        select coalesce(max(number), 0) as number from capped_actions where person_id = person and action = capped
    ) latest
    where cap > 0 and not exists (
        select from capped_actions
        where person_id = person and action = capped and number = latest.number + 1 - cap
            and at > now() - interval '24 hours'
    );
    return found;
end
$$;
