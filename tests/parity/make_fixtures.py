"""Writes the folders beside this file, with torch, transformers and sentencepiece. test_parity.c reads them.

Each is a tiny model with random weights, as Transformers saves it, and:
    case.json                  sentences, and the ids that its tokeniser gives them
    logits.safetensors         for those sentences, row after row
    gradients/                 the same model, with the gradient of the summed loss in place of each weight
"""

import json
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import sentencepiece
import torch
import transformers as hf
from safetensors.torch import save_file
from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer

HERE = Path(__file__).parent
TEXT = (HERE / "../../sample/train.tsv").read_text().split()
SOURCES = ["She go to the café every days .", "I has 2 apple ."]
TARGETS = ["She goes to the café every day .", "I have two apples , too ."]
ENCODER = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 24}


def learn_bpe(folder):
    bpe = ByteLevelBPETokenizer()
    bpe.train_from_iterator(TEXT, 290, special_tokens=["<s>", "<pad>", "</s>", "<unk>"], show_progress=False)
    bpe.save_model(str(folder))
    vocab = json.loads((folder / "vocab.json").read_text())
    (folder / "vocab.json").write_text(json.dumps(vocab | {"<mask>": len(vocab)}))


def learn_unigram(path, **special_ids):
    with path.open("wb") as model, tempfile.NamedTemporaryFile("w") as rules:
        rules.write("2026\t2E 2E 2E\nE9\t65\n")  # … becomes ..., and é becomes e
        rules.flush()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(TEXT),
            model_writer=model,
            vocab_size=120,
            normalization_rule_tsv=rules.name,
            minloglevel=2,
            **special_ids,
        )


def randomised(model):
    # Biases start at 0 and gains at 1, which would hide a mix-up among them.
    for name, tensor in model.state_dict().items():
        is_gain = tensor.ndim == 1 and name.endswith("weight")
        tensor.normal_(1 if is_gain else 0, 0.2)
    return model.eval()


def save(folder, model, case, logits, labels):
    logits = torch.cat(logits)
    torch.nn.functional.cross_entropy(logits, torch.tensor(labels), reduction="sum").backward()
    model.save_pretrained(folder)
    (folder / "generation_config.json").unlink(missing_ok=True)
    (folder / "case.json").write_text(json.dumps(case, ensure_ascii=False) + "\n")
    save_file({"logits": logits.detach()}, folder / "logits.safetensors")
    for tensor in [*model.parameters(), *model.buffers()]:
        if tensor.grad is not None:
            tensor.data = tensor.grad
    model.save_pretrained(folder / "gradients")
    (folder / "gradients/generation_config.json").unlink(missing_ok=True)


def save_encoder(folder, model, tokenizer):
    ids = tokenizer(SOURCES).input_ids
    logits = [model(torch.tensor([row])).logits[0] for row in ids]
    save(folder, model, {"sources": SOURCES, "source_ids": ids}, logits, [i for row in ids for i in row])


def make_bert(folder):
    wordpiece = BertWordPieceTokenizer(lowercase=False)
    wordpiece.train_from_iterator(TEXT, 130, show_progress=False)
    wordpiece.save_model(str(folder))
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}\n')
    tokenizer = hf.BertTokenizer.from_pretrained(folder)
    config = hf.BertConfig(vocab_size=len(tokenizer), max_position_embeddings=48, **ENCODER)
    save_encoder(folder, randomised(hf.BertForMaskedLM(config)), tokenizer)


def make_roberta(folder):
    learn_bpe(folder)
    tokenizer = hf.RobertaTokenizer.from_pretrained(folder, add_prefix_space=True)
    config = hf.RobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=48, **ENCODER)
    save_encoder(folder, randomised(hf.RobertaForMaskedLM(config)), tokenizer)


def make_bart(folder):
    learn_bpe(folder)
    tokenizer = hf.BartTokenizer.from_pretrained(folder)
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 24}
    sizes = {f"{side}_{key}": size for key, size in sizes.items() for side in ("encoder", "decoder")}
    config = hf.BartConfig(vocab_size=len(tokenizer), d_model=16, max_position_embeddings=48, **sizes)
    model = randomised(hf.BartForConditionalGeneration(config))
    model.final_logits_bias.requires_grad_()
    sources, targets = tokenizer(SOURCES).input_ids, tokenizer(TARGETS).input_ids
    logits = [
        model(torch.tensor([source]), labels=torch.tensor([target])).logits[0]
        for source, target in zip(sources, targets, strict=True)
    ]
    case = {"sources": SOURCES, "source_ids": sources, "targets": TARGETS, "target_ids": targets}
    save(folder, model, case, logits, [i for row in targets for i in row])


