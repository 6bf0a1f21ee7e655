"""Citations in each format, whatever the title holds."""

import json
import re
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernelgraph.domain.catalog.citations import Citation, CitationFormat

CITATION = Citation(
    title="Softmax on B200",
    author="member",
    source="A leaderboard",
    digest="sha256:" + "ab" * 32,
    permalink="https://example.org/runs/" + "ab" * 32,
    observed=date(2025, 5, 28),
    accessed=date(2026, 2, 3),
    result="58.0 µs",
    level="REPORTED",
    rank=2,
    out_of=5,
    as_of=datetime(2026, 1, 2, 3, 4, 5, 678901, tzinfo=UTC),
)


@pytest.mark.parametrize("style", CitationFormat)
def test_every_format_can_be_checked_later(style):
    text = CITATION.write(style)
    for fact in (CITATION.permalink, CITATION.digest, "rank 2 of 5 as of 2026-01-02T03:04:05.678901Z"):
        assert fact in text
    if style is CitationFormat.CSL_JSON:
        assert '"date-parts":[[2026,2,3]]' in "".join(text.split())
    else:
        assert "2026-02-03" in text


def test_an_unranked_run_says_why():
    text = replace(CITATION, rank=None, caveats=("retracted",)).write(CitationFormat.TEXT)
    assert re.search(r"unranked as of \S+ \(ranking-v1\); retracted", text)


@given(st.text('{}\\%$#&_~^@",\n\r\x1b a界', min_size=1))
def test_a_title_stays_text(title):
    cited = replace(CITATION, title=title, author=f"a{title}", source=title)
    assert json.loads(cited.write(CitationFormat.CSL_JSON))["title"] == title
    assert cited.write(CitationFormat.TEXT).isprintable()
    _, *fields, _ = cited.write(CitationFormat.BIBTEX).split("\n")
    assert len(fields) == 7
    for line in fields:
        plain = re.sub(r"\\[#$%&_]|\\text[a-z]+\{\}|\{\\char64\}|\\relax ", "", line)
        assert re.fullmatch(r"  \w+ = (\{TEXT\}|\{\{TEXT\}\}),?".replace("TEXT", r"[^{}\\%$#&_~^@]*"), plain)
