#!/usr/bin/env python3
"""Writes the quickstart's corpus from model-written templates and word lists: make_sample.py [FOLDER]."""

import random
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path


def items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


NAMES = items("Anna, Ben, Clara, David, Emma, Omar, Lucy, Peter, Maria, Tom")
PEOPLE = items("brother, sister, friend, teacher, neighbour, cousin, doctor, student, driver, uncle")
DAYS = items("Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday")
CITIES = items("London, Paris, Rome, Madrid, Tokyo, Cairo")
PLACES = items("park, station, market, library, office, museum, beach, airport, cinema, hospital")
ROOMS = items("kitchen, garden, car, hall, garage, bedroom")
NUMBERS = items("two, three, four, five, six, ten")
PAST_TIMES = items("yesterday, last night, last week, last year, this morning")
HABITS = items("every day, every morning, every week, after work, at home")
HOW_OFTEN = items("always, often, never, usually, sometimes")
MOODS = items("happy, tired, busy, hungry, late, ready, quiet, kind")
LOOKS = items("old, new, small, big, expensive, cheap, unusual, nice")
TOPICS = items("music, history, football, science, art, tennis")
MODALS = items("can, will, should, must")

FOOD = items("apple, egg, orange, onion, banana, cake, pear, biscuit")
TEXTS = items("book, letter, email, article, poem, essay")
THINGS = items("bag, umbrella, ticket, phone, chair, envelope, lamp, key, camera, coat")
KITCHEN = items("cup, plate, bowl, spoon")

PREPOSITIONS = items("in, on, at, to, for, of")
# Matters of taste, changed only some of the time. They give lambda something to trade.
TASTES = {
    "big": ("large", "R:ADJ", 0.7),
    "nice": ("pleasant", "R:ADJ", 0.4),
    "often": ("frequently", "R:ADV", 0.6),
    "usually": ("normally", "R:ADV", 0.45),
    "very": ("really", "R:ADV", 0.35),
    "every": ("each", "R:DET", 0.2),
}
PAIRED_ADJECTIVES = [("good", "at"), ("interested", "in"), ("tired", "of"), ("keen", "on")]


@dataclass(frozen=True)
class Verb:
    base: str
    third: str
    past: str
    ing: str
    objects: tuple[str, ...]
    preposition: str


def verb(forms: str, objects: list[str], preposition: str = "") -> Verb:
    base, third, past, ing = forms.split()
    return Verb(base, third, past, ing, tuple(objects), preposition)


VERBS = [
    verb("eat eats ate eating", FOOD),
    verb("buy buys bought buying", FOOD + THINGS),
    verb("write writes wrote writing", TEXTS),
    verb("bring brings brought bringing", FOOD + THINGS),
    verb("take takes took taking", THINGS + KITCHEN),
    verb("sell sells sold selling", THINGS + FOOD),
    verb("wash washes washed washing", KITCHEN),
    verb("carry carries carried carrying", THINGS),
    verb("borrow borrows borrowed borrowing", THINGS),
    verb("finish finishes finished finishing", TEXTS),
    verb("go goes went going", PLACES, "to"),
    verb("walk walks walked walking", PLACES, "to"),
    verb("drive drives drove driving", PLACES, "to"),
    verb("listen listens listened listening", items("radio, news, song, teacher"), "to"),
    verb("wait waits waited waiting", items("bus, train, doctor, taxi"), "for"),
    verb("sit sits sat sitting", ROOMS, "in"),
]


@dataclass
class Word:
    """A correct word, and the ways to get it wrong, each with its ERRANT type."""

    text: str
    mistakes: list[tuple[str, str]] = field(default_factory=list)


Phrase = list[Word]


@dataclass
class Subject:
    words: Phrase
    is_singular: bool  # third person singular

    def agree(self, singular: str, plural: str) -> Phrase:
        right, wrong = (singular, plural) if self.is_singular else (plural, singular)
        return [Word(right, [(wrong, "R:VERB:SVA")])]

    def be(self) -> Phrase:
        if self.words[0].text == "I":
            return [Word("am", [("is", "R:VERB:SVA")])]
        return self.agree("is", "are")


def plain(text: str) -> Phrase:
    return [Word(word) for word in text.split()]


def proper(name: str) -> Phrase:
    return [Word(name, [(name.lower(), "R:ORTH")])]


def the() -> Phrase:
    return [Word("the", [("", "M:DET"), ("the the", "U:DET")])]


