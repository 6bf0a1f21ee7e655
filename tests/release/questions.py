"""Asks a release about everything in its made-up database, and records the answers."""

import json

from graphql import get_named_type, is_leaf_type

# What an export keeps, so it is also asked of a database that imported one.
RANKS = """{ runs(first: 100) { totalCount nodes {
  digest status observedAt publishedAt workloadDigest implementationDigest
  protocol { digest } environment { digest } operation { digest slug aliases }
  implementation { project { digest slug } } source { slug } primary { value unit }
  retraction { at reason } supersededBy { digest } supersession { at reason }
  standing { rank outOf tied group { key } }
} } }"""

# These change with the day on which they are asked.
_TIMED = {"Run.citation", "ApiToken.lastUsedAt", "Viewer.sessions", "Review.webhookDeliveries"}
_TIMED |= {"Review.reportActivity", "Review.submissionActivity"}
_PAGE_INFO = "totalCount pageInfo { hasNextPage hasPreviousPage startCursor endCursor }"
# What tells an object from the others of its type. A global id does too, but is long.
_NAMES = {"Run": "title", "ComparisonGroup": "key", "User": "login", "Source": "slug"}
_NAMES |= dict.fromkeys(("Operation", "Project", "Model"), "slug")
_NAMES |= dict.fromkeys(("Protocol", "Environment", "Implementation", "ServingRun"), "title")

# Relations of relations, in one request, as a page asks for them.
_NESTED = """{ comparisonGroups(first: 3, orderBy: RIVALS) { nodes {
  rankedCount protocol { title tolerance runs(first: 1) { totalCount } } environment { gpu libraries }
  operation { displayName implementations(first: 2) { nodes { name project { name recordsHeld } } } }
  best: ranking(first: 4) { nodes { rank tied ratioToLeader run {
    title primary { display } implementation { name project { slug maintainers { login } } }
    standing { rank leader { title standing { rank } } group { runCount } }
    attestationSummary { reproduced medianRatio } advisories { title protocol { title } }
    reruns(first: 2) { totalCount nodes { runner { name } agreement { verdict } run { title } } }
    attestations(last: 3) { totalCount nodes {
      type author { login attestations { totalCount } } run { title }
      replies(first: 2) { totalCount nodes { body author { login } attestation { type } } }
    } }
  } } }
  worst: ranking(last: 1) { nodes { rank run { title } } }
} } }"""


