#include "tagger/passes.h"

#include <math.h>
#include <string.h>

#include "base/tally.h"

enum { BATCH_WORDS = 768 };

// Of a word, or of a sentence's start.
typedef struct {
    int change; // the likeliest tag but $KEEP
    float change_log_prob, keep_log_prob;
} Guess;

// What the model makes of one text.
typedef struct {
    GecWords words;
    Guess *guesses; // [n_guesses], which leaves out words that it had no room for
    int n_guesses;
    float most_wrong; // the highest probability among the words of being wrong
} Reading;

typedef struct Version {
    GecTagged sentence;
    const struct Version *before;
    size_t reading;
    bool is_final;
} Version;

typedef struct {
    const GecTagging *tagging;
    GecArena *arena;
    GecTally texts; // an entry's place is that of its reading
    GEC_LIST(Reading) readings;
    size_t n_read;
} Job;

static Version *add_version(Job *job, GecTagged sentence, const Version *before, GecError *err)
{
    Version *version = GEC_NEW(job->arena, Version, 1, err);
    const char *text = version ? gec_words_join(sentence.words, job->arena, err) : NULL;
    const GecTallied *entry = text ? gec_tally_enter(&job->texts, text, job->arena, err) : NULL;
    if (!entry)
        return NULL;
    *version = (Version){sentence, before, entry - job->texts.entries.items, .is_final = false};
    for (; before; before = before->before)
        if (before->reading == version->reading)
            *version = (Version){before->sentence, NULL, before->reading, .is_final = true};
    if (version->reading < job->readings.count)
        return version;
    Reading *reading = GEC_PUSH(job->arena, &job->readings, err);
    if (reading)
        reading->words = sentence.words;
    return reading ? version : NULL;
}

static Guess guess_from(const float *logits, int n_tags, int keep)
{
    enum { NEGLIGIBLE = -20 };
    int change = keep == 0 && n_tags > 1;
    for (int tag = 1; tag < n_tags; tag++)
        change = tag != keep && logits[tag] > logits[change] ? tag : change;
    float largest = fmaxf(logits[change], logits[keep]), total = 0;
    for (int tag = 0; tag < n_tags; tag++)
        total += logits[tag] - largest < NEGLIGIBLE ? 0 : expf(logits[tag] - largest);
    float log_total = largest + logf(total);
    return (Guess){change, logits[change] - log_total, logits[keep] - log_total};
}

static bool read_batch(Job *job, Reading *readings, int count, GecError *err)
{
    const GecTagger *tagger = job->tagging->tagger;
    GecTape *tape = job->tagging->tape;
    gec_tape_begin(tape, (GecPass){0});
    GecWords *sentences = GEC_NEW(job->arena, GecWords, count, err);
    if (!sentences)
        return false;
    for (int i = 0; i < count; i++)
        sentences[i] = readings[i].words;
    GecTaggerInput input = gec_tagger_input(tape, tagger, sentences, count);
    if (!gec_tape_check(tape, err))
        return false;
    GecTensor *states = gec_bert_encode(tape, tagger->bert, &input.pieces, 0);
    const float *tags = gec_tensor_download(
        tape, gec_bert_predict_tags(tape, tagger->bert, states, input.rows, input.n_rows));
    const float *labels =
        gec_tensor_download(tape, gec_bert_predict(tape, tagger->bert, states, input.rows, input.n_rows, 0));
    GecDevice *device = gec_tape_device(tape);
    Guess *guesses = GEC_NEW(job->arena, Guess, input.n_rows, err);
    if (!guesses || !gec_tape_check(tape, err) || !device->ops.wait(device, err))
        return false;
    int n_tags = gec_tag_count(tagger->tags), keep = gec_tag_id(tagger->tags, GEC_TAG_KEEP);
    for (int i = 0; i < count; i++) {
        readings[i].guesses = guesses;
        readings[i].n_guesses = input.n_read[i];
        for (int row = 0; row < input.n_read[i]; row++, tags += n_tags, labels += GEC_LABEL_FIRST_TYPE) {
            *guesses++ = guess_from(tags, n_tags, keep);
            float wrong = 1 / (1 + expf(labels[GEC_LABEL_CORRECT] - labels[GEC_LABEL_WRONG]));
            readings[i].most_wrong = fmaxf(readings[i].most_wrong, row ? wrong : 0);
        }
    }
    return true;
}

