"""Giving listed members their rows, without a second row for anyone and without merging two in silence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ned_builder.classes.listed import Listed
from ned_builder.project.schema import SEPARATOR
from ned_builder.runner.summary import Summary
from ned_builder.sheets.editing import Outcome, SheetEditor
from ned_builder.sheets.import_report import ImportReport
from ned_builder.sheets.roster import Likeness, Roster, distinct, name_key
from ned_builder.sheets.spreadsheet_text import guard, tidy

REPEATS = "repeats"
ELSEWHERE = "members that another class has"
LEFT_TO_OTHERS = "left to the class that has them (--shared puts them in both)"
ONE_PAGE = "given one row for several names that lead to one page"
PROBABLE = "taken for a row with their name and no page (if they differ, give that row its page)"
HOMONYMS = "not added, as another entity has their name (add a row with another name and their page)"
QUALIFIED = "named by their page titles, as they want one name (give it to the one that the corpus means)"


@dataclass
class Adding:
    editor: SheetEditor
    own: Roster
    others: Roster
    summary: Summary
    report: ImportReport
    shared: bool

    def add(self, listed: Sequence[Listed]) -> list[str]:
        """Returns the rows that these members have in the sheet, the new ones first."""
        members = []
        for member, other_names in distinct(listed):
            members.append(member)
            if other_names:
                self.report.add(ONE_PAGE, member.name, f"also {', '.join(other_names)}")
        self.summary.read["entries"] += len(listed)
        self.summary.dropped[REPEATS] += len(listed) - len(members)
        new, known = self._new_and_known(members)
        wanted = Counter(name_key(member.name) for member in new)
        added = [name for member in new if (name := self._add_row(member, wanted))]
        return added + [name for name in self.editor.names if name in known]

    def _new_and_known(self, members: list[Listed]) -> tuple[list[Listed], set[str]]:
        pages = {member.page for member in members}
        new, known = [], set()
        for member in members:
            own = self.own.find(member, pages)
            if not (found := own or self.others.find(member, pages)):
                new.append(member)
                continue
            row, likeness = found
            title, place = member.page or member.name, f"{row.name} in {row.coarse_class}"
            if likeness is Likeness.HOMONYM:
                self.summary.dropped[Outcome.NAME_TAKEN] += 1
                self.report.add(HOMONYMS, title, f"{place} is the page {row.page or row.name}")
            elif own:
                known.add(row.name)
                self.summary.dropped[
                    Outcome.PRESENT if row.name in self.editor.sheet.rows else Outcome.DELETED
                ] += 1
                if likeness is Likeness.PROBABLE:
                    self.report.add(PROBABLE, title, row.name)
            elif self.shared and likeness is Likeness.SAME:
                new.append(replace(member, name=row.name, page=row.page, aliases=()))
            else:
                self.summary.dropped[ELSEWHERE] += 1
                self.report.add(LEFT_TO_OTHERS, title, place)
        return new, known

    def _add_row(self, member: Listed, wanted: Counter[str]) -> str | None:
        name = tidy(guard(member.name))
        if wanted[name_key(member.name)] > 1 and member.page not in ("", name):
            self.report.add(QUALIFIED, member.page, name)
            name = tidy(guard(member.page))
        aliases = [
            alias
            for alias in member.aliases
            if not (SEPARATOR in alias or wanted[name_key(alias)] or self.others.has_name(alias))
        ]
        outcome = self.editor.add_row(name, member.origin, member.page, aliases)
        if outcome is not Outcome.ADDED:
            self.summary.dropped[outcome] += 1
            if owner := self.editor.owner(name):
                self.report.add(HOMONYMS, member.page or name, f"the row {owner}")
            return None
        self.summary.wrote[outcome] += 1
        # Written even where it is the name: a row that has its page is never taken for a namesake.
        self.editor.sheet.set_cell(name, "page", member.page)
        return name
