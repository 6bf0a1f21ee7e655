"""The fields of a form that state what a result file does not record."""

from kernelgraph.web.posting.forms import Form


def stated_in(form: Form, *names: str) -> dict[str, str] | None:
    """The input `stated` of a mutation, from those of the named fields that are filled in."""
    return {name: value for name in names if (value := form.optional(name))} or None
