-- The same value as before, so its index holds. The pattern is slow, and is needed only after an empty id.
create or replace function external_id_of(manifest text) returns text language sql immutable parallel safe
    return left(lower(coalesce(
        nullif(split_part(split_part(manifest, '"externalId":"', 2), '"', 1), ''),
        case when strpos(manifest, '"externalId":""') > 0 then substring(manifest from '"externalId":"([^"]+)"') end
    ) collate "C"), 500);

-- A workload's spec as far as its `axes` or `cases`, which is a small part of it to parse. Manifests are
-- canonical, so `correctness` follows those two, and nothing before it is an object of either name.
create function sizes_spec_of(manifest text) returns jsonb language sql immutable parallel safe
    return spec_of(
        '{' || substr(split_part(manifest, ',"correctness":{', 1), strpos(manifest, ',"spec":{') + 1) || '}}'
    );

create or replace view derived_workload_facts as
select w.digest as workload_digest, w.operation_digest, spec ? 'cases' as suite, cases,
    (spec ? 'cases')::integer::text
        || numeric_order(array(select (cases -> 0 -> axis)::bigint from unnest(f.variable_axes) axis)) as shape_key
from workloads w
    -- Always an index lookup. A large import turns nested loops off, and a join would then scan for each workload.
    left join lateral (select * from operation_facts where operation_digest = w.operation_digest limit 1) f on true,
    lateral (select sizes_spec_of(w.manifest) as spec offset 0) parsed,
    lateral (
        select jsonb_agg(
            case when f.formulas <> '{}' then with_derived_axes(f.constants || (each -> 'axes'), f.formulas)
            else coalesce(f.constants, '{}') || (each -> 'axes') end
            order by n
        ) as cases
        from jsonb_array_elements(coalesce(spec -> 'cases', jsonb_build_array(spec))) with ordinality as c (each, n)
    ) completed;

-- No plan depends on what manifests hold, and sampling them means sorting them.
alter table projects alter manifest set statistics 0;
alter table operations alter manifest set statistics 0;
alter table workloads alter manifest set statistics 0;
alter table implementations alter manifest set statistics 0;
alter table runs alter manifest set statistics 0;
