"""The `gectrain` command."""

import os
import signal
import sys

from ._installed import program


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(program(), [program(), *sys.argv[1:]])


if __name__ == "__main__":
    main()