def make_xlm_roberta(folder):
    learn_unigram(folder / "sentencepiece.bpe.model")
    tokenizer = hf.XLMRobertaTokenizer.from_pretrained(folder)
    config = hf.XLMRobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=48, **ENCODER)
    save_encoder(folder, randomised(hf.XLMRobertaForMaskedLM(config)), tokenizer)


def make_t5(folder, is_flan):
    """Ids and logits are stored as gectrain has them: one place further on, after a copy of the first."""
    learn_unigram(folder / "spiece.model", pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
    tokenizer = hf.T5Tokenizer.from_pretrained(folder, extra_ids=0)
    sizes = {"d_model": 16, "d_kv": 6, "num_heads": 3, "d_ff": 24, "num_layers": 2}
    positions = {"relative_attention_num_buckets": 8, "relative_attention_max_distance": 12}
    kind = {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False} if is_flan else {}
    config = hf.T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **sizes, **positions, **kind)
    model = hf.T5ForConditionalGeneration(config)
    if is_flan:
        model.lm_head.weight = torch.nn.Parameter(model.lm_head.weight.clone())
        (folder / "spiece.model").unlink()  # as Transformers saves it
        tokenizer.save_pretrained(folder)
    randomised(model)
    sources, targets = tokenizer(SOURCES).input_ids, tokenizer(TARGETS).input_ids
    logits = [
        model(torch.tensor([source]), labels=torch.tensor([target])).logits[0]
        for source, target in zip(sources, targets, strict=True)
    ]
    sources, targets = ([[i + 1 for i in row] for row in side] for side in (sources, targets))
    case = {"sources": SOURCES, "source_ids": sources, "targets": TARGETS, "target_ids": targets}
    logits = [torch.cat([rows[:, :1], rows], 1) for rows in logits]
    save(folder, model, case, logits, [i for row in targets for i in row])
    for file in folder.glob("spiece.model" if not is_flan else "tokenizer*.json"):
        (folder / "gradients" / file.name).symlink_to(Path("..", file.name))


def make_gector(folder):
    """An official checkpoint for the tiny RoBERTa. The logits are of $START and each word's first piece."""
    tags = ["$KEEP", "$DELETE", "$APPEND_the", "$TRANSFORM_VERB_VB_VBZ", "@@UNKNOWN@@", "@@PADDING@@"]
    (folder / "labels.txt").write_text("\n".join(tags) + "\n")
    tokenizer = hf.RobertaTokenizer.from_pretrained(HERE / "roberta", add_prefix_space=True)
    config = hf.RobertaConfig(vocab_size=len(tokenizer) + 1, max_position_embeddings=48, **ENCODER)
    parts = {
        "text_field_embedder.token_embedder_bert.bert_model": randomised(hf.RobertaModel(config)),
        "tag_labels_projection_layer._module": randomised(torch.nn.Linear(16, len(tags))),
        "tag_detect_projection_layer._module": randomised(torch.nn.Linear(16, 4)),
    }
    state = {
        f"{name}.{key}": value for name, part in parts.items() for key, value in part.state_dict().items()
    }
    torch.save(state, folder / "roberta_1_gectorv2.th", _use_new_zipfile_serialization=False)
    encoder, head, _ = parts.values()
    logits = []
    for source in SOURCES:
        ids, rows = [len(tokenizer)], [0]
        for word in source.split():
            rows.append(len(ids))
            ids += tokenizer(word, add_special_tokens=False).input_ids[:5]
        logits.append(head(encoder(torch.tensor([ids])).last_hidden_state[0, rows]))
    (folder / "case.json").write_text(json.dumps({"sources": SOURCES}, ensure_ascii=False) + "\n")
    save_file({"logits": torch.cat(logits).detach()}, folder / "logits.safetensors")


MAKERS = {
    "bert": make_bert,
    "roberta": make_roberta,
    "xlm-roberta": make_xlm_roberta,
    "bart": make_bart,
    "t5": partial(make_t5, is_flan=False),
    "flan-t5": partial(make_t5, is_flan=True),
    "gector": make_gector,
}
for name in sys.argv[1:] or MAKERS:
    torch.manual_seed(1)
    shutil.rmtree(HERE / name, ignore_errors=True)
    (HERE / name).mkdir()
    MAKERS[name](HERE / name)
