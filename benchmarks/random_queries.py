"""Seeded random selections of fields, which nobody chose for being fast."""

import random

from benchmarks.queries import Case

# The fields to draw from: those of the catalog that a client would list, and attestations.
# "name>Type" leads to another entry.
FIELDS = {
    "Run": """id digest title description status observedAt publishedAt evidenceLevel disputed externalId
        labels permalink sourceSummary madeUp primary>Measurement measurements>Measurement
        correctness>Correctness standing>Standing source>Source protocol>Protocol environment>Environment
        workload>Workload operation>Operation implementation>Implementation
        attestationSummary>AttestationSummary attestations(first:10)>Attestations""",
    "Measurement": "metric statistic unit value display sampleCount",
    "Correctness": "passed comparator maximumAbsoluteError maximumRelativeError",
    "Standing": "rank tied outOf ratioToLeader profile ineligibleReasons",
    "Source": "slug name license url attribution",
    "Protocol": """digest title harnessName harnessVersion timer primaryStatistic comparabilityFamily
        tolerance""",
    "Environment": "digest title vendor gpu architecture driver cudaToolkit libraries",
    "Workload": "digest label comparator caseCount parameters",
    "Operation": "digest slug name displayName family description tags aliases",
    "Implementation": """digest name title revision language license repository sourceAvailable
        project>Project operation>Operation""",
    "Project": "digest slug name homepage repository",
    "AttestationSummary": "reproduced couldNotReproduce regressionObserved medianRatio",
    "Attestations": "totalCount nodes>Attestation",
    "Attestation": "id type body createdAt author>User observed>Measurement agreement>Agreement",
    "User": "login",
    "Agreement": "verdict ratio tolerance",
    "RankedRun": "rank tied ratioToLeader evidenceLevel disputed",
}

# A name, what requests pick from, and the query. Each <Type> becomes a random selection.
_ROOTS = [
    ("run", "runs", "query ($id: ID!) { run(id: $id) { <Run> } }"),
    (
        "ranking",
        "large groups",
        "query ($key: String!) { comparisonGroup(key: $key) { "
        "ranking(first: SIZE) { nodes { <RankedRun> run { <Run> } } } } }",
    ),
    (
        "runs",
        "instants",
        "query ($filter: RunFilter) { runs(first: SIZE, filter: $filter) { nodes { <Run> } } }",
    ),
    (
        "implementation",
        "implementations",
        "query ($digest: String!) { implementation(digest: $digest) { <Implementation> } }",
    ),
    (
        "operation",
        "operations",
        "query ($slug: String!) { operation(slug: $slug) { "
        "<Operation> runs(first: 10) { nodes { <Run> } } } }",
    ),
]


def random_cases(count: int = 20, seed: int = 0) -> list[Case]:
    chance, cases = random.Random(seed), []
    for number in range(count):
        name, subjects, query = _ROOTS[number % len(_ROOTS)]
        share = chance.uniform(0.15, 0.6)
        query = query.replace("SIZE", str(chance.choice((10, 20, 50))))
        for type_name in FIELDS:
            if f"<{type_name}>" in query:
                query = query.replace(f"<{type_name}>", _selection(type_name, share, chance))
        cases.append(Case(f"random-{name}-{number // len(_ROOTS) + 1}", subjects, query))
    return cases


def _selection(type_name: str, share: float, chance: random.Random) -> str:
    fields = FIELDS[type_name].split()
    parts = []
    for each in [each for each in fields if chance.random() < share] or [chance.choice(fields)]:
        name, _, inner = each.partition(">")
        parts.append(f"{name} {{ {_selection(inner, share, chance)} }}" if inner else name)
    return " ".join(parts)
