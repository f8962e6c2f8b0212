"""English names of languages and countries, by the codes that templates use."""

from functools import cache, lru_cache

from babel import Locale
from babel.core import get_global

# Where Wikipedia's code or name is not the Unicode locale data's.
_LANGUAGES = {
    "bn": "Bengali",
    "ell": "Greek",
    "gr": "Greek",
    "grc-gre": "Greek",
    "grc-koi": "Koine Greek",
    "gkm": "Medieval Greek",
    "rus": "Russian",
    "sl": "Slovene",
    "tl": "Tagalog",
    "ua": "Ukrainian",
}
_COUNTRIES = {
    "CD": "Democratic Republic of the Congo",
    "CG": "Republic of the Congo",
    "CI": "Ivory Coast",
    "CZ": "Czech Republic",
    "HK": "Hong Kong",
    "MM": "Myanmar",
    "MO": "Macau",
    "PS": "Palestine",
    "TR": "Turkey",
}
_SPORT_PAIRS = (
    "ALG=DZ ANG=AO ARU=AW ASA=AS BAH=BS BAN=BD BAR=BB BER=BM BHU=BT BIZ=BZ BOT=BW BRU=BN "
    "BUL=BG CAM=KH CAY=KY CGO=CG CHA=TD CHI=CL CRC=CR CRO=HR DEN=DK ESA=SV FIJ=FJ GAM=GM "
    "GBS=GW GEQ=GQ GER=DE GRE=GR GRN=GD GUA=GT GUI=GN HAI=HT HON=HN INA=ID IRI=IR ISV=VI "
    "IVB=VG KOS=XK KSA=SA KUW=KW LAT=LV LBA=LY LES=LS LIB=LB MAD=MG MAS=MY MAW=MW MGL=MN "
    "MON=MC MRI=MU MTN=MR MYA=MM NCA=NI NED=NL NEP=NP NGR=NG NIG=NE OMA=OM PAR=PY PHI=PH "
    "PLE=PS POR=PT PRC=CN PUR=PR ROC=TW ROM=RO RSA=ZA SAM=WS SEY=SC SIN=SG SKN=KN SLO=SI "
    "SOL=SB SRI=LK SUD=SD SUI=CH TAN=TZ TGA=TO TOG=TG TRI=TT UAE=AE UK=GB URU=UY US=US VAN=VU "
    "VIE=VN VIN=VC ZAM=ZM ZIM=ZW"
)
_SPORT_CODES = dict(pair.split("=") for pair in _SPORT_PAIRS.split())
_OTHER_TEAMS = {
    "ENG": "England",
    "FRG": "West Germany",
    "GDR": "East Germany",
    "NIR": "Northern Ireland",
    "SCO": "Scotland",
    "TCH": "Czechoslovakia",
    "URS": "Soviet Union",
    "USSR": "Soviet Union",
    "WAL": "Wales",
    "YUG": "Yugoslavia",
}


@cache
def _english() -> Locale:
    return Locale("en")


@lru_cache(maxsize=4096)
def language_name(code: str) -> str | None:
    base = code.partition("-")[0]
    base = get_global("language_aliases").get(base, base).partition("_")[0]
    return _LANGUAGES.get(code) or _LANGUAGES.get(base) or _english().languages.get(base)


def country_name(code: str) -> str | None:
    """The country of a three-letter ISO or sports code, such as FRA or GER, or of its name in capitals."""
    if code in _OTHER_TEAMS or not code.isupper():
        return _OTHER_TEAMS.get(code)
    if len(code) > 3:
        return code.title() if code.title() in _english().territories.values() else None
    short = [_SPORT_CODES[code]] if code in _SPORT_CODES else get_global("territory_aliases").get(code, [])
    if len(short) != 1 or (len(code) != 3 and code not in _SPORT_CODES):
        return None
    name = _COUNTRIES.get(short[0]) or _english().territories.get(short[0])
    return name and name.replace("&", "and").replace("St.", "Saint")
