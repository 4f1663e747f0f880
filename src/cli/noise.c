#include <string.h>

#include "base/escape.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/model_flags.h"
#include "config/options.h"
#include "data/corpus/input.h"
#include "data/noise/clean_text.h"
#include "train/pseudo/pair_generator.h"

typedef struct {
    GecTextList train;
    const char *reverse, *encoding, *columns, *device;
    int seed, threads;
    bool tokenized;
} Options;

static const GecOption FLAGS[] = {
    {"--train", offsetof(Options, train), OPTION_LIST, NULL,
     "Real pairs, as M2 or TSV, whose errors and tokens are imitated; may repeat", .value = "PAIRS"},
    {"--reverse", offsetof(Options, reverse), OPTION_TEXT, NULL,
     "The reverse.h5 of a run, for back_translation", .value = "MODEL"},
    {"--seed", offsetof(Options, seed), OPTION_INT, "1", "Another seed gives other errors", .value = "N",
     .max = INT_MAX},
    {"--tokenized", offsetof(Options, tokenized), OPTION_BOOL, .help = "The text is tokenised already"},
    {"--columns", offsetof(Options, columns), OPTION_TEXT, NULL,
     "The columns of --train's tables, each by its name or its number from 1",
     .value = "SOURCE,CORRECTION..."},
    {"--encoding", offsetof(Options, encoding), OPTION_TEXT, NULL,
     "Of the text and the pairs, as windows-1252 (default: UTF-8, or what a byte-order mark says)",
     .value = "NAME"},
    GEC_MODEL_FLAGS(Options),
    {0},
};

typedef struct {
    GecPseudoSection section;
    const char *path;
    bool names_edit_table;
} Request;

static bool set_key(Request *request, const char *assignment, GecArena *arena, GecError *err)
{
    static const char PREFIX[] = "pseudo.";
    assignment += strncasecmp(assignment, PREFIX, strlen(PREFIX)) == 0 ? strlen(PREFIX) : 0;
    const char *value = strchr(assignment, '=') + 1;
    const char *key = gec_arena_strndup(arena, assignment, value - 1 - assignment, err);
    const GecOption *option = key ? gec_option_find(gec_section_find("pseudo", err), key, err) : NULL;
    if (option && option->offset < offsetof(GecPseudoSection, tokenized))
        return gec_fail(err, "pseudo.%s is for runs; here FILE is read whole and in order", option->name);
    request->names_edit_table |= option && strcmp(option->name, "edit_table") == 0;
    return option &&
           (gec_option_parse(option, value, (char *)&request->section + option->offset, arena, err) ||
            gec_fail_within(err, "%s", option->name));
}

static bool read_request(Request *request, const Options *options, GecTextList operands, GecArena *arena,
                         GecError *err)
{
    const GecSection *section = gec_section_find("pseudo", err);
    for (const GecOption *option = section->options; option < section->options + section->n_options; option++)
        if (option->initial && !gec_option_parse(option, option->initial,
                                                 (char *)&request->section + option->offset, arena, err))
            return false;
    for (size_t i = 0; i < operands.count; i++) {
        const char *operand = operands.items[i];
        if (strchr(operand, '=') && !gec_file_exists(operand)) {
            if (!set_key(request, operand, arena, err))
                return false;
        } else if (request->path) {
            return gec_fail(err, "expected one FILE, but got %s and %s", request->path, operand);
        } else {
            request->path = operand;
        }
    }
    double *shares = request->section.noise.shares;
    if (!options->train.count && request->names_edit_table && shares[GEC_NOISE_EDIT_TABLE] > 0)
        return gec_fail(err, "edit_table needs --train PAIRS to learn from");
    if (!options->train.count)
        shares[GEC_NOISE_EDIT_TABLE] = 0;
    if (!options->reverse != (shares[GEC_NOISE_BACK_TRANSLATION] == 0))
        return gec_fail(err, "--reverse MODEL and a share such as back_translation=1 need each other");
    return gec_noise_settings_check(&request->section.noise, err);
}

static bool read_pairs(const Options *options, GecArena *arena, GecPairs *pairs, GecError *err)
{
    GecTextList paths = options->train;
    for (size_t i = 0; i < paths.count; i++) {
        GecCorpusCounts counts;
        if (!gec_corpus_read(&(GecCorpusSpec){.path = paths.items[i],
                                              .encoding = options->encoding,
                                              .columns = options->columns},
                             arena, pairs, &counts, err))
            return false;
        if (!counts.has_targets)
            return gec_fail(err, "%s has labels but no corrections, which --train needs", paths.items[i]);
    }
    return true;
}

