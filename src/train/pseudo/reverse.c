#include "train/pseudo/reverse.h"

#include <stdlib.h>

#include "backend/device.h"
#include "infer/ensemble.h"
#include "infer/search/search.h"

struct GecReverse {
    GecDevice *device;
    GecEnsemble models;
    GecSearch search;
};

GecReverse *gec_reverse_open(const GecReverseSpec *spec, GecError *err)
{
    static const double PLAIN = 1;
    GecReverse *reverse = calloc(1, sizeof *reverse);
    if (!(reverse || gec_fail(err, "out of memory")) ||
        !(reverse->device = gec_device_open(spec->device, spec->n_threads, err)) ||
        !gec_ensemble_open(&reverse->models, &(GecEnsembleSpec){.paths = &spec->path, .n_paths = 1},
                           reverse->device, err) ||
        !(reverse->models.members[0]->kind == GEC_MODEL_SEQ2SEQ ||
          gec_fail(err, "%s is no seq2seq model, which back-translation needs", spec->path))) {
        gec_reverse_close(reverse);
        return NULL;
    }
    // Not the settings in the model file: those are a run's [decode], on which no noise may depend.
    GecDecodeSettings decode = GEC_USUAL_DECODE;
    decode.beam = spec->beam;
    reverse->search = (GecSearch){.decode = decode, .lambdas = &PLAIN, .n_lambdas = 1, .noise = spec->beta};
    return reverse;
}

void gec_reverse_close(GecReverse *reverse)
{
    if (!reverse)
        return;
    gec_ensemble_close(&reverse->models);
    gec_device_close(reverse->device);
    free(reverse);
}

bool gec_reverse_translate(GecReverse *reverse, GecWords sentences, const uint64_t *keys, GecArena *arena,
                           GecError *err)
{
    GecPredictor *predictor = reverse->models.opened.seq2seq.decoder.predictor;
    const GecTextCodec *codec = &reverse->models.opened.seq2seq.decoder.codec;
    GecExample *sources = GEC_NEW(arena, GecExample, sentences.count, err);
    uint64_t *source_keys = GEC_NEW(arena, uint64_t, sentences.count, err);
    size_t *indices = GEC_NEW(arena, size_t, sentences.count, err), count = 0;
    if (!sources || !source_keys || !indices)
        return false;
    for (size_t i = 0; i < sentences.count; i++) {
        if (!codec->encode(codec, sentences.items[i], arena, &sources[count], err))
            return false;
        source_keys[count] = keys[i];
        indices[count] = i;
        count += sources[count].source.count <= GEC_MAX_PIECES;
    }
    GecSearch search = reverse->search;
    search.noise_keys = source_keys;
    const GecHypotheses *results = gec_search(predictor, &search, sources, count, NULL, arena, err);
    for (size_t i = 0; results && i < count; i++) {
        if (!results[i].count || results[i].items[0].is_truncated)
            continue;
        const char *text = codec->decode(codec, results[i].items[0].pieces, arena, err);
        if (!text)
            return false;
        if (!gec_is_blank(text))
            sentences.items[indices[i]] = text;
    }
    return results;
}
