import random
from itertools import combinations

import pytest

from ned_builder.project.parameters.samples import SampleParameters
from ned_builder.project.schema import Schema
from ned_builder.samples.descriptions import describe
from ned_builder.samples.entities import side_of
from ned_builder.samples.protocols import Tally, protocol_batches
from ned_builder.samples.seeds import SeedPool, Traits
from ned_builder.samples.value_sets import Value, ValueSets
from ned_builder.sheets.members import CoarseClass, Member
from tests.samples import brute_force

SCHEMA = Schema.model_validate(
    {
        "title": "Things",
        "attributes": {
            "colour": {"phrase": "painted {}"},
            "is_round": {"type": "boolean"},
            "uses": {"multiple": True},
        },
    }
)
SMALL = SampleParameters(
    positive_seeds=3,
    negative_seeds=2,
    min_positives=4,
    min_negatives=3,
    max_classes=10_000,
    samples_per_class=3,
)


def random_class(seed, size, name="things"):
    rng = random.Random(seed)
    blanks, skew = rng.choice([0, 0.1, 0.3]), rng.choice([1, 5])

    def cell(values, most=1):
        if (luck := rng.random()) < blanks:
            return None
        if luck > 0.93:
            return ()
        return tuple(sorted(set(rng.choices(values, [skew, *[1] * (len(values) - 1)], k=most))))

    members = [
        Member(
            f"thing {seed} {number:02}",
            (),
            {"colour": cell("rgb"), "is_round": cell(["yes", "no"]), "uses": cell("xyz", 2)},
            {},
        )
        for number in range(size)
    ]
    return CoarseClass(name, SCHEMA, members)


def rows_of(classes, protocol, parameters=SMALL):
    batches = protocol_batches(classes, protocol, parameters, Tally())
    return [row | {"split": split} for split, batch in batches for row in batch.to_pylist()]


def values_in(row):
    return tuple(
        tuple(Value(**value) for value in row[column])
        for column in ("positive_attributes", "negative_attributes")
    )


@pytest.mark.parametrize("protocol", ["paper", "strict"])
@pytest.mark.parametrize("seed", range(8))
def test_every_sample_follows_the_plain_rules(seed, protocol):
    coarse = random_class(seed, 45)
    by_name = {member.name: member for member in coarse.members}
    values = brute_force.values_of(coarse.members)
    rows = rows_of([coarse], protocol)
    assert {row["split"] for row in rows} == {"train", "validation", "test"}
    for row in rows:
        side = "train" if row["split"] == "train" else "held_out"
        members = [m for m in coarse.members if protocol == "paper" or side_of(m.name) == side]
        seen_in_training = [m for m in coarse.members if side == "held_out" and m not in members]
        liked, disliked = values_in(row)
        positives, negatives, undecided = brute_force.answer(members, liked, disliked)
        assert tuple(row["positives"]) == brute_force.names(positives)
        assert tuple(row["negatives"]) == brute_force.names(negatives)
        assert row["unjudged"] == sorted(brute_force.names(undecided + seen_in_training))
        assert len(positives) >= 4 and len(negatives) >= (3 if disliked else 0)
        assert len(set(row["positive_seeds"]) & set(row["positives"])) == 3
        assert len(set(row["negative_seeds"]) & set(row["negatives"])) == (2 if disliked else 0)
        likes, dislikes = ([by_name[name] for name in row[f"{k}_seeds"]] for k in ("positive", "negative"))
        ambiguous = brute_force.narrower(likes, positives, values, disliked) or brute_force.narrower(
            dislikes, negatives, values
        )
        assert row["ambiguous"] == ambiguous
        assert not (ambiguous and protocol == "strict")
    assert_nothing_repeats(rows)


def assert_nothing_repeats(rows):
    def distinct(*columns):
        return len({tuple(str(row[column]) for column in columns) for row in rows})

    assert distinct("sample_id") == distinct("positive_seeds", "negative_seeds") == len(rows)
    assert distinct("class_id") == distinct("positives", "negatives") == distinct("class_id", "split")
    assert distinct("positives") == distinct("positives", "split")


@pytest.mark.parametrize("seed", range(12))
def test_every_valid_class_is_found_under_its_shortest_description(seed):
    coarse = random_class(seed, 14 + 2 * seed)
    parameters = SMALL.changed(test_classes=0, validation_classes=0, samples_per_class=1, min_positives=7)
    rivals = {}
    for (liked, disliked), answer in brute_force.valid_classes(coarse.members, parameters).items():
        text = describe(coarse, *([Value(*value) for value in values] for values in (liked, disliked)))
        rivals.setdefault(answer, []).append((len(liked + disliked), len(text), text))
    rows = rows_of([coarse], "paper", parameters)
    found = {(tuple(row["positives"]), tuple(row["negatives"])): row["description"] for row in rows}
    assert found == {answer: min(descriptions)[2] for answer, descriptions in rivals.items()}


@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("seed", range(15))
def test_unambiguous_seeds_are_found_whenever_there_are_any(seed, size):
    coarse = random_class(seed, 9)
    sets, values = ValueSets(coarse), brute_force.values_of(coarse.members)
    pool = SeedPool(Traits(sets), sets.everyone, size)
    possible = {
        seeds
        for seeds in combinations(range(9), size)
        if not brute_force.narrower([coarse.members[i] for i in seeds], coarse.members, values)
    }
    assert (pool.witnesses is not None) == bool(possible)
    draw = random.Random(0).random
    assert {pool.unambiguous(draw) for _ in range(20 if possible else 0)} <= possible


@pytest.mark.parametrize("protocol", ["paper", "strict"])
def test_two_sheets_of_the_same_entities_repeat_nothing(protocol):
    assert_nothing_repeats(rows_of([random_class(1, 40), random_class(1, 42, "more_things")], protocol))


@pytest.mark.parametrize(
    ("liked", "disliked", "text"),
    [
        ({}, {}, "Things"),
        ({}, {"colour": "red"}, "Things, not painted red"),
        ({"is_round": "no", "uses": "{x}"}, {}, "Things, not round, with uses {x}"),
        ({"colour": "red"}, {"is_round": "no"}, "Things, painted red, except those not round"),
        ({}, {"colour": "red", "is_round": "yes"}, "Things, except those painted red and round"),
    ],
)
def test_descriptions_read_as_english(liked, disliked, text):
    values = ([Value(*pair) for pair in given.items()] for given in (liked, disliked))
    assert describe(random_class(0, 0), *values) == text
