"""The `enumscope` program: what concerns the whole process."""

import gc
import sys


def run() -> None:
    # A command makes few cycles. Looking for them, and once more at exit, is a tenth of a look-up.
    gc.set_threshold(50_000)
    from tui.cli import main

    status = main()
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    run()
