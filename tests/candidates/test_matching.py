import pytest
from hypothesis import given
from hypothesis import strategies as st

from ned_builder.candidates.matching import CandidateIndex, loose_key
from ned_builder.errors import NedError

INDEX = CandidateIndex(
    {"Turkey": 40, "turkey": 90, "copper": 30, "The Hague": 12, "Gambia": 15, "Road": 11, "road": 500}
)


@pytest.mark.parametrize(
    ("name", "candidate"),
    [
        ("Turkey", "Turkey"),
        ("turkey", "turkey"),
        ("Copper", "copper"),
        ("Hague", "The Hague"),
        ("the Hague", "The Hague"),
        ("The Gambia", "Gambia"),
        ("The Road", "Road"),
        ("COPPER", None),
        ("The", None),
        ("", None),
    ],
)
def test_a_name_stands_for_the_candidate_that_differs_least(name, candidate):
    assert INDEX.resolve(name) == candidate


NAMES = st.builds(
    str.__add__, st.sampled_from(["", "The ", "the ", "A "]), st.text("aAb", min_size=1, max_size=2)
)


@given(NAMES, NAMES)
def test_names_match_exactly_when_their_loose_keys_do(name, candidate):
    resolved = CandidateIndex({candidate: 11}).resolve(name)
    assert (resolved == candidate) == (loose_key(name) == loose_key(candidate))


def test_nearest_names_forgive_a_slip():
    assert INDEX.nearest("The Hage") == ["The Hague"]
    assert INDEX.nearest("zzzz") == []


def test_reading_before_the_build_names_the_command(project):
    with pytest.raises(NedError, match="ned-build ingest"):
        CandidateIndex.read(project.dataset())
