#!/usr/bin/env python3
"""Sets gectrain's edit extraction against official ERRANT, which must be installed with en_core_web_sm."""

import argparse
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import errant
from spacy.tokens import Doc

Edits = dict[tuple[int, str, str], list[str]]  # (sentence, span, correction): types

# Model-written: for each rule, words that reach it. An entry is text/lemma/tag/upos/dep.
THEMES = [
    "cat/cat/NN/NOUN/nsubj cats/cat/NNS/NOUN/dobj "
    "Cat/Cat/NNP/PROPN/poss 's/'s/POS/PART/case '/'/POS/PART/case",
    "the/the/DT/DET/det The/the/DT/DET/det a/a/DT/DET/det that/that/IN/SCONJ/mark what/what/WP/PRON/dobj",
    "eat/eat/VB/VERB/xcomp eats/eat/VBZ/VERB/ccomp ate/eat/VBD/VERB/conj eating/eat/VBG/VERB/xcomp",
    "eaten/eat/VBN/VERB/acl eated/eat/VBD/VERB/conj "
    "to/to/TO/PART/aux has/have/VBZ/AUX/aux eat/eat/VB/VERB/acl",
    "was/be/VBD/AUX/auxpass were/be/VBD/AUX/aux be/be/VB/AUX/aux 're/be/VBP/AUX/aux am/be/VBP/AUX/aux",
    "ca/can/MD/AUX/aux can/can/MD/AUX/aux wo/will/MD/AUX/aux n't/not/RB/PART/neg no/no/DT/DET/det",
    "sub/sub/AFX/ADJ/amod -/-/HYPH/PUNCT/punct way/way/NN/NOUN/pobj subway/subway/NN/NOUN/pobj",
    ",/,/,/PUNCT/punct ./././PUNCT/punct we/we/PRP/PRON/nsubj We/we/PRP/PRON/nsubj $/$/$/SYM/nmod",
    "big/big/JJ/ADJ/amod bigger/big/JJR/ADJ/acomp more/more/RBR/ADV/advmod bigs/big/NNS/NOUN/dobj",
    "good/good/JJ/ADJ/acomp well/well/RB/ADV/advmod goodness/goodness/NN/NOUN/attr god/god/UH/INTJ/intj",
    "in/in/IN/ADP/prep on/on/RP/ADP/prt I/I/PRP/PRON/nsubj It/it/NN/NOUN/dep one/one/CD/NUM/nummod",
    "your/your/PRP$/PRON/poss yours/yours/NNS/NOUN/attr you/you/PRP/PRON/pobj yuo/yuo/NN/NOUN/dep",
    "after/after/IN/ADP/prep later/later/RB/ADV/advmod alter/alter/VB/VERB/conj late/late/JJ/ADJ/amod",
    "though/though/IN/SCONJ/mark thought/think/VBD/VERB/conj "
    "through/through/RB/ADV/dep tough/tough/JJ/ADJ/amod",
    "other/other/JJ/ADJ/amod another/another/DT/DET/det "
    "all/all/PDT/DET/predet everything/everything/NN/PRON/dobj",
    "nation/nation/NN/NOUN/dobj national/national/JJ/ADJ/amod natoin/natoin/NN/NOUN/dep naïve/naïve/FW/X/dep",
]


def read_edits(m2: str) -> Edits:
    edits: Edits = {}
    for number, block in enumerate(m2.strip().split("\n\n")):
        for line in block.splitlines()[1:]:
            span, kind, correction = line[2:].split("|||")[:3]
            if kind not in ("noop", "UNK"):
                edits.setdefault((number, span, correction), []).append(kind)
    return edits


def f_half(edits: Edits, gold: Edits) -> float:
    hits = sum(len(kinds) for key, kinds in gold.items() if key in edits)
    misses = sum(map(len, gold.values())) - hits
    false_alarms = sum(len(kinds) for key, kinds in edits.items() if key not in gold)
    return 100 * 1.25 * hits / (1.25 * hits + 0.25 * misses + false_alarms)


def official_edits(annotator: Any, sources: list[Any], lines: list[str]) -> Edits:
    blocks = []
    for source, line in zip(sources, lines, strict=True):
        is_changed = source.text.split() != line.split()
        edits = annotator.annotate(source, annotator.parse(line)) if is_changed else []
        blocks.append("\n".join(["S", *(edit.to_m2() for edit in edits)]))
    return read_edits("\n\n".join(blocks))


