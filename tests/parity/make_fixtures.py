"""Writes the folders beside this file, with torch and transformers. test_parity.c reads them.

Each is a tiny model with random weights, as Transformers saves it, and:
    case.json                  sentences, and the ids that its tokeniser gives them
    logits.safetensors         for those sentences, row after row
    gradients/                 the same model, with the gradient of the summed loss in place of each weight
"""

import json
import shutil
from pathlib import Path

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


for name, make in {"bert": make_bert, "roberta": make_roberta, "bart": make_bart}.items():
    torch.manual_seed(1)
    shutil.rmtree(HERE / name, ignore_errors=True)
    (HERE / name).mkdir()
    make(HERE / name)
