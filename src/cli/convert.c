// gectrain convert: corpora and models from one format into another.
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "backend/device.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/convert_input.h"
#include "cli/convert_output.h"
#include "cli/model_flags.h"
#include "infer/ensemble.h"
#include "infer/export.h"
#include "score/testset.h"

typedef struct {
    int to, from, language, reads;
    const char *annotator, *encoding, *columns, *prefix, *output;
    bool tokenize, raw, drop_final_insert, int8;
} Options;

static const GecOption FLAGS[] = {
    {"--to", offsetof(Options, to), OPTION_CHOICE, NULL,
     "What to write: typed edits, pairs, one side as text, or a label for each word; a Hugging Face "
     "folder of a model or of its BERT, or a model file",
     .value = GEC_CONVERT_TARGET_CHOICES},
    {"--from", offsetof(Options, from), OPTION_CHOICE, NULL,
     "What FILE holds, if its content should not decide", .value = GEC_FORMAT_CHOICES},
    {"--columns", offsetof(Options, columns), OPTION_TEXT, NULL,
     "A table's columns, each by its name or its number from 1", .value = "SOURCE,CORRECTION..."},
    {"--encoding", offsetof(Options, encoding), OPTION_TEXT, NULL,
     "Of every file without a byte-order mark, as iconv names it (default: UTF-8)", .value = "NAME"},
    {"--annotator", offsetof(Options, annotator), OPTION_TEXT, NULL,
     "Whose corrections to keep, counting references from 0 (default: all for m2, otherwise 0)",
     .value = "N|all"},
    {"--language", offsetof(Options, language), OPTION_CHOICE, NULL,
     "Find edits with ERRANT's English types, between words of any language, or between characters "
     "(default: told from the text)",
     .value = GEC_LANGUAGE_CHOICES},
    {"--tokenize", offsetof(Options, tokenize), OPTION_BOOL,
     .help = "Tokenise plain text; English as the BEA-2019 corpora are"},
    {"--raw", offsetof(Options, raw), OPTION_BOOL,
     .help = "Of JSON essays, write paragraphs as typed, not tokenised sentences"},
    {"--drop-final-insert", offsetof(Options, drop_final_insert), OPTION_BOOL,
     .help = "In labels, an insertion at the sentence's end marks no word, rather than the last"},
    {"--int8", offsetof(Options, int8), OPTION_BOOL,
     .help = "With h5, store matrices as 8-bit integers, in a quarter of the room"},
    GEC_INPUT_FLAGS(Options),
    {"--output", offsetof(Options, output), OPTION_TEXT, NULL, "Write here, not to standard output",
     .value = "PATH"},
    {0},
};

static bool parse_annotator(const Options *options, int *annotator, GecError *err)
{
    const char *text = options->annotator ? options->annotator : options->to == TO_M2 ? "all" : "0";
    if (strcasecmp(text, "all") == 0) {
        *annotator = GEC_ALL_ANNOTATORS;
        return options->to == TO_M2 || options->to == TO_TSV ||
               gec_fail_usage(err, "only m2 and tsv can hold all annotators; choose one by number");
    }
    char *end;
    long number = strtol(text, &end, 10);
    *annotator = (int)number;
    return (end != text && !*end && number >= 0 && number <= INT_MAX) ||
           gec_fail_usage(err, "--annotator takes a number from 0, or all, not '%s'", text);
}

