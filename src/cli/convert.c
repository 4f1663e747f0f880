// gectrain convert: corpora from one format into another.
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/files.h"
#include "cli/commands.h"
#include "cli/convert_input.h"
#include "data/labels.h"
#include "score/gold.h"

typedef enum { TO_M2, TO_TSV, TO_SOURCE, TO_TARGET, TO_LABELS } OutputFormat;

enum { ALL_ANNOTATORS = -1 };

typedef struct {
    int to, from, language;
    const char *annotator, *output;
    bool drop_final_insert;
} Options;

static const GecFlag FLAGS[] = {
    {"--to", FLAG_CHOICE, offsetof(Options, to), "m2|tsv|source|target|ged",
     .help = "What to write: typed edits, source<TAB>target, one side as text, or a label for each word"},
    {"--from", FLAG_CHOICE, offsetof(Options, from), "m2|tsv|ged",
     .help = "What FILE holds, if its content should not decide; needed for M2 from a pipe"},
    {"--annotator", FLAG_TEXT, offsetof(Options, annotator), "N|all",
     .help = "Whose corrections to keep, counting references from 0 (default: all for m2, otherwise 0)"},
    {"--language", FLAG_CHOICE, offsetof(Options, language), GEC_LANGUAGE_CHOICES,
     .help = "Find edits with ERRANT's English types, between words of any language, or between characters "
             "(default: english, for text in Latin script)"},
    {"--drop-final-insert", FLAG_BOOL, offsetof(Options, drop_final_insert),
     .help = "In labels, an insertion at the sentence's end marks no word, rather than the last"},
    {"--output", FLAG_TEXT, offsetof(Options, output), "FILE", .help = "Write here, not to standard output"},
    {0},
};

typedef struct {
    const Options *options;
    GecM2 corpus;
    int annotator;
    GecAnnotator *extractor; // NULL if the blocks' own edits serve
    GecArena *scratch;       // for one sentence
} Conversion;

