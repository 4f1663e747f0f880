// Tiny Hugging Face folders with arbitrary but fixed weights, under the scratch folder `name`.
#pragma once

#include "support/support.h"

const char *tiny_bart_folder(const char *name);    // 2+3 layers of width 16, and 268 pieces
const char *tiny_bert_folder(const char *name);    // 2 layers of width 16, cased, with an MLM head
const char *tiny_roberta_folder(const char *name); // likewise, with that BART's pieces

// Sets a key of one of the folder's JSON files; `value` is JSON, or NULL to remove the key.
void set_in_folder(const char *folder, const char *file, const char *key, const char *value);
