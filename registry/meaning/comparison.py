"""Registries side by side: a row for each meaning."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from registry.catalog import Catalog
from registry.entry import ROLES, Entry, value_text
from registry.errors import InputError
from registry.meaning.definitions import define
from registry.meaning.labels import label_of, why_unlabelled
from registry.model import Registry

GAP = "—"


class Row(NamedTuple):
    meaning: str
    """Empty for an entry that is exactly nothing else, and so has a row to itself."""
    description: str
    cells: tuple[tuple[Entry, ...], ...]
    """For each registry, the entries that mean exactly this: none at a gap."""
    note: str
    """The remarks on its entries, or why its one entry has no exact meaning."""

    def record(self) -> dict[str, Any]:
        return {
            "meaning": self.meaning or None,
            "description": self.description,
            "note": self.note,
            "entries": [entry.record() for cell in self.cells for entry in cell],
        }


def compare(catalog: Catalog, registries: Sequence[Registry]) -> list[Row]:
    """Meanings in the order in which the registries bring them; then the entries without one."""
    _require_comparable(catalog, registries)
    by_meaning: dict[str, list[list[Entry]]] = {}
    alone = []
    for column, registry in enumerate(registries):
        for entry in sorted(registry, key=lambda entry: ROLES.index(entry.role)):
            exact, near, remark = label_of(catalog, entry)
            for key in exact:
                by_meaning.setdefault(key, [[] for _ in registries])[column].append(entry)
            if not exact and entry.role != "sentinel":
                verdict = f"Near {', '.join(near)}." if near else "No counterpart."
                cells = tuple((entry,) if at == column else () for at in range(len(registries)))
                alone.append(Row("", "", cells, f"{verdict} {remark}"))
    return [_row(catalog, key, columns) for key, columns in by_meaning.items()] + alone


def _row(catalog: Catalog, key: str, columns: Sequence[Sequence[Entry]]) -> Row:
    entries = [entry for column in columns for entry in column]
    remarked = {label_of(catalog, entry).remark: entry.name for entry in reversed(entries)}
    note = " ".join(f"{name}: {remark}" for remark, name in reversed(remarked.items()) if remark)
    return Row(key, define(entries[0].kind, key).describe(), tuple(map(tuple, columns)), note)


def _require_comparable(catalog: Catalog, registries: Sequence[Registry]) -> None:
    for registry in registries:
        if reason := why_unlabelled(catalog, registry.id, registry.kind):
            raise InputError(f"Cannot compare {registry.id} by meaning. {reason}")
        if registry.kind != (first := registries[0]).kind:
            kinds = f"{first.id} is of kind {first.kind}, {registry.id} of kind {registry.kind}"
            raise InputError(f"Only registries of one kind can be compared: {kinds}.")


def comparison_table(
    registries: Sequence[Registry], rows: Sequence[Row]
) -> tuple[list[str], list[list[str]]]:
    """Headings and rows for people: a column for each registry, with `NAME = VALUE` or a gap."""

    def text(cell: Sequence[Entry]) -> str:
        return ", ".join(f"{entry.name} = {value_text(entry.value)}" for entry in cell) or GAP

    return ["Meaning", *map(str, registries), "Note"], [
        [row.meaning or GAP, *map(text, row.cells), row.note] for row in rows
    ]


def comparison_sheet(
    registries: Sequence[Registry], rows: Sequence[Row]
) -> tuple[list[str], list[list[object]]]:
    """For programs and spreadsheets: a name and a value for each registry, empty at a gap."""

    def pair(cell: Sequence[Entry]) -> list[object]:
        values = list(dict.fromkeys("?" if e.value is None else e.value for e in cell))
        names = ", ".join(entry.name for entry in cell)
        return [names, values[0] if len(values) == 1 else ", ".join(map(str, values))]

    columns = [f"{registry} {part}" for registry in registries for part in ("name", "value")]
    return ["meaning", *columns, "note"], [
        [row.meaning, *(part for cell in row.cells for part in pair(cell)), row.note]
        for row in rows
    ]
