from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ned_builder.errors import NedError
from ned_builder.project.editing import add_class, set_sources
from ned_builder.project.folder import Project
from ned_builder.project.schema import Attribute, Schema
from ned_builder.project.settings import Settings, Source
from ned_builder.project.starter import starter_project
from ned_builder.project.toml_files import MAX_TOML_BYTES, read_toml


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[dataset.wiki]", "Did you mean 'datasets'?"),
        ("[datasets.wiki]\nsorces = []", "at datasets.wiki: unknown key 'sorces'. Did you mean 'sources'?"),
        ("[datasets.wiki.samples]\nmax_clases = 3", "Did you mean 'max_classes'?"),
        ("[datasets.wiki.candidates]\nmin_frequency = 0", "at datasets.wiki.candidates.min_frequency"),
        ("[datasets.wiki]\nclasses = ['../secret']", "'../secret' cannot be a name"),
        ("[datasets.'../up']", "'../up' cannot be a name"),
        ("[datasets.wiki]\nsources = [", "is not valid TOML"),
        ("[datasets.other]\n[datasets.more]", "has no dataset 'wiki'"),
        pytest.param("a = " + "[" * 5_000, "ned.toml", id="deep"),
        pytest.param("#" * (MAX_TOML_BYTES + 1), "over the limit", id="large"),
    ],
)
def test_a_fault_in_ned_toml_names_the_file_the_key_and_the_remedy(project, ned_build, text, expected):
    (project.root / "ned.toml").write_text(text)
    output = ned_build("status", exit_code=1)
    assert expected in output and "ned.toml" in output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_toml_reads_and_edits_alike_however_an_editor_saved_it(project, encoding):
    text = '# café\r\n[datasets.wiki]\r\nsources = ["Brontë.txt"]\r\nclasses = []\r\n'
    (project.root / "ned.toml").write_bytes(text.encode(encoding))
    dataset = add_class(Project.open(project.root).dataset(), "trees")
    assert dataset.classes == ["trees"]
    assert [source.path for source in dataset.sources] == [str(project.root / "Brontë.txt")]
    assert "# café" in (project.root / "ned.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[attributes.size]\nmultipel = true", "Did you mean 'multiple'?"),
        ("[attributes.born]\ntype = 'year'", "go together"),
        ("[attributes.born]\ntype = 'year'\nbins = [1950, 1900]", "must ascend"),
        ("[attributes.size]\nvalues = ['big', 'Big']", "one value twice"),
        ("[attributes.size]\nvalues = ['n/a']", "meaning of its own"),
        ("[attributes.Notes]", "already has a column"),
        ("[[members]]\ncolumn = 'City'", "exactly one of"),
    ],
)
def test_a_fault_in_a_schema_is_named(project, text, expected):
    project.schema_path("trees").write_text(text)
    with pytest.raises(NedError, match=r"trees\.toml") as error:
        project.schema("trees")
    assert expected in str(error.value)


def test_years_fall_into_eras():
    attribute = Attribute(type="year", bins=(1900, 1950))
    eras = [attribute.era(year) for year in (-50, 1899, 1900, 1949, 1950)]
    assert eras == ["before 1900", "before 1900", "1900 to 1949", "1900 to 1949", "1950 or later"]


def test_local_sources_win_and_leave_ned_toml_as_it_is(project):
    before = (project.root / "ned.toml").read_bytes()
    dataset = set_sources(project, "wiki", [Source(path="a.txt", licence="CC0")])
    assert dataset.sources == [Source(path=str(project.root / "a.txt"), licence="CC0")]
    assert (project.root / "ned.toml").read_bytes() == before


PIECES = st.sampled_from(
    [b"[", b"]", b"=", b'"', b"\n", b".", b"{", b"1", b"true", b"[]", b"\xff", b"\0", b"../"]
)


@given(st.sampled_from([Settings, Schema]), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), PIECES)))
def test_a_mangled_file_is_read_or_refused_in_words(tmp_path_factory, layout, edits):
    starter = starter_project()
    content = (
        starter.root / "ned.toml" if layout is Settings else starter.schema_path("cities")
    ).read_bytes()
    for place, length, piece in edits:
        start = int(place * len(content))
        content = content[:start] + piece + content[start + length :]
    path = tmp_path_factory.getbasetemp() / "mangled.toml"
    path.write_bytes(content)
    with suppress(NedError):
        assert isinstance(read_toml(path, layout), layout)
