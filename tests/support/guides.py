"""The commands and code that the docs show, so that tests can run them.

A place is written as in a link: a page, "runners.md", or one of its sections, "runners.md#set-it-up".
"""

import re
import shlex

from tests.support.tools import ROOT


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def text_of(place):
    page, _, anchor = place.partition("#")
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    if not anchor:
        return text
    sections = re.split(r"^## ", text, flags=re.MULTILINE)
    [section] = [section for section in sections if anchor_of(section.partition("\n")[0]) == anchor]
    return section


def blocks_in(place, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(place), re.DOTALL | re.MULTILINE)


def commands_in(place):
    """The arguments of each `kernelgraph` command."""
    lines = (
        shlex.split(line, comments=True) for block in blocks_in(place, "sh") for line in block.splitlines()
    )
    return [words[1:] for words in lines if words[:1] == ["kernelgraph"]]
