"""A conversion, written out for people."""

from collections.abc import Sequence
from typing import NamedTuple

from registry.entry import Entry, other_releases_text, value_text
from registry.meaning.equivalence import Relation

HEADINGS = ("Match", "Name", "Value", "Registry", "Release", "Why", "Other releases")


class Row(NamedTuple):
    """The text under each of `HEADINGS`."""

    match: str
    name: str
    value: str
    registry: str
    release: str
    why: str
    other_releases: str

    def by_heading(self) -> dict[str, str]:
        return dict(zip(HEADINGS, self, strict=True))


def source_text(entry: Entry) -> str:
    return f"{entry.name} = {value_text(entry.value)} in {entry.registry}@{entry.release}"


def counterpart_rows(found: Sequence[Relation]) -> list[Row]:
    """Where the exact ones all share one meaning, their rows do not repeat it."""
    is_obvious = len({relation.meaning for relation in found if relation.meaning}) == 1
    return [
        Row(
            relation.match,
            relation.entry.name,
            value_text(relation.entry.value),
            relation.entry.registry,
            relation.entry.release,
            relation.remarks if is_obvious else relation.why,
            other_releases_text(relation.entry),
        )
        for relation in found
    ]