static int by_number(const void *left, const void *right)
{
    int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

static bool chosen_annotators(const Conversion *conversion, const GecM2Block *block, GecM2Annotators *chosen,
                              GecError *err)
{
    if (!gec_m2_annotators(block, conversion->scratch, chosen, err))
        return false;
    if (conversion->annotator != ALL_ANNOTATORS) {
        chosen->items[0] = conversion->annotator;
        chosen->count = 1;
    }
    qsort(chosen->items, chosen->count, sizeof *chosen->items, by_number);
    return true;
}

static bool apply(const Conversion *conversion, const GecM2Block *block, int annotator, GecWords *corrected,
                  GecError *err)
{
    return gec_m2_apply(block, annotator, conversion->corpus.name, conversion->scratch, corrected, err);
}

static bool cut_into_tokens(const Conversion *conversion, GecWords *words, GecError *err)
{
    if (conversion->options->language != GEC_LANGUAGE_CHARACTERS)
        return true;
    const char *text = gec_words_join(*words, conversion->scratch, err);
    return text && gec_language_split(GEC_LANGUAGE_CHARACTERS, text, conversion->scratch, words, err);
}

static bool extract_edits(const Conversion *conversion, const GecM2Block *block, GecM2Block *result,
                          GecError *err)
{
    GecArena *scratch = conversion->scratch;
    GecM2Annotators annotators;
    if (!chosen_annotators(conversion, block, &annotators, err) ||
        !cut_into_tokens(conversion, &result->source, err))
        return false;
    for (size_t i = 0; i < annotators.count; i++) {
        GecWords corrected;
        if (!apply(conversion, block, annotators.items[i], &corrected, err) ||
            !cut_into_tokens(conversion, &corrected, err))
            return false;
        if (!gec_block_add_correction(result, annotators.items[i], corrected, conversion->extractor, scratch,
                                      scratch, err))
            return gec_fail_within(err, "%s:%zu", conversion->corpus.name, block->line);
    }
    return true;
}

// The block with the chosen annotators' edits. One chosen annotator becomes number 0.
static bool select_edits(const Conversion *conversion, const GecM2Block *block, GecM2Block *result,
                         GecError *err)
{
    *result = (GecM2Block){.source = block->source};
    if (conversion->extractor && !extract_edits(conversion, block, result, err))
        return false;
    for (size_t i = 0; !conversion->extractor && i < block->edits.count; i++) {
        const GecM2Edit *edit = &block->edits.items[i];
        if (conversion->annotator != ALL_ANNOTATORS && edit->annotator != conversion->annotator)
            continue;
        if (!gec_m2_is_noop(edit) && !gec_m2_span_fits(block, edit))
            return gec_fail(err, "%s:%zu: the span %d %d does not fit its sentence of %zu words",
                            conversion->corpus.name, edit->line, edit->start, edit->end, block->source.count);
        if (!gec_m2_add_edit(result, *edit, conversion->scratch, err))
            return false;
    }
    for (size_t i = 0; conversion->annotator != ALL_ANNOTATORS && i < result->edits.count; i++)
        result->edits.items[i].annotator = 0;
    return true;
}

static bool write_labels(FILE *stream, const Conversion *conversion, const GecM2Block *block, GecError *err)
{
    GecWords words = block->source;
    if (!words.count)
        return true;
    GecLabels labels = {GEC_NEW(conversion->scratch, bool, words.count, err), words.count,
                        conversion->options->drop_final_insert};
    if (!labels.is_wrong)
        return false;
    for (size_t i = 0; i < block->edits.count; i++)
        if (!gec_m2_is_noop(&block->edits.items[i]))
            gec_labels_mark_edit(&labels, block->edits.items[i].start, block->edits.items[i].end);
    for (size_t i = 0; i < words.count; i++) {
        for (const char *byte = words.items[i]; *byte; byte++) {
            if (*byte == '"') // as MultiGED has it
                fputc('\\', stream);
            fputc(*byte, stream);
        }
        fputs(labels.is_wrong[i] ? "\ti\n" : "\tc\n", stream);
    }
    fputc('\n', stream);
    return true;
}

static void write_words(FILE *stream, const Conversion *conversion, GecWords words)
{
    const char *space = conversion->options->language == GEC_LANGUAGE_CHARACTERS ? "" : " ";
    for (size_t i = 0; i < words.count; i++)
        fprintf(stream, "%s%s", i ? space : "", words.items[i]);
}

// An empty cell after the second is an absent annotator, so an empty sentence there is written as a space.
static bool write_row(FILE *stream, const Conversion *conversion, const GecM2Block *block, GecError *err)
{
    GecM2Annotators annotators;
    if (!chosen_annotators(conversion, block, &annotators, err))
        return false;
    for (size_t i = 0; i < annotators.count; i++) {
        GecWords target;
        if (!apply(conversion, block, annotators.items[i], &target, err))
            return false;
        if (i == 0) {
            if (block == conversion->corpus.blocks.items && block->source.count == 1 && target.count == 1 &&
                (gec_convert_is_header(*block->source.items, *target.items) ||
                 gec_convert_is_header(*target.items, *block->source.items)))
                fputs("source\ttarget\n", stream);
            write_words(stream, conversion, block->source);
        }
        fputs(i > 0 && !target.count ? "\t " : "\t", stream);
        write_words(stream, conversion, target);
    }
    fputc('\n', stream);
    return true;
}

static bool write_sentence(FILE *stream, const Conversion *conversion, const GecM2Block *block, GecError *err)
{
    OutputFormat to = conversion->options->to;
    if (to == TO_TSV)
        return write_row(stream, conversion, block, err);
    if (to == TO_SOURCE || to == TO_TARGET) {
        GecWords words = block->source;
        if (to == TO_TARGET && !apply(conversion, block, conversion->annotator, &words, err))
            return false;
        write_words(stream, conversion, words);
        fputc('\n', stream);
        return true;
    }
    GecM2Block selected;
    if (!select_edits(conversion, block, &selected, err))
        return false;
    if (to == TO_LABELS)
        return write_labels(stream, conversion, &selected, err);
    gec_m2_write_block(stream, &selected);
    return true;
}

static bool write_corpus(FILE *stream, const void *context, GecError *err)
{
    const Conversion *conversion = context;
    for (size_t i = 0; i < conversion->corpus.blocks.count; i++) {
        gec_arena_reset(conversion->scratch);
        if (!write_sentence(stream, conversion, &conversion->corpus.blocks.items[i], err))
            return false;
    }
    return true;
}

// Nothing is printed unless all went well, so that a pipeline cannot go on with half a corpus.
static bool print_corpus(const Conversion *conversion, GecError *err)
{
    char *text = NULL;
    size_t size_bytes = 0;
    FILE *stream = open_memstream(&text, &size_bytes);
    if (!stream)
        return gec_fail(err, "out of memory");
    bool ok = write_corpus(stream, conversion, err);
    if (ferror(stream) | fclose(stream))
        ok = gec_fail(err, "out of memory");
    if (ok)
        fwrite(text, 1, size_bytes, stdout);
    free(text);
    return ok;
}

static bool parse_annotator(const Options *options, int *annotator, GecError *err)
{
    const char *text = options->annotator ? options->annotator : options->to == TO_M2 ? "all" : "0";
    if (strcasecmp(text, "all") == 0) {
        *annotator = ALL_ANNOTATORS;
        return options->to == TO_M2 || options->to == TO_TSV ||
               gec_fail_usage(err, "only m2 and tsv can hold all annotators; choose one by number");
    }
    char *end;
    long number = strtol(text, &end, 10);
    *annotator = (int)number;
    return (end != text && !*end && number >= 0 && number <= INT_MAX) ||
           gec_fail_usage(err, "--annotator takes a number from 0, or all, not '%s'", text);
}

static bool check_annotator(const Conversion *conversion, GecError *err)
{
    if (conversion->annotator == ALL_ANNOTATORS || conversion->options->to == TO_SOURCE)
        return true;
    bool is_there = false, has_others = false;
    for (size_t i = 0; i < conversion->corpus.blocks.count; i++) {
        const GecM2Block *block = &conversion->corpus.blocks.items[i];
        for (size_t j = 0; j < block->edits.count; j++) {
            is_there |= block->edits.items[j].annotator == conversion->annotator;
            has_others |= block->edits.items[j].annotator != conversion->annotator;
        }
    }
    if (!is_there && (has_others || conversion->annotator != 0))
        return gec_fail(err, "%s has no annotator %d; choose one with --annotator", conversion->corpus.name,
                        conversion->annotator);
    if (has_others && !conversion->options->annotator)
        fprintf(stderr, "%s has several annotators; using annotator 0 (see --annotator)\n",
                conversion->corpus.name);
    return true;
}

// English types would be nonsense for such text.
static bool is_in_other_script(const GecM2 *corpus)
{
    enum { FIRST_GREEK_LETTER = 0x370 };
    size_t n_words = 0, n_other = 0;
    for (size_t i = 0; i < corpus->blocks.count; i++) {
        GecWords source = corpus->blocks.items[i].source;
        n_words += source.count;
        for (size_t j = 0; j < source.count; j++) {
            const char *cursor = source.items[j];
            n_other += gec_utf8_next(&cursor) >= FIRST_GREEK_LETTER;
        }
    }
    return 2 * n_other > n_words;
}

static bool open_extractor(Conversion *conversion, GecError *err)
{
    int language = conversion->options->language;
    if (language < 0 && is_in_other_script(&conversion->corpus))
        return gec_fail_usage(
            err, "%s is not English; add --language neutral, or --language characters for Chinese",
            conversion->corpus.name);
    conversion->extractor = gec_annotator_open(language < 0 ? GEC_LANGUAGE_ENGLISH : language, err);
    return conversion->extractor;
}

static void report_unlabelled(const GecM2 *corpus)
{
    size_t n_empty = 0;
    for (size_t i = 0; i < corpus->blocks.count; i++)
        n_empty += !corpus->blocks.items[i].source.count;
    if (n_empty)
        fprintf(stderr, "%s: empty sentences, which labels cannot show, were left out: %zu\n", corpus->name,
                n_empty);
}

static bool convert(Conversion *conversion, GecArgList paths, GecArena *arena, GecError *err)
{
    const Options *options = conversion->options;
    GecInputFormat from = options->from;
    if (options->to < 0)
        return gec_fail_usage(err, "say what to write, with --to m2|tsv|source|target|ged");
    if (!parse_annotator(options, &conversion->annotator, err) ||
        !gec_convert_read(paths, &from, options->language, arena, &conversion->corpus, err))
        return false;
    if (!conversion->corpus.blocks.count)
        return gec_fail(err, "%s holds no sentences", conversion->corpus.name);
    if (from == INPUT_LABELS && (options->to == TO_TSV || options->to == TO_TARGET))
        return gec_fail(err, "%s holds GED labels, which have no corrections", conversion->corpus.name);

    bool needs_edits = options->to == TO_M2 || options->to == TO_LABELS;
    bool has_edits =
        from == INPUT_LABELS || (from == INPUT_M2 && options->language != GEC_LANGUAGE_CHARACTERS);
    if (!check_annotator(conversion, err) || !(conversion->scratch = gec_arena_new(err)) ||
        (needs_edits && !has_edits && !open_extractor(conversion, err)))
        return false;
    if (options->to == TO_LABELS)
        report_unlabelled(&conversion->corpus);
    return options->output && strcmp(options->output, "-") != 0
               ? gec_file_write(options->output, write_corpus, conversion, err)
               : print_corpus(conversion, err);
}

static bool run(const void *options, GecArgList operands, GecArena *arena, GecError *err)
{
    Conversion conversion = {.options = options};
    bool ok = convert(&conversion, operands, arena, err);
    gec_annotator_close(conversion.extractor);
    gec_arena_free(conversion.scratch);
    return ok;
}

const GecCommand gec_command_convert = {
    .name = "convert",
    .operands = "FILE [CORRECTED...]",
    .summary = "Turns M2, parallel text, TSV and GED labels into one another",
    .details = "One FILE is M2, source<TAB>target (more columns are more references) or token<TAB>c|i.\n"
               "Several are parallel text: the source, then each reference. Text must be tokenised.\n\n"
               "  gectrain convert dev.src dev.ref0 dev.ref1 --to m2 > dev.m2\n"
               "  gectrain convert dev.m2 --to target --annotator 1",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
