"""The condition that every GPU filter uses."""

from typing import TypeAlias

from kernelgraph_db.queries.catalog.browsing import GPU_NAMED

# Several products as they are stored, or one product by its name or its last words.
GpuFilter: TypeAlias = str | tuple[str, ...]


def gpu_condition(column: str, gpu: GpuFilter | None) -> str:
    """SQL in which `{}` stands for the filter."""
    return f"{column} = any({{}}::text[])" if isinstance(gpu, tuple) else f"{column} = {GPU_NAMED}"
