import shutil

import pytest

from tests.sheets.helpers import by_name, delete, edit, read_rows


@pytest.fixture(autouse=True)
def _dispute(copies, ned_build):
    edit(copies[0], "Genoa", founded="1100")
    edit(copies[1], "Genoa", founded="1200")
    ned_build("sheets", "merge", *copies)


@pytest.mark.parametrize(
    ("decision", "value"), [("1150", "1150"), ("Ben", "1200"), ("sheet", "?"), ("(blank)", "")]
)
def test_a_decision_is_a_value_or_a_column(sheet, copies, conflicts, ned_build, decision, value):
    edit(conflicts, "Genoa", decision=decision)
    ned_build("sheets", "resolve")
    ned_build("sheets", "merge", *copies)
    assert by_name(sheet)["Genoa"]["founded"] == value
    assert not conflicts.exists()


def test_undecided_conflicts_stay_until_someone_is_preferred(sheet, conflicts, ned_build):
    assert "without a decision: 1" in ned_build("sheets", "resolve", "cities")
    assert "Did you mean 'ann'?" in ned_build("sheets", "resolve", "--prefer", "anne", exit_code=1)
    ned_build("sheets", "resolve", "--prefer", "ann")
    assert by_name(sheet)["Genoa"]["founded"] == "1100"


def test_an_invalid_decision_is_refused(conflicts, ned_build):
    edit(conflicts, "Genoa", decision="long ago")
    assert "row 2, column decision: 'long ago' is not a year" in ned_build("sheets", "resolve", exit_code=1)


def test_decisions_may_come_back_in_another_file(sheet, conflicts, ned_build, tmp_path):
    returned = shutil.copy(conflicts, tmp_path / "decided.csv")
    edit(returned, "Genoa", decision="ben")
    ned_build("sheets", "resolve", returned)
    assert by_name(sheet)["Genoa"]["founded"] == "1200"


def test_a_decision_does_not_undo_a_later_edit(sheet, conflicts, ned_build):
    edit(conflicts, "Genoa", decision="1150")
    edit(sheet, "Genoa", founded="1300")
    assert "Decide it again" in ned_build("sheets", "resolve")
    assert by_name(sheet)["Genoa"]["founded"] == "1300"
    (row,) = read_rows(conflicts)
    assert (row["sheet"], row["earlier decision"], row["decision"]) == ("1300", "1150", "")


def test_a_later_merge_keeps_decisions_that_were_typed(copies, conflicts, ned_build):
    edit(conflicts, "Genoa", decision="ann", why="the charter")
    edit(copies[0], "Rome", country="Lazio")
    edit(copies[1], "Rome", country="Latium")
    ned_build("sheets", "merge", *copies)
    assert (by_name(conflicts)["Genoa"]["decision"], by_name(conflicts)["Genoa"]["why"]) == (
        "ann",
        "the charter",
    )


def test_an_edit_to_a_deleted_row_can_bring_it_back(sheet, copies, conflicts, ned_build):
    delete(sheet, "Rome")
    edit(copies[0], "Rome", founded="-750")
    ned_build("sheets", "merge", *copies)
    assert "Rome" not in by_name(sheet)
    assert by_name(conflicts)["Rome"]["sheet"] == "(row deleted)"
    ned_build("sheets", "resolve", "--prefer", "ann")
    assert (by_name(sheet)["Rome"]["founded"], by_name(sheet)["Rome"]["country"]) == ("-750", "Italy")
