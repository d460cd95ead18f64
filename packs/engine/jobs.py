"""Looks up which built-in types do a job, by an everyday word for it or by a type that does it elsewhere."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

_IGNORED_WORDS = frozenset(("a", "an", "the", "of", "to", "in", "on", "it", "is", "and", "or"))


class TypeAndMode(NamedTuple):
    """A type, and the mode of it that does a job. `mode` is empty if any will do."""

    type: str
    mode: str = ""


@dataclass(frozen=True, slots=True)
class Job:
    """One row of `jobs.toml`."""

    words: tuple[str, ...]
    types: tuple[TypeAndMode, ...]


@cache
def all_jobs() -> list[Job]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    jobs = []
    for row in table["jobs"]:
        types = tuple(TypeAndMode(*name.split(":")) for name in row["types"].split())
        jobs.append(Job(tuple(row["words"].split()), types))
    return jobs


def types_for_word(word: str) -> list[TypeAndMode]:
    """Return the types, of any kind, that do the job that this word or compound names. The best come first."""
    return _types_by_word().get(_key_of(word), [])


def types_doing_job_of(block_type: str) -> list[TypeAndMode]:
    """Return the types, of any kind, that do a job that this type does. The best come first."""
    types: list[TypeAndMode] = []
    for job in all_jobs():
        if any(each.type == block_type for each in job.types):
            types += job.types
    return types


def split_words(text: str) -> list[str]:
    """Return the words of a sentence, or of a name in any case style, in lower case."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", text)]
    return [word for word in words if word not in _IGNORED_WORDS]


def stem_of(word: str) -> str:
    """Return a word without its ending, so that `moving` matches `moves`."""
    return re.sub(r"(?<=...)(ing|es|ed|(?<!s)s|e)$", "", word)


@cache
def _types_by_word() -> dict[str, list[TypeAndMode]]:
    types_by_word: dict[str, list[TypeAndMode]] = {}
    for job in all_jobs():
        for word in job.words:
            types_by_word.setdefault(_key_of(word), []).extend(job.types)
    return types_by_word


def _key_of(word: str) -> str:
    """Return the same text for `jumpPad`, `jump_pads` and `jumppad`."""
    return stem_of("".join(split_words(word)))
