#include "score/scorer.h"

#include <stdatomic.h>
#include <string.h>

#include "base/cores.h"
#include "base/threads.h"
#include "score/gold.h"

enum { MAX_THREADS = 4 }; // each may need 400 MB for a looping line

typedef struct Memo {
    const struct Memo *next;
    const char *line;
    GecJudgements candidates;
} Memo;

struct GecScorer {
    GecArena *arena;
    GecM2 gold;
    GecScorerOptions options;
    GecMaxMatchOptions maxmatch;
    GecAnnotator *annotator;
    const Memo **memos;     // [sentences]: every line judged so far
    GecArena **memo_arenas; // [n_threads]
    GecThreads *threads;
    int n_threads;
};

static bool prepare(GecScorer *scorer, GecError *err)
{
    const GecScorerOptions *options = &scorer->options;
    GecM2 *gold = &scorer->gold;
    if (!gold->blocks.count)
        return gec_fail(err, "%s has no sentences", gold->name);
    if (options->language == GEC_LANGUAGE_CHARACTERS &&
        !gec_gold_in_characters(gold, scorer->arena, gold, err))
        return false;
    if (options->metric->extracts_edits && !(scorer->annotator = gec_annotator_open(options->language, err)))
        return false;

    int n_threads = GEC_MIN(gec_default_threads(), MAX_THREADS);
    if (!(scorer->threads = gec_threads_new(n_threads, err)) ||
        !(scorer->memos = GEC_NEW(scorer->arena, const Memo *, gold->blocks.count, err)) ||
        !(scorer->memo_arenas = GEC_NEW(scorer->arena, GecArena *, n_threads, err)))
        return false;
    for (; scorer->n_threads < n_threads; scorer->n_threads++)
        if (!(scorer->memo_arenas[scorer->n_threads] = gec_arena_new(err)))
            return false;
    return true;
}

GecScorer *gec_scorer_open(const GecM2 *gold, const GecScorerOptions *options, GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    GecScorer *scorer = arena ? GEC_NEW(arena, GecScorer, 1, err) : NULL;
    if (!scorer) {
        gec_arena_free(arena);
        return NULL;
    }
    *scorer =
        (GecScorer){arena, *gold, *options, .maxmatch.max_unchanged_words = GEC_STANDARD_UNCHANGED_WORDS};
    if (options->maxmatch)
        scorer->maxmatch = *options->maxmatch;
    scorer->options.maxmatch = &scorer->maxmatch;
    if (prepare(scorer, err))
        return scorer;
    gec_scorer_close(scorer);
    return NULL;
}

void gec_scorer_close(GecScorer *scorer)
{
    if (!scorer)
        return;
    for (int i = 0; i < scorer->n_threads; i++)
        gec_arena_free(scorer->memo_arenas[i]);
    gec_threads_free(scorer->threads);
    gec_annotator_close(scorer->annotator);
    gec_arena_free(scorer->arena);
}

static const Memo *recall(const GecScorer *scorer, size_t sentence, const char *line)
{
    const Memo *memo = scorer->memos[sentence];
    while (memo && strcmp(memo->line, line) != 0)
        memo = memo->next;
    return memo;
}

static bool judge_line(GecScorer *scorer, size_t sentence, const char *line, GecArena *arena,
                       GecArena *scratch, GecError *err)
{
    const GecM2Block *gold = &scorer->gold.blocks.items[sentence];

    gec_arena_reset(scratch);
    GecWords words;
    Memo *memo = GEC_NEW(arena, Memo, 1, err);
    if (!memo || !(memo->line = gec_arena_strndup(arena, line, strlen(line), err)) ||
        !gec_language_split(scorer->options.language, line, scratch, &words, err))
        return false;

    GecSentenceJob job = {&scorer->options, scorer->annotator, gold, words, scratch, arena};
    bool ok = scorer->options.metric->judge(&job, &memo->candidates, err);
    if (ok) {
        memo->next = scorer->memos[sentence];
        scorer->memos[sentence] = memo;
    }
    return ok;
}

typedef struct {
    GecScorer *scorer;
    const char *const *lines;
    size_t n_lines;
    atomic_size_t n_taken;
    struct {
        size_t line; // n_lines if there was none
        GecError error;
    } failures[MAX_THREADS];
} Judging;