static bool check_annotator(const GecConversion *conversion, const Options *options, GecError *err)
{
    if (conversion->annotator == GEC_ALL_ANNOTATORS || options->to == TO_SOURCE)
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
    if (has_others && !options->annotator)
        fprintf(stderr, "%s has several annotators; using annotator 0 (see --annotator)\n",
                conversion->corpus.name);
    return true;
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

static bool open_extractor(GecConversion *conversion, const Options *options, GecFormat from, GecError *err)
{
    bool is_text = from != GEC_FORMAT_M2 && from != GEC_FORMAT_ESSAYS;
    GecLanguage language = options->language < 0 ? gec_language_of_text(&conversion->corpus, is_text)
                                                 : (GecLanguage)options->language;
    bool is_by_character = language == GEC_LANGUAGE_CHARACTERS && (is_text || conversion->by_character);
    conversion->keeps_spans = !is_text && !is_by_character;
    if (conversion->keeps_spans &&
        (from == GEC_FORMAT_M2 || language != GEC_LANGUAGE_ENGLISH || options->to != TO_M2))
        return true;
    conversion->by_character = is_by_character;
    return (conversion->extractor = gec_annotator_open(language, err));
}

static bool convert_corpus(GecConversion *conversion, const Options *options, GecTextList paths,
                           GecArena *arena, GecError *err)
{
    GecConvertInput input = {{paths.items, paths.count}, options->from,     options->encoding,
                             options->columns,           options->tokenize, options->raw};
    bool needs_edits = options->to == TO_M2 || options->to == TO_LABELS;
    if (options->raw && (needs_edits || options->tokenize))
        return gec_fail_usage(err, "--raw text has no tokens, so it cannot go with m2, ged or --tokenize");
    if (!parse_annotator(options, &conversion->annotator, err) ||
        !gec_convert_read(&input, arena, &conversion->corpus, err))
        return false;
    if (!conversion->corpus.blocks.count)
        return gec_fail(err, "%s holds no sentences", conversion->corpus.name);
    if (input.format == GEC_FORMAT_LABELS && !needs_edits && options->to != TO_SOURCE)
        return gec_fail(err, "%s holds GED labels, which have no corrections", conversion->corpus.name);
    if (!check_annotator(conversion, options, err) || !(conversion->scratch = gec_arena_new(err)) ||
        (needs_edits && input.format != GEC_FORMAT_LABELS &&
         !open_extractor(conversion, options, input.format, err)))
        return false;
    if (options->to == TO_LABELS)
        report_unlabelled(&conversion->corpus);
    return options->output && strcmp(options->output, "-") != 0
               ? gec_file_write(options->output, gec_convert_write, conversion, err)
               : gec_stream_write(stdout, gec_convert_write, conversion, err);
}

static bool write_model_file(const Options *options, const char *model, GecDevice *device, GecError *err)
{
    if (gec_file_exists(options->output))
        return gec_fail(err, "%s is there already; remove it, or choose another --output", options->output);
    GecModel *loaded = gec_model_file_load(model, device, err);
    bool ok = loaded && gec_model_set_input(loaded, GEC_MODEL_INPUT(options), err) &&
              (!options->int8 || gec_model_prepack(loaded, true, err)) &&
              gec_model_file_save(loaded, options->output, err);
    gec_model_free(loaded);
    return ok;
}

static bool convert_model(const Options *options, GecTextList models, GecError *err)
{
    if (models.count > 1 || !options->output || strcmp(options->output, "-") == 0)
        return gec_fail_usage(err, "give one model, and say where to write it with --output");
    if (options->from >= 0 || options->language >= 0 || options->annotator || options->encoding ||
        options->columns || options->tokenize || options->raw || options->drop_final_insert)
        return gec_fail_usage(err, "a model takes only --to, --output, --int8 and --reads");
    GecDevice *device = gec_device_open("cpu", 0, err);
    GecExportPart part = options->to == TO_HF ? GEC_EXPORT_WHOLE : GEC_EXPORT_BERT;
    bool ok =
        device && (options->to == TO_H5 ? write_model_file(options, *models.items, device, err)
                                        : gec_export(*models.items, part, options->output, device, err));
    gec_device_close(device);
    return ok;
}

static bool run(const void *parsed, GecTextList operands, GecArena *arena, GecError *err)
{
    const Options *options = parsed;
    if (options->to < 0)
        return gec_fail_usage(err, "say what to write, with --to " GEC_CONVERT_TARGET_CHOICES);
    if ((options->int8 || options->reads >= 0 || options->prefix) && options->to != TO_H5)
        return gec_fail_usage(err, "%s goes with --to h5",
                              options->int8     ? "--int8"
                              : options->prefix ? "--prefix"
                                                : "--reads");
    for (size_t i = 0; options->output && i < operands.count; i++)
        if (!gec_check_output_is_not_input(operands.items[i], options->output, err))
            return false;
    if (options->to >= TO_HF)
        return convert_model(options, operands, err);
    if (options->output && gec_file_is_store(options->output))
        return gec_fail(err, "%s is a model, which text will not replace; choose another --output",
                        options->output);
    GecConversion conversion = {options->to, .by_character = options->language == GEC_LANGUAGE_CHARACTERS,
                                .drop_final_insert = options->drop_final_insert};
    bool ok = convert_corpus(&conversion, options, operands, arena, err);
    gec_annotator_close(conversion.extractor);
    gec_arena_free(conversion.scratch);
    return ok;
}

const GecCommand gec_command_convert = {
    .name = "convert",
    .operands = "FILE [CORRECTED...]",
    .summary = "Turns a corpus or a model from one format into another",
    .details =
        "One FILE is M2, a table of sources and references (TSV, CSV or JSON), token<TAB>c|i, or W&I's\n"
        "essays. Several are parallel text: the source, then each reference. For hf and hf-bert, FILE is a\n"
        "model.h5, ged.h5 or mlm.h5; for h5, a model.h5 or any model that correct takes.\n\n"
        "  gectrain convert dev.src dev.ref0 dev.ref1 --to m2 > dev.m2\n"
        "  gectrain convert dev.m2 --to target --annotator 1\n"
        "  gectrain convert runs/mine/model.h5 --to hf --output exported",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
