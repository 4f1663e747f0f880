#include "pipeline/stages/vocab.h"

#include "infer/model_file.h"
#include "pipeline/inputs/model_init.h"
#include "tensor/weights_file.h"

static const GecStoreFormat VOCAB_FORMAT = {"vocabulary", 2};

typedef struct {
    int64_t size;
} Result;

static const GecField FIELDS[] = {{GEC_FIELD(Result, size, COUNT)}, {0}};

static bool brings_vocab(const GecRun *run)
{
    const GecRunOrigins *origins = run->origins;
    return origins->init || (origins->family && !origins->family->needs_training);
}

static GecVocab *vocab_of_family(const GecRun *run, GecWords training_text, GecError *err)
{
    const char *folder = gec_run_init_folder(run, err);
    return folder ? run->origins->family->make_vocab(folder, &run->origins->shape, training_text, err) : NULL;
}

static bool is_enabled(const GecStageContext *context)
{
    const GecRun *run = context->run;
    const GecConfig *config = run->config;
    return (config->vocab.enabled || config->train.enabled || config->pseudo.enabled ||
            config->pretrain.enabled) &&
           !brings_vocab(run) && !config->tagger.enabled;
}

static GecCost estimate(const GecStageContext *context)
{
    double n_pairs = (double)GEC_MIN(context->run->data->train->count, (size_t)GEC_MAX_LEARNT_PAIRS);
    return (GecCost){
        .host_seconds = 1e-4 * n_pairs, .bytes = 3e7 + 1300 * n_pairs, .lower = "the size of data.train"};
}

static GecVocab *learn(const GecRun *run, GecWords text, GecError *err)
{
    const GecVocabSection *section = &run->config->vocab;
    if (run->origins->family)
        return vocab_of_family(run, text, err);
    return (section->kind == CONFIG_VOCAB_CHARACTERS ? gec_vocab_learn_characters : gec_vocab_learn)(
        text.items, text.count, section->size, err);
}

static bool learn_vocab(GecStageContext *context, void *result, GecError *err)
{
    const GecRun *run = context->run;
    GecPairs pairs;
    if (!gec_training_set_sample(run->data->train, GEC_MAX_LEARNT_PAIRS, context->arena, &pairs, err))
        return false;
    size_t n_pairs = pairs.count;
    const char **sentences = GEC_NEW(context->arena, const char *, 2 * n_pairs, err);
    const char *path = gec_run_path(run, "vocab", ".h5", err);
    if (!sentences || !path)
        return false;
    for (size_t i = 0; i < n_pairs; i++) {
        sentences[2 * i] = pairs.items[i].source;
        sentences[2 * i + 1] = pairs.items[i].target;
    }
    GecVocab *vocab = learn(run, (GecWords){sentences, 2 * n_pairs}, err);
    if (!vocab)
        return false;
    int size = gec_vocab_size(vocab);
    GecStoreWriter *writer = gec_store_create(path, VOCAB_FORMAT, err);
    bool ok = gec_store_finish(writer, writer && gec_vocab_put(writer, vocab, err), err);
    gec_vocab_free(vocab);
    if (ok)
        fprintf(stderr, "vocab: %d pieces\n", size);
    ((Result *)result)->size = size;
    return ok;
}

GecVocab *gec_run_open_vocab(const GecRun *run, GecError *err)
{
    if (run->origins->init)
        return gec_stored_vocab(run->origins->init, err);
    if (brings_vocab(run))
        return vocab_of_family(run, (GecWords){0}, err);
    const char *path = gec_run_path(run, "vocab", ".h5", err);
    GecStore *store = path ? gec_store_open(path, VOCAB_FORMAT, err) : NULL;
    GecVocab *vocab = store ? gec_stored_vocab(store, err) : NULL;
    gec_store_close(store);
    return vocab;
}

const GecStage gec_stage_vocab = {
    .name = "vocab",
    .output = "vocab.h5",
    .keys = GEC_NAMES("vocab.kind", "vocab.size", "model.init", "data.train"),
    .is_enabled = is_enabled,
    .estimate = estimate,
    GEC_RESULT(Result, FIELDS),
    .run = learn_vocab,
};
