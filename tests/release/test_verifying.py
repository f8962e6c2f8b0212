"""Every forgery here has its checksums, counts, card and Croissant made to agree with it."""

from hashlib import blake2b

import pytest

from ned_builder import NedError
from ned_builder.files import fingerprint
from ned_builder.release import layout
from ned_builder.release.catalogue import read_catalogue
from ned_builder.release.checks.rules import Ambiguity, coarse_classes
from ned_builder.release.folder import ReleaseFolder
from ned_builder.release.verifying import verify
from ned_builder.samples.entities import side_of
from tests.release.builds import TOWNS, cover_tracks, edit_json, recompute_checksums, rows_of, write_rows

TRAIN, TEST = (layout.split_file("strict", split) for split in ("train", "test"))
PAPER_TRAIN, PAPER_TEST = (layout.split_file("paper", split) for split in ("train", "test"))
HELD_OUT = next(town for town in TOWNS if side_of(town) == "held_out")


def faults(release, cover=True):
    if cover:
        cover_tracks(release)
    with pytest.raises(NedError) as caught:
        verify(release)
    return str(caught.value)


def test_a_release_passes_with_no_project_also_once_rewritten(release, ned_build):
    assert "passes every check" in ned_build("verify", release)
    write_rows(release, TRAIN, rows_of(release, TRAIN)[::-1])
    cover_tracks(release)
    assert "passes every check" in ned_build("verify", "--release", release)


def test_a_cut_changed_missing_or_added_file_is_named(release, ned_build):
    (release / TRAIN).write_bytes((release / TRAIN).read_bytes()[:-9])
    (release / layout.CARD).write_bytes((release / layout.CARD).read_bytes().replace(b"NED", b"DEN"))
    (release / layout.SENTENCES).unlink()
    (release / "samples" / "more.parquet").touch()
    output = ned_build("verify", release, exit_code=1)
    for fault in (
        "train.parquet has",
        "README.md does not match",
        "sentences.parquet is missing",
        "more.parquet is not",
    ):
        assert fault in output


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda row: row["positives"].pop(), "its positives lack"),
        (lambda row: row["positives"].append(row["negatives"][0]), "its positives hold"),
        (lambda row: row["positives"].append(row["positives"][-1]), "repeat a name"),
        (lambda row: row["positives"].append(HELD_OUT), "its positives hold"),
        (lambda row: row["unjudged"].append(HELD_OUT), "its unjudged hold"),
        (lambda row: row["negatives"].clear(), "its negatives lack"),
        (lambda row: row["positive_seeds"].pop(), "not 5 different members of P"),
        (
            lambda row: row.update(positive_seeds=row["positive_seeds"][:1] * 5),
            "not 5 different members of P",
        ),
        (lambda row: row.update(negative_seeds=row["positives"][:3]), "not 3 different members of N"),
        (lambda row: row.update(ambiguous=True), "its flag says otherwise"),
        (lambda row: row.update(description="Towns"), "does not describe its class"),
        (lambda row: row.update(class_id="c0"), "not the id of its class"),
        (lambda row: row.update(sample_id="s0"), "its id is not"),
        (lambda row: row.update(coarse_class="rivers"), "has no class 'rivers'"),
        (lambda row: row["negative_attributes"][0].update(value="n/a"), "no member has"),
        (lambda row: row.update(positive_attributes=row["negative_attributes"]), "an attribute twice"),
    ],
)
def test_a_forged_sample_is_named_even_in_the_middle_of_its_class(release, change, fault):
    rows = rows_of(release, TRAIN)
    row = [row for row in rows if row["negatives"]][1]
    change(row)
    write_rows(release, TRAIN, rows)
    _, line = faults(release).splitlines()
    assert f"{TRAIN}, sample {row['sample_id']}: " in line
    assert fault in line


