"""Members that may be none: an undefined list macro without arguments compiles as one member."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from registry.readers.cpp.evidence import Evidence
from registry.readers.cpp.guesses import is_list, prefix_of
from registry.readers.cpp.macros import parse_macro
from registry.readers.cpp.tokens import between, index_at, split

if TYPE_CHECKING:
    from registry.readers.cpp.layout import Slot

_COUNT = re.compile(r"(^|_)(N|NR|NB|NUM|NUMBER|COUNT|MAX|MIN|LAST|END|SIZE|TOTAL|NO|NONE)(_|$)")
_EXTENSION = re.compile(r"(^|_)(EXTRA|EXTENSIONS|MORE|OPS|CODES|TYPES|KINDS|ENUMS|IDS|DEFS)(_|$)")
_PLURAL = re.compile(r"[A-Z]\w*[^SUIAO_]S")
_PLAINLY_A_LIST = re.compile(r"FOR_?EACH_|X_?MACRO|_(ENUM_VALUES|ENUMERATORS)$")
_MAYBE_A_LIST = ("_LIST", "_MEMBERS", "_ENTRIES")


def list_macros(
    slots: "Sequence[Slot]", evidence: Evidence, file: str, start: int, end: int
) -> set[str]:
    """The names among the members of the enum from `start` to `end` that look like one."""
    found = set(evidence.repairs.lists)
    if not evidence.directives.lacks_own:
        return found
    candidates = [
        slot
        for slot in slots
        if not slot.assigned and slot.name.isupper() and not _COUNT.search(slot.name)
        if not slot.generated or _is_whole_body(slot, evidence, file)
    ]
    unused = _unused_callbacks(evidence, file, start, end)
    prefixes = Counter(prefix_of(slot.name) for slot in slots)
    capitals = sum(slot.name.isupper() for slot in slots)
    lacks_list = any(_may_hold_list(each.name) for each in evidence.directives.missing)
    tested = _tested(evidence, file, start, end)
    for slot in candidates:
        name = slot.name
        odd = "_" in name and prefixes[prefix_of(name)] == 1
        listlike = is_list(name) or bool(_EXTENSION.search(name))
        is_called = any(
            slot.after <= offset < slot.start or (offset < start and (odd or listlike))
            for offset in unused
        )
        # All the others start alike, or there are none.
        is_alone = len(prefixes) <= 2 != len(slots) and bool(_PLURAL.fullmatch(name))
        stands_out = odd and (listlike or capitals == 1 < len(slots) or is_alone)
        is_named_so = _PLAINLY_A_LIST.search(name) or (lacks_list and name.endswith(_MAYBE_A_LIST))
        # A list brings its own commas.
        is_bare = name.endswith(_MAYBE_A_LIST) and _alone_lacks_comma(slot, slots, evidence, file)
        if is_called or stands_out or is_named_so or is_bare or name in tested:
            found.add(name)
    return found


def _may_hold_list(include: str) -> bool:
    return bool(re.search(r"(?i)lists?\.\w+$|x_?macro|\.(def|inc)$", include))


def _is_whole_body(slot: "Slot", evidence: Evidence, file: str) -> bool:
    """Whether a macro that stands for nothing but this name put it there."""
    written = between(evidence.outline(file).tokens, slot.start, slot.start + 1)
    macros = evidence.directives.macros.by_name.get(written[0].text, ()) if written else ()
    return any(macro.body == (slot.name,) != (macro.name,) for macro in macros)


def _alone_lacks_comma(
    slot: "Slot", slots: "Sequence[Slot]", evidence: Evidence, file: str
) -> bool:
    """Whether it is the last, with a line to itself and no comma."""
    source = evidence.directives.sources[file]
    line = source.line_span(slot.start)
    return slot is slots[-1] and len(between(source.tokens, *line)) == 1


def _tested(evidence: Evidence, file: str, start: int, end: int) -> set[str]:
    """The names that the directives inside the enum take for macros."""
    directives = evidence.directives.sources[file].directives
    first, last = (bisect_right(directives, at, key=lambda d: d.start) for at in (start, end))
    asked = (each for each in directives[first:last] if each.word in ("ifdef", "if", "undef"))
    return {word for each in asked for word in split(each.rest)}


def _unused_callbacks(evidence: Evidence, file: str, start: int, end: int) -> list[int]:
    """The offsets of function-like macros, in an enum or just before it, that it does not use."""
    outline, directives = evidence.outline(file), evidence.directives.sources[file].directives
    opening = index_at(outline.tokens, start)
    opening -= outline.text(opening - 1) == "typedef"
    lead = outline.tokens[opening - 1].end if opening else 0
    first, last = (bisect_right(directives, at, key=lambda d: d.start) for at in (lead - 1, end))
    if any(each.word == "include" and each.start > start for each in directives[first:last]):
        return []
    callbacks = [
        macro
        for directive in directives[first:last]
        if directive.word == "define"
        and (macro := parse_macro(directive, file))
        and macro.parameters
        and macro.body
        and (macro.body[-1] == "," or directive.start > start)
    ]
    used = evidence.words(file, start, end) if callbacks else set()
    return [macro.place.offset for macro in callbacks if macro.name not in used]
