import contextlib
import json
import random
import subprocess
import sys

import pandas as pd
import pytest

from ned_builder import NedError
from ned_builder.evaluation.predictions import read_predictions
from ned_builder.release.exports.trec import docno

RANKINGS = {"s1": ["Zoë 100% & co", "Washington, D.C.", "NA"], "s2": ["1984", "O'Neill", "New York"]}
RECORDS = [{"sample_id": key, "ranking": names} for key, names in RANKINGS.items()]
LONG = pd.DataFrame(
    {"sample_id": key, "name": name, "rank": rank, "score": 10.5 - rank}
    for key, names in RANKINGS.items()
    for rank, name in enumerate(names, 1)
)
BACKWARDS = LONG[::-1]
WIDE = pd.DataFrame(RANKINGS).T.rename_axis("sample_id")


def trec(word):
    return "".join(f"{r.sample_id} Q0 {word(r.name)} 0 {r.score} mine\n" for r in BACKWARDS.itertuples())


FORMS = {
    "json": json.dumps(RANKINGS, indent=2),
    "json under a key": json.dumps({"method": "mine", "predictions": RANKINGS}),
    "json scores": json.dumps({k: {n: -v.index(n) for n in sorted(v)} for k, v in RANKINGS.items()}),
    "json records": json.dumps(RECORDS),
    "json lines": "\n\n".join(map(json.dumps, RECORDS)),
    "json lines by id": "\n".join(json.dumps({key: names}) for key, names in RANKINGS.items()),
    "json line a name": BACKWARDS.to_json(orient="records", lines=True),
    "trec": "# a comment\n" + trec(docno),
    "trec with spaces": trec(str),
    "csv": BACKWARDS.to_csv(index=False),
    "csv with an index": BACKWARDS.to_csv(),
    "csv in file order": LONG[["sample_id", "name"]].to_csv(index=False),
    "csv from a spreadsheet": "My run;;\n\n"
    + BACKWARDS.drop(columns="rank").to_csv(
        index=False, sep=";", decimal=",", header=["Query ID", "Entity", "Score"]
    ),
    "tsv with no header": LONG[["sample_id", "rank", "name"]].to_csv(index=False, sep="\t", header=False),
    "wide": WIDE.to_csv(),
    "wide with no header": WIDE.to_csv(sep="\t", header=False),
    "lists in cells": pd.DataFrame(RECORDS).to_csv(index=False),
    "bars in cells": pd.DataFrame(RECORDS)
    .assign(ranking=lambda f: f.ranking.str.join(" | "))
    .to_csv(index=False),
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "run").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_predictions(tmp_path / "run")

    return read


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_rankings_however_it_is_saved(read, form):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        assert read(FORMS[form].replace("\n", "\r\n").encode(encoding)) == RANKINGS
    assert read(FORMS[form]) == RANKINGS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("{}", "holds no ranking"),
        ('{"s1": ["a"]}\n{"s2": ["a",]}', "line 2, column"),
        ('{"s1": ["a"], "s1": ["b"]}', "two different rankings"),
        ('{"s1": ["a"]}\n{"s1": ["b"]}', "line 2: 's1' already has another"),
        ('{"sample_id": "s1", "positives": ["a"]}', 'no "ranking"'),
        ('{"s1": [3, 4]}', "3 is not a name"),
        ("[" * 100_000, "too deep"),
        ("s1 Q0 a 1 2.0 x\ns1 Q0 b 2\n", "line 2: a TREC line"),
        ("s1 Q0 a 1 nan x\n", "'nan' is not a number"),
        ("sample_id,name,rank\ns1,a,first\n", "row 2: 'first' is not a number"),
        ("sample_id,name\ns1,Washington, D.C.\n", "row 2 has more cells"),
        ("sample_id,guess\ns1,a\n", "no column holds the names"),
        ("sample_id,ranking\ns1,['a' 'b']\n", "row 2: the ranking is not a list"),
        ("s1,a,2\ns1,b,1\ns1,c,3\n", "ranks or scores"),
        ("s1,a,2\ns1,b,1\n", "ranks or scores"),
        ('sample_id,name,rank\ns1,a,999\ns1,b,"1,000"\n', "row 3: the comma in 1,000 could mark thousands"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_with_its_place(read, content, message):
    with pytest.raises(NedError, match=message):
        read(content)


def test_a_json_file_that_starts_with_something_else_is_told_so(tmp_path):
    (tmp_path / "run.json").write_text("// my run\n" + FORMS["json"])
    with pytest.raises(NedError, match="line 1, column 1 is not valid JSON"):
        read_predictions(tmp_path / "run.json")


def test_mangled_files_give_rankings_or_a_message(read):
    chance, pieces = random.Random(0), [*'{}[]",;:\t\n\r #|0\\\0', "null", "1e999", "sample_id", "Q0", "['"]
    for _ in range(600):
        text = chance.choice(list(FORMS.values()))
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(text) + 1)
            text = text[:at] + chance.choice(pieces) + text[at + chance.choice([0, 1, 9, 200]) :]
        with contextlib.suppress(NedError):
            assert all(isinstance(name, str) for names in read(text).values() for name in names)


@pytest.mark.parametrize("piece", [" ", "#\n", "{}\n", "a ", "'"])
def test_a_long_run_of_one_thing_does_not_hang(read, piece):
    with pytest.raises(NedError):
        read(f'sample_id,ranking\ns1,"[{piece * 100_000}"' if piece == "'" else piece * 100_000)


def test_a_file_is_scored_with_no_project_folder_and_no_pytorch(ned, perfect, tmp_path):
    (tmp_path / "run.json").write_text(json.dumps(perfect))
    script = "import sys; sys.modules['torch'] = None; from ned_builder.cli import main; main()"
    words = ["evaluate", "--release", ned.path, "--predictions", "run.json", "--protocol", "paper", "--json"]
    done = subprocess.run(
        [sys.executable, "-c", script, *words], cwd=tmp_path, capture_output=True, check=True
    )
    assert json.loads(done.stdout)["map@50"] == 100


def test_the_table_says_what_was_missing(ned, perfect, ned_build, tmp_path):
    (tmp_path / "run.json").write_text(json.dumps({min(perfect): ["Atlantis"]}))
    output = ned_build(
        "evaluate", "--release", ned.path, "--predictions", tmp_path / "run.json", "--protocol", "paper"
    )
    assert f"{len(perfect) - 1} samples have no ranking" in output
    assert "1 names match no candidate" in output