@pytest.mark.parametrize(
    ("source", "target", "fault"),
    [
        (TEST, TEST, "an earlier sample has the same seeds"),
        (TEST, TRAIN, "against that entity's values or side"),
        (PAPER_TRAIN, PAPER_TEST, "is also in train"),
        (PAPER_TEST, TEST, "against that entity's values or side"),
    ],
)
def test_a_sample_cannot_be_copied(release, source, target, fault):
    write_rows(release, target, [*rows_of(release, target), rows_of(release, source)[0]])
    assert fault in faults(release)


def test_a_dropped_sample_is_missed(release):
    write_rows(release, TEST, rows_of(release, TEST)[1:])
    assert "the samples stage wrote" in faults(release)


def with_own_id(row, protocol):
    seeds = "\0".join(row["positive_seeds"] + row["negative_seeds"])
    content = f"{protocol} {row['class_id']} {seeds}".encode()
    return row | {"sample_id": "s" + blake2b(content, digest_size=8).hexdigest()}


def towns(release):
    return coarse_classes(read_catalogue(ReleaseFolder(release)), rows_of(release, layout.ENTITIES))["towns"]


def test_strict_seeds_cannot_be_ambiguous(release):
    rows, members = rows_of(release, TRAIN), towns(release)
    ports = members.having["is_port", "yes"]
    row = next(row for row in rows if 5 <= len(ports & set(row["positives"])) < len(row["positives"]) - 4)
    row |= {"positive_seeds": sorted(ports & set(row["positives"]))[:5], "ambiguous": True}
    row |= with_own_id(row, "strict")
    write_rows(release, TRAIN, rows)
    assert f"{row['sample_id']}: its seeds are ambiguous, which strict rules out" in faults(release)


@pytest.mark.parametrize(
    ("liked", "disliked", "fault"),
    [
        ([], [("size", "small")], "the same P and N as"),
        ([("size", "big")], [("is_port", "yes")], "removes no"),
    ],
)
def test_a_class_that_follows_from_the_values_must_still_meet_the_rules(release, liked, disliked, fault):
    """`size` is made a copy of `is_port`, so that it gives twins and idle dislikes."""
    entities = rows_of(release, layout.ENTITIES)
    for entity in entities:
        ports = [value for value in entity["values"] if value["attribute"] == "is_port"]
        entity["values"] += [
            v | {"attribute": "size", "value": "small" if v["value"] == "yes" else "big"} for v in ports
        ]
    write_rows(release, layout.ENTITIES, entities)
    edit_json(release / layout.CLASSES, lambda classes: classes["towns"]["attributes"].update(size={}))
    edit_json(release / layout.MANIFEST, lambda manifest: manifest["stages"]["samples"].update(version=0))
    cover_tracks(release)
    members, rows = towns(release), []
    for likes, dislikes in (([], [("is_port", "yes")]), (liked, disliked)):
        answer = members.answer(likes, dislikes, "paper", "train")
        seeds = sorted(answer.positives)[:5], sorted(answer.negatives)[:3]
        row = {name: sorted(getattr(answer, name)) for name in ("positives", "negatives", "unjudged")} | {
            "class_id": "c" + fingerprint("towns", likes, dislikes),
            "coarse_class": "towns",
            "description": "",
            "positive_attributes": likes,
            "negative_attributes": dislikes,
            "positive_seeds": seeds[0],
            "negative_seeds": seeds[1],
            "ambiguous": Ambiguity(members, answer, dislikes).of(*seeds),
        }
        rows.append(with_own_id(row, "paper"))
    write_rows(release, PAPER_TRAIN, rows)
    assert any(rows[1]["sample_id"] in line and fault in line for line in faults(release).splitlines())


def flip_region(rows):
    value = next(v for row in rows for v in row["values"] if v["value"] == "north")
    value["value"] = "south"


