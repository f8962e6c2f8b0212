"""The English words that tell where a sentence ends."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


LEADING_ABBREVIATIONS = _words("""
    Mr Mrs Ms Messrs Mme Mlle Dr Drs Prof Rev Revd Fr Hon Rt Pres Gov Sen Rep Gen Brig Col Lt Lieut Maj Capt
    Cpt Cmdr Cdr Adm Sgt Cpl Pvt Supt Insp Msgr Mgr Mt Mts Ft Ste Sta Sts Wm Thos Chas Geo Jas MR MRS DR
    c ca cf Cf e.g E.g i.e viz v vs fl lit approx esp incl ed eds trans pron var subsp syn Eq Ph abbr a.k.a
    aka feat Skt
""")
"""These stand before a name or a number, and never end a sentence."""

BEFORE_NUMBERS = _words("""
    No no Nos nos Vol vol Vols vols p pp Op op Fig fig Figs Ch ch chap Art art Sec sec est pop b d r Rs Pt pt
    tel Tel Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Ep ext Stat Cal max min Nr nr
""")

OTHER_ABBREVIATIONS = _words("""
    St ST Jr Sr Inc Ltd Co Corp Bros Ave Blvd Rd Dept Univ Assn Esq al Pty Govt Calif Mass Fla Soc Ltda Mfg
""")
"""Like initials, these end a sentence only before one of the STARTERS."""

STARTERS = _words("""
    A An The This That These Those There Then Thus He She It They We I You His Her Its Their Our My Your In On
    At As By For From With After Before During Since When While Where What Who Why How If Although Though
    However But And Yet So Some Many Most Both Each All One Other Another Such Also Later Today Despite
    Because Under To Following According Among Between Over Upon Until Once Now Here Not Do Is Are Of Several
    Only Even Unlike Like Meanwhile Nevertheless Furthermore Moreover Additionally Instead Finally Eventually
    Two
""")

SPEECH_VERBS = _words("""
    said asked cried replied answered shouted exclaimed whispered muttered murmured called yelled screamed
    demanded inquired enquired added continued repeated snapped gasped roared growled hissed sighed declared
    remarked protested pleaded begged echoed interrupted wondered bellowed shrieked squeaked panted retorted
    suggested insisted ordered commanded urged warned groaned moaned snarled barked breathed wailed sobbed
    stammered spluttered squealed howled thundered blurted told says asks cries shouts replies whispers
""")

CLAUSE_WORDS = _words("is are was were has have had can may will it he she they this these there")
"""A short line with one of these is a sentence, and not a heading."""

UNCAPITALISED_IN_TITLES = _words("a an and as at but by for from in into of on or the to with")
