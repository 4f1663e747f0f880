#include "infer/model_description.h"

#include <limits.h>
#include <string.h>

#include "base/json.h"

static const char *const TYINGS[] = {"none", "decoder", "all", NULL};
static const char *const DIRECTIONS[] = {"left_to_right", "right_to_left", NULL};
static const char *const ACTIVATIONS[] = {"relu", "gelu", NULL};
static const char *const FUSIONS[] = {"average", "add", NULL};
static const char *const POSITIONS[] = {"sinusoids", "learned", "relative", NULL};

static json_t *describe_shape(const GecTransformerShape *shape)
{
    json_t *sizes = json_pack("{si si si si si si si ss}", "encoder_layers", shape->n_encoder_layers,
                              "decoder_layers", shape->n_decoder_layers, "width", shape->width, "heads",
                              shape->n_heads, "ffn", shape->ffn_width, "vocab_size", shape->vocab_size,
                              "bert_width", shape->bert_width, "tie", TYINGS[shape->tying]);
    sizes = gec_json_merged(
        sizes, json_pack("{ss ss sb sb}", "activation", ACTIVATIONS[shape->uses_gelu], "positions",
                         POSITIONS[shape->t5.n_buckets ? 2 : shape->learns_positions], "scale_embeddings",
                         !shape->is_unscaled, "output_bias", shape->has_output_bias));
    GecT5Shape t5 = shape->t5;
    if (t5.n_buckets)
        sizes = gec_json_merged(sizes,
                                json_pack("{s{si si si sb sb sb}}", "t5", "buckets", t5.n_buckets, "reach",
                                          t5.reach, "head_width", t5.head_width, "gated", t5.is_gated,
                                          "own_output", t5.has_own_output, "scale_output", t5.scales_output));
    if (shape->bert_width)
        sizes = gec_json_with_text(sizes, "fusion", FUSIONS[shape->adds_bert]);
    return shape->epsilon > 0 ? gec_json_merged(sizes, json_pack("{sf}", "norm_epsilon", shape->epsilon))
                              : sizes;
}

static json_t *describe_parts(const GecModel *model)
{
    if (model->kind == GEC_MODEL_COMBINATION)
        return json_pack("{si}", "members", model->n_members);
    if (model->kind == GEC_MODEL_TAGGER)
        return json_pack("{so}", "tagger", gec_tagger_describe(&model->tagger));
    return gec_json_with_text(json_pack("{so ss}", "architecture",
                                        describe_shape(gec_transformer_shape(model->seq2seq.transformer)),
                                        "direction", DIRECTIONS[model->seq2seq.is_right_to_left]),
                              "prefix", model->seq2seq.prefix);
}

json_t *gec_model_describe(const GecModel *model)
{
    const GecDecodeSettings *decode = &model->decode;
    const GecEnsemblePolicy *ensemble = &model->ensemble;
    json_t *description =
        json_pack("{ss so so sO?}", "kind", gec_model_kind_names[model->kind], "text_style",
                  gec_text_style_json(model->text_style), "decode",
                  json_pack("{si si sf sf si sf si sb}", "beam", decode->beam, "apd_max_gram",
                            decode->apd_max_gram, "length_penalty", decode->length_penalty, "max_length_a",
                            decode->max_length_a, "max_length_b", decode->max_length_b, "margin",
                            decode->margin, "shortlist", decode->shortlist, "int8", decode->int8),
                  "training", model->training);
    description =
        gec_json_merged(gec_json_merged(describe_parts(model), description), gec_policy_json(&model->policy));
    if (!*ensemble->members.hex)
        return description;
    json_t *of_ensemble =
        gec_json_with_text(gec_policy_json(&ensemble->policy), "members", ensemble->members.hex);
    return gec_json_merged(description, json_pack("{so}", "ensemble", of_ensemble));
}

// An absent key means the first of the names, as in format 1.
static bool read_choice(json_t *object, const char *key, const char *const *names, int *choice, GecError *err)
{
    json_t *value = json_object_get(object, key);
    for (*choice = 0; names[*choice]; ++*choice)
        if (!value || (json_is_string(value) && strcmp(json_string_value(value), names[*choice]) == 0))
            return true;
    return gec_fail(err, "its %s is of an unknown kind", key);
}

static bool read_t5(json_t *stored, GecT5Shape *t5, GecError *err)
{
    int is_gated, has_own_output, scales_output;
    if (!gec_json_unpack(stored, err, "{si si si sb sb sb}", "buckets", &t5->n_buckets, "reach", &t5->reach,
                         "head_width", &t5->head_width, "gated", &is_gated, "own_output", &has_own_output,
                         "scale_output", &scales_output))
        return false;
    t5->is_gated = is_gated;
    t5->has_own_output = has_own_output;
    t5->scales_output = scales_output;
    return true;
}

