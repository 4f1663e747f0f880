"""ONNX Runtime's side of speed.py: corrects a file with an exported tagger, in int8 and in passes.

Usage: speed_tagger.py convert FOLDER ONNX
       speed_tagger.py SETTINGS_JSON INPUT OUTPUT
"""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
import tokenizers

MAX_PASSES = 5


def convert(folder: Path, path: Path) -> None:
    """With the runtime's own fusions of attention and norms."""
    import torch
    import transformers
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model
    from safetensors.torch import load_file

    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    weights = load_file(folder / "model.safetensors")
    config = transformers.AutoConfig.from_pretrained(
        json.loads((folder / "config.json").read_text())["model_id"]
    )
    config.vocab_size = len(weights["bert.embeddings.word_embeddings.weight"])
    config.num_labels = len(weights["label_proj_layer.bias"])
    model = transformers.AutoModelForTokenClassification.from_config(
        config, attn_implementation="eager"
    ).eval()
    model.base_model.load_state_dict({k: weights[f"bert.{k}"] for k in model.base_model.state_dict()})
    model.classifier.load_state_dict({k: weights[f"label_proj_layer.{k}"] for k in ("weight", "bias")})
    ids, names, plain = torch.full((2, 9), 5), ["input_ids", "attention_mask"], path.with_suffix(".fp32")
    axes = {name: {0: "sentences", 1: "pieces"} for name in [*names, "logits"]}
    torch.onnx.export(
        model,
        (ids, ids // 5),
        plain,
        input_names=names,
        output_names=["logits"],
        dynamic_axes=axes,
        dynamo=False,
    )
    fused = optimize_model(str(plain), "bert", config.num_attention_heads, config.hidden_size)
    print(fused.get_fused_operator_statistics(), file=sys.stderr)
    fused.save_model_to_file(str(plain))
    quantize_dynamic(plain, path, per_channel=True, extra_options={"DefaultTensorType": 1})
    plain.unlink()


def changed(word: str, tag: str, verbs: dict[tuple[str, str], str]) -> str:
    """Leaves $SPELL alone, which can only save a pass."""
    kind, _, rest = tag.partition("_")
    old, _, new = rest.partition("_")
    whole_tags = {
        "$DELETE": "",
        "$MERGE_SPACE": word + "\0",
        "$MERGE_HYPHEN": word + "-\0",
        "$TRANSFORM_SPLIT_HYPHEN": word.replace("-", " "),
        "$TRANSFORM_CASE_LOWER": word.lower(),
        "$TRANSFORM_CASE_UPPER": word.upper(),
        "$TRANSFORM_CASE_CAPITAL": word.capitalize(),
        "$TRANSFORM_AGREEMENT_PLURAL": word + "s",
        "$TRANSFORM_AGREEMENT_SINGULAR": word[:-1],
    }
    by_kind = {
        "$APPEND": f"{word} {rest}",
        "$REPLACE": rest,
        "$ENDING": word.removesuffix(old) + new if word.endswith(old) else word,
        "$TRANSFORM": verbs.get((word, new), word),
    }
    return whole_tags.get(tag, by_kind.get(kind, word))


def main() -> None:
    settings = json.loads(sys.argv[1])
    folder, lines = Path(settings["exported"]), Path(sys.argv[2]).read_text().splitlines()
    tags = json.loads((folder / "config.json").read_text())["id2label"]
    forms = (line.rsplit(":", 1) for line in (folder / "verb-form-vocab.txt").read_text().splitlines())
    verbs = {(words.split("_")[0], change): words.split("_")[1] for words, change in forms}
    tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_padding(pad_id=1)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = settings["threads"] // settings["workers"]
    session = onnxruntime.InferenceSession(settings["converted"], options)

    def tag(batch: list[int]) -> list[int]:
        """Returns the lines that it changed."""
        sentences = [["$START", *lines[i].split()] for i in batch]
        pieces = tokenizer.encode_batch(sentences, is_pretokenized=True)
        ids, mask = np.array([row.ids for row in pieces]), np.array([row.attention_mask for row in pieces])
        best = session.run(None, {"input_ids": ids, "attention_mask": mask})[0].argmax(-1).tolist()
        before = [lines[i] for i in batch]
        for i, words, row, chosen in zip(batch, sentences, pieces, best, strict=True):
            names = [tags[str(chosen[row.word_to_tokens(w)[0]])] for w in range(len(words))]
            new = [
                w if name == "$KEEP" else changed(w, name, verbs)
                for w, name in zip(words, names, strict=True)
            ]
            lines[i] = " ".join(" ".join(new).replace("\0 ", "").strip("\0").removeprefix("$START").split())
        return [i for i, old in zip(batch, before, strict=True) if lines[i] != old]

    start, waiting, size = time.perf_counter(), list(range(len(lines))), settings["batch"]
    with ThreadPoolExecutor(settings["workers"]) as pool:
        for _ in range(MAX_PASSES):
            tokenizer.no_padding()
            waiting.sort(key=lambda i: -len(tokenizer.encode(lines[i])))
            tokenizer.enable_padding(pad_id=1)
            batches = [waiting[first : first + size] for first in range(0, len(waiting), size)]
            waiting = [i for some in pool.map(tag, batches) for i in some]
    Path(sys.argv[3]).write_text("".join(f"{line}\n" for line in lines))
    print(json.dumps({"seconds": time.perf_counter() - start, "version": onnxruntime.__version__}))


if __name__ == "__main__":
    if sys.argv[1] == "convert":
        convert(Path(sys.argv[2]), Path(sys.argv[3]))
    else:
        main()
