"""Follows a unit's directives in order, to find what a missing include could have changed.

Parsing again with each unknown macro flipped misses `#if A == 3 && B`, and takes a parse for each
macro. So libclang says which branches it took, and this says which of them were in doubt.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from registry.locations import read_bytes
from registry.readers.cpp import nesting, search
from registry.readers.cpp.conditions import Status, decide
from registry.readers.cpp.macros import Branch, Macro, Macros, parse_macro
from registry.readers.cpp.problems import Problem
from registry.readers.cpp.tokens import Directive, Source, Span, Token, as_text, source_of, split
from registry.readers.cpp.unit import Place, Unit
from registry.readers.lexicon import ELSE_WORDS, IF_WORDS

_INCLUDES = ("include", "include_next", "import")
# Set by a compiler for its platform or language, never by a header.
_PLATFORM = re.compile(
    r"""_WIN(32|64)|_MSC_\w+|_MSVC_\w+|_M_[A-Z0-9_]+|_AIX|RC_INVOKED|SWIG|__midl|__cplusplus
      |__(cpp|has|STDC|ARM|AVX|SSE|GNUC|clang|INTEL|MINGW|CUDACC|CUDA_ARCH|HIPCC|riscv|mips)\w*
      |__(APPLE|MACH|ANDROID|CYGWIN|EMSCRIPTEN|(Free|Net|Open)BSD|QNX(NTO)?|OBJC|ASSEMBLER|ASSEMBLY
         |KERNEL|NVCC|BORLANDC|ICCARM|CC_ARM|sun|linux|unix|wasm|arm|aarch64|i386|x86_64|powerpc(64)?
         |s390x?|sparc|hexagon|ILP32|LP64)(__)?""",
    re.VERBOSE,
)
_OF_STANDARD_HEADERS = re.compile(r"_\w+|E[A-Z0-9]+|SIG[A-Z]+|\w+_(MAX|MIN|ENDIAN)|BYTE_ORDER")
_MOST_ENTRIES, _DEEPEST = 50, 100


class Include(NamedTuple):
    file: str
    start: int
    end: int
    name: str
    quoted: bool
    target: str
    """The file that was read; "" when none was."""


class Directives:
    def __init__(self, unit: Unit) -> None:
        job = unit.job
        self.sources: dict[str, Source] = {job.file: source_of(job.text + job.probes)}
        """The files read, but for standard headers, which are trusted."""
        self.includes: list[Include] = []
        self.missing: list[Include] = []
        self.undecided: dict[str, list[Branch]] = defaultdict(list)
        self.entered_under: dict[str, Branch] = {}
        """Files that are included only from an undecided branch."""
        self.left_out: dict[str, list[Span]] = defaultdict(list)
        self.macros = Macros()
        self._unit = unit
        self._skipped = unit.skipped()
        self._state: dict[str, Macro] = {}
        self._unsure_until: dict[str, Branch] = {}
        self._open: list[Branch] = []
        self._entries: Counter[str] = Counter()
        self._mentions = Counter(unit.targets.values())
        self._once: set[str] = set()
        self._tokens: dict[str, list[Token]] = {}
        self.lacks_own = False
        """Whether something that may define any macro is missing."""
        self._lacks_standard = False
        self._unreadable = {
            place for place, diagnosis in unit.faults if diagnosis.problem is Problem.ENCODING
        }
        own = self._own_files()
        self._broken = dict(self._broken_conditions())
        self.macros.given = {name for name, file in unit.macro_files.items() if file not in own}
        for argument in job.arguments:
            if given := re.fullmatch(r"-D(\w+)(?:=(.*))?", argument):
                body = tuple(split("1" if given[2] is None else given[2]))
                self._state[given[1]] = Macro(given[1], None, body, Place("", 0))
        self._enter(job.file, 0)

    def tokens(self, file: str) -> list[Token]:
        """The tokens of a file that the compiler saw."""
        if file not in self._tokens:
            spans = _Spans(self.left_out[file] if self._entries[file] == 1 else [])
            tokens = self.sources[file].tokens
            self._tokens[file] = [t for t in tokens if not spans.cover(t.start, t.start)]
        return self._tokens[file]

    def _own_files(self) -> set[str]:
        """Loads the files that are reached without going through a standard header."""
        waiting = [self._unit.job.file]
        while waiting:
            file = waiting.pop()
            for directive in self.sources[file].directives:
                if directive.word not in _INCLUDES:
                    continue
                include = self._include(file, directive)
                trusted = search.is_standard(include.name) and search.is_installed(include.target)
                if include.target and include.target not in self.sources and not trusted:
                    self.sources[include.target] = source_of(_load(include.target))
                    waiting.append(include.target)
        return set(self.sources)

    def _broken_conditions(self) -> Iterator[tuple[Place, str]]:
        """Each #if that calls a macro which is not defined, and that macro."""
        for (file, offset), diagnosis in self._unit.faults:
            if diagnosis.problem is Problem.UNDEFINED_CALL and file in self.sources:
                directives = self.sources[file].directives
                at = bisect_right(directives, offset, key=lambda directive: directive.start)
                yield Place(file, directives[at - 1].start), diagnosis.name

    def _include(self, file: str, directive: Directive) -> Include:
        written = re.match(r'"([^"]*)"|<([^>]*)>|(\w*)', directive.rest)
        name = as_text("".join(written.groups(""))) if written else ""
        target = self._unit.targets.get(Place(file, directive.start), "")
        if any(f == file and directive.start <= at <= directive.end for f, at in self._unreadable):
            target = ""
        quoted = directive.rest.startswith('"')
        return Include(file, directive.start, directive.end, name, quoted, target)

    def _enter(self, file: str, depth: int) -> None:
        self._entries[file] += 1
        source = self.sources[file]
        directives = source.directives
        following = nesting.branch_ends(directives)
        job = self._unit.job
        written = source_of(job.text) if file == job.file else source
        guards = nesting.guards(written, nesting.branch_ends(written.directives))
        starts = {directives[index].start for index in guards}
        if any(following[index] >= len(written.directives) - 1 for index in guards):
            self._once.add(file)
        # A second visit skips all inside the guard, which says nothing about the first.
        skipped = _Spans([span for span in self._skipped[file] if span.start not in starts])
        levels: list[_Level] = []
        for index, directive in enumerate(directives):
            if directive.word in IF_WORDS:
                levels.append(_Level(levels[-1] if levels else None))
            if directive.word in (*IF_WORDS, *ELSE_WORDS, "endif"):
                if not levels:
                    continue
                if levels[-1].opened:
                    self._open.pop()
                if directive.word == "endif":
                    levels.pop()
                    continue
                after = following[index]
                end = directives[after].start if after < len(directives) else len(source.text)
                taken = not skipped.cover(directive.start, min(end + 1, len(source.text) - 1))
                self._branch(file, directive, end, levels[-1], taken, index in guards)
            elif not levels or levels[-1].possible:
                self._act(file, directive, levels[-1] if levels else _Level(None), depth)
        del self._open[len(self._open) - sum(level.opened for level in levels) :]

    def _branch(
        self, file: str, directive: Directive, end: int, level: "_Level", taken: bool, guard: bool
    ) -> None:
        outer = level.outer or _Level(None)
        level.opened = level.active = level.possible = False
        if outer.possible and not level.settled:
            holds, unknown = decide(nesting.condition(directive), self._status)
            unknown = unknown or self._broken.get(Place(file, directive.start), "")
            if file == self._unit.job.file and directive.start > len(self._unit.job.text):
                unknown = ""  # The #ifdef around a probe.
            elif guard:
                taken, unknown = holds is not False, ""
            elif self._mentions[file] > 1 and file not in self._once:
                # libclang lists the skips of all visits to a file together.
                taken = not level.done and (taken if holds is None else holds)
            level.active = outer.active and taken
            if not unknown and outer.active and not level.done:
                holds = taken
            level.unknown = unknown or level.unknown
            level.settled, level.done = holds is True, level.done or level.active
            level.possible = level.active or (
                holds is not False and (bool(level.unknown) or not outer.active)
            )
        level.branch = outer.branch
        if level.possible and level.unknown:
            level.branch = Branch(file, directive.start, end, level.active, level.unknown)
            level.opened = True
            self._open.append(level.branch)
            self.undecided[file].append(level.branch)
        if outer.active and not level.active:
            self.left_out[file].append(Span(directive.end, end))

    def _act(self, file: str, directive: Directive, level: "_Level", depth: int) -> None:
        if directive.word in ("define", "undef") and (macro := parse_macro(directive, file)):
            self._define(macro._replace(branch=level.branch, active=level.active))
        elif directive.word == "pragma" and directive.rest.startswith("once"):
            self._once.add(file)
        elif directive.word == "error" and level.active:
            self.lacks_own = True  # The file is meant to be read after another, or with a -D.
        elif popped := re.match(r"pop_macro\W+(\w+)", directive.rest):
            self._state.pop(popped[1], None)
        elif directive.word in _INCLUDES and level.active:
            include = self._include(file, directive)
            self.includes.append(include)
            if not include.target:
                self._miss(include)
            elif (target := include.target) in self.sources:
                if not self._open:
                    self.entered_under.pop(target, None)
                elif not self._entries[target]:
                    self.entered_under[target] = self._open[-1]
                again = target not in self._once and self._entries[target] < _MOST_ENTRIES
                if depth < _DEEPEST and (again or not self._entries[target]):
                    self._enter(target, depth + 1)

    def _define(self, macro: Macro) -> None:
        name = macro.name
        self.macros.add(macro)
        if macro.active:
            self._state[name] = macro
        if self._open:
            self._unsure_until[name] = self._open[-1]
        else:
            self._unsure_until.pop(name, None)

    def _miss(self, include: Include) -> None:
        self.missing.append(include)
        if search.is_standard(include.name):
            self._lacks_standard = True
        else:
            self.lacks_own = True
            self._state = {n: macro for n, macro in self._state.items() if macro.body is not None}

    def _status(self, name: str) -> Status:
        branch = self._unsure_until.get(name)
        if branch and not (branch.taken and branch in self._open):
            return Status(None, unsure=True)
        if macro := self._state.get(name):
            return Status(macro.body is not None, macro.body, macro.parameters or ())
        if name in self.macros.given:
            return Status(True)
        if name.startswith("__has_"):
            return Status(True, unsure=self.lacks_own)
        lacking = self.lacks_own or (self._lacks_standard and _OF_STANDARD_HEADERS.fullmatch(name))
        if lacking and (name.startswith("__cpp_lib") or not _PLATFORM.fullmatch(name)):
            return Status(None, unsure=True)
        return Status(False)


class _Level:
    """One conditional, while its branches are gone through."""

    def __init__(self, outer: "_Level | None") -> None:
        self.outer = outer
        self.active = True
        """The compiler took this branch."""
        self.possible = True
        """It did, or might have."""
        self.done = False
        """The compiler has taken a branch."""
        self.settled = False
        """No later branch can be taken."""
        self.unknown = ""
        self.branch: Branch | None = None
        self.opened = False


class _Spans:
    def __init__(self, spans: list[Span]) -> None:
        spans = sorted(spans)
        self._starts = [span.start for span in spans]
        self._reach = list(accumulate((span.end for span in spans), max))

    def cover(self, start: int, end: int) -> bool:
        index = bisect_right(self._starts, start)
        return index > 0 and self._reach[index - 1] > end


def _load(file: str) -> str:
    try:
        return re.sub(r"\r(?!\n)", "\n", read_bytes(file).decode("latin-1"))
    except OSError:
        return ""
