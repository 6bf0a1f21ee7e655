-- Each row of a page finds these by a digest of 71 characters, which a B-tree compares many times over.
create index on implementation_displays using hash (digest);
create index on workload_displays using hash (digest);
create index on operation_displays using hash (digest);
create index on operations using hash (digest);
create index on project_displays using hash (digest);
create index on projects using hash (digest);
