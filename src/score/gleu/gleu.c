#include "score/gleu/gleu.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/mt19937.h"
#include "score/errant/annotator.h"

enum { ORDER = 4, N_DRAWS = 500, SEED_STEP = 101 };
enum {
    HYPOTHESIS_LENGTH,
    REFERENCE_LENGTH,
    MATCHED,
    POSSIBLE = MATCHED + ORDER,
    N_STATISTICS = POSSIBLE + ORDER
};
enum { HYPOTHESIS, SOURCE, FIRST_REFERENCE };

typedef int64_t Statistics[N_STATISTICS];

// The words from one place in a text onwards. Sorted, these bring equal n-grams of every order together.
typedef struct {
    const char **words;
    int n_words; // at most ORDER
    int text;
} Place;

typedef GEC_LIST(Place) Places;

static int n_common_words(const Place *a, const Place *b)
{
    int n = 0;
    while (n < a->n_words && n < b->n_words && strcmp(a->words[n], b->words[n]) == 0)
        n++;
    return n;
}

static int by_words(const void *left, const void *right)
{
    const Place *a = left, *b = right;
    int n = n_common_words(a, b);
    return n < a->n_words && n < b->n_words ? strcmp(a->words[n], b->words[n]) : a->n_words - b->n_words;
}

// The official script reads bytes, so only ASCII white space parts its words.
static bool split_at_ascii_spaces(const char *line, GecArena *arena, GecWords *words, GecError *err)
{
    size_t length = strlen(line);
    char *rest = gec_arena_strndup(arena, line, length, err);
    *words = (GecWords){rest ? GEC_NEW(arena, const char *, length / 2 + 1, err) : NULL, 0};
    for (const char *word; words->items && (word = strsep(&rest, " \t\n\v\f\r"));)
        if (*word)
            words->items[words->count++] = word;
    return words->items;
}

static bool add_places(Places *places, GecWords words, int text, GecArena *arena, GecError *err)
{
    for (size_t i = 0; i < words.count; i++) {
        Place *place = GEC_PUSH(arena, places, err);
        if (!place)
            return false;
        *place = (Place){words.items + i, (int)GEC_MIN(words.count - i, ORDER), text};
    }
    return true;
}

// An n-gram earns what it shares with the reference or, if the reference lacks it, loses what it kept
// from the source.
static void count_matches(Places sorted, int n, size_t n_references, int *occurrences, Statistics *statistics)
{
    for (size_t at = 0; at < sorted.count;) {
        const Place *first = &sorted.items[at++];
        if (first->n_words < n)
            continue;
        memset(occurrences, 0, (FIRST_REFERENCE + n_references) * sizeof *occurrences);
        occurrences[first->text]++;
        for (; at < sorted.count && n_common_words(first, &sorted.items[at]) >= n; at++)
            occurrences[sorted.items[at].text]++;
        for (size_t r = 0; r < n_references; r++) {
            int in_reference = occurrences[FIRST_REFERENCE + r];
            statistics[r][MATCHED + n - 1] += in_reference
                                                  ? GEC_MIN(occurrences[HYPOTHESIS], in_reference)
                                                  : -GEC_MIN(occurrences[HYPOTHESIS], occurrences[SOURCE]);
        }
    }
}

