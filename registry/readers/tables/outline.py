"""The shape of a file: which brackets pair, and where its functions and namespaces are."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from registry.readers.lexicon import CLOSERS
from registry.readers.tables.expressions import LONGEST, text_of
from registry.readers.tables.tokens import INCLUDED, tokenize

TEXT_TYPE = re.compile(r"(?i)char|str(?!uct)|text$|auto")
_OPENERS = {closer: opener for opener, closer in CLOSERS.items()}
_NOT_FUNCTIONS = {"noexcept", "throw", "__attribute__", "__declspec", "decltype", "alignas"}
_CONTROL = {"switch", "if", "for", "while", "catch"}
_NOT_TYPES = {"return", "case", "else", "goto", "throw", "new", "delete", "const"}
_DEEPEST_SCOPE = 32


class Code:
    """A file's tokens. Spans of them are ranges."""

    def __init__(self, text: str) -> None:
        tokens, includes, self._macros, self.remarks = tokenize(text)
        self.includes = tuple(includes)
        self.words = [token[0] for token in tokens]
        self.lines = [token[1] for token in tokens]
        self.branches = [token[2] for token in tokens]
        self.partner = self._pair_brackets()

    @cached_property
    def constants(self) -> set[str]:
        """The names of its macros, and of its variables that are given a value."""
        named = (at - 1 for at, word in enumerate(self.words) if word == "=")
        return self._macros | {self.words[at] for at in named if self.type_before(at)}

    @cached_property
    def using(self) -> frozenset[str]:
        lines = (self.until_semicolon(at) for at, word in enumerate(self.words) if word == "using")
        return frozenset(w for words in map(self.short, lines) if "=" not in words for w in words)

    @cached_property
    def context(self) -> frozenset[str]:
        included = set(re.findall(r"\w+", " ".join(self.includes)))
        spaces = {b for a, b in pairwise(self.words) if a == "namespace"}
        spaces |= {a for a, b in pairwise(self.words) if b == "::"}
        return frozenset(word.lower() for word in spaces | included)

    def _pair_brackets(self) -> dict[int, int]:
        """Both ways. A brace that is never closed, as in an excerpt, runs to the end."""
        partner: dict[int, int] = {}
        opened: list[int] = []
        for at, word in enumerate(self.words):
            if word in CLOSERS:
                opened.append(at)
            elif word in _OPENERS:
                while word == "}" and opened and self.words[opened[-1]] != "{":
                    opened.pop()
                if opened and self.words[opened[-1]] == _OPENERS[word]:
                    partner[at] = opened.pop()
                    partner[partner[at]] = at
        return partner | {at: len(self.words) for at in opened if self.words[at] == "{"}

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def short(self, span: range) -> list[str]:
        """The words of a span, or none where it is too long for a simple expression."""
        return self.words[span.start : span.stop] if len(span) <= LONGEST else []

    def inside(self, opener: int) -> range:
        return range(opener + 1, self.partner.get(opener, opener))

    def level(self, span: range) -> Iterator[int]:
        """The places in a span that are not within further brackets; openers are among them."""
        at = span.start
        while at < span.stop:
            yield at
            at = max(at, self.partner.get(at, at)) + 1

    def split(self, span: range, separator: str) -> list[range]:
        cuts = [at for at in self.level(span) if self.words[at] == separator]
        return [
            range(a + 1, b) for a, b in pairwise([span.start - 1, *cuts, span.stop]) if b > a + 1
        ]

    def until_semicolon(self, start: int) -> range:
        span = range(start, min(start + LONGEST, len(self.words)))
        return range(start, next((at for at in self.level(span) if self.words[at] == ";"), start))

    def name_before(self, end: int) -> str:
        """The qualified name whose last word is just before `end`."""
        start = end - 1
        if not self.word(start).isidentifier():
            return ""
        while (
            self.word(start - 1) == "::"
            and self.word(start - 2).isidentifier()
            and self.word(start - 2) not in _NOT_TYPES
            and end - start < LONGEST
        ):
            start -= 2
        return "".join(self.words[start:end])

    def type_before(self, variable: int) -> str:
        """The type with which the word at `variable` is declared, or nothing."""
        end = variable
        while self.word(end - 1) in ("&", "*", "const") and variable - end < 6:
            end -= 1
        name = self.name_before(end)
        return "" if name in _NOT_TYPES else name