class Recorder:
    """A path is the fields from the query's root to an object or a list, each with its arguments."""

    def __init__(self, schema, api):
        self.schema, self.api = schema, api
        self.exchanges = []

    async def ask(self, query, viewer=None):
        data = await self.api.data(query, token=viewer)
        self.exchanges.append({"query": query, "token": viewer, "data": data})
        return data

    async def whole(self, *path, viewer=None, only=""):
        """Every field of what is at the path, or those whose names start with `only`."""
        kind = self._type_at(path)
        if not _is_connection(kind):
            return await self._at(path, self._fields(kind, only), viewer)
        selection = f"nodes {{ {self._fields(_node_of(kind), only)} }} pageInfo {{ hasNextPage endCursor }}"
        nodes, arguments = [], "first: 10"
        while True:
            page = await self._at((*path[:-1], _with(path[-1], arguments)), selection, viewer)
            nodes += page["nodes"]
            if not page["pageInfo"]["hasNextPage"]:
                return nodes
            arguments = f'first: 10, after: "{page["pageInfo"]["endCursor"]}"'

    async def pages(self, *path, viewer=None):
        """A list's order, and a page on from each end of it, by the release's own cursors."""
        name = self._name(_node_of(self._type_at(path)))

        async def page(arguments, selection=f"{_PAGE_INFO} edges {{ cursor node {{ {name} }} }}"):
            return await self._at((*path[:-1], _with(path[-1], arguments)), selection, viewer)

        await page("first: 12", f"totalCount nodes {{ {name} }}")
        start = (await page("first: 1", _PAGE_INFO))["pageInfo"]
        if start["hasNextPage"]:
            await page(f'first: 2, after: "{start["endCursor"]}"')
            end = (await page("last: 1", _PAGE_INFO))["pageInfo"]
            await page(f'last: 2, before: "{end["startCursor"]}"')

    async def _at(self, path, selection, viewer):
        found = await self.ask("{ " + " { ".join((*path, selection)) + " }" * (len(path) + 1), viewer)
        for step in path:
            found = found[step.partition("(")[0]]
        return found

    def _type_at(self, path):
        kind = self.schema.query_type
        for step in path:
            kind = get_named_type(kind.fields[step.partition("(")[0]].type)
        return kind

    def _name(self, kind):
        if kind.name in _NAMES or "id" in kind.fields:
            return _NAMES.get(kind.name, "id")
        return self._fields(kind)

    def _fields(self, kind, only=""):
        """Each field that needs no argument. Of an object that it leads to, just the name."""
        parts = []
        for name, field in kind.fields.items():
            required = any(str(each.type).endswith("!") and not each.default for each in field.args.values())
            if required or f"{kind.name}.{name}" in _TIMED or not name.startswith(only):
                continue
            target = get_named_type(field.type)
            if is_leaf_type(target):
                parts.append(name)
            elif _is_connection(target):
                parts.append(f"{name}(first: 2) {{ totalCount nodes {{ {self._name(_node_of(target))} }} }}")
            else:
                parts.append(f"{name} {{ {self._name(target)} }}")
        return " ".join(parts)


def _is_connection(kind):
    return "pageInfo" in kind.fields


def _node_of(connection):
    return get_named_type(connection.fields["nodes"].type)


def _with(step, arguments):
    return f"{step[:-1]}, {arguments})" if step.endswith(")") else f"{step}({arguments})"


async def ask_everything(recorder, story):
    await _ask_of_the_catalog(recorder, story)
    await _ask_of_rankings(recorder, story)
    await _ask_of_the_community(recorder, story)


async def _ask_of_the_catalog(recorder, story):
    whole, pages = recorder.whole, recorder.pages
    await recorder.ask("{ gpus latestPublicationAt servingChoices { accelerators models scenarios } }")
    await whole("sources")
    found = {}
    for root in (
        *("runs", "operations", "projects", "protocols", "environments", "models", "allGpus"),
        *("runners", "advisories", "servingRuns"),
    ):
        found[root] = await whole(root)
        await pages(root)
    for operation in found["operations"]:
        for children in ("implementations", "workloads", "series"):
            await whole(f'operation(slug: "{operation["slug"]}")', children)
    scale = 'operation(slug: "scale")'
    for path in (
        *((scale, children) for children in ("runs", "implementations", "workloads", "comparisonGroups")),
        ("operations(orderBy: RIVALS)",),
        ("operations(orderBy: LATEST_RECORD)",),
        ('operations(search: "scal")',),
        ('projects(search: "project")',),
        ('project(slug: "project-0")', "runs"),
        ('gpu(name: "b200")', "runs"),
        (f'protocol(digest: "{story.protocol}")', "runs"),
        (f'environment(digest: "{found["environments"][0]["digest"]}")', "runs"),
        ('servingRuns(accelerator: "NVIDIA GB200")',),
        (f'servingRun(id: "{found["servingRuns"][0]["id"]}")', "group", "ranking"),
    ):
        await pages(*path)
    for chosen in (
        *('gpu: "h100"', 'operation: "multiply"', 'projects: ["project-0", "newcomer"]', 'source: "made-up"'),
        *("status: INCORRECT_NUMERICAL", "evidenceLevels: [VERIFIED, REPLICATED]", "disputed: true"),
        *(f'protocol: "{story.protocol}"', f'storedAfter: "{story.before_reruns}"'),
    ):
        await recorder.ask(f"{{ runs(filter: {{{chosen}}}) {{ totalCount nodes {{ title }} }} }}")
    for words in ("scale b200", "multiply rows=1024", "scael", "project-0"):
        await whole(f"findKernels(query: {json.dumps(words)})")
    await whole(f"compare(runs: {json.dumps(story.digests[:2])})")
    await whole(f'implementation(digest: "{story.kernels[0]}")')
    await whole('model(slug: "tiny-1b")')
    await whole(f'headToHead(a: "{story.kernels[0]}", b: "{story.kernels[1]}")')
    nodes = [each[0]["id"] for each in found.values()]
    await recorder.ask(
        "{ " + " ".join(f'n{n}: node(id: "{id}") {{ __typename id }}' for n, id in enumerate(nodes)) + " }"
    )