static bool measure_sentence(const GecGleuInput *input, size_t sentence, GecArena *scratch,
                             Statistics *statistics /* [references] */, GecError *err)
{
    int n_texts = FIRST_REFERENCE + (int)input->n_references;
    int *lengths = GEC_NEW(scratch, int, n_texts, err), *occurrences = GEC_NEW(scratch, int, n_texts, err);
    if (!lengths || !occurrences)
        return false;
    Places places = {0};
    for (int text = 0; text < n_texts; text++) {
        GecLines lines = text == HYPOTHESIS ? input->hypothesis
                         : text == SOURCE   ? input->source
                                            : input->references[text - FIRST_REFERENCE];
        const char *line = lines.items[sentence];
        GecWords words;
        if (!(input->by_characters ? gec_language_split(GEC_LANGUAGE_CHARACTERS, line, scratch, &words, err)
                                   : split_at_ascii_spaces(line, scratch, &words, err)) ||
            !add_places(&places, words, text, scratch, err))
            return false;
        lengths[text] = (int)words.count;
    }
    if (places.count)
        qsort(places.items, places.count, sizeof *places.items, by_words);

    for (int n = 1; n <= ORDER; n++)
        count_matches(places, n, input->n_references, occurrences, statistics);
    for (size_t r = 0; r < input->n_references; r++) {
        statistics[r][HYPOTHESIS_LENGTH] = lengths[HYPOTHESIS];
        statistics[r][REFERENCE_LENGTH] = lengths[FIRST_REFERENCE + r];
        for (int k = 0; k < ORDER; k++) {
            statistics[r][MATCHED + k] = GEC_MAX(statistics[r][MATCHED + k], 0);
            statistics[r][POSSIBLE + k] = GEC_MAX(lengths[HYPOTHESIS] - k, 0);
        }
    }
    return true;
}

// A sum below `least` counts as that.
static double gleu_of(const int64_t *sums, double least)
{
    double values[N_STATISTICS], log_precision = 0;
    for (int k = 0; k < N_STATISTICS; k++)
        if ((values[k] = fmax((double)sums[k], least)) == 0)
            return 0;
    for (int k = 0; k < ORDER; k++)
        log_precision += log(values[MATCHED + k] / values[POSSIBLE + k]);
    return exp(fmin(0, 1 - values[REFERENCE_LENGTH] / values[HYPOTHESIS_LENGTH]) + log_precision / ORDER);
}

static void add(int64_t *sums, const int64_t *statistics)
{
    for (int k = 0; k < N_STATISTICS; k++)
        sums[k] += statistics[k];
}

static void draw_references(Statistics *statistics, size_t n_sentences, size_t n_references, GecGleu *gleu)
{
    double scores[N_DRAWS], total = 0, squares = 0;
    for (int draw = 0; draw < N_DRAWS; draw++) {
        GecMt19937 generator;
        gec_mt19937_seed(&generator, draw * SEED_STEP);
        Statistics sums = {0};
        for (size_t i = 0; i < n_sentences; i++)
            add(sums,
                statistics[i * n_references + (size_t)(gec_mt19937_uniform(&generator) * n_references)]);
        total += scores[draw] = gleu_of(sums, 0);
    }
    gleu->mean = total / N_DRAWS;
    for (int draw = 0; draw < N_DRAWS; draw++)
        squares += (scores[draw] - gleu->mean) * (scores[draw] - gleu->mean);
    gleu->deviation = sqrt(squares / N_DRAWS);
}

bool gec_gleu(const GecGleuInput *input, GecArena *arena, GecGleu *gleu, GecError *err)
{
    size_t n_sentences = input->source.count, n_references = input->n_references;
    Statistics *statistics = GEC_NEW(arena, Statistics, n_sentences * n_references, err);
    int64_t *pooled = GEC_NEW(arena, int64_t, n_sentences * N_STATISTICS, err);
    *gleu = (GecGleu){.sentence_scores = GEC_NEW(arena, double, n_sentences, err),
                      .statistics = {pooled, n_sentences, N_STATISTICS, gleu_of, 0}};
    GecArena *scratch = statistics && pooled && gleu->sentence_scores ? gec_arena_new(err) : NULL;
    bool ok = scratch;
    for (size_t i = 0; ok && i < n_sentences; i++) {
        Statistics *own = &statistics[i * n_references];
        gec_arena_reset(scratch);
        ok = measure_sentence(input, i, scratch, own, err);
        for (size_t r = 0; r < n_references; r++) {
            add(&pooled[i * N_STATISTICS], own[r]);
            gleu->sentence_scores[i] += gleu_of(own[r], 1) / (double)n_references;
        }
    }
    gec_arena_free(scratch);
    if (ok)
        draw_references(statistics, n_sentences, n_references, gleu);
    return ok;
}
