"""Parsing a command's arguments."""

import argparse
from collections.abc import Callable, Sequence
from typing import NoReturn

from registry.errors import InputError
from tui.cli.commands import COMMANDS, is_option


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # With no width, argparse imports shutil for every argument, whether or not help is shown.
        super().__init__(prog, width=80)


class _Parser(argparse.ArgumentParser):
    searched_for = ""

    def error(self, message: str) -> NoReturn:
        word = self.searched_for
        hint = f" To look for the word: enumscope search {word}" if word else ""
        raise InputError(f"{message[:1].upper()}{message[1:]}. See: {self.prog} --help.{hint}")


def make_parser(name: str, configure: Callable[[argparse.ArgumentParser], None]) -> _Parser:
    summary, examples = COMMANDS[name]
    parser = _Parser(
        prog=f"enumscope {name}",
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog="examples:\n" + "\n".join(f"  enumscope {example}" for example in examples),
        formatter_class=_Formatter,
        allow_abbrev=False,
    )
    configure(parser)
    return parser


def parse_arguments(
    name: str, configure: Callable[[argparse.ArgumentParser], None], words: Sequence[str]
) -> argparse.Namespace:
    parser = make_parser(name, configure)
    if name != "search" and all(word == "--json" for word in words):
        parser.searched_for = name
    # argparse takes -0x5 and -5..3 for options. No real argument holds a NUL, so one can hide them.
    hidden = [
        "\0" + word if word.startswith("-") and not is_option(word) else word for word in words
    ]
    if "--" in hidden:
        at = hidden.index("--")
        hidden[at:] = ["\0" + word for word in hidden[at + 1 :]]
    args = parser.parse_intermixed_args(hidden)
    return argparse.Namespace(**{key: _revealed(value) for key, value in vars(args).items()})


def _revealed(value: object) -> object:
    if isinstance(value, list):
        return list(map(_revealed, value))
    return value.lstrip("\0") if isinstance(value, str) else value
