"""Sets essays as Markdown, HTML, LaTeX or e-mail, with markup inside their sentences."""

import html
import random
import re
from collections.abc import Callable
from dataclasses import dataclass

WRAP_WIDTH = 72
WORDS_PER_SPAN, WORDS_PER_CODE = 12, 100

# A piece is some of a document, and the essay's text that it stands for.
Piece = tuple[str, str]


@dataclass
class Format:
    markup: str
    spans: tuple[tuple[str, str], ...] = ()
    code: tuple[str, str] | None = None
    paragraph: tuple[str, str] = ("", "\n\n")
    frame: tuple[str, str] = ("", "")
    escape: Callable[[str], str] = str
    unescape: Callable[[str], str] = str
    wraps: bool = True


def without_backslashes(text: str) -> str:
    return re.sub(r"\\(\W|_)", r"\1", text)


LATEX_NAMES = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "`": "'"}
FORMATS = {
    "plain text": Format("text", wraps=False),
    "wrapped text": Format("text"),
    "Markdown": Format(
        "markdown",
        spans=(("*", "*"), ("**", "**"), ("[", "](https://example.org/a)")),
        code=("`", "`"),
        frame=("---\ntitle: essays\n---\n\n", ""),
        escape=lambda c: "\\" + c if c in "\\`*_[]<>#|$~" else c,
        unescape=without_backslashes,
    ),
    "HTML": Format(
        "html",
        spans=(("<em>", "</em>"), ("<b>", "</b>"), ('<a href="/a">', "</a>")),
        code=("<code>", "</code>"),
        paragraph=("<p>", "</p>\n"),
        frame=("<!DOCTYPE html>\n<body>\n", "</body>\n"),
        escape=html.escape,
        unescape=html.unescape,
    ),
    "LaTeX": Format(
        "latex",
        spans=(("\\emph{", "}"), ("\\textbf{", "}"), ("\\index{a}", "")),
        code=("$", "$"),
        frame=("\\documentclass{article}\n\\begin{document}\n", "\\end{document}\n"),
        escape=lambda c: "\\" + c if c in "%$&#_{}" else LATEX_NAMES.get(c, c),
        unescape=lambda text: re.sub("``|''", '"', without_backslashes(text)),
    ),
    "e-mail": Format(
        "email",
        spans=(("*", "*"), ("_", "_")),
        code=("`", "`"),
        paragraph=("> Can you sends the next part?\n\n", "\n\n"),
        frame=("From: pat@example.org\nSubject: Re: essays\n\n", "-- \nPat\n"),
    ),
}


def set_word(word: str, form: Format, closer: str, dice: random.Random) -> tuple[list[Piece], str]:
    """The word's pieces, and what is to close the span that is open after it."""
    pieces = [(form.escape(character), character) for character in word]
    if form.code and not closer and word.isalpha() and dice.randrange(WORDS_PER_CODE) == 0:
        return [(word.join(form.code), word)], ""
    if form.spans and not closer and word.isalpha() and dice.randrange(WORDS_PER_SPAN) == 0:
        opener, closer = dice.choice(form.spans)
        pieces.insert(0, (opener, ""))
    return pieces, closer


def set_paragraph(text: str, form: Format, dice: random.Random) -> list[Piece]:
    pieces, closer, width = [(form.paragraph[0], "")], "", 0
    words = text.split()
    for word, following in zip(words, [*words[1:], ""], strict=True):
        own, closer = set_word(word, form, closer, dice)
        if closer and (not following.isalpha() or dice.randrange(2)):
            own, closer = [*own, (closer, "")], ""
        size = sum(len(written) for written, _ in own)
        if width:
            breaks = form.wraps and width + 1 + size > WRAP_WIDTH
            pieces.append(("\n" if breaks else " ", " "))
            width = 0 if breaks else width + 1
        pieces += own
        width += size
    return [*pieces, (form.paragraph[1], " ")]


def set_essays(paragraphs: list[str], form: Format) -> list[Piece]:
    dice = random.Random(1)
    body = [piece for text in paragraphs if text.strip() for piece in set_paragraph(text, form, dice)]
    return [piece for piece in [(form.frame[0], ""), *body, (form.frame[1], "")] if piece[0]]
