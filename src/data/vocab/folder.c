// Vocabularies in the files of Hugging Face's tokenisers.
#include "data/vocab/kinds.h"

#include <string.h>

#include "base/json.h"
#include "base/lines.h"
#include "data/vocab/settings.h"
#include "io/folder.h"

static json_t *read_merges(const char *folder, GecError *err)
{
    GecPath path;
    GecLines lines;
    GecArena *arena = gec_arena_new(err);
    json_t *merges = json_array();
    bool ok = arena && gec_path_format(&path, err, "%s/merges.txt", folder) &&
              gec_lines_read(path.text, arena, &lines, err);
    for (size_t i = 0; ok && i < lines.count; i++)
        if (*lines.items[i] && (i || strncmp(lines.items[i], "#version", strlen("#version")) != 0))
            ok = json_array_append_new(merges, json_string(lines.items[i])) == 0 ||
                 gec_fail(err, "out of memory");
    gec_arena_free(arena);
    if (ok)
        return merges;
    json_decref(merges);
    return NULL;
}

// What tokenizer.json has under "model": {vocab, merges}.
static json_t *read_model(const char *folder, GecError *err)
{
    if (gec_folder_has(folder, "vocab.json")) {
        json_t *ids = gec_folder_read_json(folder, "vocab.json", false, err);
        json_t *merges = ids ? read_merges(folder, err) : NULL;
        json_t *model =
            merges ? gec_json_made(json_pack("{sO so}", "vocab", ids, "merges", merges), err) : NULL;
        json_decref(ids);
        return model;
    }
    json_t *tokeniser = gec_folder_read_json(folder, "tokenizer.json", false, err);
    json_t *model = json_incref(json_object_get(tokeniser, "model")), *merge;
    bool ok = true;
    if (tokeniser && !model)
        gec_error_set(err, "%s/tokenizer.json has no model", folder);
    json_decref(tokeniser);
    size_t rank;
    const char *left, *right;
    json_array_foreach (json_object_get(model, "merges"), rank, merge)
        if (json_unpack(merge, "[ss!]", &left, &right) == 0) // as newer files have them
            ok = ok && json_array_set_new(json_object_get(model, "merges"), rank,
                                          json_sprintf("%s %s", left, right)) == 0;
    if (ok)
        return model;
    json_decref(model);
    return gec_json_made(NULL, err);
}

// Some fine-tuned BARTs have no row for <mask>, which no text encodes to.
static bool list_pieces(json_t *ids, int n_rows, json_t *pieces, GecError *err)
{
    const char *piece;
    json_t *id;
    for (int row = 0; row < n_rows; row++)
        if (json_array_append_new(pieces, json_null()) != 0)
            return gec_fail(err, "out of memory");
    json_object_foreach (ids, piece, id) {
        json_int_t row = json_is_integer(id) ? json_integer_value(id) : -1;
        if (row >= n_rows && strcmp(piece, "<mask>") == 0)
            continue;
        if (row >= n_rows)
            return gec_fail(err,
                            "it has %zu pieces, up to the id %lld, but the embeddings have %d rows; they are "
                            "from different models",
                            json_object_size(ids), row, n_rows);
        if (row < 0 || !json_is_null(json_array_get(pieces, row)))
            return gec_fail(err, "its pieces do not each have an id of their own");
        if (json_array_set_new(pieces, row, json_string(piece)) != 0)
            return gec_fail(err, "out of memory");
    }
    return true;
}

GecVocab *gec_vocab_read_folder(const char *folder, int n_rows, GecError *err)
{
    if (gec_folder_has(folder, "vocab.txt") && !gec_folder_has(folder, "vocab.json")) {
        gec_error_set(err, "%s has BERT's tokeniser, but a model of its kind loads only with byte-level BPE",
                      folder);
        return NULL;
    }
    json_t *settings = gec_tokenizer_settings_read(folder, "BartTokenizer|RobertaTokenizer", err);
    json_t *model = settings ? read_model(folder, err) : NULL, *pieces = json_array();
    GecVocab *vocab = NULL;
    if (model && list_pieces(json_object_get(model, "vocab"), n_rows, pieces, err))
        vocab = gec_vocab_define(GEC_VOCAB_BYTE_BPE,
                                 json_pack("{sO sO? sb}", "pieces", pieces, "merges",
                                           json_object_get(model, "merges"), "add_prefix_space",
                                           json_is_true(json_object_get(settings, "add_prefix_space"))),
                                 err);
    if (model && !vocab)
        gec_error_prefix(err, "%s/%s", folder,
                         gec_folder_has(folder, "vocab.json") ? "vocab.json" : "tokenizer.json");
    json_decref(settings);
    json_decref(model);
    json_decref(pieces);
    return vocab;
}

static bool write_merges(FILE *stream, const void *merges, GecError *err)
{
    (void)err;
    fputs("#version: 0.2\n", stream);
    for (size_t rank = 0; rank < json_array_size(merges); rank++)
        fprintf(stream, "%s\n", json_string_value(json_array_get(merges, rank)));
    return true;
}

static bool write_bart_files(const GecVocab *vocab, const char *folder, json_t *ids, GecError *err)
{
    GecPath path;
    json_t *definition = NULL;
    bool ok = gec_json_parse(vocab->bytes, vocab->size_bytes, 0, &definition, NULL, err);
    for (int id = 0; ok && id < vocab->size; id++) {
        const char *piece = json_string_value(json_array_get(json_object_get(definition, "pieces"), id));
        ok = !piece || gec_piece_map_add(ids, piece, id, err);
    }
    ok = ok && gec_path_format(&path, err, "%s/merges.txt", folder) &&
         gec_file_write(path.text, write_merges, json_object_get(definition, "merges"), err);
    json_decref(definition);
    return ok && gec_folder_write_json(folder, "tokenizer_config.json",
                                       json_pack("{ss sb}", "tokenizer_class", "BartTokenizer",
                                                 "add_prefix_space", vocab->adds_space),
                                       err);
}

// Marian's <pad> comes after all other pieces.
static bool write_marian_files(const GecVocab *vocab, const char *folder, json_t *ids, GecError *err)
{
    for (int id = 0; id < vocab->size; id++)
        if (!gec_piece_map_add(ids, id == GEC_ID_PAD ? "<unused>" : gec_sentencepiece_name(vocab, id), id,
                               err))
            return false;
    return gec_piece_map_add(ids, "<pad>", vocab->size, err) &&
           gec_folder_write(folder, "source.spm", vocab->bytes, vocab->size_bytes, err) &&
           gec_folder_write(folder, "target.spm", vocab->bytes, vocab->size_bytes, err) &&
           gec_folder_write_json(folder, "tokenizer_config.json",
                                 json_pack("{ss si}", "tokenizer_class", "MarianTokenizer",
                                           "model_max_length", GEC_MAX_SEQUENCE),
                                 err);
}

bool gec_vocab_write_folder(const GecVocab *vocab, const char *folder, GecError *err)
{
    if (vocab->kind != GEC_VOCAB_BYTE_BPE && vocab->kind != GEC_VOCAB_SENTENCEPIECE)
        return gec_fail(err, "Transformers has no tokeniser for its %s vocabulary",
                        gec_vocab_kind_name(vocab));
    json_t *ids = json_object();
    bool ok = (vocab->kind == GEC_VOCAB_BYTE_BPE ? write_bart_files : write_marian_files)(vocab, folder, ids,
                                                                                          err) &&
              gec_folder_write_json(folder, "vocab.json", json_incref(ids), err);
    json_decref(ids);
    return ok;
}