class Function:
    def __init__(self, code: Code, name: str, result: str, parameters: int, body: int) -> None:
        self._code = code
        *self.owners, self.name = name.split("::")
        self.result = result
        self.line = code.lines[parameters]
        self.parameters = code.inside(parameters)
        self.body = code.inside(body)

    @property
    def gives_text(self) -> bool:
        return bool(TEXT_TYPE.search(self.result)) or self.name == "operator<<"

    @cached_property
    def types(self) -> dict[str, str]:
        """The declared type of each parameter and local variable."""
        code = self._code
        found: dict[str, str] = {}
        for span, ends in ((self.parameters, (",", ")", "=")), (self.body, ("=", ";", "{"))):
            for at in span:
                declared = code.word(at + 1) in ends and code.words[at].isidentifier()
                if declared and (name := code.type_before(at)):
                    found.setdefault(code.words[at], name)
        return found

    @cached_property
    def assigned(self) -> dict[str, list[range]]:
        """What each variable is set to, in order."""
        code = self._code
        found: dict[str, list[range]] = {}
        for at in self.body:
            if code.words[at] == "=":
                found.setdefault(code.words[at - 1], []).append(code.until_semicolon(at + 1))
            elif code.words[at] in ("(", "{") and code.type_before(at - 1):
                found.setdefault(code.words[at - 1], []).append(code.inside(at))
        return found

    @cached_property
    def returns(self) -> list[range]:
        """What it may return, with both arms of a `?:`."""
        code = self._code
        found = []
        for at in self.body:
            if code.words[at] == "return":
                *_, arms = code.split(code.until_semicolon(at + 1), "?") or [range(0)]
                found += code.split(arms, ":")
        return found

    @cached_property
    def compared(self) -> frozenset[str]:
        code = self._code
        names = set()
        for at in self.body:
            if code.words[at] == "==":
                last = at + 1
                while code.word(last + 1) == "::":
                    last += 2
                names |= {code.word(at - 1), code.word(last)}
        return frozenset(names)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self._code.words[self.body.start : self.body.stop])

    def text(self, span: range) -> str | None:
        """The text of an expression, which may be a variable that is set once."""
        words = self._code.short(span)
        if len(words) == 1 and len(values := self.assigned.get(words[0], [])) == 1:
            words = self._code.short(values[0])
        empty = words in (["{", "}"], ["std", "::", "string", "(", ")"])
        return "" if empty else text_of(words)


Region = tuple[range, tuple[str, ...], Function | None]
"""A function's body or an initialiser outside any, and the scopes around it."""


def _function(code: Code, head: list[int], body: int) -> Function | None:
    """The function that the words at `head` declare, if they do."""
    found = None
    words = [code.words[at] for at in head]
    for index, (at, word) in enumerate(zip(head, words, strict=True)):
        before = code.word(at - 1)
        if word == ":" and found:
            break
        if word != "(" or before in _NOT_FUNCTIONS:
            continue
        if before == "]" and index > 2 and words[index - 2] == "=":
            found = words[index - 3], "", at
        elif code.word(at - 2) == "operator":
            found = f"operator{before}", "", at
        elif before == ">" and "<" in (near := words[max(index - 12, 1) : index]):
            name = head[index - 1 - near[::-1].index("<")]  # A specialisation, `name<T>(`.
            found = code.word(name - 1), code.type_before(name - 1), at
        elif before.isidentifier() and before not in _CONTROL:
            start = at - 1 - 2 * code.name_before(at).count("::")
            found = code.name_before(at), code.type_before(start), at
    if found is None or code.word(body - 1) == "=":
        return None
    return Function(code, *found, body)


def _scope(words: list[str]) -> tuple[str, ...] | None:
    """The names that a namespace or class adds; None for any other use of braces."""
    if words[-2:-1] == ["extern"]:
        return ()
    for at in reversed(range(len(words))):
        if words[at] == "namespace":
            return tuple(word for word in words[at + 1 :] if word.isidentifier())
        if words[at] in ("=", "["):
            return None
        if words[at] == "(" and words[at - 1] not in _NOT_FUNCTIONS:
            return None
        if words[at] in ("class", "struct", "union"):
            rest = [word for word in words[at + 1 :] if word != "final"]
            return tuple(rest[: rest.index(":") if ":" in rest else None][-1:])
    return None


def regions(
    code: Code, span: range, scope: tuple[str, ...] = (), depth: int = 0
) -> Iterator[Region]:
    head: list[int] = []
    for at in code.level(span):
        if code.words[at] == "{":
            words = [code.words[place] for place in head]
            inner = _scope(words)
            if inner is not None and depth < _DEEPEST_SCOPE:
                yield from regions(code, code.inside(at), scope + inner, depth + 1)
            elif function := _function(code, head, at):
                yield function.body, (*scope, *function.owners), function
            else:
                yield range(head[0] if head else at, code.partner[at]), scope, None
        if code.words[at] in ("{", ";", "}", INCLUDED):
            head = []
        else:
            head.append(at)
