"""SQL that counts a run's attestations, for statements about attestations and for those about runs."""

from kernelgraph_db.change_tags import of_each_run

PUBLISHED = "state = 'PUBLISHED'"
# Aggregates over `attestation_stances`.
STANCES = """
    count(*) filter (where type = 'REPRODUCED') as reproduced,
    count(*) filter (where type = 'COULD_NOT_REPRODUCE') as could_not_reproduce,
    count(*) filter (where type = 'REGRESSION_OBSERVED') as regression_observed,
    percentile_cont(0.5) within group (order by ratio) as median_ratio
"""

# Each gives one row for the run whose id `{0}` stands for.
TOTAL_OF_RUN = of_each_run(f"select count(*) as total from attestations where run_id = {{0}} and {PUBLISHED}")
# Most runs have no attestation, and the test for one is far cheaper than the view.
STANCES_OF_RUN = of_each_run(f"""
    select {STANCES} from attestation_stances
    where run_id = {{0}} and exists (select from attestations where run_id = {{0}})
""")
