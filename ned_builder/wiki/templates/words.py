"""Templates whose words take more than a pattern: languages, ships, numbers, places and lists."""

import re
from functools import partial

from ned_builder.wiki.languages import country_name, language_name
from ned_builder.wiki.templates.call import Call, Rule
from ned_builder.wiki.templates.quantities import grouped

_SHIP_PREFIXES = (
    "uss, hms, hmas, hmcs, hmnzs, sms, ss, rms, mv, ms, usns, uscgc, ins, rfa, hswms, hnlms, usat"
)
_CHINESE_PARTS = {
    "c": "Chinese",
    "s": "simplified Chinese",
    "t": "traditional Chinese",
    "p": "pinyin",
    "w": "Wade–Giles",
    "j": "Jyutping",
}
_KOREAN_PARTS = {"hangul": "Korean", "hanja": "Hanja", "rr": "RR", "mr": "MR"}
_PHONEME_NOISE = re.compile(r"lang|pron|local|also|US|UK|CA|AU|NZ|icon")
_SCALES = ((1e12, "trillion"), (1e9, "billion"), (1e6, "million"))


def _in_language(call: Call) -> str | None:
    """{{langx|es|Lago}} and {{lang-es|Lago}}, which may go on with a romanisation and a translation."""
    first = 2 if call.name == "langx" else 1
    language = language_name(call.get(1).lower() if first == 2 else call.name.removeprefix("lang-"))
    text, spelt, meaning = (
        call.get("text", first),
        call.get("translit", first + 1),
        call.get("lit", "translation", first + 2),
    )
    label = call.get("label") or language
    shown = text + (spelt and f", romanized: {spelt}") + (meaning and f", lit. '{meaning}'")
    return (f"{label}: {shown}" if label and label != "none" else shown) if text else None


def _scripts(labels: dict[str, str], call: Call) -> str | None:
    labelled = call.get("labels") != "no"
    given = [(label, call.get(key)) for key, label in labels.items() if call.get(key)]
    parts = [
        f"{label}: {text}" if labelled else text
        for label, text in given or [(next(iter(labels.values())), call.get(1))]
        if text
    ]
    if meaning := call.get("l", "lit"):
        parts.append(f"lit. '{meaning}'")
    return "; ".join(parts) or None


def _nihongo(call: Call) -> str | None:
    english, kanji, romaji = call.get(1), call.get(2), call.get(3)
    lead, *others = (romaji, kanji, english) if call.name == "nihongo3" else (english, kanji, romaji)
    if not lead:
        lead, others = romaji or kanji, [kanji if romaji else ""]
    if call.get("lead") == "yes":
        others = [
            text and f"{label}: {text}" for label, text in zip(("Japanese", "Hepburn"), others, strict=False)
        ]
    aside = ", ".join(filter(None, [*others, call.get(4, "extra")]))
    return f"{lead}{aside and f' ({aside})'} {call.get(5, 'extra2')}".strip() or None


def _phonemes(call: Call) -> str:
    sounds = (sound for sound in call.positional if not _PHONEME_NOISE.fullmatch(sound))
    return "/" + "".join(sounds).replace(",_", ", ").replace("_", " ").replace("'", "ˈ") + "/"


def _ship(call: Call) -> str | None:
    first = 2 if call.name == "ship" else 1
    prefix = call.get(1) if first == 2 else call.name.upper()
    name, number, style = call.get(first), call.get(first + 1), call.get(first + 2)
    hull = number and f" ({number})"
    full = f"{prefix} {name}{hull}".strip()
    label = {"1": number, "2": name, "3": name + hull, "6": f"{prefix} {name}".strip()}.get(style, full)
    return f"[[{full}|{label}]]" if name else None


def _ship_class(call: Call) -> str | None:
    name, kind, style = call.get(1), call.get(2), call.get(3)
    label = {"0": f"{name}-class", "4": f"{name} class", "5": name}.get(style, f"{name}-class {kind}")
    return f"[[{name}-class {kind}|{label}]]" if name and kind else None


def _other_language_link(call: Call) -> str | None:
    """In the older form, the language's code comes before the title."""
    is_older = len(call.get(1)) <= 3 and call.get(1).islower() and language_name(call.get(1))
    title = call.get(2 if is_older else 1)
    return f"[[{title}|{call.get('lt') or title}]]" if title else None


def _flag(call: Call) -> str | None:
    country = country_name(call.get(1)) or call.get(1)
    return f"[[{country}|{call.get('name') or country}]]" if country else None


def _value(call: Call) -> str | None:
    error, power, unit, per = call.get(2), call.get("e"), call.get("u", "ul"), call.get("up", "upl")
    error = error if error[:1] in ("", "(") else f"{error}{call.get(3)}" if call.get(3) else f"±{error}"
    number = grouped(call.get(1)) if len(call.get(1)) > 4 else call.get(1)
    shown = (
        f"{call.get('p')}{number}{error}{power and f'×10^{power}'}{unit and f' {unit}'}{per and f'/{per}'}"
    )
    return shown + call.get("s") if number or power else None


def _price(call: Call) -> str | None:
    try:
        amount = float(call.get(1).replace(",", ""))
    except ValueError:
        return call.get(1) or None
    scaled = (f"{amount / scale:.3g} {word}" for scale, word in _SCALES if amount >= scale)
    return next(scaled, grouped(call.get(1)))


def _coordinates(call: Call) -> str:
    if call.get("display") in ("t", "title"):
        return ""
    numbers: list[str] = []
    sides = []
    for part in call.positional:
        if part.upper() in ("N", "S", "E", "W"):
            sides.append("".join(map(str.__add__, numbers, "°′″", strict=False)) + part.upper())
            numbers = []
        elif ":" not in part:
            numbers.append(part)
    decimal = (
        f"{n.lstrip('-')}°{ways[n.startswith('-')]}" for n, ways in zip(numbers, ("NS", "EW"), strict=False)
    )
    return " ".join(sides or decimal)


def _joined(separator: str, call: Call) -> str | None:
    return separator.join(call.positional) or None


def _bulleted(call: Call) -> str:
    return "".join(f"\n* {item}" for item in call.positional) + "\n"


RULES: dict[str, Rule] = {
    "langx, lang-*": _in_language,
    "zh, zh-*, lang-zh": partial(_scripts, _CHINESE_PARTS),
    "korean, ko-hhrm": partial(_scripts, _KOREAN_PARTS),
    "nihongo, nihongo3, nihongo4": _nihongo,
    "ipac-en": _phonemes,
    f"ship, {_SHIP_PREFIXES}": _ship,
    "sclass, sclass-, sclass2, sclass2-": _ship_class,
    "flag, flagcountry, flagu, flag country, flaglist, fb, cr, ru, bk, ih": _flag,
    "ill, interlanguage link, interlanguage link multi, illm, link-interwiki": _other_language_link,
    "val": _value,
    "formatprice, format price": _price,
    "coord, coor, coor d, coor dm, coor dms": _coordinates,
    "chem, linktext": partial(_joined, ""),
    "respell": partial(_joined, "-"),
    "gaps, post-nominals, post nominals, postnominals, postnom": partial(_joined, " "),
    "hlist, cslist, enum": partial(_joined, ", "),
    "keypress, key press": partial(_joined, "+"),
    "ubl, ubil, unbulleted list, bulleted list, blist, ordered list, collapsible list": _bulleted,
}
