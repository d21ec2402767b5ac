"""Takes out of a file the unknown macros that keep libclang from seeing its enums.

Every change keeps all offsets. One that could hide members or a value leaves a hazard behind.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from registry.readers.cpp.evidence import Evidence, Hazard
from registry.readers.cpp.outline import Item, Outline, Piece, Shape
from registry.readers.cpp.tokens import Token, as_text, blank, is_name, split
from registry.readers.cpp.unit import Place
from registry.words import split_words

UNKNOWN_BASE = "$"
"""Replaces an enum's unknown underlying type. One character fits in the place of any name."""

_ATTRIBUTE = re.compile(
    r"(?i)deprec|obsolete|availab|attr|unused|nodiscard|annotat|experimental|visib|declspec"
    r"|(^|_)(api|export|import|dll|public|packed|since|builtin|extensib\w*)(_|$)"
)
# Common in members' own names too, so these tell only on a macro that follows a member.
_REMARK = re.compile(
    r"(?i)(^|_)(hidden|internal|private|legacy|removed|retired|old|beta|preview|unstable|introduced"
    r"|unsupported|warn\w*|u?meta|doc|note|swift_name)(_IN|_SINCE|_MSG)?$"
)
_LIST = re.compile(r"(?i)for_?each|for_?all|(^|_)(list|table|values|members|entries|items|x)(_|$)")
_STARTERS = frozenset(
    split("""enum typedef namespace class struct union template extern static constexpr inline
    using public private protected""")
)
_KEYWORDS = _STARTERS.union(
    split("""const volatile signed unsigned short long int char bool void float double auto final
    friend virtual explicit mutable register return else do case new sizeof operator typename
    alignas decltype export thread_local __attribute__ __declspec __extension__ __inline
    __inline__ _Alignas _Pragma""")
)


class Repair(NamedTuple):
    text: str
    stubs: str
    """Definitions for the prelude."""
    hazards: tuple[Hazard, ...]
    """Where something was taken out that may have declared members, or given a value."""
    dropped: tuple[Token, ...]


def is_attribute(name: str) -> bool:
    return bool(_ATTRIBUTE.search(name))


def is_list(name: str) -> bool:
    return bool(_LIST.search(name))


def stubbed_lists(prelude: str) -> set[str]:
    """The unknown list macros that a repair has turned into members of their own name."""
    return set(re.findall(r"(?m)^#define (\S+?)(?:\(\.\.\.\))? \1,$", prelude))


def first_word(name: str) -> str:
    found = re.match(r"_*(?:[^_]+_|[a-z]+)", name)
    return found[0] if found else name


def repair(evidence: Evidence, loose_bases: set[int]) -> Repair:
    """`loose_bases` has the offsets of the enums whose underlying type is not to be trusted."""
    return _Repairer(evidence, loose_bases).run()


