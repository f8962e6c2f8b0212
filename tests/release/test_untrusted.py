"""A release may be damaged, or come from anyone."""

import json
import pickle
import random
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ned_builder import NedError, load
from ned_builder.files import file_sha256
from ned_builder.release import layout, manifest
from ned_builder.release.exports.exporting import FORMATS, export
from ned_builder.release.report.page import write_report
from ned_builder.release.verifying import verify
from tests.release.builds import edit_json, recompute_checksums, rows_of, write_rows

TEST = layout.split_file("strict", "test")
ODD_VALUES = [None, -1, 2**31 - 1, 10**30, 1.5, "", "../x", "\ud800", [], ["x"], {}, {"x": []}, True]


def use_in_every_way(release, scratch, chance):
    """Each use works or raises NedError. Returns whether the release passed verification."""
    for use in (
        lambda: [getattr(load(release), part) for part in ("test", "entities", "classes", "contexts")],
        lambda: write_report(release, scratch / "report.html"),
        lambda: export(load(release), chance.choice(list(FORMATS)), scratch / "export", in_build=True),
    ):
        with suppress(NedError):
            use()
    with suppress(NedError):
        return bool(verify(release))
    return False


def spoil(content, chance, values):
    """Replace or delete one value somewhere in nested lists and dicts."""
    key = chance.choice(list(content) if isinstance(content, dict) else range(len(content)))
    if isinstance(content[key], dict | list) and content[key] and chance.random() < 0.8:
        spoil(content[key], chance, values)
    elif chance.random() < 0.2:
        del content[key]
    else:
        content[key] = chance.choice(values)


def spoil_bytes(release, name, chance):
    content = bytearray((release / name).read_bytes())
    for _ in range(chance.randint(1, 4)):
        content[chance.randrange(len(content))] = chance.randrange(256)
    (release / name).write_bytes(content)


def spoil_values(release, name, chance):
    if name.endswith(".json"):
        return edit_json(release / name, lambda content: spoil(content, chance, ODD_VALUES))
    while True:
        rows = rows_of(release, name)
        spoil(chance.choice(rows), chance, ODD_VALUES)
        with suppress(pa.ArrowException, OverflowError, UnicodeError):
            return write_rows(release, name, rows)


@pytest.mark.parametrize("damage", [spoil_bytes, spoil_values])
def test_fuzzed_files_give_a_result_or_a_message(release, tmp_path, damage, rounds=20):
    chance, passed = random.Random(0), []
    names = [layout.MANIFEST, layout.MANIFEST, TEST, *layout.DATA_FILES[6:]]
    for name in chance.choices(names, k=rounds):
        whole = {path: path.read_bytes() for path in (release / name, release / layout.MANIFEST)}
        damage(release, name, chance)
        if name != layout.MANIFEST:
            recompute_checksums(release)
        passed.append(use_in_every_way(release, tmp_path, chance))
        for path, content in whole.items():
            path.write_bytes(content)
    assert passed.count(False) > rounds / 2


@pytest.mark.parametrize(
    "name", ["../outside.txt", "samples/../../outside.txt", "{absolute}", "..\\outside.txt"]
)
def test_no_name_in_a_manifest_leads_outside(release, tmp_path, name):
    outside = tmp_path / "outside.txt"
    outside.write_text("private")
    entry = {name.format(absolute=outside): {"sha256": file_sha256(outside), "bytes": 7}}
    edit_json(release / layout.MANIFEST, lambda content: content["files"].update(entry))
    for read in (load, verify):
        with pytest.raises(NedError, match="is not a file of a release"):
            read(release)


def test_no_link_leads_outside(release, tmp_path):
    (release / TEST).symlink_to((release / TEST).rename(tmp_path / "test.parquet"))
    with pytest.raises(NedError, match="leads outside the release"):
        load(release).split("test")


@pytest.mark.parametrize(("format_name", "column"), [("setexpan", "class_id"), ("ultrawiki", "coarse_class")])
def test_no_name_in_a_sample_leads_an_export_outside(release, tmp_path, format_name, column):
    write_rows(release, TEST, [row | {column: "../../../escaped"} for row in rows_of(release, TEST)])
    recompute_checksums(release)
    with pytest.raises(NedError, match="cannot be a name"):
        export(load(release), format_name, tmp_path / "out")
    assert not list(tmp_path.rglob("escaped*"))


class LeavesAFile:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_loading_runs_no_code(release, tmp_path):
    witness = tmp_path / "ran"
    payload = pickle.dumps(LeavesAFile(witness))
    table = pq.read_table(release / layout.CANDIDATES)
    pickled = {"ARROW:extension:name": "arrow.py_extension_type", "ARROW:extension:metadata": payload}
    schema = table.schema.set(0, table.field(0).with_metadata(pickled)).with_metadata({"pandas": payload})
    pq.write_table(pa.table(table.columns, schema=schema), release / layout.CANDIDATES)
    (release / "release.py").write_text(f"open({str(witness)!r}, 'w')")
    recompute_checksums(release)
    assert list(load(release).candidates["name"]) == table["name"].to_pylist()
    (release / TEST).write_bytes(payload)
    recompute_checksums(release)
    with pytest.raises(NedError, match="cannot be read"):
        load(release).split("test")
    assert not witness.exists()


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("[" * 5000, "not valid JSON"),
        ("[]", "JSON object"),
        (json.dumps({"x": " " * 9000}), "over the limit"),
    ],
)
def test_a_manifest_past_the_limits_is_refused(release, monkeypatch, content, fault):
    monkeypatch.setattr(manifest, "MAX_JSON_BYTES", 8000)
    (release / layout.MANIFEST).write_text(content)
    with pytest.raises(NedError, match=fault):
        load(release)
