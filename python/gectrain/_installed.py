"""Where the program and the library are. $GECTRAIN and $GECTRAIN_LIBRARY name those of another build."""

import os

HERE = os.path.dirname(os.path.abspath(__file__))


class Error(Exception):
    """A failure, with the message that the command would print."""


def program() -> str:
    return os.environ.get("GECTRAIN") or os.path.join(HERE, "bin", "gectrain")


def library() -> str:
    return os.environ.get("GECTRAIN_LIBRARY") or os.path.join(HERE, "bin", "libgectrain.so")
