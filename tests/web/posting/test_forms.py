import gzip

import pytest

from kernelgraph.web.posting.forms import Form, Upload

TEXT = '{"unit": "µs"}\n'


def form_with(content, limit=1000):
    return Form(uploads={"trace": [Upload("trace.jsonl", content, limit)]})


@pytest.mark.parametrize(
    "content",
    [
        *(TEXT.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be")),
        gzip.compress(TEXT.encode()),
    ],
    ids=["plain", "bom", "utf-16", "utf-16-be", "gzip"],
)
def test_an_upload_reads_the_same_however_it_was_saved(content):
    assert form_with(content).file_text("trace") == TEXT


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"{}\n" + TEXT.encode("latin-1"), "trace.jsonl: line 2: the byte 0xb5 is not UTF-8"),
        (gzip.compress(b" " * 100_000), "trace.jsonl: unpacked, it is larger than the limit of 1,000 bytes"),
    ],
    ids=["latin-1", "too large"],
)
def test_an_unreadable_upload_fails_its_field(content, cause):
    form = form_with(content)
    assert form.file_text("trace") is None
    [error] = form.errors
    assert error.field == "trace"
    assert error.message.startswith(cause)
