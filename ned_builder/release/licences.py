"""The licences under which a release may carry a source's text."""

import re
from dataclasses import dataclass

from ned_builder.release.manifest import Manifest


@dataclass(frozen=True)
class Licence:
    hub_id: str
    """Its name on the Hugging Face Hub."""
    url: str


_CC = "https://creativecommons.org"
_LICENCES = {
    "cc0": Licence("cc0-1.0", f"{_CC}/publicdomain/zero/1.0/"),
    "public domain": Licence("other", f"{_CC}/publicdomain/mark/1.0/"),
    "cc by": Licence("cc", f"{_CC}/licenses/"),
    "cc by 2.0": Licence("cc-by-2.0", f"{_CC}/licenses/by/2.0/"),
    "cc by 2.5": Licence("cc-by-2.5", f"{_CC}/licenses/by/2.5/"),
    "cc by 3.0": Licence("cc-by-3.0", f"{_CC}/licenses/by/3.0/"),
    "cc by 4.0": Licence("cc-by-4.0", f"{_CC}/licenses/by/4.0/"),
    "cc by sa": Licence("cc", f"{_CC}/licenses/"),
    "cc by sa 2.0": Licence("cc", f"{_CC}/licenses/by-sa/2.0/"),
    "cc by sa 2.5": Licence("cc", f"{_CC}/licenses/by-sa/2.5/"),
    "cc by sa 3.0": Licence("cc-by-sa-3.0", f"{_CC}/licenses/by-sa/3.0/"),
    "cc by sa 4.0": Licence("cc-by-sa-4.0", f"{_CC}/licenses/by-sa/4.0/"),
    "gfdl": Licence("gfdl", "https://www.gnu.org/licenses/fdl-1.3.html"),
    "odc by": Licence("odc-by", "https://opendatacommons.org/licenses/by/1-0/"),
    "mit": Licence("mit", "https://opensource.org/license/mit"),
    "apache 2.0": Licence("apache-2.0", "https://www.apache.org/licenses/LICENSE-2.0"),
}
# Other ways to write the same names, applied in order.
_SPELLINGS = {
    r"^(https?://)?(www\.)?creativecommons\.org/licenses/": "cc ",
    r"[\s_/,-]+": " ",
    r"\b(the|licen[cs]e|version|international|unported|or later|only)\b": "",
    r"\bv(?=\d)": "",
    r"creative commons": "cc",
    r"attribution": "by",
    r"share ?alike": "sa",
    r"gnu (free documentation|fdl)": "gfdl",
    r"^\s*(cc0|gfdl|odc by)\s+1\.\d": r"\1",
    r"^pd$": "public domain",
}


def open_licence(declared: str | None) -> Licence | None:
    """The licence that a declaration names, if it lets anyone share and adapt the text.

    The whole declaration must match, so "CC BY-NC" and "not public domain" allow nothing.
    """
    name = (declared or "").strip().casefold()
    for pattern, replacement in _SPELLINGS.items():
        name = re.sub(pattern, replacement, name)
    return _LICENCES.get(" ".join(name.split()))


def release_licences(manifest: Manifest) -> list[str]:
    """The licence of the labels, if one is declared, and those of the text that is included."""
    declared = [manifest.parameters["release"]["licence"]]
    declared += [source.licence for source in manifest.sources if source.text_included]
    return list(dict.fromkeys(filter(None, declared)))
