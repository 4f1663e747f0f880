// BERT or RoBERTa from a Hugging Face folder, and in our own stores.
#pragma once

#include "base/digest.h"
#include "bert/bert.h"
#include "data/vocab/vocab.h"
#include "io/store.h"
#include "tensor/hf_tensors.h"

extern const GecStoreFormat gec_bert_format; // of mlm.h5 and ged.h5

// Each gives the shape and the tokeniser, checked against each other.
GecVocab *gec_bert_folder_describe(const char *folder, GecBertShape *shape, GecError *err);
GecVocab *gec_bert_store_describe(const GecStore *store, GecBertShape *shape, GecError *err);

// Loads the encoder, and the MLM head if both the model and the folder have one.
bool gec_bert_folder_load(const char *folder, GecBert *bert, GecError *err);

// For a file that holds it under another name. The table of pieces comes first.
void gec_bert_list_encoder(GecHfTensors *list, const GecBert *bert, const char *prefix);

// Whether the folder has an encoder of that shape. It reads no weights, and allocates none.
bool gec_bert_folder_check(const char *folder, const GecBertShape *shape, GecDevice *device, GecError *err);

// Into a folder that exists, as BertModel, BertForMaskedLM or BertForTokenClassification, or RoBERTa's.
bool gec_bert_folder_write(const char *folder, const GecBert *bert, const GecVocab *bert_vocab,
                           GecError *err);

// Of the weights' file, which must be whole.
bool gec_bert_folder_digest(const char *folder, GecDigest *digest, GecError *err);

// With whichever head was stored.
GecBertHead gec_bert_stored_head(const GecStore *store);
GecBert *gec_bert_store_load(const GecStore *store, const GecBertShape *shape, bool as_int8,
                             GecDevice *device, GecError *err);

bool gec_bert_is_stored(const GecStore *store);
bool gec_bert_put(GecStoreWriter *writer, const GecBert *bert, const GecVocab *bert_vocab, GecError *err);

// The shape under the names that config.json has for it; NULL when out of memory.
json_t *gec_bert_shape_json(const GecBertShape *shape);
