import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ned_builder.wiki.linked_text import plain_spaces
from ned_builder.wiki.rare_pattern import RarePattern


@pytest.mark.parametrize("rest", ["", r"\{", r"a|(?<=a.)", r"(a*)\}|é", r"(?<![^ ]\{)\w"])
@given(text=st.text("{}a é😀"))
def test_leaping_finds_and_replaces_what_a_search_does(rest, text):
    rare, plain = RarePattern("{", rest), re.compile(rf"\{{(?:{rest})")
    assert [match.regs for match in rare.finditer(text)] == [match.regs for match in plain.finditer(text)]
    assert rare.sub(lambda match: f"<{match[0]}>", text) == plain.sub(r"<\g<0>>", text)


@given(st.text("aж \n\t\xa0\u3000\u200b"))
def test_plain_spaces_leaves_no_blank_line_and_no_space_at_a_lines_ends(text):
    lines = (re.sub("[ \t\xa0]+", " ", line).strip() for line in text.replace("\u200b", "").split("\n"))
    assert plain_spaces(text) == "\n".join(filter(None, lines))
