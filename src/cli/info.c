#include <stdio.h>
#include <stdlib.h>
#include <unicode/uchar.h>

#include "backend/device.h"
#include "base/escape.h"
#include "base/json.h"
#include "base/utf8.h"
#include "bert/files.h"
#include "cli/commands.h"
#include "infer/model_description.h"
#include "infer/model_file.h"

typedef struct {
    bool json;
} Options;

// Null for a folder or a checkpoint, which has no format of ours.
static json_t *format_version(const char *name, GecError *err)
{
    if (!gec_file_is_store(name))
        return json_null();
    GecStore *store = gec_store_open(name, gec_model_format, err);
    json_t *version = store ? gec_json_made(json_integer(gec_store_version(store)), err) : NULL;
    gec_store_close(store);
    return version;
}

static json_t *describe_sizes(const GecModel *model)
{
    const GecBert *bert = model->seq2seq.bert;
    if (model->kind == GEC_MODEL_TAGGER)
        return json_pack("{sI ss si so}", "parameters",
                         (json_int_t)gec_weights_count(gec_bert_weights(model->tagger.bert)), "vocabulary",
                         gec_vocab_kind_name(model->tagger.vocab), "tags", gec_tag_count(model->tagger.tags),
                         "bert", gec_bert_shape_json(gec_bert_shape(model->tagger.bert)));
    if (model->kind == GEC_MODEL_COMBINATION) {
        json_t *members = json_array();
        bool ok = true;
        for (int m = 0; ok && m < model->n_members; m++)
            ok = json_array_append_new(members, gec_json_merged(describe_sizes(model->members[m]),
                                                                gec_model_describe(model->members[m]))) == 0;
        json_t *sizes = ok ? json_pack("{sO}", "member_models", members) : NULL;
        json_decref(members);
        return sizes;
    }
    return json_pack("{sI ss sI so sb}", "parameters",
                     (json_int_t)gec_weights_count(gec_transformer_weights(model->seq2seq.transformer)),
                     "vocabulary", gec_vocab_kind_name(model->seq2seq.vocab), "bert_parameters",
                     (json_int_t)(bert ? gec_weights_count(gec_bert_weights(bert)) : 0), "bert",
                     bert ? gec_bert_shape_json(gec_bert_shape(bert)) : json_null(), "detects",
                     bert && gec_bert_head(bert) == GEC_BERT_GED_HEAD);
}

static json_t *describe(const char *name, const GecModel *model, GecError *err)
{
    GecDigest digest;
    json_t *version;
    if (!gec_model_digest(model, &digest, err) || !(version = format_version(name, err)))
        return NULL;
    json_t *about = gec_json_merged(
        json_pack("{so ss}", "format_version", version, "weights_digest", digest.hex), describe_sizes(model));
    return gec_json_made(gec_json_merged(about, gec_model_describe(model)), err);
}

// As JSON with every control character escaped, so that a model's own text cannot drive the terminal.
static bool print_json(const json_t *value, size_t flags, GecError *err)
{
    char *text =
        gec_json_encode(value ? value : json_null(), flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15), err);
    if (!text)
        return false;
    for (const char *cursor = text; *cursor;) {
        const char *start = cursor;
        int32_t c = gec_utf8_next(&cursor);
        if (c >= 0x7F && c <= 0xFFFF && (U_GET_GC_MASK(c) & (U_GC_CC_MASK | U_GC_CF_MASK)))
            printf("\\u%04X", c);
        else
            fwrite(start, 1, cursor - start, stdout);
    }
    free(text);
    return true;
}

static bool print_value(const char *lead, const json_t *value, GecError *err)
{
    fputs(lead, stdout);
    return print_json(value, 0, err);
}

static bool print_training(json_t *training, GecError *err)
{
    size_t i;
    const char *name;
    json_t *value;
    printf("\ncorpora\n");
    json_array_foreach (json_object_get(training, "corpora"), i, value) {
        if (!print_value("  ", json_object_get(value, "role"), err) ||
            !print_value(" ", json_object_get(value, "path"), err))
            return false;
        if (json_is_true(json_object_get(value, "used")))
            printf(": %lld sentences\n", json_integer_value(json_object_get(value, "sentences")));
        else
            printf(": not used\n");
    }
    printf("\nconfig\n");
    json_object_foreach (json_object_get(training, "config"), name, value) {
        if (json_is_false(json_object_get(value, "enabled")))
            continue;
        json_t *section = gec_json_made(json_pack("{sO}", name, value), err);
        bool ok = section && print_value("  ", section, err);
        json_decref(section);
        if (!ok)
            return false;
        printf("\n");
    }
    return true;
}

