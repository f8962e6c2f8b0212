"""Where sentences start and end, in encyclopedias and in novels."""

import re
from bisect import bisect_right

from ned_builder.wiki.linked_text import LinkedText

# These stand before a name or a number, and never end a sentence.
_LEADING = frozenset(
    "Mr Mrs Ms Messrs Mme Mlle Dr Drs Prof Rev Revd Fr Hon Rt Pres Gov Sen Rep Gen Brig Col Lt Lieut Maj Capt Cpt "
    "Cmdr Cdr Adm Sgt Cpl Pvt Supt Insp Msgr Mgr Mt Mts Ft Ste Sta Sts Wm Thos Chas Geo Jas c ca cf e.g i.e viz v vs "
    "fl lit approx esp incl ed eds trans pron var subsp syn Eq Ph abbr a.k.a aka feat Skt".split()
)
_BEFORE_NUMBER = frozenset(
    "No no Nos nos Vol vol Vols vols p pp Op op Fig fig Figs Ch ch chap Art art Sec sec est pop b d r Rs Pt pt tel Tel "
    "Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Ep ext al Stat Cal max min Nr nr".split()
)
# These end a sentence only when the next word is one that usually starts one.
_EITHER = frozenset(
    "St Jr Sr Inc Ltd Co Corp Bros Ave Blvd Rd Dept Univ Assn Esq al Pty Govt Calif Mass Fla Soc Ltda Mfg".split()
)
_STARTERS = frozenset(
    "A An The This That These Those There Then Thus He She It They We I You His Her Its Their Our My Your In On At As "
    "By For From With After Before During Since When While Where What Who Why How If Although Though However But And "
    "Yet So Some Many Most Both Each All One Other Another Such Also Later Today Despite Because Under To Following "
    "According Among Between Over Upon Until Once Now Here Not Do Don Is Are Of Several Only Even Unlike Like".split()
)
_SPEECH = (
    "said|asked|cried|replied|answered|shouted|exclaimed|whispered|muttered|murmured|called|yelled|screamed|demanded|"
    "inquired|enquired|added|continued|repeated|snapped|gasped|roared|growled|hissed|sighed|declared|remarked|"
    "protested|pleaded|begged|echoed|interrupted|wondered|bellowed|shrieked|squeaked|panted|retorted|suggested|"
    "insisted|ordered|commanded|urged|warned|groaned|moaned|snarled|barked|breathed|ejaculated|says|asks|cries|"
    "shouts|replies|whispers|told"
)
_SPEECH_TAG = re.compile(
    rf"(?:[A-Z][\w'’.-]{{0,30}}+ ){{1,4}}(?:[a-z]{{2,20}}ly )?(?:{_SPEECH})\b(?![,:] [\"“‘'])"
)
_OPENERS = "\"'“‘«„([¿¡"
_QUOTES = "\"'”’»"
_BOUNDARY = re.compile(r"[.!?…\n。！？](?:(?<=\n)|(?<=[。！？])[」』”]?+ ?|[\"'”’»)\]]{0,4}+ (?![a-z,;:.]))")
_NEXT_WORD = re.compile(rf"[{re.escape(_OPENERS)}]{{0,4}}+(\w{{1,30}}+)(\.?)")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}[.-]{1,2})*[^\W\d]|Ph\.D|[A-Z]\.[A-Z][a-z]{1,3}")
_LOOK_BACK = 12


def sentence_spans(prose: LinkedText) -> list[tuple[int, int]]:
    """The start and end of each sentence. None ends inside a link or goes on past its paragraph."""
    text, link_starts, link_ends = prose.text, prose.starts, prose.ends
    spans, start = [], 0
    for boundary in _BOUNDARY.finditer(text):
        stop, after = boundary.span()
        if text[stop] != "\n":
            link = bisect_right(link_starts, stop) - 1
            if (link >= 0 and after < link_ends[link]) or not _ends_sentence(text, start, stop, after):
                continue
        spans.append((start, after - 1 if text[after - 1] in " \n" else after))
        start = after
    spans.append((start, len(text)))
    return spans


def line_spans(prose: LinkedText) -> list[tuple[int, int]]:
    return [line.span() for line in re.finditer(r"[^\n]+", prose.text)]


def _ends_sentence(text: str, start: int, stop: int, after: int) -> bool:
    """Whether the mark at `stop` ends the sentence from `start`, given that more follows at `after`."""
    if text[stop] == "." and text[stop - 7 : stop].isalpha() and text[after : after + 1].isupper():
        return True
    following = _NEXT_WORD.match(text, after)
    if following is None or following[1][0].islower():
        return text[stop] in "。！？" or (following is not None and following[1][1:2].isupper())
    if text[stop] != ".":
        if text[after - 2] in _QUOTES:
            return not _SPEECH_TAG.match(text, after)
        return text[after] != "(" and text[after - 2] not in ")]" or following[1] in _STARTERS
    reach = max(start, stop - _LOOK_BACK)
    word = text[reach:stop].rpartition(" ")[2].lstrip(_OPENERS)
    if word[:1].islower() or word[:1].isdigit() or "–" in word or "—" in word:
        word = re.split(r"[–—/(]|--", word)[-1]
    if word in _LEADING:
        return False
    if following[1][0].isdigit() and word in _BEFORE_NUMBER:
        return False
    if word.isdigit():
        # "1. Boil the water" is one sentence.
        return stop - start > 2
    if (
        word in _EITHER
        or word.endswith("..")
        or (_DOTTED.fullmatch(word) and not (len(word) == 1 and word.islower()))
    ):
        closed = after - stop > 2 and text[after - 2] in _QUOTES
        return closed or (following[1] in _STARTERS and not (following[2] and len(following[1]) == 1))
    return True
