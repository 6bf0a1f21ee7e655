-- The rules behind these columns are written in Python, so env.py fills the tables after the last migration.
-- Each repeats a few columns of its manifest's table, so that a page reads one narrow row for each object.

create table run_displays (
    run_id bigint primary key,
    group_id bigint not null,
    observed_at timestamptz not null,
    value double precision,
    source_native boolean not null,
    checked boolean not null,
    policy_published boolean not null,
    digest text collate "C" not null,
    implementation_digest text collate "C" not null,
    status text not null,
    title text not null,
    metric text,
    statistic text,
    unit text,
    display text,
    sample_count integer,
    external_id text,
    source_summary text,
    description text,
    comparator text,
    maximum_absolute_error double precision,
    maximum_relative_error double precision,
    matched_ratio double precision,
    labels text,
    other_measurements text
);

create table implementation_displays (
    digest text collate "C" primary key,
    project_digest text collate "C",
    operation_digest text collate "C" not null,
    source_available boolean not null,
    name text not null,
    title text not null,
    language text not null,
    license text,
    revision text,
    repository text,
    commit text
);

create table workload_displays (
    digest text collate "C" primary key,
    label text not null,
    case_count integer not null,
    comparator text not null,
    correctness_description text,
    parameters text not null
);

create table operation_displays (
    digest text collate "C" primary key,
    slug text not null,
    name text not null,
    display_name text not null,
    family text not null,
    description text
);

create table project_displays (
    digest text collate "C" primary key,
    repository text,
    homepage text
);

grant select on run_displays, implementation_displays, workload_displays, operation_displays, project_displays
    to :reader, :community, :accounts, :evidence;
grant insert on run_displays, implementation_displays, workload_displays, operation_displays, project_displays
    to :evidence;
-- A later import can give an implementation its project, or its operation another name.
grant delete on implementation_displays to :evidence;
