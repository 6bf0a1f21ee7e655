"""SQL that counts how many people take each stance on a run."""

from kernelgraph_db.change_tags import of_each_run

# Most runs have no attestation, and the test for one is far cheaper than the view.
STANCES_OF_RUN = of_each_run("""
    select count(*) filter (where type = 'REPRODUCED') as reproduced,
        count(*) filter (where type = 'COULD_NOT_REPRODUCE') as could_not_reproduce,
        count(*) filter (where type = 'REGRESSION_OBSERVED') as regression_observed,
        percentile_cont(0.5) within group (order by ratio) as median_ratio
    from attestation_stances
    where run_id = {key} and exists (select from attestations where run_id = {key})
""")
