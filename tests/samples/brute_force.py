"""The rules of samples, stated plainly with no thought of speed."""

from itertools import combinations


def has(member, value):
    return value[1] in (member.values[value[0]] or ())


def lacks(member, value):
    return member.values[value[0]] is not None and not has(member, value)


def values_of(members):
    return sorted({(name, value) for m in members for name, cell in m.values.items() for value in cell or ()})


def answer(members, liked, disliked):
    """P, N and the undecided members."""
    negatives = [m for m in members if disliked and all(has(m, value) for value in disliked)]
    positives = [
        m
        for m in members
        if all(has(m, value) for value in liked)
        and (not disliked or any(lacks(m, value) for value in disliked))
    ]
    ruled_out = [m for m in members if m in negatives or any(lacks(m, value) for value in liked)]
    return positives, negatives, [m for m in members if m not in positives and m not in ruled_out]


def valid_classes(members, parameters):
    """Every (liked, disliked) that meets the rules, with the names in its P and N."""
    values, found = values_of(members), {}
    for liked in (c for size in parameters.liked for c in combinations(values, size)):
        for disliked in (c for size in parameters.disliked for c in combinations(values, size)):
            if len({name for name, _ in liked + disliked}) < len(liked + disliked):
                continue
            positives, negatives, _ = answer(members, liked, disliked)
            removes = any(all(has(m, value) for value in liked) for m in negatives)
            if len(positives) >= parameters.min_positives and (
                not disliked or (len(negatives) >= parameters.min_negatives and removes)
            ):
                found[liked, disliked] = (names(positives), names(negatives))
    return found


def names(members):
    return tuple(member.name for member in members)


def narrower(seeds, pool, values, disliked=()):
    """Whether the seeds fit a narrower class than `pool` just as well."""
    return any(
        not any(lacks(seed, value) for seed in seeds) and any(lacks(member, value) for member in pool)
        for value in values
    ) or any(
        not any(has(seed, value) for seed in seeds) and any(has(member, value) for member in pool)
        for value in disliked
    )
