"""A model in this process."""

import math
import os
import threading
import weakref
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from ctypes import Array, c_char_p
from functools import partial
from typing import Literal

from . import _library
from ._installed import Error
from ._results import Edit, Result

Setting = Literal["precision", "balance", "recall", "plain"]
Markup = Literal["text", "markdown", "latex", "html", "email"]

# A shorter text is done before anyone could interrupt it.
LONG_TEXT = 1000


def encoded(text: str) -> bytes:
    if "\0" in text:
        raise Error("the text has a NUL character")
    return text.encode(errors="surrogatepass")


def listed(texts: Iterable[str] | str) -> "Array[c_char_p]":
    items = [encoded(text) for text in ([texts] if isinstance(texts, str) else texts)]
    return (c_char_p * (len(items) + 1))(*items, None)


def interruptibly(work: Callable[[threading.Event], Result]) -> Result:
    """Python handles Ctrl-C only between its own steps, so the main thread must not be the one in C."""
    stop = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        try:
            return pool.submit(work, stop).result()
        finally:
            stop.set()


class Corrector:
    """A model, or several as an ensemble. Threads may share it, and it can be sent to other processes."""

    def __init__(
        self,
        *paths: str | os.PathLike[str],
        device: str = "auto",
        language: Literal["english", "neutral"] | None = None,
        threads: int = 0,
        int8: bool = False,
        exact: bool = False,
    ) -> None:
        whole = [os.path.abspath(path) if os.path.exists(path) else os.fspath(path) for path in paths]
        self._open_again = partial(
            Corrector, *whole, device=device, language=language, threads=threads, int8=int8, exact=exact
        )
        library, failure = _library.load(), _library.Failure()
        names = (c_char_p * len(paths))(*map(os.fsencode, paths))
        settings = _library.Settings(
            encoded(device), encoded(language) if language else None, threads, int8, exact
        )
        self._model = library.gectrain_open(names, len(paths), settings, failure)
        if not self._model:
            raise failure.as_error()
        weakref.finalize(
            self, library.gectrain_close, self._model
        ).atexit = False  # a thread may still use it

    def __reduce__(self) -> tuple[Callable[[], "Corrector"], tuple[()]]:
        return self._open_again, ()

    def setting(self, name: Setting) -> tuple[float, float]:
        """Its λ and its floor of confidence."""
        library = _library.load()
        value = library.gectrain_lambda(self._model, encoded(name))
        if math.isnan(value):
            raise Error(f"the model has no '{name}' setting; give a number, or run gectrain sweep")
        return value, max(library.gectrain_min_confidence(self._model, encoded(name)), 0.0)

    def correct(
        self,
        text: str,
        lambda_: float | Setting = "balance",
        *,
        min_confidence: float | None = None,
        markup: Markup = "text",
        keep: Iterable[str] = (),
        keep_patterns: Iterable[str] = (),
        beam: int = 0,
        tokenized: bool = False,
        edit_all: bool = False,
    ) -> Result:
        """As `gectrain correct`. Many lines in one call are faster than a call for each."""
        value, floor = (
            self.setting(lambda_) if isinstance(lambda_, str) else (lambda_, self.setting("balance")[1])
        )
        floor = floor if min_confidence is None else min_confidence
        if not value:
            raise Error("lambda must be above 0")
        options = _library.Options(
            value, floor or _library.NO_FLOOR, listed(keep), listed(keep_patterns), beam, tokenized, edit_all
        )
        work = partial(self._correct, text, markup, options)
        return interruptibly(work) if len(text) > LONG_TEXT else work(None)

    def _correct(
        self, text: str, markup: str, options: _library.Options, stop: threading.Event | None
    ) -> Result:
        library, failure = _library.load(), _library.Failure()
        should_stop = _library.ShouldStop(lambda _: stop.is_set()) if stop else _library.ShouldStop()
        pointer = library.gectrain_correct_cancellable(
            self._model, encoded(text), encoded(markup), options, should_stop, None, failure
        )
        if not pointer:
            raise failure.as_error()
        try:
            found = pointer.contents
            edits = [
                Edit(
                    e.start_code_point,
                    e.end_code_point,
                    e.replacement.decode(),
                    e.type.decode(),
                    e.confidence,
                )
                for e in found.edits[: found.n_edits]
            ]
            return Result(
                text, found.corrected.decode(), edits, found.n_abandoned_lines, found.n_foreign_sentences
            )
        finally:
            library.gectrain_result_free(pointer)