// Gives fewer than `most` only at the end of the input.
static bool read_lines(GecLineReader *reader, size_t most, GecArena *arena, GecWords *lines, GecError *err)
{
    *lines = (GecWords){GEC_NEW(arena, const char *, most, err), 0};
    bool ok = lines->items;
    for (GecLine line;
         ok && lines->count < most && (ok = gec_next_sentence(reader, &line, err)) && line.text;)
        ok = (lines->items[lines->count++] = gec_arena_strndup(arena, line.text, line.length, err));
    return ok;
}

static bool check_sample(GecWords sample, const char *path, GecError *err)
{
    size_t n_with_columns = 0;
    for (size_t i = 0; i < sample.count; i++)
        n_with_columns += gec_line_has_columns(sample.items[i]);
    return gec_check_clean_text(gec_input_name(path), sample.count, n_with_columns, err);
}

static bool write_pairs(const GecPairGenerator *generator, GecReverse *reverse, GecLineReader *reader,
                        GecWords sample, GecError *err)
{
    GecArena *scratch = gec_arena_new(err);
    bool ok = scratch;
    for (GecCleanLines clean = {0}; ok; clean.first += clean.lines.count, gec_arena_reset(scratch)) {
        if (clean.first < sample.count)
            clean.lines =
                (GecWords){sample.items + clean.first, GEC_MIN(sample.count - clean.first, GEC_NOISE_CHUNK)};
        else if (!(ok = read_lines(reader, GEC_NOISE_CHUNK, scratch, &clean.lines, err)) ||
                 !clean.lines.count)
            break;
        const GecPair *pairs = gec_generate_pairs(generator, reverse, clean, scratch, err);
        for (size_t i = 0; pairs && i < clean.lines.count; i++) {
            gec_write_string(stdout, pairs[i].source);
            putchar('\t');
            gec_write_string(stdout, pairs[i].target);
            putchar('\n');
        }
        ok = pairs && (!ferror(stdout) || gec_fail(err, "cannot write to standard output"));
    }
    gec_arena_free(scratch);
    return ok;
}

static bool run(const void *parsed, GecTextList operands, GecArena *arena, GecError *err)
{
    const Options *options = parsed;
    Request request = {0};
    if (!read_request(&request, options, operands, arena, err)) {
        err->is_usage = true;
        return false;
    }
    const GecPseudoSection *section = &request.section;
    GecReverseSpec spec = {options->reverse, options->device, options->threads, section->beam, section->beta};
    GecPairGenerator generator = {.is_tokenized = options->tokenized || section->tokenized,
                                  .seed = gec_random_key(options->seed, 0)};
    GecPairs real = {0};
    GecWords sample;
    GecReverse *reverse = NULL;
    GecLineReader *reader =
        gec_line_reader_open_as(request.path ? request.path : "-", options->encoding, err);
    bool ok =
        reader && read_pairs(options, arena, &real, err) &&
        (!spec.path || (reverse = gec_reverse_open(&spec, err))) &&
        read_lines(reader, GEC_NOISE_SAMPLE, arena, &sample, err) &&
        check_sample(sample, request.path ? request.path : "-", err) &&
        (!sample.count || (gec_pair_generator_learn(&generator, &section->noise, real, sample, arena, err) &&
                           write_pairs(&generator, reverse, reader, sample, err)));
    gec_reverse_close(reverse);
    gec_line_reader_close(reader);
    return ok;
}

const GecCommand gec_command_noise = {
    .name = "noise",
    .operands = "[FILE] [KEY=VALUE...]",
    .summary = "Puts errors into clean text",
    .details =
        "Reads a sentence a line, and writes noisy<TAB>clean, both tokenised; blank lines are left out.\n"
        "The keys are those of a config's [pseudo], which gectrain options lists. Four of them share the\n"
        "sentences out among the generators: edit_table (which needs --train), confusion, direct and\n"
        "back_translation (which needs --reverse). Any sentence may then get spelling errors.\n\n"
        "    gectrain noise clean.txt --train pairs.m2 confusion=0 spelling=0.01",
    .max_operands = SIZE_MAX,
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
