#include "pipeline/cost.h"

#include <math.h>
#include <string.h>

#include "base/progress.h"
#include "data/batches.h"
#include "pipeline/stages/common/validation.h"
#include "tensor/pool.h"

// Measured on learner English. A trained weight costs 6 FLOP a piece, and a frozen one 2.
static const double PIECES_PER_WORD = 1.15, MARKS_PER_SENTENCE = 1.5;
static const double SHARE_OF_TRIAL_RATE = 0.75; // that whole steps reach
// Over fp32, on a CPU.
static const double SPEEDUPS[] = {[GEC_IN_FP32] = 1, [GEC_IN_BF16] = 2, [GEC_IN_INT16] = 1.4},
                    INT8_SPEEDUP = 3;
static const double SWEEP_IN_SEARCHES = 5; // the λ values share most of their prefixes
static const double PRUNED_WIDTH = 1.25;   // of a beam
static const double SECONDS_TO_ENCODE_A_WORD = 2.5e-6;
static const double SORTING_BYTES = 2 * sizeof(GecExampleLengths);  // a pair
static const double WORD_LIST_BYTES = 2.5e7;                        // of the English scorer
static const double GPU_SPARE_BYTES = 1.5e8, CPU_SPARE_BYTES = 1e7; // libraries' workspaces

static double count_pieces(const GecRun *run, double n_words, double n_sentences)
{
    double counted = run->origins->bert.pieces_per_word;
    return (counted ? counted : PIECES_PER_WORD) * n_words + MARKS_PER_SENTENCE * n_sentences;
}

bool gec_drops_unchanged(const GecRun *run, const GecTrainSection *section)
{
    return run->config->data.drop_unchanged && !section->keep_unchanged;
}

GecAmount gec_training_amount(const GecRun *run, const GecTrainSection *section, const GecTrainingSet *pairs)
{
    return gec_drops_unchanged(run, section)
               ? (GecAmount){(double)pairs->totals.n_changed_words, (double)pairs->totals.n_changed, pairs}
               : (GecAmount){(double)pairs->totals.n_words, (double)pairs->count, pairs};
}

// The clean text's words are taken to be as long as those of the real pairs.
GecAmount gec_clean_amount(const GecRun *run, size_t n_sentences)
{
    const GecPairTotals *real = &run->data->train->totals;
    double n_bytes = 0, n_in_files = 0;
    for (size_t i = 0; i < run->data->clean->files.count; i++) {
        n_bytes += (double)run->data->clean->files.items[i].n_bytes;
        n_in_files += (double)run->data->clean->files.items[i].n_sentences;
    }
    return (GecAmount){n_bytes / n_in_files * (double)n_sentences * (double)real->n_words /
                           (double)real->n_unspaced_bytes,
                       (double)n_sentences, NULL};
}

static double pieces_of(const GecRun *run, GecPairs pairs)
{
    double n_words = 0;
    for (size_t i = 0; i < pairs.count; i++)
        n_words += pairs.items[i].n_words;
    return count_pieces(run, n_words, (double)pairs.count);
}

static double encoding_seconds(const GecTrainingSet *pairs)
{
    return pairs ? SECONDS_TO_ENCODE_A_WORD * (double)pairs->totals.n_words / pairs->storage.n_threads : 0;
}

static double longest_of(const GecRun *run, GecPairs pairs, int max_pieces)
{
    double longest = 0;
    for (size_t i = 0; i < pairs.count; i++)
        longest = fmax(longest, count_pieces(run, pairs.items[i].n_words, 1));
    return fmin(longest, max_pieces);
}

static double bert_layers_weights(const GecRun *run, int n_layers)
{
    return n_layers * (double)run->origins->bert.n_layer_weights;
}

// Masters, with their copies on a device that computes in another type; then gradients and two moments.
static double weight_bytes(const GecRun *run, double n_weights, double n_trained)
{
    return n_weights * (run->env->device->compute_type == GEC_F32 ? 4 : 6) + 12 * n_trained;
}

// On a CPU, the sentences' pieces count too, and the largest matrix once more while it is saved.
static double other_bytes(const GecRun *run, double n_pieces, double n_sentences, double n_largest_weights)
{
    enum { BYTES_PER_SENTENCE = 100 };
    return run->env->device->is_gpu
               ? GPU_SPARE_BYTES
               : CPU_SPARE_BYTES + 4 * (n_pieces + n_largest_weights) + BYTES_PER_SENTENCE * n_sentences;
}