static void print_policy(const GecEditPolicy *policy)
{
    const GecOperatingPoint *at = policy->points;
    if (policy->calibration.n_edits)
        printf("confidence  calibrated on %d edits\n", policy->calibration.n_edits);
    if (!policy->is_swept) {
        printf("lambda      1, until gectrain sweep --save chooses\nfloor       %.2f, likewise\n",
               GEC_DEFAULT_FLOOR);
        return;
    }
    printf("lambda      precision %.2f, balance %.2f, recall %.2f\n", at[GEC_PRECISION].lambda,
           at[GEC_BALANCE].lambda, at[GEC_RECALL].lambda);
    printf("floor       precision %.2f, balance %.2f, recall %.2f\n", at[GEC_PRECISION].min_confidence,
           at[GEC_BALANCE].min_confidence, at[GEC_RECALL].min_confidence);
}

static void print_bert(const char *label, const GecBert *bert)
{
    const GecBertShape *shape = gec_bert_shape(bert);
    printf("%-12s%d layers, width %d, %d pieces; %zu weights", label, shape->n_layers, shape->width,
           shape->vocab_size, gec_weights_count(gec_bert_weights(bert)));
    if (shape->n_tags)
        printf("; %d tags\n", shape->n_tags);
    else
        printf("%s\n", gec_bert_head(bert) == GEC_BERT_GED_HEAD ? "; detects errors" : "");
}

static void print_seq2seq(const GecSeq2Seq *seq2seq)
{
    const GecTransformerShape *shape = gec_transformer_shape(seq2seq->transformer);
    printf("corrector   %d+%d layers, width %d, %d heads, feed-forward %d; %zu weights\n",
           shape->n_encoder_layers, shape->n_decoder_layers, shape->width, shape->n_heads, shape->ffn_width,
           gec_weights_count(gec_transformer_weights(seq2seq->transformer)));
    printf("layers      %s, %s positions; writes %s\n",
           shape->t5.is_gated ? "gated GELU"
           : shape->uses_gelu ? "GELU"
                              : "ReLU",
           shape->t5.n_buckets       ? "relative"
           : shape->learns_positions ? "learned"
                                     : "sinusoidal",
           seq2seq->is_right_to_left ? "right to left" : "left to right");
    printf("vocabulary  %d pieces, %s\n", shape->vocab_size, gec_vocab_kind_name(seq2seq->vocab));
    if (seq2seq->prefix) {
        fputs("prefix      '", stdout);
        gec_write_escaped(stdout, seq2seq->prefix, GEC_AS_TERMINAL);
        fputs("'\n", stdout);
    }
    if (seq2seq->bert)
        print_bert("bert", seq2seq->bert);
}

static void print_networks(const GecModel *model)
{
    if (model->kind == GEC_MODEL_SEQ2SEQ)
        print_seq2seq(&model->seq2seq);
    if (model->kind == GEC_MODEL_TAGGER)
        print_bert("tagger", model->tagger.bert);
    for (int m = 0; m < model->n_members; m++) {
        printf("member      %d of %d\n", m + 1, model->n_members);
        print_networks(model->members[m]);
        printf("\n");
    }
}

static GecName describe_beam(const GecDecodeSettings *decode)
{
    return decode->margin > 0 ? gec_name("beam %d, pruned by a margin of %g", decode->beam, decode->margin)
                              : gec_name("beam %d", decode->beam);
}

static bool print_for_people(const GecModel *model, json_t *about, GecError *err)
{
    print_networks(model);
    if (!print_value("text        ", json_object_get(about, "text_style"), err))
        return false;
    printf("\nsearch      %s, in %s on a CPU\n",
           model->kind == GEC_MODEL_SEQ2SEQ  ? describe_beam(&model->decode).text
           : model->kind == GEC_MODEL_TAGGER ? "in passes"
                                             : "each member's own",
           model->decode.int8 ? "int8" : "fp32");
    print_policy(&model->policy);
    if (*model->ensemble.members.hex) {
        printf("ensemble    with the models that it was tuned with, it has these instead:\n");
        print_policy(&model->ensemble.policy);
    }
    printf("digest      %s\n", json_string_value(json_object_get(about, "weights_digest")));
    return !model->training || print_training(model->training, err);
}

static bool run(const void *options, GecTextList operands, GecArena *arena, GecError *err)
{
    (void)arena;
    GecDevice *device = gec_device_open("cpu", 0, err);
    GecModel *model = device ? gec_model_file_load(operands.items[0], device, err) : NULL;
    json_t *about = model ? describe(operands.items[0], model, err) : NULL;
    bool ok = about;
    if (ok && ((const Options *)options)->json) {
        ok = print_json(about, JSON_INDENT(2), err);
        printf("\n");
    } else if (ok) {
        ok = print_for_people(model, about, err);
    }
    json_decref(about);
    gec_model_free(model);
    gec_device_close(device);
    return ok;
}

static const GecOption FLAGS[] = {
    {"--json", offsetof(Options, json), OPTION_BOOL, .help = "Print JSON"},
    {0},
};

const GecCommand gec_command_info = {
    .name = "info",
    .operands = "MODEL",
    .summary = "Checks a model, and shows its sizes, settings, lambdas and a digest of its weights",
    .min_operands = 1,
    .max_operands = 1,
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