@pytest.mark.parametrize(
    ("name", "change", "fault"),
    [
        (layout.ENTITIES, flip_region, ", sample s"),
        (layout.ENTITIES, lambda rows: rows.pop(), ", sample s"),
        (layout.ENTITIES, lambda rows: rows.append(rows[0]), "in its class twice"),
        (layout.ENTITIES, lambda rows: rows[0].update(side="test"), "its name puts it on the side"),
        (layout.ENTITIES, lambda rows: rows[0]["candidate_names"].append("market"), "stands elsewhere"),
        (layout.ENTITIES, lambda rows: rows[0].update(aliases=None), "holds a null"),
        (layout.CANDIDATES, lambda rows: rows.pop(0), "is missing"),
        (layout.CANDIDATES, lambda rows: rows.reverse(), "out of name order"),
        (layout.CANDIDATES, lambda rows: rows[-1].update(frequency=1), "fewer than 2 times"),
        (layout.CONTEXTS, lambda rows: rows[0].update(start=0), "is not at 0 to"),
        (layout.CONTEXTS, lambda rows: rows[0].update(start=-5), "hold nothing"),
        (layout.CONTEXTS, lambda rows: rows[0].update(name="nobody"), "is not a candidate"),
        (layout.CONTEXTS, lambda rows: rows.pop(2), "skips a rank"),
        (layout.CONTEXTS, lambda rows: rows.append(rows[-1] | {"rank": 6}), "more than 6 contexts"),
        (layout.CONTEXTS, lambda rows: rows[1].update(rows[0] | {"rank": 1}), "twice"),
        (layout.SENTENCES, lambda rows: rows.pop(), "exactly the contexts' sentences"),
        (layout.SENTENCES, lambda rows: rows[0].update(text="Nothing."), "is not at"),
        (layout.SENTENCES, lambda rows: rows[0].update(text=None), "its text and its licence disagree"),
        (layout.DOCUMENTS, lambda rows: rows[0].update(source=2), "has no source"),
    ],
)
def test_a_forged_table_is_caught(release, name, change, fault):
    rows = rows_of(release, name)
    change(rows)
    write_rows(release, name, rows)
    assert fault in faults(release)


@pytest.mark.parametrize(
    ("name", "change", "fault"),
    [
        (layout.MANIFEST, lambda m: m["parameters"]["samples"].update(min_positives=99), "fewer than 99"),
        (layout.MANIFEST, lambda m: m["parameters"]["samples"].update(min_negatives=99), "fewer than 99"),
        (layout.MANIFEST, lambda m: m["parameters"]["samples"].update(liked=[0]), "do not allow 1 liked"),
        (layout.MANIFEST, lambda m: m["parameters"]["samples"].update(max_classes=2), "more than 2 classes"),
        (layout.MANIFEST, lambda m: m["parameters"]["samples"].update(samples_per_class=3), "than 3 samples"),
        (layout.MANIFEST, lambda m: m["parameters"].pop("samples"), "this key is missing"),
        (layout.MANIFEST, lambda m: m["sources"][0].update(licence="private"), "does not allow its text"),
        (layout.MANIFEST, lambda m: m["sources"][0].update(text_included=False), "which no licence allows"),
        (layout.MANIFEST, lambda m: m["counts"].update({TEST: 1}), "manifest.json says 1."),
        (layout.MANIFEST, lambda m: m["files"].pop(TEST), "is not part of the release"),
        (layout.MANIFEST, lambda m: m.update(format_version=2), "has format version 2"),
        (
            layout.CLASSES,
            lambda c: c["towns"]["attributes"]["trades"].update(multiple=False),
            "does not allow",
        ),
        (
            layout.CROISSANT,
            lambda c: c["distribution"][0].update(contentUrl=TEST),
            "does not describe the files",
        ),
    ],
)
def test_forged_metadata_is_caught(release, name, change, fault):
    edit_json(release / name, change)
    recompute_checksums(release)
    assert fault in faults(release, cover=False)


def test_the_card_cannot_pass_off_training_samples_as_the_test_split(release):
    card = release / layout.CARD
    card.write_bytes(card.read_bytes().replace(TEST.encode(), TRAIN.encode()))
    recompute_checksums(release)
    assert "its configs do not give each split its own file" in faults(release, cover=False)
