"""A file gives the same documents however it was saved, or a located error."""

import codecs
import gzip
import json

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from kernelgraph.domain.errors import InputError
from kernelgraph.domain.limits import Limits
from kernelgraph.formats.parsing import parse_documents

DOCUMENTS = [{"name": "核 😀 }{", "n": [1, 2.5]}, {"name": 'a"\\\u2028', "n": []}]
LINES = [json.dumps(document, ensure_ascii=False) for document in DOCUMENTS]
PRETTY = [json.dumps(document, indent=2) for document in DOCUMENTS]
WRITTEN = {
    "json lines": "\n".join(LINES) + "\n",
    "blank lines": "\n\n  \n" + "\n\n".join(LINES) + "\n\n",
    "joined files": "\n".join(PRETTY),
    "joined without a newline": "".join(PRETTY),
    "joined with their marks": PRETTY[0] + "\n\ufeff" + PRETTY[1],
    "yaml": '# note\nname: 核 😀 }{\nn: [1, 2.5]\n---\nname: "a\\"\\\\\\u2028"\nn: []\n---\n',
}
SAVED = {
    "plain": str.encode,
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "zstd": lambda text: zstandard.compress(text.encode("utf-16")),
    "two zstd frames": lambda text: b"".join(
        zstandard.compress(part.encode()) for part in (text[:9], text[9:])
    ),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def values(content, **limits):
    return [parsed.value for parsed in parse_documents(content, Limits(**limits))]


def refusal(content, **limits):
    with pytest.raises(InputError) as caught:
        values(content, **limits)
    return str(caught.value)


@pytest.mark.parametrize("written", WRITTEN)
def test_the_way_of_saving_and_the_size_of_chunks_change_nothing(written):
    for way, save in SAVED.items():
        content = save(WRITTEN[written])
        assert values(content) == DOCUMENTS, way
        assert values(content[i : i + 1] for i in range(len(content))) == DOCUMENTS, way


def test_a_list_may_have_an_unindented_item_on_each_line():
    assert values("[\n" + ",\n".join(LINES) + "\n]") == [DOCUMENTS]


def test_documents_know_their_lines():
    assert [parsed.line for parsed in parse_documents(WRITTEN["blank lines"], Limits())] == [4, 6]


def test_yaml_is_version_1_2():
    text = (
        "a: no\nb: 1e-3\nc: 2026-08-01\nd: 010\ne: '7'\nf: ~\ng: true\nh: 1_000\ni: !!str 5\n1: &x [1]\nk: *x"
    )
    expected = {"a": "no", "b": 0.001, "c": "2026-08-01", "d": 10, "e": "7", "f": None, "g": True}
    assert values(text) == [expected | {"h": "1_000", "i": "5", "1": [1], "k": [1]}]


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(50))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a": 1}\n{"b": 1, "b": 2}\n', 'line 2: duplicate key "b"'),
        ('{\n "a": {\n  "b": 1,\n  "b": 2}}', 'line 4: duplicate key "b"'),
        ("a:\n  b: 1\n  b: 2\n", 'line 3: duplicate key "b"'),
        ('{"a": 1}\n{"a": [1\n{"a": 1}\n', "line 2: not valid JSON: the document is truncated"),
        ('{"a": 1}\n{"a": "tex', "line 2: not valid JSON: the document is truncated"),
        ('{"a": 1}\nnonsense\n{"a": 1}\n', "line 2: not valid JSON"),
        ('{\n"a": 1,\n}', "line 3: not valid JSON: trailing comma"),
        ('{"a": "\\ud800"}', "line 1: not valid JSON"),
        (b'{"a": 1}\n{"a": "\xb5s"}', "line 2: the byte 0xb5 is not UTF-8"),
        (b"a: 1\nb: \xb5s", "line 2: the byte 0xb5 is not UTF-8"),
        ("a: 1".encode("utf-16")[:-1], "cannot be read: 'utf-16-le' codec can't decode byte 0x31"),
        ("a: 1\n\tb: 2", "line 2: not valid JSON or YAML"),
        ("a: 1\nb: \x01", "line 2: not valid JSON or YAML: it holds the control character U+0001"),
        ("a: !!python/object:os.system x", "the tag tag:yaml.org,2002:python/object:os.system is not"),
        ("a: &a [*a]", "the alias *a has no anchor"),
        ("? [a]\n: b", "a key must be text"),
        (ALIAS_BOMB, "aliases repeat too much"),
        (zstandard.compress(LINES[0].encode())[:-3], "cannot be read: Compressed file ended"),
        (zstandard.compress(b"{}") + b"rubbish", "cannot be read: Unable to decompress Zstandard data"),
        (gzip.compress(b"{}", mtime=0)[:-3], "cannot be read: Compressed file ended"),
        (b"PK\x03\x04rest", "a zip archive: unpack it first"),
        ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("\n<!DOCTYPE html>", "this is a web page"),
        ("```json\n{}\n```", "Markdown code fence"),
        ("// exported today\n{}", "starts with a comment"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_fault_is_named_with_its_line(content, message):
    assert message in refusal(content)


@pytest.mark.parametrize("opening", ['{"a":', '{"a":\n', "{a: "])
def test_nesting_may_reach_the_limit_and_not_pass_it(opening):
    def nested(depth):
        return opening * depth + "1" + "}" * depth

    assert len(values(nested(64))) == 1
    for depth in (65, 20_000):
        assert "64 (KERNELGRAPH_MAX_DOCUMENT_NESTING)" in refusal(nested(depth))


def test_many_brackets_side_by_side_or_in_strings_are_no_nesting():
    wide = '{"text": "' + "[" * 100 + '\\"", "lists": [' + "[1]," * 100 + "[]]}"
    assert values(wide) == [{"text": "[" * 100 + '"', "lists": [[1]] * 100 + [[]]}]
    hidden = '{"text": "' + "]" * 100 + '", "deep": ' + "[" * 64 + "]" * 64 + "}"
    assert "64 (KERNELGRAPH_MAX_DOCUMENT_NESTING)" in refusal(hidden)


def test_aliases_count_towards_nesting():
    assert "nesting" in refusal("a: &a [[1]]\nb: [*a]", max_document_nesting=3)


def test_an_endless_line_is_refused_without_being_read_to_its_end():
    def chunks():
        yield b'{"a": 1}\n{"a": "'
        while True:
            yield b"x" * 1000

    assert "line 2: the line has more bytes than the limit of 5,000" in refusal(chunks(), max_line_bytes=5000)


@settings(max_examples=400)
@given(st.binary(max_size=30) | st.text("{}[]\":,\n -?&*!|>%#\\a1.'", max_size=30))
def test_any_input_gives_documents_or_an_input_error(content):
    try:
        read = values(content)
    except InputError as error:
        assert error.cause
    else:
        assert json.dumps(read)
