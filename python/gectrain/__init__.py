"""Grammatical error correction: correct text with a model, detect errors, score a system, and train."""

from ._commands import Word, detect, fetch, run, score
from ._corrector import Corrector
from ._installed import Error
from ._results import Edit, Result

__all__ = ["Corrector", "Edit", "Error", "Result", "Word", "detect", "fetch", "run", "score"]
