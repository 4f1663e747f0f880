// The families of BERT-like encoders. They share one network, and differ in their tokenisers and in how
// Hugging Face names their tensors.
#pragma once

#include "data/vocab/vocab.h"
#include "io/pretrained.h"
#include "tensor/hf_tensors.h"

typedef struct {
    const char *model_type;   // in config.json
    const char *encoder;      // the start of its tensors' names
    const char *class_prefix; // "Bert", as in BertForMaskedLM
    const char *mlm_head;     // the name under which the MLM head has its bias
    const GecRename *head_names;
    int first_position; // the row of its position table at which a sentence starts
    GecFileFinder *find_files;

    const char *vocab_entry; // in our stores
    GecVocab *(*vocab_from_bytes)(const char *bytes, size_t size_bytes, int normalizing, GecError *err);
    GecVocab *(*read_vocab)(const char *folder, int n_rows, GecError *err);
    bool (*write_vocab)(const GecVocab *vocab, const char *folder, GecError *err);
} GecBertFamily;

extern const GecBertFamily gec_bert_families[]; // ends with a zeroed row

int gec_bert_family_index(const char *model_type); // or -1

// Frees the tokeniser, and fails, if it could give an id that has no embedding. `path` is for the message.
GecVocab *gec_vocab_if_it_fits(GecVocab *vocab, int n_rows, const char *path, GecError *err);
