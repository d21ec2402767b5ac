"""Stretches of source that are in doubt, searchable by offset."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from registry.readers.cpp.doubts import Doubt
from registry.readers.cpp.problems import Problem


class Hazard(NamedTuple):
    start: int
    end: int
    doubt: Doubt
    problem: Problem | None = None
    """Set where libclang reported it."""


class Hazards:
    """Those of one file."""

    def __init__(self, hazards: Iterable[Hazard]) -> None:
        self._all = sorted(hazards, key=lambda hazard: (hazard.start, -hazard.end))
        self._starts = [hazard.start for hazard in self._all]
        self._outer: list[int] = []
        """For each, the index of the one around it, or -1. They nest, as conditionals do."""
        for index, hazard in enumerate(self._all):
            outer = index - 1
            while outer >= 0 and self._all[outer].end < hazard.end:
                outer = self._outer[outer]
            self._outer.append(outer)

    def touching(self, start: int, end: int) -> list[Hazard]:
        first = bisect_left(self._starts, start)
        around, outer = [], first - 1
        while outer >= 0:
            if self._all[outer].end > start:
                around.append(self._all[outer])
            outer = self._outer[outer]
        return around[::-1] + self._all[first : bisect_left(self._starts, end)]
