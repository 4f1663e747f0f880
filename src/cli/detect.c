#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/json.h"
#include "base/line_batch.h"
#include "bert/files.h"
#include "bert/word_states.h"
#include "cli/commands.h"
#include "cli/model_flags.h"
#include "infer/model_file.h"
#include "text/sentences.h"

enum { FORMAT_LABELS, FORMAT_JSONL };
enum { WINDOW_BYTES = 1 << 14 };

typedef struct {
    const char *device, *encoding;
    int format, threads;
    double threshold;
    bool tokenized, int8, exact;
} Options;

static const GecOption FLAGS[] = {
    {"--tokenized", offsetof(Options, tokenized), OPTION_BOOL,
     .help = "Each line is one sentence, with spaces between its tokens"},
    {"--format", offsetof(Options, format), OPTION_CHOICE, "labels",
     "A line for each word, or an object with offsets for each input line", .value = "labels|jsonl"},
    {"--threshold", offsetof(Options, threshold), OPTION_REAL, "0.5",
     "A word is marked wrong when its probability is above this", .value = "P", .max = 1},
    {"--encoding", offsetof(Options, encoding), OPTION_TEXT, NULL,
     "The input's, as windows-1252 (default: UTF-8, or what a byte-order mark says)", .value = "NAME"},
    GEC_MODEL_FLAGS(Options),
    {"--int8", offsetof(Options, int8), OPTION_BOOL,
     .help = "Multiply in 8-bit integers, on a CPU, as a model.h5 does if it corrects so"},
    {"--exact", offsetof(Options, exact), OPTION_BOOL, .help = "Multiply in fp32, on a CPU"},
    {0},
};

typedef struct {
    GecBert *bert;
    GecVocab *bert_vocab;
    GecTextStyle style;
    bool corrects_in_int8;
} Detector;

typedef struct {
    const char *text;
    GecSentences sentences;
} Line;

typedef struct {
    const Options *options;
    GecBertReader words;
    GecTextStyle style;
    GecLineReader *reader;
    GecArena *arena; // of the lines that are judged together
    GEC_LIST(Line) lines;
    GEC_LIST(const char *) sentences;
} Job;

static bool read_settings(const GecStore *store, Detector *detector, GecError *err)
{
    bool is_corrector = gec_store_has(store, "corrector");
    if (!is_corrector && !gec_store_has(store, "text_style"))
        return true;
    json_t *json = gec_store_get_json(store, is_corrector ? "corrector" : "text_style", err);
    if (!json)
        return false;
    detector->corrects_in_int8 = json_is_true(json_object_get(json_object_get(json, "decode"), "int8"));
    detector->style = gec_text_style_from_json(is_corrector ? json_object_get(json, "text_style") : json);
    json_decref(json);
    return true;
}

static bool load_detector(const char *path, GecArithmetic arithmetic, GecDevice *device, Detector *detector,
                          GecError *err)
{
    GecStore *store = gec_store_open(path, gec_bert_format, err);
    if (!store && !(store = gec_store_open(path, gec_model_format, err)))
        return false;
    GecBertShape shape;
    bool ok = ((gec_bert_is_stored(store) && gec_bert_stored_head(store) == GEC_BERT_GED_HEAD) ||
               gec_fail(err, "%s has no error detector; give the ged.h5 of a run with [ged]", path)) &&
              read_settings(store, detector, err) &&
              (detector->bert_vocab = gec_bert_store_describe(store, &shape, err)) &&
              (!shape.n_tags || gec_fail(err, "%s is a tagger; give the ged.h5 of a run with [ged]", path));
    bool as_int8 = gec_takes_int8(arithmetic, detector->corrects_in_int8, device);
    ok = ok && (detector->bert = gec_bert_store_load(store, &shape, as_int8, device, err)) &&
         (!gec_needs_fp32(arithmetic, device) || gec_weights_unpack(gec_bert_weights(detector->bert), err)) &&
         gec_weights_pack(gec_bert_weights(detector->bert), as_int8, err);
    gec_store_close(store);
    return ok;
}

static bool cut_line(const Job *job, Line *line, GecError *err)
{
    GecTokens tokens;
    if (!job->options->tokenized)
        return gec_tokenize(job->style, line->text, job->arena, &tokens, err) &&
               gec_sentences_split(line->text, tokens, GEC_SPLIT_WHERE_SURE, job->arena, &line->sentences,
                                   err);
    GecTokens *whole = GEC_PUSH(job->arena, &line->sentences, err);
    if (!whole || !gec_tokens_at_spaces(line->text, job->arena, whole, err))
        return false;
    line->sentences.count = whole->count > 0;
    return true;
}

