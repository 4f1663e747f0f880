#include "infer/export.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json.h"
#include "bert/files.h"
#include "infer/model_description.h"
#include "seq2seq/families/family.h"
#include "tagger/gector.h"

static bool write_seq2seq(const GecSeq2Seq *seq2seq, json_t *settings, const char *folder, GecError *err)
{
    const GecFamily *family = gec_family_for(gec_transformer_shape(seq2seq->transformer));
    if (seq2seq->bert)
        return gec_fail(err,
                        "Transformers has no model with BERT fused in; --to hf-bert exports its BERT alone");
    if (seq2seq->is_right_to_left)
        return gec_fail(err, "it writes from right to left, which no model of Transformers does");
    return family ? family->write(seq2seq, settings, folder, err)
                  : gec_fail(err, "Transformers has no model of its architecture");
}

// The name of a tagger's encoder; "" if its run did not choose that.
static const char *encoder_of(const GecModel *model)
{
    const json_t *config = json_object_get(model->training, "config");
    return *gec_json_text(json_object_get(config, "model"), "init")
               ? ""
               : gec_json_text(json_object_get(config, "bert"), "model");
}

static bool write_model(const GecModel *model, const char *folder, GecError *err)
{
    if (model->kind == GEC_MODEL_COMBINATION)
        return gec_fail(err, "it is a combination; export the models of its members' runs");

    json_t *settings = gec_json_made(gec_model_describe(model), err);
    json_object_del(settings, "architecture");
    json_object_del(settings, "training"); // a folder is for publishing, and this names local files
    bool ok =
        settings && (model->kind == GEC_MODEL_TAGGER
                         ? gec_gector_write_folder(&model->tagger, encoder_of(model), settings, folder, err)
                         : write_seq2seq(&model->seq2seq, settings, folder, err));
    json_decref(settings);
    return ok;
}

static bool write_bert(const GecStore *store, const char *folder, GecDevice *device, GecError *err)
{
    if (!gec_bert_is_stored(store))
        return gec_fail(err, "it has no BERT");
    GecBertShape shape;
    GecVocab *bert_vocab = gec_bert_store_describe(store, &shape, err);
    GecBert *bert = bert_vocab ? gec_bert_store_load(store, &shape, false, device, err) : NULL;
    bool ok = bert && gec_bert_folder_write(folder, bert, bert_vocab, err);
    gec_bert_free(bert);
    gec_vocab_free(bert_vocab);
    return ok;
}

static bool write_folder(const char *path, GecExportPart part, const char *folder, GecDevice *device,
                         GecError *err)
{
    GecError not_tuned;
    GecStore *store = gec_store_open(path, gec_bert_format, &not_tuned);
    if (store || part == GEC_EXPORT_BERT) {
        bool ok = (store || (store = gec_store_open(path, gec_model_format, err))) &&
                  (write_bert(store, folder, device, err) || gec_fail_within(err, "cannot export %s", path));
        gec_store_close(store);
        return ok;
    }
    GecModel *model = gec_model_file_load(path, device, err);
    bool ok = model && (write_model(model, folder, err) || gec_fail_within(err, "cannot export %s", path));
    gec_model_free(model);
    return ok;
}

static void remove_draft(const char *draft)
{
    DIR *folder = opendir(draft);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(draft);
}

bool gec_export(const char *path, GecExportPart part, const char *folder, GecDevice *device, GecError *err)
{
    int length = (int)strlen(folder);
    while (length > 1 && folder[length - 1] == '/')
        length--;
    GecPath target, draft;
    if (!gec_path_format(&target, err, "%.*s", length, folder) || !gec_draft_path(&draft, target.text, err) ||
        !gec_make_folders(draft.text, err))
        return false;
    // Renaming replaces an empty folder, and no other.
    bool ok = write_folder(path, part, draft.text, device, err) &&
              (rename(draft.text, target.text) == 0 ||
               gec_fail(err, "cannot write %s: %s; give a new or empty folder", folder, strerror(errno)));
    if (!ok)
        remove_draft(draft.text);
    return ok;
}
