"""How well entries match, as one byte an entry: lower is better.

Bytes let a keystroke grade 50,000 entries with a handful of calls into C and no loop in Python.
An entry's grade for a query is the sum of its grades for the terms.
"""

# Text.
SAME_CASE = 0
WHOLE_NAME = 1
WHOLE_PRINTED = 2
WORD = 3
SUBSTRING = 4
WHOLE_ID = 5
ID_WORD = 6
ID_SUBSTRING = 7
NOTE = 8

# Numbers. Far apart, so that no other term can lift a lesser reading above a better one.
VALUE = 0
OTHER_SIGN = 12
COMPOSED = 24
DIGITS = 25

# A term that is only matched fuzzily is so for every entry, so these need not follow the others.
TYPO_NAME = 0
TYPO_WORD = 1
TYPO_SUBSTRING = 2
TYPO_ID = 3
SUBSEQUENCE = 4

WORST_TERM = 46
MISS = 127
_WORST_SUM = MISS - 1 - WORST_TERM
_CAP = bytes(MISS if total >= MISS else min(total, _WORST_SUM) for total in range(256))


def summed(*terms: bytes | bytearray) -> bytes:
    """Byte by byte, in one addition of large integers. No sum may pass 255."""
    return sum(map(int.from_bytes, terms)).to_bytes(len(terms[0]))


def add(total: bytes, term: bytes) -> bytes:
    """Both must hold: a miss in either is a miss."""
    return summed(total, term).translate(_CAP)


def where(flags: bytes, grade: int) -> bytes:
    """This grade for each 1, and a miss for each 0."""
    return flags.translate(bytes([MISS, grade]).ljust(256))


def any_hit(grades: bytes) -> bool:
    return grades.count(MISS) < len(grades)


def better_than(grades: bytes, grade: int) -> int:
    """The number of entries that match better."""
    return len(grades.translate(None, bytes(range(grade, 256))))