double gec_run_free_bytes(const GecRun *run)
{
    GecDevice *device = run->env->device;
    return (double)device->ops.free_bytes(device) /
           (device->is_gpu ? 1 : gec_ranks_info(run->env->ranks).n_local);
}

static GecCost encoder_cost(const GecRun *run, const GecTuningSection *section, GecAmount amount,
                            double logits_per_piece, int n_dev_readings)
{
    const GecTrainingSet *pairs = amount.pairs;
    const GecBertShape *shape = &run->origins->bert.shape;
    int n_trained_layers = shape->n_layers - section->frozen_layers;
    double n_trained = section->frozen_layers ? bert_layers_weights(run, n_trained_layers)
                                              : (double)run->origins->bert.n_weights;
    double n_pieces = count_pieces(run, amount.n_words, amount.n_sentences), held = pairs && !pairs->is_large;
    double n_batches = ceil(amount.n_sentences / section->batch);
    double updates_per_epoch = ceil(n_batches / section->update_freq);
    double n_updates = fmin(section->max_updates, section->epochs * updates_per_epoch);
    double n_epochs = n_updates / updates_per_epoch;
    double batch_pieces = n_pieces / n_batches;

    double forward = 2 * (bert_layers_weights(run, shape->n_layers) + logits_per_piece * shape->width);
    double backward = 4 * (bert_layers_weights(run, n_trained_layers) + logits_per_piece * shape->width);
    double kept_per_piece = n_trained_layers * (8.0 * shape->width + 2 * shape->ffn_width) + logits_per_piece;
    double largest_batch = 1.8 * batch_pieces;
    return (GecCost){
        .flops = n_epochs * n_pieces * (forward + backward) +
                 (ceil(n_epochs) + n_dev_readings) * pieces_of(run, run->data->dev) * forward,
        .weight_updates = n_updates * n_trained,
        .host_seconds = encoding_seconds(pairs),
        .bytes = (run->env->device->is_gpu ? 0 : sizeof(size_t) * amount.n_sentences) +
                 other_bytes(run, held * 2 * n_pieces, held * amount.n_sentences,
                             (double)shape->width * shape->vocab_size) +
                 weight_bytes(run, (double)run->origins->bert.n_weights, n_trained) +
                 largest_batch * kept_per_piece * gec_dtype_bytes(run->env->device->compute_type),
        .n_updates = n_updates,
        .warmup = section->warmup,
        .fitted_warmup = gec_fitted_warmup(section->warmup, section->epochs * updates_per_epoch),
    };
}

GecCost gec_tuning_cost(const GecRun *run, const GecTuningSection *section, const GecTrainingSet *pairs,
                        GecBertHead head)
{
    bool detects = head == GEC_BERT_GED_HEAD;
    GecAmount amount = {(double)pairs->totals.n_words, (double)pairs->count, pairs};
    GecCost cost =
        encoder_cost(run, section, amount, detects ? 0 : 0.15 * run->origins->bert.shape.vocab_size, detects);
    cost.lower = detects ? "ged.batch" : "mlm.batch";
    return cost;
}

typedef struct {
    double encoder, decoder, fusion, output, all, bert;
} CorrectorWeights;

static CorrectorWeights corrector_weights(const GecRun *run, bool is_fused)
{
    GecWeightCounts n = run->origins->counts;
    size_t n_fusion = is_fused ? n.fusion : 0;
    return (CorrectorWeights){(double)n.encoder,
                              (double)n.decoder,
                              (double)n_fusion,
                              (double)n.output,
                              (double)(n.all - n.fusion + n_fusion),
                              is_fused ? (double)run->origins->bert.n_weights : 0};
}

// What a training step keeps of each piece for the way back.
static double values_per_piece(const GecTransformerShape *shape, int n_frozen_layers)
{
    int n_layers = shape->n_encoder_layers - n_frozen_layers + shape->n_decoder_layers;
    int n_further_attentions = shape->n_decoder_layers + (shape->bert_width ? n_layers : 0);
    return n_layers *
               (8.0 * shape->width + (1 + shape->uses_gelu + 2 * shape->t5.is_gated) * shape->ffn_width) +
           n_further_attentions * 5.0 * shape->width + shape->vocab_size + shape->bert_width;
}

