"""SQL for what other tables say of one operation. PostgreSQL works out only the columns that are selected."""

from typing import Literal, TypeAlias

OverviewColumn: TypeAlias = Literal[
    "operation_axes", "operation_main_axis", "operation_models", "operation_gpus", "operation_twins"
]

_MOST_TWINS = 20

# The first variable axis that differs between measured cases, or else the first.
_MAIN_AXIS = """coalesce((
    select axis from unnest(facts.variable_axes) with ordinality as each (axis, place)
    where (
        select count(distinct cases -> 0 -> axis) from group_facts
        where operation_digest = facts.operation_digest and not suite
    ) > 1
    order by place limit 1
), facts.variable_axes[1])"""
_MODELS = "select term from search_terms where kind = 'model' and term = any(facts.models) order by term"
_GPUS = """
    select distinct (select gpu from group_standings where group_id = comparison_groups.id)
    from comparison_groups where operation_digest = facts.operation_digest
"""
_TWINS = f"""
    select digest from operation_facts twin join operations on digest = twin.operation_digest
    where twin.twin_key = facts.twin_key and twin.operation_digest <> facts.operation_digest
    order by slug limit {_MOST_TWINS}
"""

# `{0}` stands for the operation's digest.
OVERVIEW = f"""
    select axes, {_MAIN_AXIS} as main_axis,
        array({_MODELS}) as models, array({_GPUS}) as gpus, array({_TWINS}) as twins
    from operation_facts facts where operation_digest = {{0}} limit 1
"""
