"""Known messages: a template from assets/messages, and the search for them in a line.

A template is not a regular expression, so that none can stall: each placeholder has a bounded
length, and what follows a gap is tried once and never given back.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from registry.logs.words import NUMBER

_SKIPPED = {
    "word": r"[^ ]{0,80}?",
    "call": r"(?-i:[A-Z])\w{2,60}+",
    "number": NUMBER,
    "text": r".{0,240}?",
}
# A shorter word may be rare among the messages, but is not in a log.
_TELLING = 6
_PLACEHOLDER = re.compile(r"\{([\w./|-]+)\}")
_ONLY_LETTERS = bytes(byte if bytes([byte]).isalpha() else 32 for byte in range(256)).lower()


class Origin(NamedTuple):
    """What the wordings of one group have in common."""

    source: str
    """The upstream file that prints them."""
    shared: bool = False
    """Whether other programs print the same words."""
    doubt: str = ""
    """Why the name is never certain, if it is not."""
    after: str = ""
    within: int = 40
    """`after` has to stand at most so many characters before the number, on any line."""


class Message:
    """One wording. `{Name}` or `{framework/Name}` is a number of that registry; `|` adds others."""

    def __init__(self, framework: str, template: str, origin: Origin) -> None:
        self.framework = framework
        self.template = template
        self.origin = origin
        parts = _PLACEHOLDER.split(template)
        self._literals, self._placeholders = parts[::2], parts[1::2]
        self.slots = [
            [id if "/" in id else f"{framework}/{id}" for id in placeholder.split("|")]
            for placeholder in self._placeholders
            if placeholder not in _SKIPPED
        ]
        """For each number to name, the registries that it may belong to."""
        self.is_open = not self._literals[-1]
        """Whether it ends in a placeholder, so that any text may run on after it."""
        # Letters that touch a placeholder may be only a part of a word in the line.
        apart = _PLACEHOLDER.sub("*", template.lower())
        self.words = frozenset(re.findall(r"(?<![a-z*])[a-z]+(?![a-z*])", apart))

    @property
    def lead_in(self) -> str:
        """The words that stand right before one of its numbers; empty when none do."""
        for literal, placeholder in zip(self._literals, self._placeholders, strict=False):
            is_number = placeholder == "number" or placeholder not in _SKIPPED
            if is_number and (found := re.search(r"[a-z][^0-9]*\W$", literal.lower())):
                return " ".join(_words(found[0])[-2:])
        return ""

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        word_start = r"(?<![a-z])" if self.template[0].isalpha() else ""
        stretches = [word_start + _loose(self._literals[0])]
        for placeholder, literal in zip(self._placeholders, self._literals[1:], strict=True):
            if placeholder in ("text", "word"):
                stretches.append("")
            stretches[-1] += _SKIPPED.get(placeholder, f"({NUMBER})") + _loose(literal)
        return re.compile(stretches[0] + "".join(f"(?>{s})" for s in stretches[1:]), re.I)


def _words(text: str) -> list[str]:
    return text.encode().translate(_ONLY_LETTERS).decode().split()


def _loose(literal: str) -> str:
    """Releases, padding and pasting change the spaces in a message."""
    spaced = re.sub(r" ?([:=,]) ?", r" \1 ", literal)
    return r"[ \t]{0,48}+".join(map(re.escape, spaced.split(" ")))


class Match(NamedTuple):
    """A known message, and the registries that it gives for one of its numbers."""

    message: Message
    registries: list[str]

    @property
    def frameworks(self) -> list[str]:
        """The one that prints it, and those that own the number."""
        return [self.message.framework, *(id.partition("/")[0] for id in self.registries)]


class Messages:
    """Finds the messages in a line, and compiles only those whose words are all there."""

    def __init__(self, messages: Iterable[Message]) -> None:
        self._order = {message: at for at, message in enumerate(messages)}
        uses = Counter(word for message in self._order for word in message.words)
        self._by_rarest: dict[str, list[Message]] = {}
        for message in self._order:
            rarest = min(
                message.words, key=lambda word: (len(word) < _TELLING, uses[word], -len(word), word)
            )
            self._by_rarest.setdefault(rarest, []).append(message)
        self._keys = frozenset(self._by_rarest)

    def find(self, line: str) -> Iterator[tuple[tuple[int, int], Match]]:
        """The span of each number that a message holds. Longer wordings come first."""
        words = set(_words(line))
        if not (keys := words.intersection(self._keys)):
            return
        possible = [m for key in keys for m in self._by_rarest[key] if m.words <= words]
        for message in sorted(possible, key=lambda m: (-len(m.words), self._order[m])):
            for match in message.pattern.finditer(line):
                for group, registries in enumerate(message.slots, 1):
                    yield match.span(group), Match(message, registries)