static const char *keys_to_lower(const GecRun *run, const char *stage)
{
    GecError no_room;
    const char *batch = gec_arena_printf(
        run->env->arena, &no_room, "%s.max_tokens (raising %s.update_freq to match)%s", stage, stage,
        run->config->model.init || run->config->tagger.enabled ? ", or raise model.frozen_layers"
                                                               : " or model.arch");
    return batch ? batch : "max_tokens";
}

// Greedy search on the dev sample, which has its own activations, logits and scorer.
static double validation_bytes(const GecRun *run, const GecTransformerShape *shape, double n_sentences)
{
    double mean_pieces = pieces_of(run, run->data->dev) / (double)run->data->dev.count;
    double batch_pieces = fmax(fmin(n_sentences, run->config->decode.batch) * mean_pieces,
                               longest_of(run, run->data->dev, GEC_MAX_SEQUENCE));
    double per_piece = shape->ffn_width + shape->width * (4.0 + 6 * shape->n_decoder_layers);
    return (run->env->device->is_gpu ? 0 : WORD_LIST_BYTES) +
           4 * (batch_pieces * per_piece + fmin(batch_pieces, 256) * shape->vocab_size);
}

static GecCost tagger_cost(const GecRun *run, const char *stage, const GecTrainSection *section,
                           GecAmount amount)
{
    double sentence_pieces =
        count_pieces(run, amount.n_words, amount.n_sentences) / fmax(amount.n_sentences, 1);
    GecTuningSection alike = {.epochs = section->epochs,
                              .max_updates = section->max_updates,
                              .batch = (int)fmax(1, section->max_tokens / fmax(sentence_pieces, 1)),
                              .update_freq = section->update_freq,
                              .warmup = section->warmup,
                              .frozen_layers = run->config->model.frozen_layers};
    GecCost cost = encoder_cost(run, &alike, amount, run->config->tagger.tags, section->validations > 0);
    cost.lower = keys_to_lower(run, stage);
    return cost;
}

GecCost gec_corrector_cost(const GecRun *run, const char *stage, const GecTrainSection *section,
                           GecAmount amount, bool is_unfused)
{
    if (run->config->tagger.enabled)
        return tagger_cost(run, stage, section, amount);
    const GecConfig *config = run->config;
    GecTransformerShape own = run->origins->shape;
    own.bert_width = is_unfused ? 0 : own.bert_width;
    const GecTransformerShape *shape = &own;
    const GecBertShape *bert = own.bert_width ? &run->origins->bert.shape : &(GecBertShape){0};
    CorrectorWeights n = corrector_weights(run, shape->bert_width);
    double value_bytes = gec_dtype_bytes(run->env->device->compute_type);
    double n_pieces = count_pieces(run, amount.n_words, amount.n_sentences),
           n_dev_pieces = pieces_of(run, run->data->dev);
    const GecTrainingSet *pairs = amount.pairs ? amount.pairs : run->data->train;
    // A pair over the batches' budget is a batch alone.
    double longest_pieces =
        fmin(count_pieces(run, (double)pairs->totals.most_words, 1), config->data.max_pieces);
    double batch_pieces = fmax(fmin(section->max_tokens, n_pieces), longest_pieces);
    double updates_per_epoch = fmax(1, ceil(n_pieces / (0.85 * section->max_tokens) / section->update_freq));
    double n_updates = fmin(section->max_updates, section->epochs * updates_per_epoch);
    double n_epochs = n_updates / updates_per_epoch;

    int n_layers = shape->n_encoder_layers + shape->n_decoder_layers;
    int n_frozen_layers = GEC_MIN(config->model.frozen_layers, shape->n_encoder_layers);
    double n_frozen_in_layers = n_frozen_layers * n.encoder / shape->n_encoder_layers;
    double n_trained = n_frozen_layers ? n.encoder + n.decoder + n.fusion - n_frozen_in_layers : n.all;
    double held = amount.pairs && !amount.pairs->is_large;
    double bytes = other_bytes(run, held * (2 + (shape->bert_width > 0)) * n_pieces,
                               held * amount.n_sentences, n.output) +
                   weight_bytes(run, n.all + n.bert, n_trained) +
                   batch_pieces * values_per_piece(shape, n_frozen_layers) * value_bytes;
    double n_sampled = (double)gec_dev_sample_size(run, section, (size_t)amount.n_sentences);
    double n_validated_pieces =
        n_epochs * section->validations * n_dev_pieces * n_sampled / (double)run->data->dev.count;
    bytes += section->validations ? validation_bytes(run, shape, n_sampled) : 0;

    if (amount.pairs && !run->env->device->is_gpu) // before training takes its memory
        bytes = fmax(bytes, weight_bytes(run, n.all + n.bert, 0) + SORTING_BYTES * amount.n_sentences);

    double n_cacheable = n_dev_pieces + (config->bert.dropout == 0 ? fmin(1, n_epochs) * n_pieces : 0);
    double cacheable_bytes = n_cacheable * bert->width * value_bytes;
    double room = 0.7 * (gec_run_free_bytes(run) - bytes);
    double cache_bytes = fmax(0, fmin(fmin(1e9 * config->bert.cache_gb, room), 1.15 * cacheable_bytes));
    double n_cached = cacheable_bytes > 0 ? n_cacheable * fmin(1, cache_bytes / cacheable_bytes) : 0;
    double n_read_by_bert = n_epochs * n_pieces + ceil(n_epochs) * n_dev_pieces + n_validated_pieces -
                            fmax(0, n_epochs - 1) * n_cached;

    int warmup = section->schedule == GEC_SCHEDULE_PLATEAU ? 0 : section->warmup;
    double used = n.encoder + n.decoder + n.output + n.fusion;
    double dropped = shape->bert_width
                         ? config->model.drop_net * (n.fusion + n_layers * 4.0 * shape->width * shape->width)
                         : 0;
    return (GecCost){
        .flops = (6 * (used - dropped) - 4 * n_frozen_in_layers) * n_epochs * n_pieces +
                 2 * used * (ceil(n_epochs) * n_dev_pieces + n_validated_pieces) +
                 2 * bert_layers_weights(run, bert->n_layers) * n_read_by_bert,
        .weight_updates = n_updates * n_trained,
        .host_seconds = encoding_seconds(amount.pairs),
        .bytes = bytes,
        .cache_bytes = cache_bytes,
        .n_updates = n_updates,
        .warmup = warmup,
        .fitted_warmup = gec_fitted_warmup(warmup, section->epochs * updates_per_epoch),
        .lower = keys_to_lower(run, stage),
    };
}

