"""Definitions as operations, and solutions as implementations and their projects."""

import json
from typing import Any

from kernelgraph.domain.canonical import digest_of_bytes
from kernelgraph.domain.catalog.commits import version_of
from kernelgraph.domain.errors import InputError
from kernelgraph.domain.manifests import Kind, Manifest
from kernelgraph.domain.reproduction.identifiers import identifier
from kernelgraph.formats.traces import vocabulary
from kernelgraph.formats.traces.assembly import manifest, present, slug
from kernelgraph.formats.traces.documents import Argument, Axis, Definition, Solution


def operation_of(definition: Definition) -> Manifest:
    spec = present(
        family=slug(definition.op_type or "", otherwise="uncategorized"),
        axes={name: _axis(axis) for name, axis in definition.axes.items()},
        inputs=_arguments(definition, "inputs"),
        outputs=_arguments(definition, "outputs"),
        semantics={"mutation": "none", "determinism": "unspecified"},
        reference={"language": "python"} if definition.reference else None,
    )
    return manifest(Kind.OPERATION, spec, title=definition.name, description=definition.description)


def tags_of(definition: Definition) -> tuple[str, ...]:
    """Slugs, of which only a model's keeps its prefix: `status-verified`, `model:qwen3-30b-a3b`."""
    tags = (
        f"model:{slug(tag.removeprefix('model:'))}" if tag.startswith("model:") else slug(tag, otherwise="")
        for tag in definition.tags or ()
    )
    return tuple(dict.fromkeys(filter(None, tags)))


def same_signature(one: Manifest, other: Manifest) -> bool:
    """Whether two operations have the same inputs and outputs, in whichever order a file listed them."""

    def signature(spec: dict[str, Any]) -> list[Any]:
        return [
            spec["axes"],
            *({each["name"]: each for each in spec[side]} for side in ("inputs", "outputs")),
        ]

    return signature(one.spec) == signature(other.spec)


def project_named(name: str) -> Manifest:
    return manifest(Kind.PROJECT, {"name": name}, name=name)


def implementation_of(solution: Solution, operation: Manifest) -> Manifest:
    path, _, symbol = (solution.spec.entry_point or "").partition("::")
    language = solution.spec.language or next(iter(solution.spec.languages or ()), "unknown")
    products = [vocabulary.gpu_product(name) for name in solution.spec.target_hardware or ()]
    spec = present(
        projectRevision={
            "version": version_of(solution.name),
            "treeDigest": digest_of_bytes(source_tree(solution)),
        },
        operation={"specDigest": operation.digest},
        callable=present(language=identifier(language), path=path or None, symbol=symbol or None),
        support=present(
            hardwareArchitectures=["unknown"],
            productsTested=products or None,
            dtypes=input_dtypes(operation),
        ),
        source=_source(solution, path),
        licensing={},
    )
    return manifest(
        Kind.IMPLEMENTATION,
        spec,
        title=solution.name,
        description=solution.description,
        author=solution.author,
    )


def input_dtypes(operation: Manifest) -> list[str]:
    return [(each.get("tensor") or each["scalar"])["dtype"] for each in operation.spec["inputs"]]


def _axis(axis: Axis) -> dict[str, Any]:
    match axis.type:
        case "const":
            return {"role": "constant", "type": "integer", "value": axis.value}
        case "expr":
            return {"role": "derived", "type": "integer", "expression": (axis.expression or "").lower()}
        case "var":
            return {"role": "variable", "type": "integer"}


def _arguments(definition: Definition, side: str) -> list[dict[str, Any]]:
    arguments: dict[str, Argument] = getattr(definition, side)
    specs: list[dict[str, Any]] = []
    for name, argument in arguments.items():
        dtype = vocabulary.dtype(argument.dtype)
        shape = [int(d) if d.isascii() and d.isdigit() else identifier(d) for d in argument.shape or ()]
        if unknown := [d for d in shape if isinstance(d, str) and d not in definition.axes]:
            raise InputError(f"there is no axis {unknown[0]}", path=(side, name, "shape"))
        kind = {"tensor": {"shape": shape, "dtype": dtype}} if shape else {"scalar": {"dtype": dtype}}
        specs.append({"name": name, **kind})
    return specs


def source_tree(solution: Solution) -> bytes:
    """What `treeDigest` hashes: JSON of the name, the author, the build, and each file's text by its path."""
    identity = [
        solution.name,
        solution.author,
        {key: value for key, value in solution.spec if value is not None},
        {source.path: source.content for source in solution.sources},
    ]
    return json.dumps(identity, sort_keys=True).encode()


def tree_listing(tree: str) -> str | None:
    """The files of a `source_tree`, each under its path, and then all else in it. None for any other text."""
    try:
        name, author, build, files = json.loads(tree)
        listing = "\n".join(f"==> {path} <==\n{text or ''}\n" for path, text in files.items())
        about = json.dumps({"name": name, "author": author, "build": build}, indent=2, ensure_ascii=False)
        listing += f"\n=== The solution and its build options ===\n{about}\n"
    except (ValueError, TypeError, AttributeError, RecursionError):
        return None
    return listing.encode(errors="replace").decode()


def _source(solution: Solution, entry_path: str) -> dict[str, Any] | None:
    written = [source for source in solution.sources if source.content]
    if not written:
        return None
    entry = next((source for source in written if source.path == entry_path), written[0])
    content = (entry.content or "").encode(errors="replace")
    name = entry.path.rpartition("/")[2][:200]
    return {"contentDigest": digest_of_bytes(content), "fileName": name, "sizeBytes": len(content)}
