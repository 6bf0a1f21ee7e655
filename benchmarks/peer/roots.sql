-- How the peer finds a query's first rows. A run's `pk` is its place in the list of runs.
alter table peer.runs add unique (digest);
alter table peer.comparison_groups add unique (key);
alter table peer.implementations add unique (digest);
alter table peer.operations add unique (slug);
create index on peer.runs (observed_at desc, pk);

create function peer.runs_after(place integer, size integer) returns setof peer.runs language sql stable as
    'select * from peer.runs where pk > place order by pk limit size';

create function peer.runs_before(instant timestamptz, size integer) returns setof peer.runs language sql stable as
    'select * from peer.runs where observed_at < instant order by observed_at desc, pk limit size';
