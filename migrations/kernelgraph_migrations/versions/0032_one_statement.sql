-- The rules behind the displays are written in Python, so the application fills these tables.

create table protocol_displays (
    digest text collate "C" primary key,
    title text not null,
    harness_name text not null,
    harness_version text,
    timer text not null,
    primary_statistic text not null,
    correctness_reference text,
    comparability_family text,
    comparability_notes text
);

create table environment_displays (
    digest text collate "C" primary key,
    title text not null,
    vendor text not null,
    gpu text not null,
    architecture text not null,
    driver text,
    cuda_toolkit text,
    libraries text not null
);

grant select on protocol_displays, environment_displays to :reader, :community, :accounts, :evidence;
grant insert on protocol_displays, environment_displays to :evidence;
create trigger announced after insert or update or delete or truncate on protocol_displays
    execute function announce_write();
create trigger announced after insert or update or delete or truncate on environment_displays
    execute function announce_write();

truncate implementation_displays, operation_displays;
alter table implementation_displays add source_digest text, add tree_digest text;
alter table operation_displays add axes text not null;

-- Counts bytes against a statement's budget, and stops the statement once that is spent. The count lasts as long
-- as the transaction, and each read has one of its own.
create function spend_bytes(size bigint, budget bigint) returns boolean strict language plpgsql as $$
declare
    spent bigint := coalesce(nullif(current_setting('kernelgraph.spent_bytes', true), '')::bigint, 0) + size;
begin
    if spent > budget then
        raise program_limit_exceeded using message = 'the statement has selected more bytes than its budget';
    end if;
    return set_config('kernelgraph.spent_bytes', spent::text, true) is not null;
end
$$;
