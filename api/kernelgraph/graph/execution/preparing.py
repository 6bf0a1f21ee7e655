"""Turns a request into a checked operation with its plan, and caches that work for each text."""

import logging
from collections.abc import Hashable
from contextlib import suppress
from operator import attrgetter
from typing import Any, NamedTuple

from cachetools import LRUCache
from graphql import (
    GraphQLError,
    GraphQLSchema,
    OperationDefinitionNode,
    OperationType,
    get_operation_ast,
)
from graphql.execution import VariableValues

from kernelgraph.domain.limits import MIB, Limits
from kernelgraph.domain.text import unstorable
from kernelgraph.graph.execution.compiler import NotCompilable, Plan, compile_plan
from kernelgraph.graph.execution.cost import Cost, check_cost
from kernelgraph.graph.execution.documents import Document, read_document
from kernelgraph.graph.execution.errors import RequestRefused
from kernelgraph.graph.execution.metering import (
    STOCK_VALUES,
)
from kernelgraph.graph.execution.variables import VariableReader
from kernelgraph.graph.mutations import unstorable_text
from kernelgraph.workflows.errors import BadInput, LimitExceeded

_DOCUMENT_CACHE_BYTES = 8 * MIB
_PLAN_CACHE_BYTES = 16 * MIB
_PLAN_BYTES_PER_SELECTION = 2000
_MUTATION, _SUBSCRIPTION = OperationType.MUTATION, OperationType.SUBSCRIPTION
_CONTAINERS = (list, dict)

logger = logging.getLogger(__name__)


class Variant(NamedTuple):
    """An operation's cost and plan, for one set of page sizes and @skip and @include values."""

    cost: Cost
    plan: Plan | None
    weight: int


class Operation(NamedTuple):
    """A request that has passed every check that needs no database."""

    document: Document
    node: OperationDefinitionNode
    inputs: dict[str, Any]
    variables: VariableValues
    variant: Variant
    is_mutation: bool
    is_subscription: bool


class NotCached(Exception):
    """The query would have to be parsed or compiled."""


class Preparer:
    def __init__(self, schema: GraphQLSchema, limits: Limits, *, compile_plans: bool) -> None:
        self.schema = schema
        self._limits = limits
        self._compile_plans = compile_plans
        weight = attrgetter("weight")
        self._documents: LRUCache[str, Document] = LRUCache(_DOCUMENT_CACHE_BYTES, weight)
        self._variants: LRUCache[Hashable, Variant] = LRUCache(_PLAN_CACHE_BYTES, weight)

    def prepare(
        self, query: str, inputs: dict[str, Any], operation_name: str | None, *, cached_only: bool = False
    ) -> Operation:
        document = self._documents.get(query)
        if document is None:
            if cached_only:
                raise NotCached
            document = read_document(self.schema, query, self._limits)
            with suppress(ValueError):  # Larger than the whole cache.
                self._documents[query] = document
        reader = document.variable_readers.get(operation_name)
        if reader is None:
            node = get_operation_ast(document.tree, operation_name)
            if node is None:
                cause = "No operation has this name." if operation_name else "Name the operation to run."
                raise RequestRefused("OPERATION_RESOLUTION_FAILURE", GraphQLError(cause))
            reader = document.variable_readers[operation_name] = VariableReader(self.schema, node)
        node, variables = reader.operation, reader.read(inputs)
        if document.unstorable_literal:
            raise BadInput(f"A text in the query {document.unstorable_literal}.")
        for name in document.argument_variables:
            value = inputs.get(name)
            if unstorable(value) if isinstance(value, str) else isinstance(value, _CONTAINERS):
                for fault in unstorable_text(value):
                    raise BadInput(fault.message)
        # In another operation of the document, one of these names may stand for something else.
        shape = map(variables.coerced.get, document.shaping_variables)
        key = (
            document,
            operation_name,
            *[each if each is None or isinstance(each, int) else "" for each in shape],
        )
        variant = self._variants.get(key)
        if variant is None:
            if cached_only:
                raise NotCached
            variant = self._variant(document, node, variables)
            with suppress(ValueError):
                self._variants[key] = variant
        kind = node.operation
        return Operation(document, node, inputs, variables, variant, kind is _MUTATION, kind is _SUBSCRIPTION)

    def _variant(
        self, document: Document, node: OperationDefinitionNode, variables: VariableValues
    ) -> Variant:
        cost = check_cost(self.schema, document.tree, node, self._limits, variables.coerced)
        plan = None
        if self._compile_plans:
            try:
                plan = compile_plan(self.schema, document.tree, node, variables)
            except (NotCompilable, GraphQLError):
                pass  # Counted and logged each time that the query runs.
            except Exception:
                logger.exception("The plan compiler failed")
        # A query is stopped when it gets that far. For a mutation it would be too late.
        if node.operation is _MUTATION and cost.values > STOCK_VALUES:
            raise LimitExceeded(
                f"The request could return {cost.values:,.0f} values, "
                f"and the limit for mutations is {STOCK_VALUES:,}."
            )
        return Variant(cost, plan, document.weight + _PLAN_BYTES_PER_SELECTION * cost.selections)
