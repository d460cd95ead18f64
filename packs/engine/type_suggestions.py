"""Finds the types that an author may have had in mind, by what the profile says of each."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from packs.base.hints import meant
from packs.engine.specs import BlockSpec

_MAX_OFFERED = 3
# `spwan` is this like `spawns`: too far to be sure of, and near enough to offer.
_SPELT_ALIKE = 0.7
# These say when and where, and nothing of what a block is.
_STAGING = frozenset(("window", "anchor"))
_FILLERS = frozenset(("a", "an", "the", "of", "to", "in", "on", "it", "is", "and", "or"))


def type_hint(word: str, fitting: Sequence[BlockSpec], kind: str | None = None) -> str:
    """The hint for a type that does not exist."""
    types = [spec.type for spec in fitting]
    # `solid` stands for `map.solid`.
    whole = [type for type in types if type.endswith(f".{word.lower()}")]
    if guess := whole[0] if len(whole) == 1 else meant(word, types):
        return f'Write "{guess}".'
    return offer(alike(word, fitting), kind)


def alike(word: str, fitting: Sequence[BlockSpec], like: BlockSpec | None = None) -> list[BlockSpec]:
    """The best first: those that behave `like` a block of another kind, have the word in their help, or resemble it."""
    name = word[:80].rpartition(".")[2]
    wanted = _stems(name)
    uses = _uses(like) if like else set()
    scores: Counter[int] = Counter()
    for index, spec in enumerate(fitting):
        modes = spec.modes.values()
        values = [value for each in (spec, *modes) for p in each.params.values() for value in p.values]
        texts = (
            (8, spec.type.rpartition(".")[2]),
            (4, spec.help.partition(". ")[0]),
            (3, " ".join(values)),
            (2, " ".join(each.help for each in (spec, *modes))),
        )
        scores[index] = 8 * len(uses & _uses(spec)) + sum(
            max((weight for weight, text in texts if stem in _stems(text)), default=0) for stem in wanted
        )
        if SequenceMatcher(None, name.lower(), spec.type.rpartition(".")[2]).ratio() >= _SPELT_ALIKE:
            scores[index] += 2
    best = scores.most_common(_MAX_OFFERED)
    return [fitting[index] for index, score in best if 2 * score > best[0][1]]


def offer(specs: Sequence[BlockSpec], kind: str | None) -> str:
    """Each comes with its help, so that the reader is the one to judge."""
    every = f"`studio blocks{f' --kind {kind}' if kind else ''}` lists the types"
    if not specs:
        return f"{every}, and what each does."
    named = "; ".join(f"{spec.type} ({spec.help.partition('. ')[0].rstrip('.')})" for spec in specs)
    return f"These may do what you want: {named}. `studio blocks TYPE` shows one, and {every}."


def _uses(spec: BlockSpec) -> set[str]:
    return {bound.use for each in (spec, *spec.modes.values()) for bound in each.behaviours} - _STAGING


def _stems(text: str) -> set[str]:
    """`movingPlatforms` has the same as "a platform that moves"."""
    words = (word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", text))
    return {re.sub(r"(?<=...)(ing|es|ed|s|e)$", "", word) for word in words if word not in _FILLERS}
