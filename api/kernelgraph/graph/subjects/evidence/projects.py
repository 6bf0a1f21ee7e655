"""Correcting a project's name."""

from strawberry import ID

from kernelgraph.domain.ids import key_of
from kernelgraph.graph.context import Info
from kernelgraph.graph.declare import attribute, field_of, input_type, object_type
from kernelgraph.graph.mutations import UserError, mutation, user_errors
from kernelgraph.graph.subjects.catalog.projects import Project
from kernelgraph.workflows.evidence import projects


@field_of(Project)
def viewer_can_rename(info: Info) -> bool:
    """Whether the caller may correct its name."""
    return projects.can_rename(info.context.actor)


@input_type
class RenameProjectInput:
    """A project's corrected name."""

    project: ID = attribute("The project's id, slug or digest.")
    name: str = attribute("The name to show, of at most 200 characters.")
    reason: str = attribute("Why, for the audit log.")


@object_type
class ProjectPayload:
    """The outcome of renaming a project."""

    project: Project | None = attribute("The project as it is now.", default=None)
    user_errors: list[UserError] = user_errors()


@mutation
async def rename_project(info: Info, input: RenameProjectInput) -> ProjectPayload | None:
    """Correct the name that a project is shown under. No import undoes it. For curators."""
    context, reference = info.context, key_of(input.project, "Project") or input.project.strip()
    digest = await projects.rename_project(
        context.services, context.actor, reference, input.name, input.reason
    )
    return ProjectPayload(project=Project.of(digest))
