import pytest

from ned_builder.wiki.prose import read_article

MEASUREMENTS = {
    "{{convert|26|km|mi}}": "26 kilometres (16 mi)",
    "{{convert|1|mi}}": "1 mile (1.6 km)",
    "{{Convert|2500|m|ft|0|sp=us}}": "2,500 meters (8,202 ft)",
    "{{convert|5|mi|km|adj=on}}": "5-mile (8.0 km)",
    "{{convert|3|-|5|kg|lb}}": "3–5 kilograms (6.6–11.0 lb)",
    "{{convert|2|x|3|m|ft}}": "2 by 3 metres (6.6 ft × 9.8 ft)",
    "{{convert|-5|C}}": "−5 °C (23 °F)",
    "{{convert|5|ft|6|in|m}}": "5 feet 6 inches (1.68 m)",
    "{{cvt|60|mph}}": "60 mph (97 km/h)",
    "{{convert|12|km|mi|order=flip}}": "7.5 miles (12 km)",
    "{{convert|21|km|mi|spell=In}}": "Twenty-one kilometres (13 mi)",
    "{{convert|100|km|mi|round=5}}": "100 kilometres (60 mi)",
    "{{convert|4|smoot}}": "4 smoot",
}
NUMBERS_AND_DATES = {
    "{{formatnum:1234567.891}}": "1,234,567.891",
    "{{formatnum:{{#expr:2^10*5}}}}": "5,120",
    "{{#expr: 1 + 10/3 round 1}}": "4.3",
    "{{frac|2|1|2}}": "2 1⁄2",
    "{{US$|5 million}}": "US$5 million",
    "{{as of|2020|5|lc=y}}": "as of May 2020",
    "{{birth date|1950|3|2|df=y}}": "2 March 1950",
    "{{date|2001-05-04|mdy}}": "May 4, 2001",
    "{{age|1950|6|1|2000|5|31}}": "49",
    "{{circa|1300|1350}}": "c. 1300 – c. 1350",
    "1801{{snd}}1860{{mdash}}or so": "1801 – 1860—or so",
    "{{coord|51|30|N|0|7|W}}": "51°30′N 0°7′W",
}
WORDS = {
    "{{lang|de|das Haus|italic=no}}": "das Haus",
    "{{langx|ru|Дуб|Dub}}": "Russian: Дуб, romanized: Dub",
    "{{lang-fr|Chêne}}": "French: Chêne",
    "{{zh|c=黑|p=hēi}}": "Chinese: 黑; pinyin: hēi",
    "{{Nihongo|'''Red Gate'''|赤門|Akamon}}": "Red Gate (赤門, Akamon)",
    "{{nihongo||東京|Tōkyō}}": "Tōkyō (東京)",
    "{{IPAc-en|oʊ|k}}": "/oʊk/",
    "{{ill|Eva Muster|de}} and {{ill|de|Udo Muster}}": "Eva Muster and Udo Muster",
    "{{USS|Elm|AB-1}} and {{HMS|Oak|1912|6}}": "USS Elm (AB-1) and HMS Oak",
    "{{flagicon|Peru}} {{flag|Chile}} and {{FRA}}": "Chile and France",
    "{{nowrap|a {{=}} b}}, {{nowrap|1=c = d}}": "a = b, c = d",
    "{{small|{{Template:Lang|fr|[[Oui (song)|oui]]}}}}": "oui",
    "''Elm''{{'s}} {{abbr|UN|United Nations}} {{PAGENAME}}": "Elm's UN Oakby",
    "{{#ifeq:1|1.0|same|other}} {{#switch:b|a=1|b|c=2}} {{#if:|x|y}} {{#ifexpr:2=3|p|q}}": "same 2 y q",
    "{{quote| Keep it open.|A mayor}} they wrote": "Keep it open.\nthey wrote",
    "{{plainlist|\n* Elm\n* Ash\n}}": "Elm\nAsh",
}


@pytest.mark.parametrize(("wikitext", "seen"), (MEASUREMENTS | NUMBERS_AND_DATES | WORDS).items())
def test_a_template_shows_its_words(wikitext, seen):
    prose = read_article("Oakby", wikitext).prose
    assert (prose.text, list(prose.holes)) == (seen, [])


@pytest.mark.parametrize(
    "call",
    [
        "convert|many|km",
        "convert|{{odd}}|km",
        "#expr:1/0",
        "#expr:9^9^9",
        "#expr:len(1)",
        "#if:{{odd}}|a|b",
        "age|1950",
    ],
)
def test_a_call_that_cannot_be_rendered_leaves_a_hole(call):
    prose = read_article("Oakby", "It is {{" + call + "}} long.").prose
    assert (prose.text, len(prose.holes)) == ("It is long.", 1)
