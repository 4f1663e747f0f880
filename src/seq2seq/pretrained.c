#include "seq2seq/pretrained.h"

#include <string.h>

#include "base/choice.h"
#include "bert/files.h"
#include "io/folder.h"

static bool find_files(GecHubRequest request, bool may_download, GecPretrained *found, GecError *err)
{
    if (!may_download)
        return gec_hub_find(&request, &found->folder, &found->is_local, err);
    request.progress = gec_progress_start(request.model, "MB", 0);
    found->is_local = gec_hub_fetch(&request, &found->folder, err);
    gec_progress_end(request.progress);
    return found->is_local;
}

static bool read_family(GecPretrained *found, GecError *err)
{
    json_t *config = gec_folder_read_json(found->folder.text, "config.json", false, err);
    const char *type = json_string_value(json_object_get(config, "model_type")); // early BERTs state none
    int family = type ? gec_choice_index("bart|bert|roberta", type) : GEC_FAMILY_BERT;
    found->family = (GecFamily)GEC_MAX(family, 0);
    bool ok =
        config &&
        (family >= 0 ||
         gec_fail(err,
                  "%s/config.json: model_type is '%s', but only 'bart', 'bert' and 'roberta' are supported",
                  found->folder.text, type));
    json_decref(config);
    return ok;
}

// The tokeniser of BART and RoBERTa comes as vocab.json and merges.txt, or as tokenizer.json.
static bool find_with_bpe(const char *model, bool may_download, GecPretrained *found, GecError *err)
{
    static const char *const OLDER[] = {"config.json", "vocab.json", "merges.txt", "model.safetensors", NULL};
    static const char *const NEWER[] = {"config.json", "tokenizer.json", "model.safetensors", NULL};
    static const char *const SETTINGS[] = {"tokenizer_config.json", NULL};
    GecHubRequest older = {.model = model, .required = OLDER, .optional = SETTINGS};
    GecHubRequest newer = {.model = model, .required = NEWER};
    GecError unused;
    if (find_files(newer, false, found, &unused) && found->is_local)
        return true;
    return find_files(older, may_download, found, err) ||
           (may_download && find_files(newer, true, found, &unused));
}

bool gec_pretrained_find(const char *model, bool may_download, GecPretrained *found, GecError *err)
{
    static const char *const CONFIG[] = {"config.json", NULL};
    found->family = strcasestr(model, "bert") ? GEC_FAMILY_BERT : GEC_FAMILY_BART;
    if (!find_files((GecHubRequest){.model = model, .required = CONFIG}, may_download, found, err))
        return false;
    if (!found->is_local)
        return true;
    return read_family(found, err) &&
           (found->family != GEC_FAMILY_BERT
                ? find_with_bpe(model, may_download, found, err)
                : find_files(gec_bert_hub_request(model), may_download, found, err));
}
