"""Each sample's answer follows from the values, and each protocol keeps its guarantees."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b

from ned_builder.files import fingerprint
from ned_builder.project.schema import Schema
from ned_builder.project.tables import SPLITS
from ned_builder.release import layout
from ned_builder.release.checks.entities import Row
from ned_builder.release.checks.promises import Promises
from ned_builder.release.checks.rules import Ambiguity, Answer, Members, Value
from ned_builder.release.folder import ReleaseFolder
from ned_builder.release.sample_runs import Query, Run, sample_runs
from ned_builder.runner.progress import progress_bar
from ned_builder.samples import stage, value_sets
from ned_builder.samples.descriptions import describe
from ned_builder.sheets.members import CoarseClass


class Fault(Exception):
    """A sample's first fault: what would follow from it is not checked."""


@dataclass(frozen=True)
class CheckedClass:
    id: str
    answer: Answer
    ambiguity: Ambiguity


class ProtocolCheck:
    def __init__(
        self, folder: ReleaseFolder, protocol: str, classes: dict[str, Members], promises: Promises
    ) -> None:
        self.folder, self.protocol, self.classes, self.promises = folder, protocol, classes, promises
        made = folder.manifest.stages.get(stage.SAMPLES.name)
        # Wording is no rule, and may differ between versions.
        self.same_wording = made is not None and made.version == stage.SAMPLES.version
        self.splits: dict[str, dict[str, str]] = {name: {} for name in classes}
        self.samples_of_class: Counter[str] = Counter()
        self.owner_of_answer: dict[str, str] = {}
        self.split_of_positives: dict[str, str] = {}
        self.seeds: set[str] = set()

    def faults(self) -> Iterator[str]:
        for split in SPLITS:
            file = layout.split_file(self.protocol, split)
            with progress_bar(file, self.folder.manifest.counts.get(file), "sample") as bar:
                for run in sample_runs(self.folder, file):
                    for sample_id, fault in self._run_faults(run, split):
                        yield f"{file}, sample {sample_id}: {fault}."
                    bar.update(len(run.queries))

    def _run_faults(self, run: Run, split: str) -> Iterator[tuple[str, Fault]]:
        try:
            checked = self._check_class(run.shared, split)
        except Fault as fault:
            yield run.queries[0][0], fault
            return
        for query in run.queries:
            try:
                self._check_query(checked, split, query)
            except Fault as fault:
                yield query[0], fault

    def _check_class(self, row: Row, split: str) -> CheckedClass:
        class_id, coarse_class, promises = row["class_id"], row["coarse_class"], self.promises
        if (members := self.classes.get(coarse_class)) is None:
            raise Fault(f"{layout.CLASSES} has no class {coarse_class!r}")
        liked, disliked = (
            [(value["attribute"], value["value"]) for value in row[column]]
            for column in ("positive_attributes", "negative_attributes")
        )
        self._check_values(members, liked, disliked)
        answer = members.answer(liked, disliked, self.protocol, split)
        for column in ("positives", "negatives", "unjudged"):
            _check_list(column, row[column], getattr(answer, column))
        if len(answer.positives) < promises.min_positives:
            raise Fault(f"it has fewer than {promises.min_positives} positives")
        if disliked and len(answer.negatives) < promises.min_negatives:
            raise Fault(f"it has fewer than {promises.min_negatives} negatives")
        if disliked and not answer.removed:
            raise Fault("its dislike removes no liked member")
        if class_id != "c" + fingerprint(coarse_class, sorted(liked), sorted(disliked)):
            raise Fault(f"{class_id} is not the id of its class")
        if self.same_wording and row["description"] != _description(coarse_class, members, liked, disliked):
            raise Fault(f"{row['description']!r} does not describe its class")
        self._check_against_others(row, split)
        return CheckedClass(class_id, answer, Ambiguity(members, answer, disliked))

    def _check_values(self, members: Members, liked: list[Value], disliked: list[Value]) -> None:
        if len(liked) not in self.promises.liked or len(disliked) not in self.promises.disliked:
            raise Fault(f"the parameters do not allow {len(liked)} liked and {len(disliked)} disliked values")
        if len(dict(liked + disliked)) < len(liked + disliked):
            raise Fault("it uses an attribute twice")
        for attribute, value in liked + disliked:
            if (attribute, value) not in members.having or attribute not in members.entry.attributes:
                raise Fault(f"no member has {attribute} = {value}")

    def _check_against_others(self, row: Row, split: str) -> None:
        class_id, splits = row["class_id"], self.splits[row["coarse_class"]]
        positives = fingerprint(row["positives"])
        if (other := splits.setdefault(class_id, split)) != split:
            raise Fault(f"its class {class_id} is also in {other}")
        if (
            other := self.owner_of_answer.setdefault(fingerprint(positives, row["negatives"]), class_id)
        ) != class_id:
            raise Fault(f"its class has the same P and N as {other}")
        if (other := self.split_of_positives.setdefault(positives, split)) != split:
            raise Fault(f"its class has the same P as one in {other}")
        if self.promises.preset != "paper" and len(splits) > self.promises.max_classes:
            raise Fault(f"{row['coarse_class']} has more than {self.promises.max_classes} classes")

    def _check_query(self, checked: CheckedClass, split: str, query: Query) -> None:
        sample_id, liked, disliked, flag = query
        promises, answer = self.promises, checked.answer
        if not len(liked) == len(answer.positives.intersection(liked)) == promises.positive_seeds:
            raise Fault(f"its positive_seeds are not {promises.positive_seeds} different members of P")
        wanted = promises.negative_seeds if answer.negatives else 0
        if not len(disliked) == len(answer.negatives.intersection(disliked)) == wanted:
            raise Fault(f"its negative_seeds are not {wanted} different members of N")
        ambiguous = checked.ambiguity.of(liked, disliked)
        if ambiguous and self.protocol == "strict":
            raise Fault("its seeds are ambiguous, which strict rules out")
        if ambiguous != flag:
            raise Fault(f"its seeds are {'' if ambiguous else 'not '}ambiguous, and its flag says otherwise")
        seeds = "\0".join(sorted(liked) + sorted(disliked))
        if seeds in self.seeds:
            raise Fault("an earlier sample has the same seeds")
        self.seeds.add(seeds)
        content = f"{self.protocol} {checked.id} {seeds}".encode()
        if sample_id != "s" + blake2b(content, digest_size=8).hexdigest():
            raise Fault("its id is not that of its class and seeds")
        self.samples_of_class[checked.id] += 1
        quota = promises.samples_per_class if split == "train" else promises.eval_samples_per_class
        if promises.preset != "paper" and self.samples_of_class[checked.id] > quota:
            raise Fault(f"its class has more than {quota} samples")


def _check_list(column: str, written: list[str], expected: set[str]) -> None:
    if written == sorted(expected):
        return
    if extra := set(written) - expected:
        raise Fault(f"its {column} hold {min(extra)!r}, against that entity's values or side")
    if missing := expected.difference(written):
        raise Fault(f"its {column} lack {min(missing)!r}")
    raise Fault(f"its {column} repeat a name, or are out of name order")


def _description(name: str, members: Members, liked: list[Value], disliked: list[Value]) -> str:
    schema = Schema.model_construct(title=members.entry.title, attributes=members.entry.attributes)
    likes, dislikes = (tuple(map(value_sets.Value._make, values)) for values in (liked, disliked))
    return describe(CoarseClass(name, schema, []), likes, dislikes)
