#include <string.h>

#include "base/cores.h"
#include "base/escape.h"
#include "base/even_sample.h"
#include "base/parallel.h"
#include "cli/commands.h"
#include "data/corpus/parallel.h"
#include "infer/voting.h"
#include "score/testset.h"

typedef struct {
    const char *source, *encoding;
    int n_votes, language;
} Options;

static const GecOption FLAGS[] = {
    {"--source", offsetof(Options, source), OPTION_TEXT, NULL,
     "The uncorrected text, tokenised, a sentence a line", .value = "SRC"},
    {"--votes", offsetof(Options, n_votes), OPTION_INT, NULL,
     "Systems that must share an edit (default: more than half)", .value = "K", .min = 1},
    {"--language", offsetof(Options, language), OPTION_CHOICE, NULL,
     "How text becomes edits (default: told from the source)", .value = GEC_LANGUAGE_CHOICES},
    {"--encoding", offsetof(Options, encoding), OPTION_TEXT, NULL,
     "Of every file without a byte-order mark, as iconv names it (default: UTF-8)", .value = "NAME"},
    {0},
};

enum { CHUNK_SENTENCES = 256 };

typedef struct {
    const char *name;
    GecReferences sentences;
    size_t n_systems, n_begun;
    int n_votes;
    GecLanguage language;
    GecAnnotator *annotator;
    GecArena *arena;
    GecTextList lines;
} Job;

typedef struct {
    size_t first, count;
    const char *lines[CHUNK_SENTENCES];
} Chunk;

static bool begin_chunk(void *context, GecArena *arena, void **item, GecError *err)
{
    Job *job = context;
    size_t count = GEC_MIN(job->sentences.count - job->n_begun, (size_t)CHUNK_SENTENCES);
    Chunk *chunk = *item = count ? GEC_NEW(arena, Chunk, 1, err) : NULL;
    if (chunk)
        *chunk = (Chunk){.first = job->n_begun, .count = count};
    job->n_begun += count;
    return chunk || !count;
}

static char *combine_sentence(const Job *job, const GecReference *sentence, GecArena *arena, GecError *err)
{
    GecWords source, *hypotheses = GEC_NEW(arena, GecWords, job->n_systems, err);
    bool ok = hypotheses && gec_language_split(job->language, sentence->source, arena, &source, err);
    for (size_t i = 0; ok && i < job->n_systems; i++) {
        const char *text = i < sentence->corrections.count ? sentence->corrections.items[i] : NULL;
        ok = gec_language_split(job->language, text ? text : sentence->source, arena, &hypotheses[i], err);
    }
    return ok ? gec_vote(job->annotator, source, hypotheses, job->n_systems, job->n_votes, arena, err) : NULL;
}

static bool combine_chunk(void *context, GecArena *arena, void *item, GecError *err)
{
    const Job *job = context;
    Chunk *chunk = item;
    for (size_t i = 0; i < chunk->count; i++) {
        const GecReference *sentence = &job->sentences.items[chunk->first + i];
        if (!(chunk->lines[i] = combine_sentence(job, sentence, arena, err)))
            return gec_fail_within(err, "%s:%zu", job->name, sentence->line);
    }
    return true;
}

static bool keep_chunk(void *context, void *item, GecError *err)
{
    Job *job = context;
    const Chunk *chunk = item;
    for (size_t i = 0; i < chunk->count; i++)
        if (!gec_text_list_add(&job->lines, gec_arena_printf(job->arena, err, "%s", chunk->lines[i]),
                               job->arena, err))
            return false;
    return true;
}

// Output that is cut otherwise than its source would get a vote for each difference.
static bool check_tokenised_alike(const Job *job, GecTextList paths, GecError *err)
{
    const char **texts = GEC_NEW(job->arena, const char *, job->sentences.count, err);
    bool is_source_raw = false;
    for (size_t file = 0; texts && file <= job->n_systems; file++) {
        for (size_t i = 0; i < job->sentences.count; i++) {
            const GecReference *sentence = &job->sentences.items[i];
            const char *text =
                file && file <= sentence->corrections.count ? sentence->corrections.items[file - 1] : NULL;
            texts[i] = text ? text : sentence->source;
        }
        bool is_raw = gec_style_revised((GecTextStyle){.is_untokenized = is_source_raw}, texts,
                                        job->sentences.count, sizeof *texts)
                          .is_untokenized;
        if (file && is_raw != is_source_raw)
            return gec_fail(err, "%s is tokenised, but %s is not; tokenise them alike",
                            paths.items[is_raw ? 0 : file], paths.items[is_raw ? file : 0]);
        is_source_raw = is_raw;
    }
    return texts;
}

static bool choose_language(Job *job, int wanted, GecError *err)
{
    GecM2 text = {0};
    for (size_t i = 0; wanted < 0 && i < job->sentences.count; i++)
        if (gec_is_sampled(i, job->sentences.count, GEC_STYLE_SAMPLE) &&
            !gec_m2_add_source(&text, job->sentences.items[i].source, i + 1, job->arena, err))
            return false;
    job->language = wanted < 0 ? gec_language_of_text(&text, true) : (GecLanguage)wanted;
    return true;
}

static bool run(const void *parsed, GecTextList operands, GecArena *arena, GecError *err)
{
    const Options *options = parsed;
    if (!options->source)
        return gec_fail_usage(err, "name the uncorrected text too: --source SRC");
    if ((size_t)options->n_votes > operands.count)
        return gec_fail_usage(err, "--votes is %d, but there are only %zu systems", options->n_votes,
                              operands.count);
    Job job = {gec_input_name(options->source), .n_systems = operands.count,
               .n_votes = options->n_votes ? options->n_votes : (int)operands.count / 2 + 1, .arena = arena};
    GecTextList paths = {0};
    bool ok = gec_text_list_add(&paths, options->source, arena, err);
    for (size_t i = 0; ok && i < operands.count; i++)
        ok = gec_text_list_add(&paths, operands.items[i], arena, err);
    ok = ok &&
         gec_parallel_read((GecWords){paths.items, paths.count}, options->encoding, arena, &job.sentences,
                           err) &&
         check_tokenised_alike(&job, paths, err) && choose_language(&job, options->language, err) &&
         (job.annotator = gec_annotator_open(job.language, err)) &&
         gec_parallel_stream(gec_default_threads(),
                             &(GecParallelSteps){begin_chunk, combine_chunk, keep_chunk}, &job, err);
    gec_annotator_close(job.annotator);
    for (size_t i = 0; ok && i < job.lines.count; i++) {
        gec_write_string(stdout, job.lines.items[i]);
        putchar('\n');
    }
    return ok;
}

const GecCommand gec_command_combine = {
    .name = "combine",
    .operands = "--source SRC HYP...",
    .summary = "Makes the edits that most of several systems share",
    .details = "Each HYP is a system's tokenised output, with a line for each line of SRC.",
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
