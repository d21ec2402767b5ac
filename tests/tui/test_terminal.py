"""The installed command in a real pseudo-terminal."""

import base64
import os
import shlex
import signal
import sys

import pytest

if sys.platform == "win32":
    pytest.skip("needs a pseudo-terminal", allow_module_level=True)

from tests.terminal import ENUMSCOPE, Terminal

ENTER_SCREEN, LEAVE_SCREEN = b"\x1b[?1049h", b"\x1b[?1049l"


def test_search_copy_and_quit():
    with Terminal(ENUMSCOPE) as terminal:
        terminal.until("Quit")
        terminal.send("/mnn half\ry")
        terminal.until(f"\x1b]52;c;{base64.b64encode(b'DataType_DT_HALF').decode()}")
        terminal.send("q")
        assert terminal.status() == 0


def test_pick_in_a_command_substitution():
    line = f'echo "got $({shlex.quote(ENUMSCOPE)} browse --pick in:mnn/NetSource 3)."'
    with Terminal("sh", "-c", line) as terminal:
        terminal.until("Quit")
        terminal.send("\r")
        assert terminal.until("got NetSource_ONNX.")


def test_files_open_without_being_stored(tmp_path, home):
    (tmp_path / "a b.proto").write_text("enum Tide { EBB = 0; FLOOD = 77; }")
    with Terminal(ENUMSCOPE, "browse", "--pick", "77", "--from", str(tmp_path)) as terminal:
        terminal.until("(yours)")
        terminal.send("\r")
        assert terminal.status() == 0
        assert b"FLOOD" in terminal.output.rpartition(LEAVE_SCREEN)[2]
    assert not list(home.iterdir())


def test_a_look_up_is_aligned_and_coloured():
    with Terminal(ENUMSCOPE, "in:mnn/NetSource", "0..1", "is:member") as terminal:
        terminal.status()
        assert b"\x1b[1mNetSource_CAFFE" in terminal.output
    with Terminal(ENUMSCOPE, "in:mnn/NetSource", "0..1", "is:member", NO_COLOR="1") as terminal:
        terminal.status()
        heading, *rows = terminal.output.decode().splitlines()
        assert [row.index("mnn/") for row in rows] == [heading.index("Registry")] * 2
        assert "\x1b" not in heading


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_the_browser_keeps_its_columns_on_a_console_without_its_signs(encoding):
    with Terminal(ENUMSCOPE, "browse", "mnn", "19", PYTHONIOENCODING=encoding) as terminal:
        terminal.until("Quit")
        terminal.send("q")
        assert terminal.status() == 0
        assert b"> cuda" in terminal.output
        assert b"\\u" not in terminal.output


BROKEN = """
from tui.screens.browser import Browser
Browser.action_sort = lambda self: 1 / 0
from tui.cli import main
raise SystemExit(main([]))
"""


@pytest.mark.parametrize(("how", "status"), [("ctrl+c", 0), ("sigterm", 143), ("error", 2)])
def test_the_terminal_is_restored(how, status):
    import termios

    with Terminal(sys.executable, "-c", BROKEN) as terminal:
        terminal.until("Quit")
        if how == "sigterm":
            terminal.child.kill(signal.SIGTERM)
        else:
            terminal.send("\x03" if how == "ctrl+c" else "s")
        terminal.until(LEAVE_SCREEN.decode())
        terminal.until_quiet(60)
        modes = termios.tcgetattr(terminal.child.fileno())[3]
        assert modes & termios.ECHO and modes & termios.ICANON
        assert terminal.status() == status
        assert terminal.output.rfind(LEAVE_SCREEN) > terminal.output.rfind(ENTER_SCREEN)
        assert b"Traceback" not in terminal.output


def test_a_key_typed_ahead_keeps_the_query():
    with Terminal(ENUMSCOPE, "browse", "--pick", "in:mnn/NetSource", "3") as terminal:
        terminal.until(ENTER_SCREEN.decode())
        os.write(terminal.child.fileno(), b"j")
        terminal.until("Quit")
        terminal.send("\r")
        assert terminal.status() == 0
        assert b"NetSource_ONNX" in terminal.output.rpartition(LEAVE_SCREEN)[2]