def indefinite(text: str) -> Phrase:
    right, wrong = ("an", "a") if text[0] in "aeiou" else ("a", "an")
    return [Word(right, [(wrong, "R:DET"), (wrong, "R:DET"), ("", "M:DET")]), *plain(text)]


class Grammar:
    """Draws correct sentences. Each mistake has one likely correction, so a tiny model can learn them all."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def subject(self) -> Subject:
        kind = self.random.randrange(6)
        owner, person = self.pick(["my", "our", "the", "her", "his"]), self.pick(PEOPLE)
        if kind == 0:
            return Subject(proper(self.pick(NAMES)), True)
        if kind == 1:
            return Subject(plain(self.pick(["he", "she"])), True)
        if kind == 2:
            return Subject(self.pick([proper("I"), plain("we"), plain("they"), plain("you")]), False)
        if kind == 3:
            return Subject(plain(f"{owner} {person}s"), False)
        return Subject(plain(f"{owner} {person}"), True)

    def preposition(self, right: str) -> Phrase:
        wrong = self.pick([other for other in PREPOSITIONS if other != right])
        slip = self.pick([("", "M:PREP"), (f"{right} {right}", "U:PREP")])
        return [Word(right, [(wrong, "R:PREP"), slip])]

    def counted(self, noun: str) -> Phrase:
        return [Word(self.pick(NUMBERS)), Word(f"{noun}s", [(noun, "R:NOUN:NUM")])]

    def complement(self, action: Verb) -> Phrase:
        noun = self.pick(action.objects)
        if action.preposition:
            return self.preposition(action.preposition) + the() + plain(noun)
        if noun in THINGS and self.random.random() < 0.3:
            return indefinite(f"{self.pick(LOOKS)} {noun}")
        return self.counted(noun) if self.random.random() < 0.45 else indefinite(noun)

    def on_day(self) -> Phrase:
        return [Word("on", [(self.pick(["in", "at"]), "R:PREP")]), *proper(self.pick(DAYS))]

    def infinitive(self) -> Phrase:
        action = self.pick(VERBS)
        return [Word(action.base, [(action.ing, "R:VERB:FORM")]), *self.complement(action)]

    def habit(self) -> Phrase:
        who, action = self.subject(), self.pick(VERBS)
        does = who.agree(action.third, action.base) + self.complement(action)
        if self.random.random() < 0.4:
            return who.words + plain(self.pick(HOW_OFTEN)) + does
        return who.words + does + plain(self.pick(HABITS))

    def past(self) -> Phrase:
        who, action, when = self.subject(), self.pick(VERBS), plain(self.pick(PAST_TIMES))
        present = action.third if who.is_singular else action.base
        clause = [*who.words, Word(action.past, [(present, "R:VERB:TENSE")]), *self.complement(action)]
        return when + clause if self.random.random() < 0.6 else clause + when

    def ongoing(self) -> Phrase:
        who, action = self.subject(), self.pick(VERBS)
        doing = [Word(action.ing, [(action.base, "R:VERB:FORM")]), *self.complement(action)]
        return who.words + who.be() + doing + plain(self.pick(["now", ""]))

    def wish(self) -> Phrase:
        who, wants = self.subject(), self.pick(["want", "need", "plan", "hope"])
        to = Word("to", [("", "M:VERB:FORM")])
        return [*who.words, *who.agree(f"{wants}s", wants), to, *self.infinitive()]

    def modal(self) -> Phrase:
        when = self.pick([self.on_day(), plain("tomorrow"), []])
        return self.subject().words + plain(self.pick(MODALS)) + self.infinitive() + when

    def question(self) -> Phrase:
        who = self.subject()
        opening = plain(self.pick(["why", "when", ""])) + who.agree("does", "do")
        return opening + who.words + self.infinitive() + plain("?")

    def denial(self) -> Phrase:
        who = self.subject()
        return who.words + who.agree("does", "do") + plain("not") + self.infinitive()

    def possession(self) -> Phrase:
        who, noun = self.subject(), self.pick(THINGS)
        what = self.pick([self.counted(noun), indefinite(f"{self.pick(LOOKS)} {noun}")])
        return who.words + who.agree("has", "have") + what

    def existence(self) -> Phrase:
        noun, there = self.pick(FOOD + THINGS + KITCHEN), Subject(plain("there"), self.random.random() < 0.5)
        what = indefinite(noun) if there.is_singular else self.counted(noun)
        return there.words + there.be() + what + self.preposition("in") + the() + plain(self.pick(ROOMS))

    def description(self) -> Phrase:
        who, (adjective, preposition) = self.subject(), self.pick(PAIRED_ADJECTIVES)
        mood = plain(f"very {self.pick(MOODS)} today")
        taste = plain(adjective) + self.preposition(preposition) + plain(self.pick(TOPICS))
        be = who.be()
        be[0].mistakes.append(("", "M:VERB"))
        return who.words + be + self.pick([mood, taste, taste])

    def home(self) -> Phrase:
        who, lives = self.subject(), self.pick(["live", "work"])
        city = self.preposition("in") + proper(self.pick(CITIES))
        return who.words + who.agree(f"{lives}s", lives) + city

    def sentence(self) -> Phrase:
        shapes: list[Callable[[], Phrase]] = [self.habit, self.past] * 3
        shapes += [self.ongoing, self.wish, self.modal, self.question, self.denial]
        shapes += [self.possession, self.existence, self.description, self.home]
        words = self.pick(shapes)()
        first = words[0]
        first.mistakes = [(wrong.capitalize(), kind) for wrong, kind in first.mistakes if kind != "R:ORTH"]
        first.text = first.text.capitalize()
        if not first.mistakes and self.random.random() < 0.25:
            first.mistakes = [(first.text.lower(), "R:ORTH")]
        return words if words[-1].text == "?" else words + plain(".")


@dataclass
class Pair:
    source: str
    target: str
    edits: list[str]

    def tsv(self) -> str:
        return f"{self.source}\t{self.target}\n"

    def m2(self) -> str:
        edits = self.edits or ["-1 -1|||noop|||-NONE-"]
        return f"S {self.source}\n" + "".join(f"A {edit}|||REQUIRED|||-NONE-|||0\n" for edit in edits) + "\n"


def spoil(words: Phrase, n_mistakes: int, rng: random.Random) -> Pair:
    places = [at for at, word in enumerate(words) if word.mistakes]
    chosen = rng.sample(places, min(n_mistakes, len(places)))
    if len(chosen) == 2 and abs(chosen[0] - chosen[1]) < 3:  # ERRANT might merge or realign them
        chosen.pop()
    source: list[str] = []
    target = [word.text for word in words]
    edits = []
    for at, word in enumerate(words):
        if at not in chosen:
            preferred, kind, chance = TASTES.get(word.text, ("", "", 0))
            if rng.random() < chance and all(abs(at - other) > 1 for other in chosen):
                edits.append(f"{len(source)} {len(source) + 1}|||{kind}|||{preferred}")
                target[at] = preferred
            source.append(word.text)
            continue
        wrong, kind = rng.choice(word.mistakes)
        correction = "" if kind.startswith("U:") else word.text
        edits.append(f"{len(source)} {len(source) + bool(wrong)}|||{kind}|||{correction}")
        source += wrong.split()
    return Pair(" ".join(source), " ".join(target), edits)


# Each with its correction, which the splits must not hold either.
TRY = {
    "My sister go to the market every day .": "My sister goes to the market every day .",
    "Yesterday Tom buys a umbrella .": "Yesterday Tom bought an umbrella .",
    "There are three apple in the kitchen .": "There are three apples in the kitchen .",
    "We want to writing a letter .": "We want to write a letter .",
    "Her friends is waiting to the bus .": "Her friends are waiting for the bus .",
}


def draw_pairs(grammar: Grammar, count: int, seen: set[str]) -> list[Pair]:
    pairs: list[Pair] = []
    while len(pairs) < count:
        words = grammar.sentence()
        pair = spoil(words, grammar.pick([0, 0, 0, 1, 1, 1, 1, 2, 2]), grammar.random)
        if 5 <= len(words) - 1 <= 12 and not {pair.source, pair.target} & seen:
            seen |= {pair.source, pair.target}
            pairs.append(pair)
    return pairs


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent / "sample"
    grammar, seen = Grammar(seed=1), {*TRY, *TRY.values()}
    files = {
        "dev.m2": [pair.m2() for pair in draw_pairs(grammar, 200, seen)],
        "test.m2": [pair.m2() for pair in draw_pairs(grammar, 100, seen)],
        "train.tsv": [pair.tsv() for pair in draw_pairs(grammar, 4000, seen)],
        "try.txt": [f"{source}\n" for source in TRY],
    }
    for name, records in files.items():
        (folder / name).write_text("".join(records), encoding="utf-8")


if __name__ == "__main__":
    main()
