"""One account's page: who they are, and what they posted and reported."""

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.web.admin import bulk, people
from kernelgraph.web.admin.community.attestations import ATTESTATION_FIELDS
from kernelgraph.web.admin.community.reports import REPORT_ROW
from kernelgraph.web.admin.frame import ATTESTATIONS, PEOPLE, Section, require_section, section_page
from kernelgraph.web.operations import found, query, window
from kernelgraph.web.posting.forms import Form, read_form

# All staff meet people in their queues, though only moderators can list them.
_PERSON = Section(PEOPLE.path, PEOPLE.title)
_QUERY = (
    """
query AdminPerson(
  $id: ID!, $author: String!, $moderates: Boolean!
  $postsFirst: Int, $postsAfter: String, $postsLast: Int, $postsBefore: String
  $reportsFirst: Int, $reportsAfter: String, $reportsLast: Int, $reportsBefore: String
) {
  node(id: $id) { ...Account }
  review {
    attestations(
      author: $author, first: $postsFirst, after: $postsAfter, last: $postsLast, before: $postsBefore
    ) @include(if: $moderates) {
      totalCount pageInfo { hasPreviousPage startCursor hasNextPage endCursor }
      nodes { ...Shown moderationReason viewerCanHide run { digest title } }
    }
    replies(author: $author) @include(if: $moderates) { totalCount }
    issueReports(
      author: $author, newestFirst: true
      first: $reportsFirst, after: $reportsAfter, last: $reportsLast, before: $reportsBefore
    ) {
      totalCount pageInfo { hasPreviousPage startCursor hasNextPage endCursor } nodes { ...ReportRow }
    }
  }
}
"""
    + people.ACCOUNT_FIELDS
    + ATTESTATION_FIELDS
    + REPORT_ROW
)


async def show(request: Request, form: Form | None = None) -> Response:
    sections = await require_section(request, _PERSON)
    account, windows = request.path_params["id"], window(request, "posts") | window(request, "reports")
    data = await query(
        request, _QUERY, id=account, author=account, moderates=ATTESTATIONS in sections, **windows
    )
    context = {"user": found(data["node"] or None, "There is no such account."), "roles": people.ROLES}
    return await section_page(request, _PERSON, "person.html", context | data["review"], form)


async def act(request: Request) -> Response:
    await require_section(request, PEOPLE)
    form = await read_form(request)
    action = bulk.act_on_ticked if bulk.is_bulk(form) else people.change_account
    return await action(request, form) or await show(request, form)
