"""What correcting gives."""

from dataclasses import dataclass
from html import escape

REMOVED = "<del style='color:#b3261e;background:#fdeceb' title='{}'>{}</del>"
ADDED = "<ins style='color:#0d6b43;background:#dff5e8;text-decoration:none' title='{}'>{}</ins>"


@dataclass(frozen=True)
class Edit:
    """`source[start:end]` gives way to `replacement`."""

    start: int
    end: int
    replacement: str
    type: str
    confidence: float


@dataclass(frozen=True)
class Result:
    source: str
    corrected: str
    edits: list[Edit]
    abandoned_lines: int = 0
    foreign_sentences: int = 0

    def __str__(self) -> str:
        return self.corrected

    def _repr_html_(self) -> str:
        parts, done = [], 0
        for edit in self.edits:
            title = escape(f"{edit.type}, {edit.confidence:.0%}")
            parts.append(escape(self.source[done : edit.start]))
            for form, text in ((REMOVED, self.source[edit.start : edit.end]), (ADDED, edit.replacement)):
                parts.append(form.format(title, escape(text)) if text else "")
            done = edit.end
        parts.append(escape(self.source[done:]))
        # MathJax would take what lies between two dollar signs for a formula.
        return (
            f"<div class='tex2jax_ignore mathjax_ignore' style='white-space:pre-wrap'>{''.join(parts)}</div>"
        )
