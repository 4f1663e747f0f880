// The tensor names and the config keys that BART and Marian share on Hugging Face.
#pragma once

#include <jansson.h>

#include "seq2seq/seq2seq.h"
#include "tensor/hf_tensors.h"

// Lists the layers and the embedding norms.
void gec_bart_list_layers(GecHfTensors *list, const GecTransformerShape *shape, const char *prefix,
                          const GecKeptLayers *kept);
// For writing: lists the tables of pieces, each with `n_rows`.
void gec_bart_list_tables(GecHfTensors *list, const GecTransformer *model, int n_rows, bool shares_inputs);

// What generation_config.json has of our settings; NULL when out of memory.
json_t *gec_generation_config(const json_t *settings, int end_id);

// Takes both references. `own` has the family's own keys, and `ids` the special ids.
bool gec_bart_write_configs(const GecSeq2Seq *seq2seq, const json_t *settings, const char *folder,
                            json_t *own, json_t *ids, GecError *err);

// Writes the vocabulary and the weights: the layers, and the tensors that `add` lists as it writes the
// configs.
typedef bool GecTensorLister(const GecSeq2Seq *seq2seq, json_t *settings, GecHfTensors *list,
                             const char *folder, GecError *err);
bool gec_bart_write_folder(const GecSeq2Seq *seq2seq, json_t *settings, const char *folder,
                           GecTensorLister *add, GecError *err);
