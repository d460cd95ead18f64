"""Suggests block types to an author who wrote one that does not exist, or that belongs in another kind of document.

The table of jobs is asked first. What it lacks, such as a game's own blocks, is searched for in the profile's help.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import islice

from packs.base.hints import guess_intended_name
from packs.engine.jobs import TypeAndMode, split_words, stem_of, types_doing_job_of, types_for_word
from packs.engine.specs import BlockSpec

# Types, the best first, each with the mode to choose or with empty text.
Suggestions = dict[str, str]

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

# These behaviours say when, where and on which phones a block acts. They say nothing about what it does.
_IGNORED_BEHAVIOURS = frozenset(("window", "anchor", "detail"))


def type_hint(word: str, fitting: Sequence[BlockSpec], kind: str | None = None) -> str:
    """Return the hint for a type that does not exist. `fitting` holds the types that could be used instead."""
    word = word[:_MAX_WORD_LENGTH]
    types = [spec.type for spec in fitting]
    name = _without_prefix(word)
    named = _keep_fitting(types_for_word(name), fitting)
    guess = _add_missing_prefix(word, types) or guess_intended_name(word, types)
    # A real word is no slip for a type that does another job.
    if guess and (not named or guess in named or guess.endswith(f".{name.lower()}")):
        return f'Write "{guess}".'
    suggestions = named or _find_by_each_word(word, fitting) or _search_declarations(name, fitting, set())
    return _suggest(suggestions, fitting, kind)


def other_kind_hint(spec: BlockSpec, fitting: Sequence[BlockSpec], kind: str | None) -> str:
    """Return the hint that leads from a block of another kind of document to those that do its job in this one."""
    suggestions = _keep_fitting(types_doing_job_of(spec.type), fitting)
    if not suggestions:
        # A game's own blocks are in no job, but may bind the same behaviours.
        suggestions = _search_declarations("", fitting, spec.behaviour_names - _IGNORED_BEHAVIOURS)
    return _suggest(suggestions, fitting, kind)


def _keep_fitting(candidates: Iterable[TypeAndMode], fitting: Sequence[BlockSpec]) -> Suggestions:
    """Return the candidates that are in `fitting` and have the mode, each type once."""
    specs = {spec.type: spec for spec in fitting}
    suggestions: Suggestions = {}
    for block_type, mode in candidates:
        if block_type in specs and (not mode or mode in specs[block_type].modes):
            suggestions.setdefault(block_type, mode)
    return suggestions


def _find_by_each_word(wrong_type: str, fitting: Sequence[BlockSpec]) -> Suggestions:
    """Return the types that the words of a compound name lead to: `lavaPit`, `big_door` or `audio.play`."""
    prefix, _, name = wrong_type.rpartition(".")
    candidates = []
    for word in split_words(name):
        for spec in fitting:
            if stem_of(word) == stem_of(_without_prefix(spec.type)):
                candidates.append(TypeAndMode(spec.type))
        candidates += types_for_word(word)
    if not any(spec.type.startswith(f"{prefix}.") for spec in fitting):
        candidates += types_for_word(prefix)
    return _keep_fitting(candidates, fitting)


def _search_declarations(name: str, fitting: Sequence[BlockSpec], behaviours: set[str]) -> Suggestions:
    """Return the types that have `name` in their name or help, are spelt like it, or bind these behaviours."""
    scores = Counter({spec.type: _score_type(spec, name, behaviours) for spec in fitting})
    best_score = max(scores.values(), default=0)
    return {block_type: "" for block_type, score in scores.most_common() if score > best_score / 2}


def _suggest(suggestions: Suggestions, fitting: Sequence[BlockSpec], kind: str | None) -> str:
    """Return a hint with the first few suggestions. Each has its summary, so that the author can judge it."""
    command = "studio blocks"
    if kind:
        command += f" --kind {kind}"
    if not suggestions:
        return f"`{command}` lists the types, and what each does."

    specs = {spec.type: spec for spec in fitting}
    descriptions = []
    for block_type, mode in islice(suggestions.items(), _MAX_SUGGESTIONS):
        spec = specs[block_type]
        summary = _summary(spec).rstrip(".")
        if mode:
            summary += f'. Give it "{spec.tag}": "{mode}"'
        descriptions.append(f"{block_type} ({summary})")
    return (
        f"These may do what you want: {'; '.join(descriptions)}. "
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
    shared_behaviours = wanted_behaviours & spec.behaviour_names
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
    for form in (spec, *spec.modes.values()):
        help_texts.append(form.help)
        for param in form.params.values():
            enum_values += param.values
    if stem in _word_stems(" ".join(enum_values)):
        return _SCORE_IN_ENUM_VALUE
    if stem in _word_stems(" ".join(help_texts)):
        return _SCORE_IN_HELP
    return 0


def _word_stems(text: str) -> set[str]:
    """Return a text's words without their endings. `movingPlatforms` then matches "a platform that moves"."""
    return {stem_of(word) for word in split_words(text)}


def _summary(spec: BlockSpec) -> str:
    """Return the first sentence of a type's help."""
    return spec.help.partition(". ")[0]


def _without_prefix(block_type: str) -> str:
    """Return `door` for `map.door`."""
    return block_type.rpartition(".")[2]