static void judge_share(void *context, int share)
{
    Judging *job = context;
    GecError *err = &job->failures[share].error;
    GecArena *scratch = gec_arena_new(err);
    size_t i = job->n_taken++;
    while (i < job->n_lines && (recall(job->scorer, i, job->lines[i]) ||
                                (scratch && judge_line(job->scorer, i, job->lines[i],
                                                       job->scorer->memo_arenas[share], scratch, err))))
        i = job->n_taken++;
    job->failures[share].line = GEC_MIN(i, job->n_lines);
    gec_arena_free(scratch);
}

// Of several failures the earliest is reported, however the threads ran.
static bool judge_new_lines(GecScorer *scorer, const char *const *lines, size_t n_lines, GecError *err)
{
    Judging job = {scorer, lines, .n_lines = n_lines};
    gec_threads_run(scorer->threads, scorer->n_threads, judge_share, &job);
    size_t first_failed = n_lines;
    for (int share = 0; share < scorer->n_threads; share++)
        if (job.failures[share].line < first_failed) {
            first_failed = job.failures[share].line;
            *err = job.failures[share].error;
        }
    return first_failed == n_lines ||
           gec_fail_within(err, "line %zu (its source is at %s:%zu)", first_failed + 1, scorer->gold.name,
                           scorer->gold.blocks.items[first_failed].line);
}

// `chosen` may be NULL.
static bool score(GecScorer *scorer, const char *const *lines, size_t n_lines, double beta, GecCounts *counts,
                  GecJudgement *chosen, GecError *err)
{
    *counts = (GecCounts){0};
    if (n_lines != scorer->gold.blocks.count)
        return gec_fail(err, "there are %zu lines to score but %s has %zu sentences; they must pair up",
                        n_lines, scorer->gold.name, scorer->gold.blocks.count);
    if (!judge_new_lines(scorer, lines, n_lines, err))
        return false;
    for (size_t i = 0; i < n_lines; i++) {
        if (scorer->gold.blocks.items[i].is_unannotated)
            continue;
        GecJudgements candidates = recall(scorer, i, lines[i])->candidates;
        const GecJudgement *best = scorer->options.metric->choose(candidates, *counts, beta);
        *counts = gec_counts_add(*counts, best->counts);
        if (chosen)
            chosen[i] = *best;
    }
    return true;
}

bool gec_scorer_count(GecScorer *scorer, const char *const *lines, size_t n_lines, double beta,
                      GecCounts *counts, GecError *err)
{
    return score(scorer, lines, n_lines, beta, counts, NULL, err);
}

bool gec_scorer_judge(GecScorer *scorer, const char *const *lines, size_t n_lines, double beta,
                      GecArena *arena, GecJudgements *sentences, GecError *err)
{
    GecCounts counts;
    *sentences = (GecJudgements){GEC_NEW(arena, GecJudgement, n_lines, err), n_lines, n_lines};
    return sentences->items && score(scorer, lines, n_lines, beta, &counts, sentences->items, err);
}

// As a correction might be: changed at both ends, and a tenth longer.
static char *lengthened(GecWords source, GecArena *arena, GecError *err)
{
    size_t n_added = source.count / 10 + 1;
    GecWords words = {GEC_NEW(arena, const char *, source.count + n_added + 1, err),
                      source.count + n_added + 1};
    for (size_t i = 0; words.items && i < words.count; i++)
        words.items[i] = i && i <= source.count ? source.items[i - 1] : "x";
    return words.items ? gec_words_join(words, arena, err) : NULL;
}

bool gec_scorer_check_gold(const GecM2 *gold, const GecScorerOptions *options, GecError *err)
{
    enum { SURELY_SHORT_BYTES = 1000 };
    GecScorer *scorer = gec_scorer_open(gold, options, err);
    GecArena *scratch = scorer ? gec_arena_new(err) : NULL;
    bool ok = scratch;
    for (size_t i = 0; ok && i < gold->blocks.count; i++) {
        const GecM2Block *block = &scorer->gold.blocks.items[i];
        size_t n_bytes = 0;
        for (size_t w = 0; w < block->source.count; w++)
            n_bytes += strlen(block->source.items[w]);
        const char *line = n_bytes > SURELY_SHORT_BYTES ? lengthened(block->source, scorer->arena, err) : "";
        ok = line &&
             (!*line || judge_line(scorer, i, line, scorer->arena, scratch, err) ||
              gec_fail_within(err, "%s:%zu: its correction could not be scored", gold->name, block->line));
    }
    gec_arena_free(scratch);
    gec_scorer_close(scorer);
    return ok;
}
