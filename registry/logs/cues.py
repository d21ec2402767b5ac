"""The frameworks that a text names, and the releases that it gives."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import filterfalse, groupby
from typing import NamedTuple

from registry.logs.profiles import Profile

# The name "ace" ends in "aceRun", "ACEEngine" and "ace_run", but not in "acer" or "ACEROLA".
_WORD_END = re.compile(r"(?![A-Za-z])|(?<![A-Za-z])|(?<=[a-z])(?=[A-Z])|(?=[A-Z][a-z])")
_DOTTED = re.compile(r"\.[0-9]")
_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_REMEMBERED = 20_000
_LONGEST_REMEMBERED = 120


class Cue(NamedTuple):
    at: int
    """Its place in the text; negative for the scope, which stands in none."""
    text: str
    framework: str
    """Empty for a stranger: a library whose codes the catalog does not hold."""
    returns: str = ""
    """For the name of a function, the registry that its result belongs to."""


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of these words. As a tree of their letters, it fails fast."""
    branches = []
    for first, group in groupby(sorted(set(words), reverse=True), lambda word: word[:1]):
        rests = [word[1:] for word in group]
        rest = f"(?:{any_of(rests)})" if len(rests) > 1 else re.escape(rests[0])
        branches.append(re.escape(first) + rest)
    return "|".join(branches)


class Cues:
    def __init__(self, profiles: Mapping[str, Profile]) -> None:
        self._names: dict[str, list[str]] = {}
        for id, profile in profiles.items():
            for name in profile.cues:
                self._names.setdefault(name, []).append(id)
            for name in profile.strangers:
                self._names.setdefault(name, [""])
        self._harmless: set[bytes] = set()
        self._calls = {
            prefix: (id, f"{id}/{registry}")
            for id, profile in profiles.items()
            for prefix, registry in profile.calls.items()
        }
        self._versioned = {name: id for id, p in profiles.items() for name in p.versions}

    @cached_property
    def _name(self) -> re.Pattern[str]:
        return re.compile(f"(?<![a-z])(?=[a-z])(?:lib)?({any_of(self._names)})")

    @cached_property
    def _call(self) -> re.Pattern[str]:
        return re.compile(f"({any_of(self._calls)})[A-Z][a-z][A-Za-z0-9]{{1,60}}")

    @cached_property
    def _version(self) -> re.Pattern[str]:
        return re.compile(
            rf"(?<![a-z])({any_of(self._versioned)})"
            r"(?:[ _-]?(?:runtime )?version)?[ :=(*_-]{1,8}v?"
            r"([0-9]{1,4}(?:\.[0-9]{1,6}){1,3})(?![0-9]| ?(?:[mun]?s|[kmg]i?b)\b|%)"
        )

    @cached_property
    def _start(self) -> re.Pattern[bytes]:
        names = any_of(name.split()[0].translate(_ZEROS) for name in self._names)
        return re.compile(f"(?i:(?<![a-z])(?:lib)?(?:{names}))|{self._call.pattern}".encode())

    def _may_have_any(self, text: str) -> bool:
        """A log uses the same words over and over, so those that hold no cue are remembered."""
        words = text.encode().translate(_ZEROS).split()
        if not (new := set(filterfalse(self._harmless.__contains__, words))):
            return False
        harmless = {word for word in new if not self._start.search(word.replace(b"\\", b"/"))}
        if len(self._harmless) > _REMEMBERED:
            self._harmless.clear()
        self._harmless.update(word for word in harmless if len(word) <= _LONGEST_REMEMBERED)
        return harmless != new

    def find(self, text: str) -> list[Cue]:
        """From left to right."""
        if not self._may_have_any(text):
            return []
        calls = {
            match.start(): Cue(match.start(), match[0], *self._calls[match[1]])
            for match in self._call.finditer(text)
            if not text[match.start() - 1 : match.start()].isalpha()
        }
        names = [
            Cue(match.start(), text[match.start(1) : match.end()], framework)
            for match in self._name.finditer(text.lower().replace("\\", "/"))
            if match.start() not in calls and _WORD_END.match(text, match.end())
            for framework in self._names[match[1]]
        ]
        return sorted([*calls.values(), *names])

    def releases(self, line: str) -> Iterator[tuple[str, str]]:
        """Each framework whose version the line gives, with that version."""
        if _DOTTED.search(line):
            for name, version in self._version.findall(line.lower()):
                yield self._versioned[name], version
