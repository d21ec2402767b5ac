"""Splits source into tokens and directives, without expanding anything.

Source is held as bytes read as Latin-1, so that an index into it is one of libclang's offsets.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from registry.readers.lexicon import (
    CLOSERS,
    COMMENT,
    ENCODING,
    NAME,
    NUMBER,
    OPERATOR,
    QUOTED,
    RAW_STRING,
    SPLICE,
)

_DIRECTIVE = rf"\#(?:{SPLICE}|{COMMENT}|{QUOTED}|[^\n])*+"
# `+=` stays two tokens, so that a search for arithmetic or for an assignment finds it.
_CODE = rf"{ENCODING}(?:{RAW_STRING}|{QUOTED})|{NAME}|{NUMBER}|{OPERATOR}|>>|[^\s\\]"
_TOKENS = re.compile(rf"{COMMENT}|{_DIRECTIVE}|(?P<code>{_CODE})", re.ASCII)
_WORDS = re.compile(rf"{COMMENT}|(?P<code>{_CODE})", re.ASCII)
_DIRECTIVES = re.compile(
    rf"{COMMENT}|(?P<directive>{_DIRECTIVE})|{RAW_STRING}|{QUOTED}|{NUMBER}", re.ASCII
)
_SPLICE = re.compile(SPLICE)
_PARTS = re.compile(rf"#(?:\s|{COMMENT})*+(\w*)\s*(.*)", re.DOTALL | re.ASCII)


class Span(NamedTuple):
    start: int
    end: int


class Token(NamedTuple):
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Directive(NamedTuple):
    word: str
    rest: str
    start: int
    end: int


class Source:
    """One file's text, split when first asked for."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def directives(self) -> list[Directive]:
        found = []
        for match in _DIRECTIVES.finditer(self.text):
            if match["directive"] and (parts := _PARTS.match(_SPLICE.sub("", match[0]))):
                found.append(Directive(parts[1], parts[2], *match.span()))
        return found

    @cached_property
    def tokens(self) -> list[Token]:
        """All but comments and directives, in every branch of a conditional."""
        return [Token(m[0], m.start()) for m in _TOKENS.finditer(self.text) if m["code"]]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_span(self, offset: int) -> Span:
        starts, line = self._line_starts, self.line(offset)
        return Span(starts[line - 1], starts[line] if line < len(starts) else len(self.text))


@lru_cache(maxsize=256)
def source_of(text: str) -> Source:
    """Includes recur from parse to parse and from file to file."""
    return Source(text)


def as_bytes(text: str) -> str:
    return text.encode("utf-8", "replace").decode("latin-1")


def as_text(data: str) -> str:
    return data.encode("latin-1").decode("utf-8", "replace")


def split(text: str) -> list[str]:
    """The tokens of a short text, such as the rest of a directive."""
    return [match[0] for match in _WORDS.finditer(text) if match["code"]]


def is_name(word: str) -> bool:
    return (word[0].isalpha() or word[0] in "_$" or word[0] > "\x7f") and word[-1] not in "\"'"


def index_at(tokens: Sequence[Token], offset: int) -> int:
    """The index of the first token that starts at or after `offset`."""
    return bisect_left(tokens, offset, key=lambda token: token.start)


def between(tokens: Sequence[Token], start: int, end: int) -> Sequence[Token]:
    return tokens[index_at(tokens, start) : index_at(tokens, end)]


def partners(tokens: Sequence[Token]) -> dict[int, int]:
    """The index of the closing bracket for that of each opening one that has one."""
    found = {}
    waiting: dict[str, list[int]] = {closer: [] for closer in CLOSERS.values()}
    for index, (text, _) in enumerate(tokens):
        if text in CLOSERS:
            waiting[CLOSERS[text]].append(index)
        elif opened := waiting.get(text):
            found[opened.pop()] = index
    return found


def blank(text: str, tokens: Iterable[Token]) -> str:
    """The text without those tokens, and with everything else at the same offset."""
    data = bytearray(text, "latin-1")
    for token in tokens:
        data[token.start : token.end] = b" " * len(token.text)
    return data.decode("latin-1")
