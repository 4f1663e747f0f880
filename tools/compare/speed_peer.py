"""CTranslate2's side of speed.py: corrects a file, and prints the seconds that took, loading aside.

Usage: speed_peer.py SETTINGS_JSON INPUT OUTPUT
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import ctranslate2

Encode = Callable[[list[str]], list[list[str]]]
Decode = Callable[[list[str]], str]


def open_vocabulary(folder: Path) -> tuple[Encode, Decode]:
    """By the tokenisers' own libraries, since Transformers would count towards the peer's memory."""
    if models := [*folder.glob("source.spm"), *folder.glob("spiece.model")]:
        import sentencepiece

        pieces = sentencepiece.SentencePieceProcessor(model_file=str(models[0]))
        return lambda lines: [[*row, "</s>"] for row in pieces.encode(lines, out_type=str)], pieces.decode
    import tokenizers

    bpe = tokenizers.ByteLevelBPETokenizer(str(folder / "vocab.json"), str(folder / "merges.txt"))
    return (
        lambda lines: [["<s>", *row.tokens, "</s>"] for row in bpe.encode_batch(lines)],
        lambda tokens: bpe.decode([bpe.token_to_id(token) for token in tokens if token != "<s>"]),
    )


def main() -> None:
    settings = json.loads(sys.argv[1])
    lines = Path(sys.argv[2]).read_text().splitlines()
    encode, decode = open_vocabulary(Path(settings["exported"]))
    translator = ctranslate2.Translator(
        settings["converted"],
        compute_type=settings["precision"],
        inter_threads=settings["workers"],
        intra_threads=settings["threads"] // settings["workers"],
        max_queued_batches=-1,
    )
    translator.translate_batch(
        encode(["A start ."]) * settings["workers"], max_batch_size=1, max_decoding_length=4
    )

    start = time.perf_counter()
    sources = encode(lines)
    order = sorted(range(len(lines)), key=lambda i: -len(sources[i]))
    pending = []
    for first in range(0, len(order), settings["batch"]):
        batch = [sources[i] for i in order[first : first + settings["batch"]]]
        cap = int(settings["max_length_a"] * (len(batch[0]) - 1) + settings["max_length_b"])
        pending += translator.translate_batch(
            batch,
            target_prefix=[["<s>"]] * len(batch) if batch[0][0] == "<s>" else None,
            beam_size=settings["beam"],
            length_penalty=settings["length_penalty"],
            max_decoding_length=cap + 1,
            asynchronous=True,
        )
    for i, answer in zip(order, pending, strict=True):
        lines[i] = " ".join(decode(answer.result().hypotheses[0]).split())
    Path(sys.argv[3]).write_text("".join(f"{line}\n" for line in lines))
    print(json.dumps({"seconds": time.perf_counter() - start, "version": ctranslate2.__version__}))


if __name__ == "__main__":
    main()
