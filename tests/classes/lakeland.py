"""A small wiki about lakes, and a class that is read from it."""

from tests.sheets.helpers import by_name


def lake(country, formed, kind="glacial", category="Lakes"):
    fields = f"| country = {country}\n| formed = {formed}\n| lake_type = {kind}\n| image = A.png"
    return f"{{{{Infobox lake\n{fields}\n}}}}\nIt is a lake. [[Category:{category}]]"


PAGES = {
    "List of lakes": """
== North ==
{| class="wikitable"
! Lake !! Country !! Salt<sup>[[#Notes|a]]</sup>
|-
| [[Alder]] || rowspan=2 | {{flag|Norway}} || {{no}}
|-
| [[Mercury (lake)|Mercury]] || {{yes}}
|-
| [[Old Birch]] || [[Peru]] ||
|-
| Cedar || Peru || perhaps
|}
""",
    "List of tarns": "* [[Tarn (north)|Tarn]]\n* [[Tarn (south)|Tarn]]\n* [[Alder]]\n* [[Alder|Alsjön]]",
    "Alder": lake("[[Norway]]", "{{start date|1901|5|2}}"),
    "Mercury (lake)": lake("[[Norway]]", "c. 1850", "[[Reservoir]]"),
    "Birch": lake("[[Peru]]", "19th century", "crater"),
    "Damson": lake("[[Peru]]", "1990", category="Small lakes"),
    "Cedar": "{{Infobox tree\n| country = Lebanon\n| formed = 1700\n| height = 9\n}}\nIt is a tree.",
    "Lake": "A lake is water. [[Category:Lakes]]",
    "Category:Small lakes": "[[Category:Lakes]]",
    "Old Birch": "#REDIRECT [[Birch]]",
}
LIST = 'list = "List of lakes"'
ATTRIBUTES = """
[attributes.country]
columns = "Country"
infobox = "country"

[attributes.is_salt]
type = "boolean"
columns = "Salt"

[attributes.formed]
type = "year"
bins = [1900]
infobox = ["built", "formed"]
wikidata = "P571"

[attributes.origin]
values = ["natural", "artificial"]
infobox = "lake type"
wikidata = "P31"
map = { glacial = "natural", reservoir = "artificial", Q2 = "natural" }
"""


def write_schema(project, source=LIST, name="lakes"):
    project.schema_path(name).write_text(f"[[members]]\n{source}\n{ATTRIBUTES}", encoding="utf-8")


def column(project, heading, name="lakes"):
    return {entity: row[heading] for entity, row in by_name(project.sheet_path(name)).items()}
