"""Keeps apart what KernelIndex's digests would merge, since they omit an operation's name and a case's data.

The first to take a digest keeps it. A later one that differs puts the difference into its spec.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from kernelgraph.domain.catalog.names import INPUT_FILES_URI
from kernelgraph.domain.catalog.run_labels import with_labels
from kernelgraph.domain.manifests import Manifest
from kernelgraph.domain.reproduction.case_inputs import FILES_LABEL, KnownData
from kernelgraph.domain.reproduction.traced_cases import TracedInput, name_key
from kernelgraph.formats import entries as e


class TakenDigests:
    """Which digests are taken: in the catalog, in an import's other files, and so far among its traces."""

    def __init__(self) -> None:
        self._names: dict[str, set[str]] = {}
        self._cases: dict[str, set[KnownData]] = {}
        self._rows: dict[tuple[str | None, str], str] = {}
        self._aliases: defaultdict[tuple[str | None, str], list[str]] = defaultdict(list)

    def add_operation(self, digest: str, names: Iterable[str]) -> None:
        self._names.setdefault(digest, set()).update(map(name_key, names))

    def add_case(self, digest: str, data: KnownData | None) -> None:
        self._cases.setdefault(digest, set()).update([data] if data else [])

    def add_entry(self, entry: e.Entry) -> None:
        """For what comes from an export or a bundle, which always keeps its digest."""
        match entry:
            case e.OperationEntry(manifest, slug, aliases, _, row_id, origin):
                self.add_operation(manifest.digest, [manifest.title, slug or manifest.name, *aliases])
                if row_id:
                    self._rows[origin.file, row_id] = manifest.digest
                    self.add_operation(manifest.digest, self._aliases.pop((origin.file, row_id), ()))
            case e.AliasEntry(row_id, alias, origin):
                if digest := self._rows.get((origin.file, row_id)):
                    self.add_operation(digest, [alias])
                else:
                    self._aliases[origin.file, row_id].append(alias)
            case e.WorkloadEntry(manifest) if _reads_files(manifest):
                self.add_case(manifest.digest, KnownData.of_workload(manifest.metadata))
            case e.RunEntry(run) if run.spec["workloadDigest"] in self._cases:
                data = KnownData.of_run(run.metadata, run.spec.get("sourceNative", {}))
                self.add_case(run.spec["workloadDigest"], data)

    def may_take_operation(self, operation: Manifest) -> bool:
        """Takes the digest if it is free. False if an operation of another name holds it."""
        name = name_key(operation.title)
        return name in self._names.setdefault(operation.digest, {name})

    def holds_case(self, digest: str) -> bool:
        return digest in self._cases

    def may_take_case(self, digest: str, files: str, uuid: str | None) -> bool:
        """Takes the digest unless a case that is known to read other files holds it."""
        known = self._cases.setdefault(digest, set())
        answers = {data.agrees(files, uuid) for data in known}
        if False in answers and True not in answers:
            return False
        known.add(KnownData(files=files))
        return True


def operation_apart(operation: Manifest) -> Manifest:
    semantics = operation.spec["semantics"] | {"expression": f"as defined by {name_key(operation.title)}"}
    return Manifest.of(operation.kind, operation.metadata, operation.spec | {"semantics": semantics})


def case_apart(
    workload: Manifest, operation: Manifest, inputs: Mapping[str, TracedInput], files: str
) -> Manifest:
    tensors = dict(workload.spec["tensors"])
    for argument in operation.spec["inputs"]:
        name = argument["name"]
        if name in inputs and inputs[name].file:
            # A scalar that is read from a file is a tensor there.
            tensor = tensors.get(name) or {"shape": [1], "dtype": argument["scalar"]["dtype"]}
            artifact = {"uri": INPUT_FILES_URI + files, "digest": files}
            tensors[name] = tensor | {"data": {"generator": inputs[name].generator, "artifact": artifact}}
    return Manifest.of(workload.kind, workload.metadata, workload.spec | {"tensors": tensors})


def labelled(manifest: Manifest, files: str | None) -> Manifest:
    """With the files that it read in its metadata, which leaves its digest as it is."""
    return with_labels(manifest, {FILES_LABEL: files} if files else {})


def _reads_files(workload: Manifest) -> bool:
    generators = (
        tensor.get("data", {}).get("generator") for tensor in workload.spec.get("tensors", {}).values()
    )
    return "safetensors" in generators or FILES_LABEL in workload.metadata.get("labels", {})
