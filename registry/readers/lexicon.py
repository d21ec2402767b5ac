"""The comments, literals and tokens of C, as parts for regular expressions.

An unclosed comment or literal runs to its end rather than fail, which would be quadratic.
"""

SPLICE = r"\\[ \t\r]*\n"

BLOCK_COMMENT = r"/\*(?s:.*?)(?:\*/|\Z)"
LINE_COMMENT = r"//[^\n]*+"
PLAIN_COMMENT = rf"{BLOCK_COMMENT}|{LINE_COMMENT}"
"""As in the schema languages, where a backslash continues no line."""
COMMENT = rf"{BLOCK_COMMENT}|//(?:{SPLICE}|[^\n])*+"

ENCODING = r"(?:u8|[uUL])?"
RAW_STRING = r'R"(?P<fence>[^\s()\\]{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z)'
_STRING_START = r'"(?:\\(?s:.)|[^"\\\n])*+'
STRING = rf'{_STRING_START}"?'
CLOSED_STRING = rf'{_STRING_START}"'
QUOTED = rf"{STRING}|'(?:\\(?s:.)|[^'\\\n])*+'?"
CHARACTER = r"'(?:\\.|[^'\\\n]){1,10}'"
"""Unlike `QUOTED`, it takes no apostrophe in prose for the start of a literal."""

NUMBER = r"\d(?:[eEpP][+-]|'\w|[\w.])*+"
NAME = r"(?!\d)[\w$\x80-\xff]++"
"""Also in UTF-8 that is read as Latin-1."""
OPERATOR = r"::|<<|[<>=!]=|&&|\|\|"
"""Those of two characters that every reader takes whole."""

CLOSERS = {"(": ")", "[": "]", "{": "}"}

IF_WORDS = ("if", "ifdef", "ifndef")
ELSE_WORDS = ("elif", "elifdef", "elifndef", "else")
