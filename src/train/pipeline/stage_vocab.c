// Learns the vocabulary that sources and targets share.
#include "train/pipeline/stages.h"

#include "io/weights_file.h"

static const GecStoreFormat VOCAB_FORMAT = {"vocabulary", 1};

static bool is_enabled(const GecRun *run)
{
    return (run->config->vocab.enabled || run->config->train.enabled) && !run->init;
}

static GecCost estimate(const GecRun *run)
{
    return (GecCost){.host_seconds = 1e-4 * (double)run->train.count};
}

static json_t *learn_vocab(GecRun *run, GecArena *arena, GecError *err)
{
    size_t n_pairs = run->train.count;
    const char **sentences = GEC_NEW(arena, const char *, 2 * n_pairs, err);
    const char *path = gec_run_path(run, "vocab", ".h5", err);
    if (!sentences || !path)
        return NULL;
    for (size_t i = 0; i < n_pairs; i++) {
        sentences[2 * i] = run->train.items[i].source;
        sentences[2 * i + 1] = run->train.items[i].target;
    }
    GecVocab *vocab = gec_vocab_learn(sentences, 2 * n_pairs, run->config->vocab.size, err);
    if (!vocab)
        return NULL;
    int size = gec_vocab_size(vocab);
    GecStoreWriter *writer = gec_store_create(path, VOCAB_FORMAT, err);
    bool ok = gec_store_finish(writer, writer && gec_vocab_put(writer, vocab, err), err);
    gec_vocab_free(vocab);
    if (ok)
        fprintf(stderr, "vocab: %d pieces\n", size);
    return ok ? gec_json_made(json_pack("{s{si}}", "vocab", "size", size), err) : NULL;
}

GecVocab *gec_run_open_vocab(const GecRun *run, GecError *err)
{
    if (run->init)
        return gec_stored_vocab(run->init, err);
    const char *path = gec_run_path(run, "vocab", ".h5", err);
    GecStore *store = path ? gec_store_open(path, VOCAB_FORMAT, err) : NULL;
    GecVocab *vocab = store ? gec_stored_vocab(store, err) : NULL;
    gec_store_close(store);
    return vocab;
}

const GecStage gec_stage_vocab = {
    .name = "vocab",
    .output = "vocab.h5",
    .keys = (const char *const[]){"vocab.size", "data.train", NULL},
    .stands_alone = true,
    .is_enabled = is_enabled,
    .estimate = estimate,
    .run = learn_vocab,
};