// The plan times the products of training, and a CPU decodes with others.
static double decoding_slowdown(const GecRun *run)
{
    return (run->env->device->is_gpu ? 1 : SPEEDUPS[run->env->device->product_type]) /
           (gec_run_fastest_decoding(run).int8 ? INT8_SPEEDUP : 1);
}

// Of a model whose weights each see a piece about READINGS times: in as many passes, or rows of a beam.
static GecCost rough_cost(const GecRun *run, double n_used_weights, double n_weights, GecAmount text,
                          int n_lambdas)
{
    const double READINGS = 2.5;
    return (GecCost){.flops = decoding_slowdown(run) * 2 * n_used_weights *
                              count_pieces(run, text.n_words, text.n_sentences) * READINGS *
                              (1 + log(n_lambdas) / 4),
                     .bytes = other_bytes(run, n_lambdas * text.n_words, n_lambdas * text.n_sentences, 0) +
                              2 * weight_bytes(run, n_weights, 0),
                     .lower = "the size of the model"};
}

GecCost gec_finished_model_cost(const GecRun *run, GecAmount text, int n_lambdas)
{
    double n_weights = (double)run->origins->n_finished_weights;
    return rough_cost(run, n_weights, n_weights, text, n_lambdas);
}

// The decoders' states take what a batch asks for, within a budget that follows the free memory.
static GecCost search_cost(const GecRun *run, const GecM2 *gold, int n_lambdas)
{
    const GecTransformerShape *shape = &run->origins->shape;
    const GecBertShape *bert = shape->bert_width ? &run->origins->bert.shape : &(GecBertShape){0};
    const GecDecodeSection *decode = &run->config->decode;
    bool is_gpu = run->env->device->is_gpu;
    CorrectorWeights n = corrector_weights(run, shape->bert_width);
    double n_pieces = 0, longest = 0;
    for (size_t i = 0; i < gold->blocks.count; i++) {
        double length = count_pieces(run, (double)gold->blocks.items[i].source.count, 1);
        n_pieces += length;
        longest = fmax(longest, length);
    }
    double n_models = 1 + (double)run->n_members;
    double width = gec_run_tries_pruning(run) ? PRUNED_WIDTH : decode->beam;
    double rows_per_piece = width * fmin(sqrt(n_lambdas), SWEEP_IN_SEARCHES);
    double n_step_rows = is_gpu ? 4096 : 512, n_together = fmin(decode->batch, n_step_rows / rows_per_piece);
    // Sentences of like length go together, so the largest batch is between the mean and the longest.
    double batch_pieces =
        fmin(n_pieces, n_together * sqrt(longest * n_pieces / fmax(1, (double)gold->blocks.count)));
    double state_bytes = n_models * 2 * shape->width * shape->n_decoder_layers *
                         gec_dtype_bytes(run->env->device->compute_type);
    return (GecCost){
        .flops = decoding_slowdown(run) * 2 * n_models * n_pieces *
                 (bert_layers_weights(run, bert->n_layers) + n.encoder + n.fusion +
                  rows_per_piece * (n.decoder + n.output)),
        .bytes = other_bytes(run, n_lambdas * n_pieces, n_lambdas * (double)gold->blocks.count, n.output) +
                 (n_models + 1) * weight_bytes(run, n.all + n.bert, 0) + // one to store the picks in
                 4 * n_step_rows * shape->vocab_size,
        .cache_bytes = fmin(is_gpu ? 8e9 : 1e9, batch_pieces * rows_per_piece * state_bytes),
        .lower = run->n_members ? "the number of models in [ensemble]" : "model.arch",
    };
}

