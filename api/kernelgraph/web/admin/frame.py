"""The dashboard's sections and their roles, and the request handling that its pages share."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.web.browser import safe_return_path
from kernelgraph.web.errors import PageError
from kernelgraph.web.operations import require_sign_in
from kernelgraph.web.posting.forms import Form
from kernelgraph.web.rendering import page
from kernelgraph.workflows.actors import StaffRole

T = TypeVar("T")


class Section(NamedTuple):
    path: str
    title: str
    roles: tuple[StaffRole, ...] = tuple(StaffRole)


OVERVIEW = Section("/admin", "Overview")
REPORTS = Section("/admin/reports", "Reports")
ATTESTATIONS = Section("/admin/attestations", "Attestations", (StaffRole.MODERATOR,))
REPLIES = Section("/admin/replies", "Replies", (StaffRole.MODERATOR,))
SUBMISSIONS = Section("/admin/submissions", "Submissions", (StaffRole.CURATOR,))
CLAIMS = Section("/admin/claims", "Claims", (StaffRole.CURATOR,))
RETRACT = Section("/admin/retract", "Retract", (StaffRole.CURATOR,))
SUPERSEDE = Section("/admin/supersede", "Supersede", (StaffRole.CURATOR,))
ADVISORIES = Section("/admin/advisories", "Advisories", (StaffRole.CURATOR,))
TOLERANCES = Section("/admin/tolerances", "Tolerances", (StaffRole.CURATOR,))
PROJECTS = Section("/admin/projects", "Projects", (StaffRole.CURATOR,))
ARTIFACTS = Section("/admin/artifacts", "Withhold", (StaffRole.ADMIN,))
RERUNS = Section("/admin/reruns", "Rerun queue")
JOBS = Section("/admin/jobs", "Jobs")
RUNNERS = Section("/admin/runners", "Runners", (StaffRole.ADMIN,))
WEBHOOKS = Section("/admin/webhooks", "Webhooks", (StaffRole.ADMIN,))
PEOPLE = Section("/admin/people", "People", (StaffRole.MODERATOR,))
AUDIT = Section("/admin/audit", "Audit log")
_SECTIONS = (
    OVERVIEW,
    REPORTS,
    ATTESTATIONS,
    REPLIES,
    SUBMISSIONS,
    CLAIMS,
    RETRACT,
    SUPERSEDE,
    ADVISORIES,
    TOLERANCES,
    PROJECTS,
    ARTIFACTS,
    RERUNS,
    JOBS,
    RUNNERS,
    WEBHOOKS,
    PEOPLE,
    AUDIT,
)


async def require_section(request: Request, section: Section) -> list[Section]:
    """Require a role for this section, and return all sections that the viewer may open.

    This shapes the navigation. The API checks each read and write for itself.
    """
    actor = await require_sign_in(request)
    if not actor.holds(*section.roles):
        roles = " or ".join(role.value.lower() for role in section.roles)
        raise PageError(403, f"This page is for staff with the role {roles}.")
    return [each for each in _SECTIONS if actor.holds(*each.roles)]


async def section_page(
    request: Request, section: Section, template: str, context: Mapping[str, Any], form: Form | None = None
) -> Response:
    tabs = [(each.path, each.title) for each in await require_section(request, section)]
    return await page(request, f"admin/{template}", {"section": section, "tabs": tabs, **context}, form=form)


def filters(request: Request, *names: str) -> dict[str, str | None]:
    """Read these query parameters, with None for a blank one."""
    return {name: request.query_params.get(name, "").strip() or None for name in names}


def return_path(request: Request, default: str) -> str:
    """The path in the `back` parameter if it is on this site, or else the default."""
    return safe_return_path(request.query_params.get("back"), default)


def chosen_action(form: Form, actions: Mapping[str, T]) -> T:
    """Look up the action for the submit button, which the form's `intent` field names."""
    if form["intent"] not in actions:
        raise PageError(400, "The form asks for something that this page does not do.")
    return actions[form["intent"]]
