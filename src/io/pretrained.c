#include "io/pretrained.h"

#include <string.h>

#include "io/folder.h"
#include "io/tensor_files.h"

#define FILES(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool need(GecHubModel *model, const char *file, GecError *err)
{
    return gec_hub_need(model, FILES(file), &(const char *){NULL}, err);
}

static bool report(const GecHubModel *model, GecPretrained *found)
{
    found->is_local = model->is_local;
    found->folder = model->is_local ? model->folder : (GecPath){""};
    return true;
}

bool gec_pretrained_identify(const char *name, bool may_download, GecPretrained *found, GecError *err)
{
    GecHubModel model;
    if (!gec_hub_open(&model, name, may_download, err) || !need(&model, "config.json", err) ||
        !report(&model, found))
        return false;
    json_t *config =
        found->is_local ? gec_folder_read_json(found->folder.text, "config.json", false, err) : NULL;
    const char *type = json_string_value(json_object_get(config, "model_type"));
    found->model_type = gec_name("%s", type ? type : "bert"); // early BERTs state none
    bool ok = config || !found->is_local;
    json_decref(config);
    return ok;
}

static bool find_weights(GecHubModel *model, GecError *err)
{
    const char *file;
    if (!gec_hub_need(model, gec_weight_file_names, &file, err))
        return false;
    GecArena *arena = gec_arena_new(err);
    GecWords shards = {0};
    bool ok = arena && (!file || gec_weight_files_list(model->folder.text, arena, &shards, err));
    for (size_t i = 0; ok && i < shards.count; i++)
        ok = need(model, shards.items[i], err);
    gec_arena_free(arena);
    return ok;
}

// Few models need the `extras`, so only one that is being downloaded is asked for them.
static bool find_tokeniser(GecHubModel *model, const char *const *vocabularies, const char *const *extras,
                           GecError *err)
{
    const char *vocabulary;
    bool ok = need(model, "config.json", err) && gec_hub_need(model, vocabularies, &vocabulary, err);
    bool is_new = model->has_asked;
    ok = ok && (!vocabulary || strcmp(vocabulary, "vocab.json") != 0 || need(model, "merges.txt", err)) &&
         gec_hub_want(model, "tokenizer_config.json", err);
    for (const char *const *extra = extras; ok && is_new && *extra; extra++)
        ok = gec_hub_want(model, *extra, err);
    return ok;
}

// The weights come last, so a model that has them in the cache has the rest.
static bool find_files(const char *name, bool may_download, const char *const *vocabularies,
                       const char *const *extras, GecPretrained *found, GecError *err)
{
    GecHubModel model;
    return gec_hub_open(&model, name, may_download, err) &&
           find_tokeniser(&model, vocabularies, extras, err) && find_weights(&model, err) &&
           report(&model, found);
}

#define ANY_VOCABULARY                                                                                       \
    FILES("vocab.json", "vocab.txt", "sentencepiece.bpe.model", "spiece.model", "tokenizer.json")

bool gec_pretrained_find_tokeniser(const char *name, bool may_download, GecPretrained *found, GecError *err)
{
    GecHubModel model;
    return gec_hub_open(&model, name, may_download, err) &&
           find_tokeniser(&model, ANY_VOCABULARY, FILES("added_tokens.json"), err) && report(&model, found);
}

bool gec_pretrained_find_weights(const char *name, bool may_download, GecPretrained *found, GecError *err)
{
    GecHubModel model;
    return gec_hub_open(&model, name, may_download, err) && need(&model, "config.json", err) &&
           find_weights(&model, err) && report(&model, found);
}

// A vocab.txt is found too, so that its reader can say why such a model does not load.
bool gec_pretrained_find_with_bpe(const char *name, bool may_download, GecPretrained *found, GecError *err)
{
    return find_files(name, may_download, FILES("vocab.json", "tokenizer.json", "vocab.txt"),
                      FILES("added_tokens.json"), found, err);
}

bool gec_pretrained_find_with_wordpiece(const char *name, bool may_download, GecPretrained *found,
                                        GecError *err)
{
    return find_files(name, may_download, FILES("vocab.txt", "tokenizer.json"),
                      FILES("added_tokens.json", "tokenizer.json"), found, err);
}

bool gec_pretrained_find_with_unigram(const char *name, bool may_download, GecPretrained *found,
                                      GecError *err)
{
    return find_files(name, may_download, FILES("spiece.model", "sentencepiece.bpe.model", "tokenizer.json"),
                      FILES("added_tokens.json"), found, err);
}

bool gec_pretrained_check_remote(const char *name, GecError *err)
{
    GecHubModel model;
    return gec_hub_open(&model, name, false, err) && gec_hub_check(&model, gec_weight_file_names, err) &&
           gec_hub_check(&model, ANY_VOCABULARY, err);
}
