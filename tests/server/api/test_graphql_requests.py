import pytest

from kernelgraph.server.api.graphql_requests import accepts_html, negotiate
from kernelgraph.server.http.replies import GRAPHQL_JSON, JSON


@pytest.mark.parametrize(
    ("accept", "expected"),
    [
        (b"", JSON),
        (b"*/*", JSON),
        (b"Application/*", JSON),
        (b"text/html, *; q=.2", JSON),
        (b"application/graphql-response+json, application/json", GRAPHQL_JSON),
        (b"application/json, application/graphql-response+json", JSON),
        (b"application/json;q=0.9, application/graphql-response+json", GRAPHQL_JSON),
        (b'application/json; charset="UTF-8"; version=2', JSON),
        (b"nonsense, \xff, , a/b/c, application/json", JSON),
        (b"application/json; charset=iso-8859-1", None),
        (b"application/json;q=0", None),
        (b"image/png", None),
    ],
)
def test_the_answer_has_the_type_that_the_client_prefers(accept, expected):
    assert negotiate(accept) == expected


def test_only_a_client_that_names_html_is_a_browser():
    assert accepts_html(b"text/html,application/xhtml+xml,*/*;q=0.8")
    assert not accepts_html(b"*/*")
    assert not accepts_html(b"application/json, text/html;q=0")
