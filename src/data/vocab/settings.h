// The settings of a Hugging Face tokeniser. Each is honoured or refused, never ignored.
#pragma once

#include <jansson.h>

#include "base/error.h"

// Reads tokenizer_config.json, over what tokenizer.json says of the same. It fails if the folder's tokeniser
// is not of the classes that are listed, as in "BertTokenizer|DistilBertTokenizer", or has tokens added.
json_t *gec_tokenizer_settings_read(const char *folder, const char *classes, GecError *err);

// Between gec_vocab_normalizing and do_lower_case, strip_accents and tokenize_chinese_chars.
int gec_normalizing_of_settings(const json_t *settings);
json_t *gec_normalizing_json(int normalizing); // NULL when out of memory
