"""The declarations of gectrain.h. ctypes releases the GIL for each call."""

from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_size_t,
    c_void_p,
)
from functools import cache

from . import _installed

NO_FLOOR = -1.0
Texts = POINTER(c_char_p)
ShouldStop = CFUNCTYPE(c_bool, c_void_p)


class Failure(Structure):
    _fields_ = (("message", c_char * 2048),)

    def as_error(self) -> _installed.Error:
        return _installed.Error(self.message.decode(errors="replace"))


class Settings(Structure):
    _fields_ = (
        ("device", c_char_p),
        ("language", c_char_p),
        ("threads", c_int),
        ("int8", c_bool),
        ("exact", c_bool),
    )


class Options(Structure):
    _fields_ = (
        ("lambda_", c_double),
        ("min_confidence", c_double),
        ("keep_words", Texts),
        ("keep_patterns", Texts),
        ("beam", c_int),
        ("tokenized", c_bool),
        ("edit_all", c_bool),
    )


class Edit(Structure):
    _fields_ = (
        ("start", c_size_t),
        ("end", c_size_t),
        ("start_code_point", c_size_t),
        ("end_code_point", c_size_t),
        ("replacement", c_char_p),
        ("type", c_char_p),
        ("confidence", c_double),
    )


class Result(Structure):
    _fields_ = (
        ("corrected", c_char_p),
        ("edits", POINTER(Edit)),
        ("n_edits", c_size_t),
        ("n_abandoned_lines", c_size_t),
        ("open_fence_line", c_size_t),
        ("n_foreign_sentences", c_size_t),
    )


@cache
def load() -> CDLL:
    library = CDLL(_installed.library())
    signatures: dict[str, tuple[type | None, list[type]]] = {
        "open": (c_void_p, [Texts, c_size_t, POINTER(Settings), POINTER(Failure)]),
        "close": (None, [c_void_p]),
        "lambda": (c_double, [c_void_p, c_char_p]),
        "min_confidence": (c_double, [c_void_p, c_char_p]),
        "correct_cancellable": (
            POINTER(Result),
            [c_void_p, c_char_p, c_char_p, POINTER(Options), ShouldStop, c_void_p, POINTER(Failure)],
        ),
        "result_free": (None, [POINTER(Result)]),
    }
    for name, (result, arguments) in signatures.items():
        function = getattr(library, f"gectrain_{name}")
        function.restype, function.argtypes = result, arguments
    return library
