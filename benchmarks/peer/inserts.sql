-- What PostGraphile's plain insert mutation writes to: no quota, agreement, event or audit.
drop schema if exists peer_inserts cascade;
create schema peer_inserts;

create table peer_inserts.runs as select digest from runs;
alter table peer_inserts.runs add primary key (digest);

create table peer_inserts.attestations (
    id serial primary key,
    run text not null references peer_inserts.runs,
    author integer not null default current_setting('jwt.claims.person')::integer,
    type text not null,
    body text not null,
    observed text,
    created_at timestamptz not null default now()
);
create index on peer_inserts.attestations (run);