static bool read_new_texts(Job *job, GecError *err)
{
    for (size_t end = job->n_read; job->n_read < job->readings.count; job->n_read = end) {
        for (size_t n_words = 0; end < job->readings.count && n_words < BATCH_WORDS; end++)
            n_words += job->readings.items[end].words.count + 1;
        if (!read_batch(job, job->readings.items + job->n_read, (int)(end - job->n_read), err))
            return false;
    }
    return true;
}

static bool takes_change(const Job *job, const Reading *reading, int row, double lambda)
{
    GecTaggerBiases biases = job->tagging->tagger->biases;
    Guess guess = reading->guesses[row];
    double chance = exp((double)guess.change_log_prob);
    return reading->most_wrong >= biases.min_error && chance >= biases.min_error &&
           chance > exp(lambda * guess.keep_log_prob) + biases.keep_bias;
}

static bool choose_alike(const Job *job, const Version *version, double lambda, double other_lambda)
{
    const Reading *reading = &job->readings.items[version->reading];
    for (int row = 0; row < reading->n_guesses; row++)
        if (takes_change(job, reading, row, lambda) != takes_change(job, reading, row, other_lambda))
            return false;
    return true;
}

static Version *next_version(Job *job, const Version *version, double lambda, GecError *err)
{
    const GecTagSet *set = job->tagging->tagger->tags;
    const Reading *reading = &job->readings.items[version->reading];
    GecWordTag *tags = GEC_NEW(job->arena, GecWordTag, reading->words.count + 1, err);
    for (int row = 0; tags && row < reading->n_guesses; row++)
        if (takes_change(job, reading, row, lambda))
            tags[row] = (GecWordTag){gec_tag_name(set, reading->guesses[row].change),
                                     reading->guesses[row].change_log_prob};
    GecTagged changed;
    if (!tags || !gec_tags_apply(set, version->sentence, tags, job->arena, &changed, err))
        return NULL;
    return add_version(job, changed.words.count ? changed : version->sentence, version, err);
}

static bool advance(Job *job, const double *lambdas, Version **at_each_lambda, GecError *err)
{
    const Version *neighbour = NULL;
    for (int l = 0; l < job->tagging->n_lambdas; l++) {
        const Version *own = at_each_lambda[l];
        if (!own->is_final)
            at_each_lambda[l] = own == neighbour && choose_alike(job, own, lambdas[l], lambdas[l - 1])
                                    ? at_each_lambda[l - 1]
                                    : next_version(job, own, lambdas[l], err);
        if (!at_each_lambda[l])
            return false;
        neighbour = own;
    }
    return true;
}

const GecTagged **gec_tag_in_passes(const GecTagging *tagging, const GecWords *sentences, size_t n_sentences,
                                    GecArena *arena, GecError *err)
{
    Job job = {tagging, .arena = arena};
    size_t n_lambdas = tagging->n_lambdas, count = n_sentences * n_lambdas;
    Version **versions = GEC_NEW(arena, Version *, count, err);
    const GecTagged **results = GEC_NEW(arena, const GecTagged *, count, err);
    bool ok = versions && results;
    for (size_t i = 0; ok && i < count; i++)
        ok = (versions[i] = i % n_lambdas
                                ? versions[i - 1]
                                : add_version(&job, (GecTagged){sentences[i / n_lambdas], NULL}, NULL, err));
    for (int pass = 0; ok && pass < GEC_MAX_TAGGER_PASSES; pass++) {
        ok = read_new_texts(&job, err);
        for (size_t i = 0; ok && job.readings.items && i < count; i += n_lambdas)
            ok = advance(&job, tagging->lambdas[i / n_lambdas], versions + i, err);
    }
    for (size_t i = 0; ok && i < count; i++)
        results[i] = &versions[i]->sentence;
    return ok ? results : NULL;
}
