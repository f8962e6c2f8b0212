import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ned_builder.wiki.linked_text import plain_spaces
from ned_builder.wiki.rare_pattern import PrefixPattern, RarePattern


@pytest.mark.parametrize("rest", ["", r"\{", r"a|(?<=a.)", r"(a*)\}|é", r"(?<![^ ]\{)\w"])
@given(text=st.text("{}a é😀"))
def test_leaping_finds_and_replaces_what_a_search_does(rest, text):
    rare, plain = RarePattern("{", rest), re.compile(rf"\{{(?:{rest})")
    assert [match.regs for match in rare.finditer(text)] == [match.regs for match in plain.finditer(text)]
    assert rare.sub(lambda match: f"<{match[0]}>", text) == plain.sub(r"<\g<0>>", text)


@given(st.lists(st.sampled_from(["[[", "[", "]]", ":", "a", "ab", "é", "[[abc:"]), min_size=8).map("".join))
def test_leaping_to_colons_finds_each_prefix_within_reach(text):
    found = PrefixPattern("[[", r"(\w*+):\w*+\]*", reach=3).finditer(text)
    assert [match.regs for match in found] == [
        match.regs for match in re.finditer(r"\[\[(\w{0,3}+):\w*+\]*", text)
    ]


@given(st.text("aж \n\t\xa0\u3000\u200b"))
def test_plain_spaces_leaves_no_blank_line_and_no_space_at_a_lines_ends(text):
    lines = (re.sub("[ \t\xa0]+", " ", line).strip() for line in text.replace("\u200b", "").split("\n"))
    assert plain_spaces(text) == "\n".join(filter(None, lines))
