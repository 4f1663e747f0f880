// A predictor made from a rule. Its pieces are words, and a word that starts with ## joins the one before.
// Like a real decoder it knows a prefix only by its slots, so a slot given out too early changes its answers.
#pragma once

#include <math.h>

#include "base/utf8.h"
#include "infer/seq2seq_corrector.h"
#include "support/support.h"

enum { STUB_VOCAB = 48, STUB_SLOTS = 1 << 16, STUB_GROUP = 256 };

static const GecDecodeSettings PAPER_DECODE = {
    .beam = 5, .apd_max_gram = 3, .length_penalty = 1, .max_length_b = 200};

typedef struct Stub Stub;

// `prefix` lacks the leading end. `weights` starts as zeros, and need not sum to 1.
typedef void StubRule(Stub *stub, GecIds source, GecIds prefix, double *weights);

struct Stub {
    GecPredictor base;
    GecTextCodec codec;
    StubRule *rule;
    const char *words[STUB_VOCAB];
    int n_words;
    GecIds sources[STUB_GROUP];
    int32_t slot_pieces[STUB_SLOTS];
    int n_slots_used, n_rows_run, n_passes, n_refills;
};

static inline int32_t stub_id(Stub *stub, const char *word)
{
    for (int id = GEC_N_SPECIAL_IDS; id < stub->n_words; id++)
        if (strcmp(stub->words[id], word) == 0)
            return id;
    assert_true(stub->n_words < STUB_VOCAB);
    stub->words[stub->n_words] = format("%s", word);
    return stub->n_words++;
}

static inline bool stub_encode(const GecTextCodec *codec, const char *text, GecArena *arena,
                               GecExample *source, GecError *err)
{
    GecWords words;
    assert_true(gec_words_split(text, arena, &words, err));
    *source = (GecExample){.source = {GEC_NEW(arena, int32_t, words.count + 1, err), (int)words.count + 1}};
    for (size_t w = 0; w < words.count; w++)
        source->source.items[w] = stub_id((Stub *)codec->state, words.items[w]);
    source->source.items[words.count] = GEC_ID_END;
    return true;
}

static inline char *stub_decode(const GecTextCodec *codec, GecIds pieces, GecArena *arena, GecError *err)
{
    const Stub *stub = codec->state;
    char *text = gec_arena_strndup(arena, "", 0, err);
    for (int i = 0; i < pieces.count; i++) {
        assert_in_range(pieces.items[i], GEC_N_SPECIAL_IDS, stub->n_words - 1);
        const char *word = stub->words[pieces.items[i]];
        bool joins = strncmp(word, "##", 2) == 0;
        text = gec_arena_printf(arena, err, "%s%s%s", text, joins || !i ? "" : " ", joins ? word + 2 : word);
    }
    return text;
}

static inline bool stub_set_batch(GecPredictor *predictor, const GecDecoderBatch *group, GecError *err)
{
    (void)err;
    Stub *stub = (Stub *)predictor;
    assert_in_range(group->n_kept + group->n_sources, 1, STUB_GROUP);
    stub->n_refills += group->n_kept > 0;
    for (int s = 0; s < group->n_kept; s++)
        stub->sources[s] = stub->sources[group->kept[s]];
    for (int s = 0; s < group->n_sources; s++)
        stub->sources[group->n_kept + s] = group->sources[s].source;
    return true;
}

static inline void stub_log_probs(Stub *stub, GecIds source, GecIds prefix, float *log_probs)
{
    double weights[STUB_VOCAB] = {0}, sum = 0;
    stub->rule(stub, source, prefix, weights);
    for (int id = 0; id < STUB_VOCAB; id++)
        sum += weights[id];
    for (int id = 0; id < STUB_VOCAB; id++)
        log_probs[id] = (float)log(weights[id] / sum);
}