class _Repairer:
    def __init__(self, evidence: Evidence, loose_bases: set[int]) -> None:
        self.evidence, self.loose_bases = evidence, loose_bases
        self.file = evidence.unit.job.file
        self.outline = evidence.outline(self.file)
        self.macros = evidence.directives.macros
        self.dropped: list[Token] = []
        self.hazards: list[Hazard] = []
        self.bases: list[int] = []
        self.stubs: dict[str, str] = {}
        self.decorations = {
            self.name(item.pieces[1])
            for shape in self.outline.shapes
            for item in self.outline.items(shape.opening)
            if item.equals is not None and len(item.pieces) == 2
        }
        """A macro that stands between a member and its `=` gives no value, there or elsewhere."""

    def run(self) -> Repair:
        for shape in self.outline.shapes:
            self.head(shape)
            self.body(shape)
            if self.outline.text(shape.closing) == "}":
                self.tail(shape)
        self.statements()
        text = list(blank(self.evidence.unit.job.text, self.dropped))
        for offset in self.bases:
            text[offset] = UNKNOWN_BASE
        stubs = "".join(f"#define {name}{rest}\n" for name, rest in self.stubs.items())
        if self.bases:
            stubs += f"typedef long long {UNKNOWN_BASE};\n"
        return Repair("".join(text), stubs, tuple(self.hazards), tuple(self.dropped))

    def name(self, piece: Piece) -> str:
        return self.outline.text(piece.first)

    def is_macro(self, piece: Piece) -> bool:
        place = Place(self.file, self.outline.offset(piece.first))
        return self.macros.expands(self.name(piece), place)

    def is_unknown(self, piece: Piece) -> bool:
        return self.name(piece) not in _KEYWORDS and not self.is_macro(piece)

    def drop(self, first: int, stop: int) -> None:
        # The probes come after the file's text, and are not to be repaired.
        size = len(self.evidence.unit.job.text)
        self.dropped += [token for token in self.outline.tokens[first:stop] if token.end <= size]

    def keep_one_name(self, pieces: Sequence[Piece]) -> None:
        """Of `API Name ATTRIBUTE(1)`, keeps the name."""
        names = [piece for piece in pieces if self.is_unknown(piece) and not piece.is_call]
        kept = max(
            names,
            key=lambda piece: (
                not is_attribute(self.name(piece)) or not self.name(piece).isupper(),
                not self.name(piece).startswith("__"),
                not self.name(piece).isupper(),
                piece.first,
            ),
            default=None,
        )
        for piece in pieces:
            name = self.name(piece)
            if piece == kept or name in _KEYWORDS:
                continue
            if self.is_unknown(piece) or (kept and not self.macros.closure([name]) & {":", "{"}):
                self.drop(*piece)

    def head(self, shape: Shape) -> None:
        outline = self.outline
        start, end = outline.offset(shape.keyword), outline.offset(shape.opening)
        if (
            self.evidence.doubt_in(self.file, start, end + 1, (start, end))
            or sum(map(self.is_unknown, shape.pieces)) > 1
        ):
            self.keep_one_name(shape.pieces)
        if self.is_nameless(shape):
            self.drop(*shape.pieces[0])
        if shape.colon is None or shape.colon + 1 == shape.opening:
            return
        broken = self.evidence.fault_in(self.file, start, end + 1) and not self.is_plain_type(shape)
        if broken or start in self.loose_bases:
            self.drop(shape.colon + 1, shape.opening)
            self.bases.append(outline.offset(shape.colon + 1))

    def is_nameless(self, shape: Shape) -> bool:
        """In `typedef enum PACKED {...} name;`, the attribute would compile as the enum's name."""
        if len(shape.pieces) != 1 or self.outline.text(shape.keyword - 1) != "typedef":
            return False
        tag, typedef = self.name(shape.pieces[0]), self.outline.text(shape.closing + 1)
        return (
            self.evidence.directives.lacks_own
            and self.is_unknown(shape.pieces[0])
            and (tag.isupper() or tag.startswith("__"))
            and is_attribute(tag)
            and is_name(typedef)
            and not is_attribute("_".join(split_words(typedef)))
        )

    def is_plain_type(self, shape: Shape) -> bool:
        base = self.outline.tokens[(shape.colon or 0) + 1 : shape.opening]
        return all(re.fullmatch(r"u?int\d+_t|std|::", t.text) or t.text in _KEYWORDS for t in base)

    def tail(self, shape: Shape) -> None:
        pieces, after = self.outline.pieces(shape.closing + 1, 4)
        names = {self.name(piece) for piece in pieces}
        is_decorated = len(pieces) > 1 or any(piece.is_call for piece in pieces)
        if is_decorated and self.outline.text(after) in (";", ",") and not names & _STARTERS:
            self.keep_one_name(pieces)

    def body(self, shape: Shape) -> None:
        items = self.outline.items(shape.opening)
        usual = {first_word(self.name(item.pieces[0])) for item in items if len(item.pieces) == 1}
        for item in items:
            for piece in filter(self.is_macro, item.pieces):
                self.stub_attributes(piece)
                self.stub_lists(piece)
            if len(item.pieces) > 1 or (item.pieces and item.pieces[0].is_call):
                self.item(item, usual)

    def item(self, item: Item, usual: set[str]) -> None:
        """Tells the member from attributes, which may go, and from lists, which leave a gap."""
        outline, line = self.outline, self.evidence.directives.sources[self.file].line
        member = max(
            (piece for piece in item.pieces if not piece.is_call and not self.is_macro(piece)),
            key=lambda piece: (
                first_word(self.name(piece)) in usual,
                not is_attribute(self.name(piece)),
                not is_list(self.name(piece)),
                not self.name(piece).isupper(),
                line(outline.offset(piece.first)),
                -piece.first,
            ),
            default=None,
        )
        for piece in item.pieces:
            name, start = self.name(piece), outline.offset(piece.first)
            if piece == member or name in _KEYWORDS:
                continue
            follows = member is not None and piece.first > member.first
            if self.is_macro(piece):
                if follows and is_attribute(name) and "=" not in self.macros.closure([name]):
                    self.drop(*piece)
                continue
            self.drop(*piece)
            if follows and not is_list(name) and (item.equals is not None or self.decorates(piece)):
                continue
            note = f"{as_text(name)} is not defined, and may stand for members or a value"
            self.hazards.append(Hazard(start, start + 1, note))
        if member is None and all(map(self.is_unknown, item.pieces)):
            self.drop(item.first, item.stop + (outline.text(item.stop) == ","))

    def decorates(self, piece: Piece) -> bool:
        """Whether an unknown macro after a member gives it no value, and declares no other."""
        name, arguments = self.name(piece), self.outline.tokens[piece.first + 2 : piece.stop - 1]
        is_text = len(arguments) == 1 and arguments[0].text.endswith('"')
        line = self.evidence.directives.sources[self.file].line
        is_beside = len({line(self.outline.offset(piece.first - back)) for back in (0, 1)}) == 1
        is_remark = is_beside and (is_text or bool(_REMARK.search(name)))
        return name in self.decorations or is_attribute(name) or is_remark

    def stub_lists(self, use: Piece) -> None:
        """Makes one member of an unknown list in a known one: `#define ALL(X) X(a) MORE(X) X(b)`.

        That member is then in doubt, and so is all that counts on from it.
        """
        for word in self.macros.closure([self.name(use)]):
            for macro in self.macros.by_name.get(word, ()):
                body = Outline([Token(text, 0) for text in macro.body or ()])
                pieces, after = body.pieces(0)
                known = (self.macros.by_name, self.macros.given, _KEYWORDS, macro.parameters or ())
                unknown = [p for p in pieces if not any(body.text(p.first) in k for k in known)]
                if after == len(body.tokens) and any(p.is_call for p in {*pieces} - {*unknown}):
                    for piece in unknown:
                        name = body.text(piece.first)
                        self.stubs.setdefault(name, f"{'(...)' * piece.is_call} {name},")

    def stub_attributes(self, use: Piece) -> None:
        """Defines away an unknown attribute after a name in a macro: `#define X(n) n OLD_API,`."""
        written = [token.text for token in self.outline.tokens[use.first : use.stop]]
        for word in self.macros.closure(written):
            for macro in self.macros.by_name.get(word, ()):
                body = [*(macro.body or ()), ""]
                for before, name, after in zip(body, body[1:], body[2:], strict=False):
                    parameters = macro.parameters or ()
                    decorates = before in parameters and after in ("=", ",", "(")
                    known = (self.macros.by_name, self.macros.given, _KEYWORDS, parameters)
                    if decorates and is_attribute(name) and not any(name in each for each in known):
                        self.stubs[name] = "(...)" if after == "(" else ""

    def statements(self) -> None:
        """`BEGIN_NAMESPACE enum ...`, `typedef API enum ...` and `class API Name {`."""
        outline, index = self.outline, 0
        bodies = {shape.opening: shape.closing for shape in outline.shapes}
        while index < len(outline.tokens):
            before = outline.text(index - 1)
            if before in ("class", "struct", "union", "namespace"):
                pieces, after = outline.pieces(index, 4)
                heads_body = outline.text(after) in ("{", ":") and outline.text(index - 2) != "enum"
                if heads_body and len(pieces) > 1 and self.is_broken(pieces, after):
                    self.keep_one_name(pieces)
            elif before in (";", "{", "}", ":", "typedef"):
                index = max(index, self.leading_macros(index) - 1)
            index = bodies.get(index, index) + 1

    def is_broken(self, pieces: Sequence[Piece], after: int) -> bool:
        """Whether `struct A b {` is a head with an attribute, and not a variable or function."""
        first, last = self.name(pieces[0]), pieces[-1]
        if self.is_macro(pieces[0]):
            start, end = self.outline.offset(pieces[0].first), self.outline.offset(after)
            return bool(self.evidence.fault_in(self.file, start, end + 1))
        if last.is_call and not self.name(last).isupper():
            return False
        return first.isupper() or is_attribute(first) or self.name(last).isupper()

    def leading_macros(self, index: int) -> int:
        """Drops the run of macros that stands before a declaration; returns the index after it."""
        run: list[Piece] = []
        while self.outline.text(index) not in _KEYWORDS:
            pieces, after = self.outline.pieces(index, 1)
            if not pieces or self.name(pieces[0]) in _KEYWORDS:
                return index
            run += pieces
            index = after
        if self.outline.text(index) in _STARTERS:
            for piece in run:
                start = self.outline.offset(piece.first)
                if self.is_unknown(piece) or (
                    self.evidence.fault_in(self.file, start, start + 1)
                    and not self.macros.closure([self.name(piece)]) & {"{", "}", ";"}
                ):
                    self.drop(*piece)
        return index
