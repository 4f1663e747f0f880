#include "io/pretrained.h"

#include "io/folder.h"

static bool find_files(GecHubRequest request, bool may_download, GecPretrained *found, GecError *err)
{
    if (!may_download)
        return gec_hub_find(&request, &found->folder, &found->is_local, err);
    request.progress = gec_progress_on_terminal(request.model, "MB");
    found->is_local = gec_hub_fetch(&request, &found->folder, err);
    gec_progress_end(request.progress);
    return found->is_local;
}

bool gec_pretrained_identify(const char *model, bool may_download, GecPretrained *found, GecError *err)
{
    static const char *const CONFIG[] = {"config.json", NULL};
    if (!find_files((GecHubRequest){.model = model, .required = CONFIG}, may_download, found, err))
        return false;
    json_t *config =
        found->is_local ? gec_folder_read_json(found->folder.text, "config.json", false, err) : NULL;
    const char *type = json_string_value(json_object_get(config, "model_type"));
    found->model_type = gec_name("%s", type ? type : "bert"); // early BERTs state none
    bool ok = config || !found->is_local;
    json_decref(config);
    return ok;
}

// The tokeniser of BART and RoBERTa comes as vocab.json and merges.txt, or as tokenizer.json.
bool gec_pretrained_find_with_bpe(const char *model, bool may_download, GecPretrained *found, GecError *err)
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

bool gec_pretrained_find_with_wordpiece(const char *model, bool may_download, GecPretrained *found,
                                        GecError *err)
{
    static const char *const OLDER[] = {"config.json", "vocab.txt", "model.safetensors", NULL};
    static const char *const NEWER[] = {"config.json", "tokenizer.json", "model.safetensors", NULL};
    static const char *const SETTINGS[] = {"tokenizer_config.json", NULL};
    bool is_newer = gec_folder_has(model, "tokenizer.json") && !gec_folder_has(model, "vocab.txt");
    GecHubRequest request = {.model = model, .required = is_newer ? NEWER : OLDER, .optional = SETTINGS};
    return find_files(request, may_download, found, err);
}