static inline void stub_answer(const GecPrediction *prediction, int row, float *log_probs)
{
    for (int i = row * prediction->n_asked; i < (row + 1) * prediction->n_asked; i++)
        prediction->asked_log_probs[i] = log_probs[prediction->asked_ids[i]];
    for (int i = row * prediction->n_top; i < (row + 1) * prediction->n_top; i++) {
        int best = -1;
        for (int id = 0; id < STUB_VOCAB; id++)
            if (!isnan(log_probs[id]) && (best < 0 || log_probs[id] > log_probs[best]))
                best = id;
        prediction->top_ids[i] = best;
        prediction->top_log_probs[i] = log_probs[best];
        log_probs[best] = NAN;
    }
}

static inline bool stub_predict(GecPredictor *predictor, const GecPrediction *prediction, GecError *err)
{
    (void)err;
    Stub *stub = (Stub *)predictor;
    const GecDecoderStep *step = &prediction->step;
    assert_in_range(step->n_rows, 1, predictor->max_rows);
    stub->n_rows_run += step->n_rows;
    stub->n_passes++;
    for (int row = 0; row < step->n_rows; row++) {
        assert_true(row == 0 || step->sentences[row - 1] <= step->sentences[row]);
        const int32_t *path = step->slots + step->paths[row].start;
        int32_t pieces[GEC_MAX_PIECES];
        GecIds prefix = {pieces, step->paths[row].length - 1};
        assert_in_range(path[prefix.count], 0, STUB_SLOTS - 1);
        stub->slot_pieces[path[prefix.count]] = step->pieces[row];
        stub->n_slots_used = GEC_MAX(stub->n_slots_used, path[prefix.count] + 1);
        assert_int_equal(stub->slot_pieces[path[0]], GEC_ID_END);
        for (int i = 0; i < prefix.count; i++)
            pieces[i] = stub->slot_pieces[path[i + 1]];

        float log_probs[STUB_VOCAB];
        stub_log_probs(stub, stub->sources[step->sentences[row]], prefix, log_probs);
        stub_answer(prediction, row, log_probs);
    }
    return true;
}

static inline Stub *stub_new(StubRule *rule)
{
    GecError err;
    Stub *stub = GEC_NEW(test_arena(), Stub, 1, &err);
    stub->base = (GecPredictor){1,
                                STUB_VOCAB,
                                .max_rows = 37,
                                .max_slots = STUB_SLOTS,

                                .set_batch = stub_set_batch,
                                .predict = stub_predict};
    stub->codec = (GecTextCodec){stub, 1, stub_encode, .decode = stub_decode};
    stub->rule = rule;
    stub->n_words = GEC_N_SPECIAL_IDS;
    return stub;
}

static inline GecSeq2SeqCorrector stub_corrector(StubRule *rule, GecTextStyle style)
{
    static GecAnnotator *annotators[2];
    GecError err;
    GecAnnotator **annotator = &annotators[style.by_character];
    if (!*annotator)
        assert_ok(*annotator = gec_annotator_open(
                      style.by_character ? GEC_LANGUAGE_CHARACTERS : GEC_LANGUAGE_NEUTRAL, &err));
    Stub *stub = stub_new(rule);
    return gec_seq2seq_corrector((GecTextDecoder){&stub->base, stub->codec, style}, &PAPER_DECODE,
                                 *annotator);
}

static inline GecExample stub_example(Stub *stub, const char *text)
{
    GecError err;
    GecExample example;
    assert_ok(stub_encode(&stub->codec, text, test_arena(), &example, &err));
    return example;
}

static inline void copy_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    (void)stub;
    weights[source.items[GEC_MIN(prefix.count, source.count - 1)]] = 1;
}

// Is 80% sure that "go" should be "goes", and 60% that "pear" should be "pears".
static inline void fix_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    int32_t next = source.items[GEC_MIN(prefix.count, source.count - 1)];
    weights[next] = 1;
    if (next == stub_id(stub, "go"))
        weights[stub_id(stub, "goes")] = 4;
    if (next == stub_id(stub, "pear"))
        weights[stub_id(stub, "pears")] = 1.5;
}
