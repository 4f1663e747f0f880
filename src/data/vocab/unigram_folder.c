// The unigram tokenisers of T5 and XLM-R in a Hugging Face folder.
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "data/vocab/kinds.h"
#include "data/vocab/settings.h"
#include "io/folder.h"

enum { MAX_MODEL_BYTES = 32 << 20 };

static const struct {
    const char *file, *classes;
} FAMILIES[] = {[GEC_UNIGRAM_T5] = {"spiece.model", "T5Tokenizer|MT5Tokenizer"},
                [GEC_UNIGRAM_XLM_R] = {"sentencepiece.bpe.model", "XLMRobertaTokenizer"}};

static GecVocab *read_model_file(const char *path, GecArena *arena, GecError *err)
{
    size_t size_bytes;
    const char *bytes = gec_file_read(path, MAX_MODEL_BYTES, arena, &size_bytes, err);
    GecVocab *vocab = bytes ? gec_vocab_from_bytes(bytes, size_bytes, err) : NULL;
    if (bytes && !vocab)
        gec_error_prefix(err, "%s", path);
    return vocab;
}

// In base 64; "" if the normaliser has none.
static const char *find_character_map(const json_t *normaliser)
{
    const char *map = gec_json_text(normaliser, "precompiled_charsmap");
    const json_t *steps = json_object_get(normaliser, "normalizers");
    for (size_t i = 0; !*map && i < json_array_size(steps); i++)
        map = gec_json_text(json_array_get(steps, i), "precompiled_charsmap");
    return map;
}

static GecVocab *convert_tokeniser(const json_t *tokeniser, GecArena *arena, GecError *err)
{
    const json_t *model = json_object_get(tokeniser, "model"), *pieces = json_object_get(model, "vocab");
    const char *text = find_character_map(json_object_get(tokeniser, "normalizer"));
    size_t length = strlen(text);
    unsigned char *map = GEC_NEW(arena, unsigned char, length + 1, err);
    if (!map)
        return NULL;
    int map_bytes =
        EVP_DecodeBlock(map, (const unsigned char *)text, (int)length) - (int)(length - strcspn(text, "="));
    if (json_is_array(pieces) && map_bytes >= 0 && !json_is_true(json_object_get(model, "byte_fallback")))
        return gec_unigram_of_pieces(pieces, (const char *)map, map_bytes, err);
    gec_error_set(err, "it is not a unigram model like T5's; put the model's spiece.model beside it");
    return NULL;
}

// Newer releases of Transformers save no spiece.model.
static GecVocab *read_tokeniser_json(const char *folder, GecArena *arena, GecError *err)
{
    json_t *tokeniser = gec_folder_read_json(folder, "tokenizer.json", false, err);
    GecVocab *vocab = tokeniser ? convert_tokeniser(tokeniser, arena, err) : NULL;
    if (tokeniser && !vocab)
        gec_error_prefix(err, "%s/tokenizer.json", folder);
    json_decref(tokeniser);
    return vocab;
}

GecVocab *gec_unigram_read_folder(const char *folder, GecUnigramFamily family, GecError *err)
{
    const char *file = FAMILIES[family].file;
    bool is_converted =
        family == GEC_UNIGRAM_T5 && !gec_folder_has(folder, file) && gec_folder_has(folder, "tokenizer.json");
    GecPath path;
    GecArena *arena = gec_path_format(&path, err, "%s/%s", folder, file) ? gec_arena_new(err) : NULL;
    GecVocab *vocab = !arena         ? NULL
                      : is_converted ? read_tokeniser_json(folder, arena, err)
                                     : read_model_file(path.text, arena, err);
    json_t *settings = vocab ? gec_tokenizer_settings_read(folder, FAMILIES[family].classes, err) : NULL;
    bool ok = settings &&
              ((vocab->kind == GEC_VOCAB_UNIGRAM && vocab->has_start == (family == GEC_UNIGRAM_XLM_R)) ||
               gec_fail(err, "%s is the tokeniser of another kind of model", path.text));
    json_decref(settings);
    gec_arena_free(arena);
    if (ok)
        return vocab;
    gec_vocab_free(vocab);
    return NULL;
}

bool gec_unigram_write_folder(const GecVocab *vocab, const char *folder, GecError *err)
{
    GecUnigramFamily family = vocab->has_start ? GEC_UNIGRAM_XLM_R : GEC_UNIGRAM_T5;
    const char *classes = FAMILIES[family].classes;
    json_t *settings = json_pack("{ss#}", "tokenizer_class", classes, (int)strcspn(classes, "|"));
    if (family == GEC_UNIGRAM_T5) // the model has no rows for them
        settings = gec_json_merged(settings, json_pack("{si}", "extra_ids", 0));
    return gec_folder_write_json(folder, "tokenizer_config.json", settings, err) &&
           gec_folder_write(folder, FAMILIES[family].file, vocab->bytes, vocab->size_bytes, err);
}
