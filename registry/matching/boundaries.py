"""Where words start and end, for many names at once.

`registry.words` takes one name apart. Here digits stay with their word, so that int is no word of
INT8, and one call into C deals with a page of names.
"""

import re

# A lone leading capital stays with its word, so that float16 is no word of BFloat16.
_WORD_START = r"(?=[A-Z])(?:(?<=[a-z])|(?<=[A-Z0-9][A-Z0-9]|[a-z_][0-9])(?=.[a-z]))"
_PUNCTUATION = str.maketrans(dict.fromkeys("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", " "))


def has_humps(text: str) -> bool:
    return not (text.isupper() or text.islower())


def spaced(text: str) -> str:
    """Lower case, with a space on both sides of every word."""
    if has_humps(text):
        text = re.sub(_WORD_START, " ", text)
    return f" {text.lower().translate(_PUNCTUATION)} "


def squashed(text: str) -> str:
    """Without what stands between words."""
    return text.translate(_PUNCTUATION).replace(" ", "")


def words_pattern(text: str, *, loose: bool) -> re.Pattern[str]:
    """Finds `text` where it starts and ends as words do; if `loose`, also split into words."""
    # The look-behind follows the literal start, which lets the engine skip ahead to that.
    if loose and (letters := squashed(text)):
        start, *rest = map(re.escape, letters)
    else:
        start, rest = re.escape(text), []
    more = "".join(f"[ _]*+{letter}" for letter in rest)
    return re.compile(rf"{start}(?<![^\W_]{start}){more}(?![^\W_])")
