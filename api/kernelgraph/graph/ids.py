"""Global ids as the graph gives and takes them."""

from strawberry import ID

from kernelgraph.domain.ids import encode_token, key_of, row_number


def global_id(type_name: str, key: str | int) -> ID:
    return ID(encode_token(f"{type_name}:{key}".encode()))


def row_of(value: str, type_name: str) -> int:
    """The row that an id in a mutation's input names, or else 0, which no row has.

    The workflow checks the caller's role first, and only then says that there is no such row.
    """
    return row_number(key_of(value, type_name) or "") or 0
