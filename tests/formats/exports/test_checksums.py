import hashlib

import pytest

from kernelgraph.formats.exports.checksums import Checksums

RUNNERS = b'{"table":"runners","row":1}\n{"table":"runners","row":2}\n'
FILE = RUNNERS + b'\n{"table":"export_checksums","row":{}}\n{"table":"reruns","row":3}'


@pytest.mark.parametrize("content", [FILE, FILE.replace(b"\n", b"\r\n")])
def test_a_checksum_is_the_sha256_of_a_tables_lines_however_they_arrive(content):
    for size in range(1, len(content) + 1):
        checksums = Checksums()
        chunks = [content[start : start + size] for start in range(0, len(content), size)]
        assert list(checksums.adding(chunks)) == chunks
        found = checksums.by_table()
        assert {table: each["lines"] for table, each in found.items()} == {"runners": 2, "reruns": 1}
        assert found["runners"]["digest"] == f"sha256:{hashlib.sha256(RUNNERS).hexdigest()}"
