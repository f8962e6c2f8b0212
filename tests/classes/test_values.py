import random

import pytest

from ned_builder.classes.values import DAMAGED, SEVERAL, UNKNOWN, ValueReader
from ned_builder.project.schema import Attribute
from ned_builder.wiki.cells import read_items
from tests.wiki.test_lists import PIECES

YEAR = Attribute(type="year", bins=(1900,))
FIRST_YEAR = YEAR.changed(take="first")
OPEN, MANY = Attribute(), Attribute(multiple=True)
CLOSED = Attribute(values=("public", "private"), map={"state": "public", "college": ""})


def read(attribute, wikitext):
    reading = ValueReader(attribute).read_items(read_items(wikitext))
    return reading.doubt or " | ".join(reading.values)


@pytest.mark.parametrize(
    ("attribute", "wikitext", "expected"),
    [
        (YEAR, "{{birth date and age|1969|11|10}}", "1969"),
        (YEAR, "[[May 3]], [[1950]]<ref>Oak, 2001</ref>", "1950"),
        (YEAR, "May 859", "859"),
        (YEAR, "1950, rebuilt 1980", SEVERAL),
        (YEAR, "1930s", UNKNOWN),
        (YEAR, "before 1200", UNKNOWN),
        (FIRST_YEAR, "384–322 BC", "-384"),
        (FIRST_YEAR, "'''Xbox 360''', Atari 2600<br>May 2007", "2007"),
        (OPEN, "{{flag|Peru}}", "Peru"),
        (OPEN, "U.S.", "United States"),
        (OPEN, "[[Oak, Inc.]] (Europe)", "Oak, Inc."),
        (OPEN, "unknown", ""),
        (OPEN, "[[Peru]]<br>[[Chile]]", SEVERAL),
        (OPEN, "North {{mystery}}", DAMAGED),
        (OPEN.changed(take="last"), "[[Umby]], [[Norway]]", "Norway"),
        (MANY, "{{hlist|[[Rock music|Rock]]|pop}}", "Rock | pop"),
        (MANY, "[[Rock music|Rock]], rock music", "Rock"),
        (MANY, "[[North Korea|Korea]], [[North Korea]]", "Korea | North Korea"),
        (MANY, "{{vgrelease|JP=[[Oak]]}}{{vgrelease|NA|[[Elm]]}}", "Oak | Elm"),
        (CLOSED, "[[State]] research university", "public"),
        (CLOSED, "College", ""),
        (CLOSED, "formerly private", UNKNOWN),
        (CLOSED, "Public, private", SEVERAL),
        (CLOSED.changed(multiple=True), "Public, royal", UNKNOWN),
        (CLOSED.changed(map={"*": "private"}), "royal", "private"),
        (Attribute(type="boolean"), "{{tick}}", "yes"),
    ],
)
def test_a_field_gives_a_value_or_the_reason_for_none(attribute, wikitext, expected):
    assert read(attribute, wikitext) == expected


def test_random_markup_gives_only_values_that_the_schema_allows():
    rng = random.Random(0)
    for _ in range(1000):
        wikitext = "".join(rng.choices([*PIECES, "public", "state", " BC"], k=rng.randint(1, 12)))
        assert read(CLOSED, wikitext) in ("", "public", "private", SEVERAL, UNKNOWN, DAMAGED)
        assert read(FIRST_YEAR, wikitext).lstrip("-0123456789") in ("", UNKNOWN, DAMAGED)
        assert "|" not in read(OPEN, wikitext)