static bool add_line(Job *job, const char *text, GecError *err)
{
    Line *line = GEC_PUSH(job->arena, &job->lines, err);
    if (!line)
        return false;
    line->text = text;
    bool ok = cut_line(job, line, err);
    for (size_t i = 0; ok && i < line->sentences.count; i++) {
        GecTokens tokens = line->sentences.items[i];
        const char **slot = GEC_PUSH(job->arena, &job->sentences, err);
        ok = slot && (*slot = gec_tokens_join(tokens.items, tokens.count, job->arena, err));
    }
    return ok;
}

// No lines means the end.
static bool read_window(Job *job, GecError *err)
{
    gec_arena_reset(job->arena);
    memset(&job->lines, 0, sizeof job->lines);
    memset(&job->sentences, 0, sizeof job->sentences);
    GecLineBatch batch;
    bool ok = gec_line_batch_read(gec_lines_of_reader(job->reader), WINDOW_BYTES, job->arena, &batch, err);
    for (size_t i = 0; ok && i < batch.count; i++)
        ok = add_line(job, batch.items[i].text, err);
    return ok;
}

static void print_labels(const Job *job, const Line *line, const float **chance)
{
    for (size_t s = 0; s < line->sentences.count; s++) {
        GecTokens tokens = line->sentences.items[s];
        for (size_t i = 0; i < tokens.count; i++, ++*chance) {
            gec_write_string(stdout, tokens.items[i].text);
            printf("\t%c\t%.4f\n", **chance > job->options->threshold ? 'i' : 'c', (double)**chance);
        }
        putchar('\n');
    }
}

static bool print_json(const Job *job, const Line *line, const float **chance, GecError *err)
{
    json_t *record = json_pack("{ss s[]}", "source", line->text, "words");
    GecCodePoints counter = {line->text, 0};
    bool ok = record;
    for (size_t s = 0; s < line->sentences.count; s++)
        for (size_t i = 0; ok && i < line->sentences.items[s].count; i++, ++*chance) {
            GecToken token = line->sentences.items[s].items[i];
            json_int_t start = (json_int_t)gec_code_points_before(&counter, line->text + token.start);
            json_t *word = json_pack(
                "{ss% sI sI sf sb}", "text", line->text + token.start, token.end - token.start, "start",
                start, "end", (json_int_t)gec_code_points_before(&counter, line->text + token.end),
                "probability", round(1e4 * **chance) / 1e4, "wrong", **chance > job->options->threshold);
            ok = json_array_append_new(json_object_get(record, "words"), word) == 0;
        }
    char *text = gec_json_encode(ok ? record : NULL, JSON_REAL_PRECISION(4), err);
    json_decref(record);
    if (!text)
        return false;
    gec_write_string(stdout, text);
    putchar('\n');
    free(text);
    return true;
}

static bool detect_all(Job *job, GecError *err)
{
    while (read_window(job, err)) {
        if (!job->lines.count)
            return true;
        const float *chance = gec_words_detect(
            &job->words, (GecWords){job->sentences.items, job->sentences.count}, job->arena, err);
        if (!chance)
            return false;
        for (const Line *line = job->lines.items; line < job->lines.items + job->lines.count; line++)
            if (job->options->format == FORMAT_LABELS)
                print_labels(job, line, &chance);
            else if (!print_json(job, line, &chance, err))
                return false;
        if (fflush(stdout) != 0)
            return gec_fail(err, "cannot write the output: %s", strerror(errno));
    }
    return false;
}

static bool run(const void *parsed, GecTextList operands, GecArena *arena, GecError *err)
{
    (void)arena;
    const Options *options = parsed;
    Job job = {.options = options};
    Detector detector = {0};
    GecDevice *device = NULL;
    GecArithmetic arithmetic;
    bool ok =
        gec_arithmetic_choose(options->int8, options->exact, &arithmetic, err) &&
        (job.reader =
             gec_line_reader_open_as(operands.count > 1 ? operands.items[1] : "-", options->encoding, err)) &&
        (job.arena = gec_arena_new(err)) &&
        (device = gec_open_flagged_device(gec_device_choice(options->device, options->int8 || options->exact),
                                          options->threads, err)) &&
        load_detector(operands.items[0], arithmetic, device, &detector, err);
    job.words =
        (GecBertReader){detector.bert, detector.bert_vocab, .tape = ok ? gec_tape_new(device, err) : NULL};
    job.style = detector.style;
    ok = job.words.tape && detect_all(&job, err);
    gec_tape_free(job.words.tape);
    gec_bert_free(detector.bert);
    gec_vocab_free(detector.bert_vocab);
    gec_device_close(device);
    gec_arena_free(job.arena);
    gec_line_reader_close(job.reader);
    return ok;
}

const GecCommand gec_command_detect = {
    .name = "detect",
    .operands = "MODEL [FILE]",
    .summary = "Gives each word's probability of being wrong",
    .details = "MODEL is the model.h5 or the ged.h5 of a run with [ged]. Labels are "
               "word<TAB>c|i<TAB>probability, with\n"
               "an empty line after each sentence, as gectrain score --metric ged reads them.",
    .min_operands = 1,
    .max_operands = 2,
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
