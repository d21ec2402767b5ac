"""What libclang's errors mean. It has no codes for them, so this is where their words are read."""

import enum
import re
from typing import NamedTuple

from registry.readers.cpp.doubts import Cause, Doubt


class Problem(enum.Enum):
    """Each with the pattern of its message. The first that matches holds."""

    NOT_FOUND = r"file not found"
    ENCODING = r"encoding is not supp"
    UNDECLARED_VALUE = r"undeclared identifier '([^']+)'"
    UNDECLARED_OTHER = r"(?:undeclared \w+|unknown type name|no (?:member|type) named) '(\w+)'"
    UNDEFINED_CALL = r"^function-like macro '(\w+)' is not defined"
    NO_CONSTANT = r"is not an integ|is not a constant"
    INCOMPLETE_TYPE = r"incomplete"
    MISSING_COMMA = r"^missing ','"
    REDEFINITION = r"^redefinition"
    OTHER = r""  # Matches every message.


UNDECLARED = (Problem.UNDECLARED_VALUE, Problem.UNDECLARED_OTHER)


class Diagnosis(NamedTuple):
    problem: Problem
    name: str
    """What is not declared or not defined."""
    doubt: Doubt


def diagnose(message: str) -> Diagnosis:
    problem, found = next(
        (problem, found) for problem in Problem if (found := re.search(problem.value, message))
    )
    name = found[1] if found.lastindex else ""
    if problem in UNDECLARED:
        doubt = Doubt(Cause.UNDECLARED, f"std::{name}" if "in namespace 'std'" in message else name)
    elif problem is Problem.NO_CONSTANT:
        doubt = Doubt(Cause.NO_CONSTANT)
    else:
        doubt = Doubt(Cause.ERROR, message)
    return Diagnosis(problem, name, doubt)