bool gec_description_kind(json_t *description, GecModelKind *kind, GecError *err)
{
    int choice;
    bool ok = read_choice(description, "kind", gec_model_kind_names, &choice, err);
    *kind = ok ? choice : GEC_MODEL_SEQ2SEQ;
    return ok;
}

bool gec_description_shape(json_t *description, GecTransformerShape *shape, GecError *err)
{
    json_t *architecture = json_object_get(description, "architecture");
    int tying, fusion, activation, positions, is_scaled = true, has_bias = false;
    *shape = (GecTransformerShape){0};
    if (!gec_json_unpack(architecture, err, "{si si si si si si si s?b s?b s?F}", "encoder_layers",
                         &shape->n_encoder_layers, "decoder_layers", &shape->n_decoder_layers, "width",
                         &shape->width, "heads", &shape->n_heads, "ffn", &shape->ffn_width, "vocab_size",
                         &shape->vocab_size, "bert_width", &shape->bert_width, "scale_embeddings", &is_scaled,
                         "output_bias", &has_bias, "norm_epsilon", &shape->epsilon))
        return false;
    if (!read_choice(architecture, "tie", TYINGS, &tying, err) ||
        !read_choice(architecture, "fusion", FUSIONS, &fusion, err) ||
        !read_choice(architecture, "activation", ACTIVATIONS, &activation, err) ||
        !read_choice(architecture, "positions", POSITIONS, &positions, err))
        return false;
    shape->tying = tying;
    shape->adds_bert = fusion;
    shape->uses_gelu = activation;
    shape->learns_positions = positions == 1;
    shape->is_unscaled = !is_scaled;
    shape->has_output_bias = has_bias;
    json_t *t5 = json_object_get(architecture, "t5");
    return (!t5 || read_t5(t5, &shape->t5, err)) && gec_transformer_shape_check(shape, err);
}

static bool read_ensemble(const json_t *stored, GecEnsemblePolicy *ensemble, GecError *err)
{
    const json_t *members = json_object_get(stored, "members");
    if (json_string_length(members) + 1 != sizeof ensemble->members.hex)
        return gec_fail(err, "its ensemble has no digest of its members");
    memcpy(ensemble->members.hex, json_string_value(members), sizeof ensemble->members.hex);
    return gec_policy_read(stored, &ensemble->policy, err);
}

// The ranges are those of the config's keys.
static bool check_settings(const GecDecodeSettings *decode, GecError *err)
{
    const struct {
        const char *name;
        double value, min, max;
    } ranges[] = {
        {"beam", decode->beam, 1, 64},
        {"apd_max_gram", decode->apd_max_gram, 1, 64},
        {"length_penalty", decode->length_penalty, 0, 10},
        {"max_length_a", decode->max_length_a, 0, 100},
        {"max_length_b", decode->max_length_b, 1, GEC_MAX_SEQUENCE},
        {"margin", decode->margin, 0, GEC_MAX_MARGIN},
        {"shortlist", decode->shortlist, 0, INT_MAX},
    };
    for (size_t i = 0; i < GEC_COUNT(ranges); i++)
        if (ranges[i].value < ranges[i].min || ranges[i].value > ranges[i].max)
            return gec_fail(err, "its %s is %g, but must be from %g to %g", ranges[i].name, ranges[i].value,
                            ranges[i].min, ranges[i].max);
    return true;
}

bool gec_description_settings(json_t *description, GecModel *model, GecError *err)
{
    GecDecodeSettings *decode = &model->decode;
    decode->margin = 0;
    decode->shortlist = 0;
    // Format 2 has the arithmetic only in the config of its run.
    const json_t *config = json_object_get(json_object_get(description, "training"), "config");
    int int8 = json_is_true(json_object_get(json_object_get(config, "decode"), "int8"));
    if (!gec_json_unpack(description, err, "{s{si si sF sF si s?F s?i s?b} s?O}", "decode", "beam",
                         &decode->beam, "apd_max_gram", &decode->apd_max_gram, "length_penalty",
                         &decode->length_penalty, "max_length_a", &decode->max_length_a, "max_length_b",
                         &decode->max_length_b, "margin", &decode->margin, "shortlist", &decode->shortlist,
                         "int8", &int8, "training", &model->training))
        return false;
    decode->int8 = int8;
    const json_t *ensemble = json_object_get(description, "ensemble");
    if (!gec_policy_read(description, &model->policy, err) ||
        (ensemble && !read_ensemble(ensemble, &model->ensemble, err)))
        return false;
    int direction;
    if (!read_choice(description, "direction", DIRECTIONS, &direction, err))
        return false;
    model->seq2seq.is_right_to_left = direction;
    model->text_style = gec_text_style_from_json(json_object_get(description, "text_style"));
    return gec_seq2seq_set_prefix(&model->seq2seq, gec_json_text(description, "prefix"), err) &&
           check_settings(decode, err);
}