async def _ask_of_rankings(recorder, story):
    whole, pages = recorder.whole, recorder.pages
    groups = await whole("comparisonGroups")
    group = f'comparisonGroup(key: "{max(groups, key=lambda each: each["runCount"])["key"]}")'
    then = f'asOf: "{story.before_reruns}"'
    await whole(group, "ranking")
    await whole(group, 'wouldRank(value: "1.1 µs")')
    await whole("records")
    for path in (
        *((f"comparisonGroups(orderBy: {order})",) for order in ("RIVALS", "LATEST_RECORD", "SHAPE")),
        ('comparisonGroups(gpu: "b200", leaderboardsOnly: true)',),
        *((group, children) for children in ("ranking", "runs", "unrankedRuns", "records")),
        *((group, f"ranking({each})") for each in (then, "bestPerProject: true", "minEvidence: VERIFIED")),
        ("records",),
        ("records(held: true)",),
        (f"runs({then})",),
    ):
        await pages(*path)
    past = f"standing({then}) {{ asOf rank outOf tied evidenceLevel ineligibleReasons leader {{ title }} }}"
    await recorder.ask(f"{{ runs(first: 20) {{ nodes {{ {past} }} }} }}")
    for digest in story.digests:
        await whole(f'run(id: "{digest}")', "reruns")
    await pages(f'run(id: "{story.digests[0]}")', "reruns")


async def _ask_of_the_community(recorder, story):
    whole, pages, admin = recorder.whole, recorder.pages, story.admin
    leader = f'run(id: "{story.digests[0]}")'
    # What a run shows of hidden and withdrawn posts, and of reports, depends on who asks.
    posts = """
        attestations { totalCount nodes { id state replies { totalCount nodes { id state body } } } }
        statements { totalCount nodes { id state } } issueReports { totalCount nodes { id } }
    """
    for viewer in (None, story.member, story.maintainer, admin):
        await recorder.ask(_NESTED, viewer)
        await whole(leader, "attestations", viewer=viewer)
        await whole(f'run(id: "{story.digests[5]}")', "statements", viewer=viewer)
        await pages("events", viewer=viewer)
        for digest in story.digests:
            await recorder.ask(f'{{ run(id: "{digest}") {{ {posts} }} }}', viewer)
    await pages(leader, "attestations")
    await whole("events", viewer=admin)
    for viewer in (story.member, story.maintainer, admin):
        await whole("viewer", viewer=viewer)
        await whole(leader, viewer=viewer, only="viewer")
        await whole('project(slug: "project-0")', viewer=viewer, only="viewer")
        await pages("viewer", "notifications", viewer=viewer)
    await whole("viewer", "apiTokens", viewer=admin)
    await whole("viewer", "notifications", viewer=story.maintainer)
    await whole("viewer", "inquiries", viewer=story.maintainer)
    for queue in (
        *("attestations", "auditLog", "issueReports", "projectClaims", "replies", "rerunJobs", "rerunQueue"),
        *("submissions", "users", "webhooks", "history"),
    ):
        await whole("review", queue, viewer=admin)
    for queue in ("attestations", "issueReports", "replies", "submissions", "users", "rerunQueue"):
        await pages("review", queue, viewer=admin)
