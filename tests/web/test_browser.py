"""Return paths."""

from urllib.parse import urljoin, urlsplit

from hypothesis import given
from hypothesis import strategies as st

from kernelgraph.browser import safe_return_path


@given(
    st.lists(st.sampled_from(["/", "\\", "\t", "\n", " ", ".", ":", "@", "https:", "other.invalid"])).map(
        "".join
    )
)
def test_a_return_path_never_leaves_the_site(text):
    as_a_browser_reads_it = safe_return_path(text).replace("\\", "/").replace("\t", "").replace("\n", "")
    assert not as_a_browser_reads_it.startswith("//")
    assert urlsplit(urljoin("https://site.invalid/auth/", as_a_browser_reads_it)).netloc == "site.invalid"


def test_a_path_on_the_site_is_kept():
    assert safe_return_path("/runs/sha256:ab?x=//y#z") == "/runs/sha256:ab?x=//y#z"
    assert safe_return_path(None, "/admin") == "/admin"
