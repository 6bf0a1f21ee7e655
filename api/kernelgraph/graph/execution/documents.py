"""Parses a query, checks it against the limits and validates it."""

from dataclasses import dataclass, field
from typing import Any

from graphql import (
    ArgumentNode,
    DocumentNode,
    GraphQLError,
    GraphQLSchema,
    OperationDefinitionNode,
    StringValueNode,
    VariableNode,
    Visitor,
    parse,
    validate,
    visit,
)

from kernelgraph.domain.limits import Limits
from kernelgraph.domain.text import unstorable
from kernelgraph.graph.execution.cost import check_cost
from kernelgraph.graph.execution.errors import RequestRefused
from kernelgraph.graph.execution.internals import limit_field_merging, validation_was_aborted
from kernelgraph.graph.execution.variables import VariableReader
from kernelgraph.workflows.errors import LimitExceeded

_BYTES_PER_TOKEN = 700
_MAX_ERRORS = 20

# The library's own budget lets a query that repeats one field block the event loop for a second.
limit_field_merging(100_000)


@dataclass(frozen=True, eq=False)
class Document:
    tree: DocumentNode
    # The variables that decide which fields are selected, how long the pages are, and whether they are past.
    shaping_variables: tuple[str, ...]
    # For refusing text that PostgreSQL cannot store. A mutation checks its own `input`, so that is left out.
    argument_variables: tuple[str, ...]
    unstorable_literal: str | None
    weight: int
    # For each operation that has been asked for, by name.
    variable_readers: dict[str | None, VariableReader] = field(default_factory=dict)


def read_document(schema: GraphQLSchema, text: str, limits: Limits) -> Document:
    if len(text) > limits.max_query_length:
        limit = limits.describe("max_query_length")
        raise LimitExceeded(f"The query is longer than {limit} characters. Send long values as variables.")
    try:
        tree = parse(text, max_tokens=limits.max_query_tokens, allow_empty_selection_sets=False)
    except GraphQLError as error:
        if "tokens" in error.message and "Parsing aborted" in error.message:
            raise LimitExceeded(
                f"The query has more than {limits.describe('max_query_tokens')} tokens."
            ) from None
        if "nested too deeply" in error.message:
            raise _too_deep(limits) from None
        raise RequestRefused("GRAPHQL_PARSE_FAILED", error) from None
    try:
        # Validation takes time that grows faster than the text, so the limits come first.
        selections = sum(
            check_cost(schema, tree, definition, limits, None).selections
            for definition in tree.definitions
            if isinstance(definition, OperationDefinitionNode)
        )
        if selections > limits.max_query_tokens:
            raise LimitExceeded(
                f"The operations expand to over {limits.describe('max_query_tokens')} fields."
            )
        errors = validate(schema, tree, max_errors=_MAX_ERRORS)
    except GraphQLError as error:
        errors = [error]
    except RecursionError:
        raise _too_deep(limits) from None
    if errors and validation_was_aborted(errors[0]):
        raise LimitExceeded("The query repeats fields or nests fragments past the limit of what is checked.")
    if errors:
        raise RequestRefused("GRAPHQL_VALIDATION_FAILED", *errors)
    found = _ArgumentVisitor()
    visit(tree, found)
    weight = 4 * len(text) + _BYTES_PER_TOKEN * tree.token_count
    return Document(
        tree, tuple(found.shaping_variables), tuple(found.variables), found.unstorable_literal, weight
    )


def _too_deep(limits: Limits) -> LimitExceeded:
    return LimitExceeded(
        f"The query is nested far past the depth limit of {limits.describe('max_query_depth')}."
    )


class _ArgumentVisitor(Visitor):
    def __init__(self) -> None:
        super().__init__()
        self.shaping_variables: set[str] = set()
        self.variables: set[str] = set()
        self.unstorable_literal: str | None = None

    def enter_argument(self, node: ArgumentNode, *_: Any) -> Any:
        if node.name.value in ("if", "first", "last", "asOf") and isinstance(node.value, VariableNode):
            self.shaping_variables.add(node.value.name.value)
        return self.SKIP if node.name.value == "input" else None

    def enter_variable(self, node: VariableNode, key: object, *_: Any) -> None:
        if key != "variable":  # Under that key it is declared, not used.
            self.variables.add(node.name.value)

    def enter_string_value(self, node: StringValueNode, *_: Any) -> None:
        self.unstorable_literal = self.unstorable_literal or unstorable(node.value)
