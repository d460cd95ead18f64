"""Suggests block types to an author who wrote one that does not exist, by searching the profile's help texts."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from packs.base.hints import guess_intended_name
from packs.engine.specs import BlockSpec

_MAX_SUGGESTIONS = 3
_MAX_WORD_LENGTH = 80

# A type's score for each behaviour that it shares with the block that the author wrote.
_SCORE_SHARED_BEHAVIOUR = 8
# A type's score for each word of the wrong name, by the best place in which the word is found.
_SCORE_IN_NAME = 8
_SCORE_IN_SUMMARY = 4
_SCORE_IN_ENUM_VALUE = 3
_SCORE_IN_HELP = 2
# A type's score if its name is spelt like the wrong one.
_SCORE_SIMILAR_SPELLING = 2
# `spwan` and `spawns` pass this: too different to correct with confidence, but similar enough to suggest.
_MIN_SPELLING_SIMILARITY = 0.7

# These behaviours say when and where a block acts. They say nothing about what it does.
_IGNORED_BEHAVIOURS = frozenset(("window", "anchor"))
_IGNORED_WORDS = frozenset(("a", "an", "the", "of", "to", "in", "on", "it", "is", "and", "or"))


def type_hint(word: str, fitting: Sequence[BlockSpec], kind: str | None = None) -> str:
    """Return the hint for a type that does not exist. `fitting` holds the types that could be used instead."""
    types = [spec.type for spec in fitting]
    guess = _add_missing_prefix(word, types) or guess_intended_name(word, types)
    if guess:
        return f'Write "{guess}".'
    return suggest_types_hint(find_related_types(word, fitting), kind)


def find_related_types(
    word: str, fitting: Sequence[BlockSpec], like: BlockSpec | None = None
) -> list[BlockSpec]:
    """Return the few types in `fitting` that are most related to `word`, the best first.

    A type is related if the word is in its name or help, or is spelt like its name. `like` is a block of another
    kind of document: types that share its behaviours are related too.
    """
    name = _without_prefix(word[:_MAX_WORD_LENGTH])
    wanted_behaviours = set()
    if like is not None:
        wanted_behaviours = _behaviour_names(like)

    scores: Counter[BlockSpec] = Counter()
    for spec in fitting:
        scores[spec] = _score_type(spec, name, wanted_behaviours)

    best_score = max(scores.values(), default=0)
    suggestions = []
    for spec, score in scores.most_common(_MAX_SUGGESTIONS):
        if score > best_score / 2:
            suggestions.append(spec)
    return suggestions


def suggest_types_hint(specs: Sequence[BlockSpec], kind: str | None) -> str:
    """Return a hint that suggests these types. Each comes with its summary, so that the author can judge it."""
    command = "studio blocks"
    if kind:
        command += f" --kind {kind}"
    if not specs:
        return f"`{command}` lists the types, and what each does."

    suggestions = "; ".join(f"{spec.type} ({_summary(spec).rstrip('.')})" for spec in specs)
    return (
        f"These may do what you want: {suggestions}. "
        f"`studio blocks TYPE` shows one, and `{command}` lists the types."
    )


def _add_missing_prefix(word: str, types: Sequence[str]) -> str | None:
    """Return the type that is `word` with a prefix, such as `map.solid` for `solid`, if there is exactly one."""
    matches = [block_type for block_type in types if block_type.endswith(f".{word.lower()}")]
    if len(matches) != 1:
        return None
    return matches[0]


def _score_type(spec: BlockSpec, name: str, wanted_behaviours: set[str]) -> int:
    """Return how closely a type matches the name that the author wrote, and the behaviours that they want."""
    shared_behaviours = wanted_behaviours & _behaviour_names(spec)
    score = _SCORE_SHARED_BEHAVIOUR * len(shared_behaviours)

    for stem in _word_stems(name):
        score += _score_stem(spec, stem)

    similarity = SequenceMatcher(None, name.lower(), _without_prefix(spec.type)).ratio()
    if similarity >= _MIN_SPELLING_SIMILARITY:
        score += _SCORE_SIMILAR_SPELLING
    return score


def _score_stem(spec: BlockSpec, stem: str) -> int:
    """Return the score for the most prominent place in which a type's declaration has this word stem."""
    if stem in _word_stems(_without_prefix(spec.type)):
        return _SCORE_IN_NAME
    if stem in _word_stems(_summary(spec)):
        return _SCORE_IN_SUMMARY

    enum_values: list[str] = []
    help_texts = []
    for form in _spec_and_modes(spec):
        help_texts.append(form.help)
        for param in form.params.values():
            enum_values += param.values
    if stem in _word_stems(" ".join(enum_values)):
        return _SCORE_IN_ENUM_VALUE
    if stem in _word_stems(" ".join(help_texts)):
        return _SCORE_IN_HELP
    return 0


def _behaviour_names(spec: BlockSpec) -> set[str]:
    """Return the behaviours that say what a type does, in any of its modes."""
    names = set()
    for form in _spec_and_modes(spec):
        for binding in form.behaviours:
            names.add(binding.use)
    return names - _IGNORED_BEHAVIOURS


def _word_stems(text: str) -> set[str]:
    """Return a text's words without their endings. `movingPlatforms` then matches "a platform that moves"."""
    stems = set()
    for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", text):
        lower_case = word.lower()
        if lower_case not in _IGNORED_WORDS:
            stems.add(re.sub(r"(?<=...)(ing|es|ed|s|e)$", "", lower_case))
    return stems


def _spec_and_modes(spec: BlockSpec) -> list[BlockSpec]:
    return [spec, *spec.modes.values()]


def _summary(spec: BlockSpec) -> str:
    """Return the first sentence of a type's help."""
    return spec.help.partition(". ")[0]


def _without_prefix(block_type: str) -> str:
    """Return `door` for `map.door`."""
    return block_type.rpartition(".")[2]