GecCost gec_decoding_cost(const GecRun *run, const GecM2 *gold, int n_lambdas)
{
    const GecBertOrigin *bert = &run->origins->bert;
    GecAmount text = {.n_sentences = (double)gold->blocks.count};
    for (size_t i = 0; i < gold->blocks.count; i++)
        text.n_words += (double)gold->blocks.items[i].source.count;
    if (run->config->combine.enabled)
        return gec_finished_model_cost(run, text, 2 * n_lambdas);
    if (run->config->tagger.enabled)
        return rough_cost(run, bert_layers_weights(run, bert->shape.n_layers), (double)bert->n_weights, text,
                          n_lambdas);
    return search_cost(run, gold, n_lambdas);
}

GecCost gec_exact_decoding_cost(const GecRun *run, const GecM2 *gold)
{
    GecCost cost = gec_decoding_cost(run, gold, 1);
    cost.flops *= (gec_run_tries_int8(run) ? INT8_SPEEDUP : 1) *
                  (gec_run_tries_pruning(run) ? run->config->decode.beam / PRUNED_WIDTH : 1);
    return cost;
}

// Seconds for the quickest of a few calls of a product or of Adam.
static double time_op(GecDevice *device, const GecMatmul *product, const GecAdam *adam)
{
    double least = INFINITY;
    GecError reported_later;
    for (int trial = 0; trial < 3; trial++) {
        double start = gec_clock_seconds();
        if (product)
            device->ops.matmul(device, product);
        else
            device->ops.adam(device, adam);
        device->ops.wait(device, &reported_later);
        least = fmin(least, gec_clock_seconds() - start);
    }
    return least;
}

bool gec_measure_rates(GecDevice *device, double planned_flops, GecDeviceRates *rates, GecError *err)
{
    int side = planned_flops < 1e12 ? 256 : device->is_gpu ? 4096 : 1024;
    size_t count = 4 * (size_t)side * side; // so that Adam's four arrays outgrow the caches
    float *memory = gec_device_zeros(device, (4 * count + 64) * sizeof *memory, err);
    if (!memory)
        return false;
    GecMatmul product = {.a = gec_matrix(memory, side, side, device->compute_type), .transpose_b = true};
    product.b = product.out = product.a;
    product.out.data = memory + count;
    GecAdam adam = {.weights = memory,
                    .gradients = memory + count,
                    .m = memory + 2 * count,
                    .v = memory + 3 * count,
                    .count = count,
                    .epsilon = 1,
                    .step = (GecAdamStep *)(memory + 4 * count),
                    .outcome = (GecAdamOutcome *)(memory + 4 * count + 32)};
    rates->flops_per_s = 2 * pow(side, 3) / time_op(device, &product, NULL);
    rates->weight_updates_per_s = (double)count / time_op(device, NULL, &adam);
    bool ok = device->ops.wait(device, err);
    device->ops.release(device, memory);
    return ok;
}

double gec_cost_seconds(GecCost cost, GecDeviceRates rates)
{
    return cost.host_seconds + cost.flops / (SHARE_OF_TRIAL_RATE * rates.flops_per_s) +
           cost.weight_updates / rates.weight_updates_per_s;
}