def garble(lines: list[str], rate: float) -> list[str]:
    """What a weak model might write: words dropped, replaced, added, doubled, misinflected and swapped."""
    draw = random.Random(1)
    vocabulary = " ".join(lines).split()
    garbled = []
    for line in lines:
        words: list[str] = []
        for word in line.split():
            if draw.random() >= rate:
                words.append(word)
            elif words and draw.random() < 0.1:
                words.insert(-1, word)
            else:
                other = draw.choice(vocabulary)
                misinflected = word + draw.choice(["s", "ed", "ing"])
                words += draw.choice([[], [other], [word, other], [word, word], [misinflected]])
        if draw.random() < 0.01:
            words += words[-3:] * draw.randint(2, 8)
        garbled.append(" ".join(words))
    return garbled


def measure(args: argparse.Namespace) -> None:
    def convert(*words: str | Path) -> str:
        return subprocess.run(
            [args.gectrain, "convert", *words], check=True, stdout=subprocess.PIPE
        ).stdout.decode()

    annotator = errant.load("en")
    gold = read_edits(convert(args.gold, "--to", "m2", "--annotator", "0"))
    source_text = convert(args.gold, "--to", "source")
    sources = [annotator.parse(line) for line in source_text.splitlines()]
    systems = {path.name: path.read_text().splitlines() for path in args.hypotheses}
    first = args.hypotheses[0].name
    systems |= {f"{first}, {rate:.0%} garbled": garble(systems[first], rate) for rate in args.garble}
    systems["the reference"] = convert(args.gold, "--to", "target").splitlines()

    print("| Output | Official F0.5 | Our F0.5 | Edits the same | Of those, types the same |")
    print("|---|---|---|---|---|")
    for name, lines in systems.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "source").write_text(source_text)
            Path(folder, "corrected").write_text("".join(line + "\n" for line in lines))
            ours = read_edits(convert(Path(folder, "source"), Path(folder, "corrected"), "--to", "m2"))
        official = official_edits(annotator, sources, lines)
        same_type = Counter(kinds == ours[key] for key, kinds in official.items() if key in ours)
        print(
            f"| {name} | {f_half(official, gold):.2f} | {f_half(ours, gold):.2f} "
            f"| {same_type.total() / len(official):.1%} | {same_type[True] / same_type.total():.1%} |",
            flush=True,
        )


def random_pair(draw: random.Random) -> tuple[list[list[str]], list[list[str]]]:
    words = [entry.split("/") for entry in " ".join(draw.sample(THEMES, draw.randint(1, 4))).split()]
    source = draw.choices(words, k=draw.randint(1, 6))
    if draw.random() < 0.4:
        return source, draw.choices(words, k=draw.randint(0, 9))
    corrected = list(source)
    for _ in range(draw.randint(1, 3)):
        start = draw.randint(0, len(corrected))
        old = corrected[start : start + draw.choice([0, 1, 1, 1, 2, 3])]
        new = old[::-1] if draw.random() < 0.1 else draw.choices(words, k=draw.choice([0, 1, 1, 1, 2, 3]))
        corrected[start : start + len(old)] = new
    return source, corrected


def print_cases(args: argparse.Namespace) -> None:
    annotator, draw = errant.load("en"), random.Random(args.seed)
    for _ in range(args.count):
        docs, cells = [], []
        for side in random_pair(draw):
            verbs = [i for i, word in enumerate(side) if word[3] == "VERB"]
            root = draw.choice(verbs or list(range(len(side))) or [0])
            texts, lemmas, tags, upos, deps = ([word[column] for word in side] for column in range(5))
            doc = Doc(
                annotator.nlp.vocab,
                texts,
                lemmas=lemmas,
                tags=tags,
                pos=upos,
                deps=deps,
                heads=[root] * len(side),
            )
            docs.append(doc)
            cells.append(" ".join(f"{t.text}/{t.lemma_}/{t.tag_}/{t.pos_}/{t.dep_}/{t.head.i}" for t in doc))
        edits = [f"{e.o_start}-{e.o_end}>{e.c_start}-{e.c_end}:{e.type}" for e in annotator.annotate(*docs)]
        print(*cells, " ".join(edits), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    table = commands.add_parser("measure", help="print how far our own analysis moves edits and scores")
    table.add_argument("gold", type=Path, help="M2; its annotator 0 counts")
    table.add_argument("hypotheses", type=Path, nargs="+")
    table.add_argument(
        "--garble", type=float, nargs="*", default=[], help="also damage this share of the first's words"
    )
    table.add_argument("--gectrain", default=Path(sys.path[0], "../build/gectrain"))
    table.set_defaults(run=measure)
    cases = commands.add_parser(
        "cases", help="print random analysed pairs with their official edits, for the tests"
    )
    cases.add_argument("count", type=int)
    cases.add_argument("--seed", type=int, default=1)
    cases.set_defaults(run=print_cases)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
