-- Stored copies of the views named derived_<table>, as search's facts are. A list sorts one way, so `rivals` and
-- `latest_record` are negated. What has no record comes last.

create table group_orders (
    group_id bigint primary key,
    shape text collate "C" not null,
    rivals bigint not null,
    latest_record bigint not null
);

create view derived_group_orders as
select g.id as group_id,
    -- A group whose manifests are not imported has no shape, and comes last.
    coalesce((
        select (
            select '0' || f.family || ' ' || f.shape_key || ' ' || f.stem || ' ' || f.operation_digest
            from operation_facts f where f.operation_digest = w.operation_digest
        ) || w.shape_key
        from workload_facts w where w.workload_digest = g.workload_digest
    ), '1') as shape,
    coalesce((select -view_sizes[1] from group_standings where group_id = g.id), 0)::bigint as rivals,
    coalesce(
        (select -(extract(epoch from max(at)) * 1e6)::bigint from record_events where group_id = g.id),
        1::bigint << 62
    ) as latest_record
from comparison_groups g;

create table operation_orders (
    operation_digest text collate "C" primary key,
    slug text not null,
    shape text collate "C" not null,
    rivals bigint not null,
    latest_record bigint not null
);

create view derived_operation_orders as
select f.operation_digest, (select slug from operations where digest = f.operation_digest) as slug,
    f.family || ' ' || f.shape_key || ' ' || f.stem as shape, best.*
from operation_facts f, lateral (
    select coalesce(min(rivals), 0) as rivals, coalesce(min(latest_record), 1::bigint << 62) as latest_record
    from comparison_groups g, lateral (select * from group_orders where group_id = g.id limit 1) ordered
    where g.operation_digest = f.operation_digest
) best;

insert into group_orders select * from derived_group_orders;
insert into operation_orders select * from derived_operation_orders;

create index on group_orders (shape, group_id);
create index on group_orders (rivals, group_id);
create index on group_orders (latest_record, group_id);
create index on operation_orders (shape, slug);
create index on operation_orders (rivals, slug);
create index on operation_orders (latest_record, slug);

grant select on group_orders, operation_orders, derived_group_orders, derived_operation_orders
    to :reader, :evidence;
grant insert, delete on group_orders, operation_orders to :evidence;

create or replace function analyze_search_facts() returns void
language plpgsql security definer set search_path = public, pg_temp set default_statistics_target = 10 as $$
begin
    analyze (skip_locked) operation_facts, workload_facts, implementation_facts, group_facts, search_terms,
        group_orders, operation_orders;
end
$$;
select analyze_search_facts() where exists (select from group_facts);
