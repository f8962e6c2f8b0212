"""Members from a class of the SetExpan family: its gold file, or its file of queries."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ned_builder.classes.listed import Listed
from ned_builder.corpus.streams import Stream
from ned_builder.errors import NedError
from ned_builder.text_files import decode

MAX_BYTES = 200_000_000


def setexpan_members(path: Path) -> list[Listed]:
    """Ids are named by the entity2id.txt that lies beside the file or up to two folders above it."""
    written = dict(_entities(path))
    vocabulary = next(
        (file for folder in path.parents[:3] for file in sorted(folder.glob("*entity2id.txt*"))), None
    )
    spellings = defaultdict(list)
    for _, line in _lines(vocabulary) if vocabulary else ():
        name, _, key = line.rpartition("\t")
        if key in written:
            spellings[key].append(name)
    members = []
    for key, name in written.items():
        if not (name or spellings[key]):
            lack = f"{vocabulary} has no id {key}" if vocabulary else "it holds ids and no names"
            raise NedError(f"{path} cannot be read: {lack}. Put its corpus's entity2id.txt beside it.")
        # One id stands for "Italy", "ITALY" and "italy".
        usual = max(spellings[key], key=lambda name: (not name.isupper(), not name.islower()), default=name)
        members.append(Listed(name if name in spellings[key] else usual))
    return members


def _entities(path: Path) -> Iterator[tuple[str, str]]:
    """Each relevant entity's id, with its name if the file gives one."""
    for number, line in _lines(path):
        cells = [cell.strip() for cell in line.split("\t")]
        if line == "EXIT":
            return
        if len(cells) >= 3 and cells[0].isdecimal() and cells[2].removeprefix("-").isdecimal():
            if cells[2].strip("0") and not cells[2].startswith("-"):
                yield cells[0], cells[1]
        elif all(map(str.isdecimal, line.split())):
            yield from ((key, "") for key in line.split())
        else:
            raise NedError(
                f"{path}, line {number}: this is neither ids nor an id, a name and a label parted by tabs. "
                'For a file of names, write file = "..." in the schema.'
            )


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    content = bytearray()
    for block in Stream(path).blocks():
        content += block
        if len(content) > MAX_BYTES:
            raise NedError(f"{path} is over the limit of {MAX_BYTES:,} bytes for a list. Split it.")
    lines = enumerate(map(str.strip, decode(bytes(content)).splitlines()), 1)
    return ((number, line) for number, line in lines if line)
