#include "tagger/tagger.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "bert/files.h"

static const float USUAL_KEEP_ODDS = 8;

void gec_tagger_release(GecTagger *tagger)
{
    gec_bert_free(tagger->bert);
    gec_vocab_free(tagger->vocab);
    gec_tag_set_free(tagger->tags);
}

GecTaggerFrame gec_tagger_frame_for(const GecVocab *vocab)
{
    int32_t start = gec_vocab_specials(vocab).start;
    return (GecTaggerFrame){{start, start}, .n_lead = 2, .start = 1, .has_end_mark = true};
}

// The tags after $KEEP come by falling count, which falls about as their rank rises.
bool gec_tagger_favour_keep(const GecTagger *tagger, GecError *err)
{
    int n_tags = gec_tag_count(tagger->tags);
    float *bias = malloc(n_tags * sizeof *bias);
    if (!bias)
        return gec_fail(err, "out of memory");
    for (int id = 0; id < n_tags; id++)
        bias[id] = -logf(1.f + (float)id);
    bias[gec_tag_id(tagger->tags, GEC_TAG_KEEP)] = logf(USUAL_KEEP_ODDS * logf(1.f + (float)n_tags));
    GecWeights *weights = gec_bert_weights(tagger->bert);
    gec_param_write_rows(gec_weights_device(weights), gec_weights_find(weights, "tags.bias"), 0, 1, bias);
    free(bias);
    return true;
}

// Appends the sentence's rows to the input's. `n_before` pieces come before it in the batch.
static bool frame_sentence(const GecTagger *tagger, GecWords words, int n_before, GecArena *arena,
                           GecIds *ids, GecTaggerInput *input, GecError *err)
{
    const GecTaggerFrame *frame = &tagger->frame;
    int max_pieces = gec_bert_max_pieces(gec_bert_shape(tagger->bert));
    GecWordPieces pieces;
    const char *text = gec_words_join(words, arena, err);
    if (!text ||
        !gec_vocab_encode_words(tagger->vocab, text, max_pieces - frame->n_lead + 1, arena, &pieces, err) ||
        !(ids->items = GEC_NEW(arena, int32_t, frame->n_lead + pieces.ids.count, err)))
        return false;
    memcpy(ids->items, frame->lead, frame->n_lead * sizeof *frame->lead);
    ids->count = frame->n_lead;
    input->rows[input->n_rows++] = n_before + frame->start;
    int n_words = GEC_MIN(pieces.n_words, (int)words.count);
    for (int word = 0; word < n_words && pieces.first_piece[word] >= 0; word++) {
        int first = pieces.first_piece[word], next = word + 1 < n_words ? pieces.first_piece[word + 1] : -1;
        int count = (next < 0 ? pieces.ids.count - 1 : next) - first;
        count = frame->max_word_pieces ? GEC_MIN(count, frame->max_word_pieces) : count;
        input->rows[input->n_rows++] = n_before + ids->count;
        memcpy(ids->items + ids->count, pieces.ids.items + first, count * sizeof *ids->items);
        ids->count += count;
    }
    if (frame->has_end_mark)
        ids->items[ids->count++] = gec_vocab_specials(tagger->vocab).end;
    return true;
}

GecTaggerInput gec_tagger_input(GecTape *tape, const GecTagger *tagger, const GecWords *sentences,
                                int n_sentences)
{
    size_t max_rows = n_sentences;
    for (int i = 0; i < n_sentences; i++)
        max_rows += sentences[i].count;
    GecIds *ids = gec_tape_scratch(tape, n_sentences, sizeof *ids);
    GecTaggerInput input = {.rows = gec_tape_scratch(tape, max_rows, sizeof *input.rows),
                            .n_read = gec_tape_scratch(tape, n_sentences, sizeof *input.n_read)};
    if (!ids || !input.rows || !input.n_read)
        return (GecTaggerInput){0};
    for (int i = 0, n_pieces = 0; i < n_sentences; n_pieces += ids[i++].count) {
        int n_earlier_rows = input.n_rows;
        GecError problem;
        if (!frame_sentence(tagger, sentences[i], n_pieces, gec_tape_arena(tape), &ids[i], &input,
                            &problem)) {
            gec_tape_fail(tape, &problem);
            return (GecTaggerInput){0};
        }
        input.n_read[i] = input.n_rows - n_earlier_rows;
    }
    input.pieces = gec_pack(tape, ids, n_sentences);
    return input;
}

json_t *gec_tagger_describe(const GecTagger *tagger)
{
    const GecTaggerFrame *frame = &tagger->frame;
    json_t *lead = json_array();
    for (int i = 0; lead && i < frame->n_lead; i++)
        if (json_array_append_new(lead, json_integer(frame->lead[i])) != 0) {
            json_decref(lead);
            return NULL;
        }
    return json_pack("{so si sb si sf sf}", "lead", lead, "start", frame->start, "end_mark",
                     frame->has_end_mark, "max_word_pieces", frame->max_word_pieces, "keep_bias",
                     tagger->biases.keep_bias, "min_error", tagger->biases.min_error);
}

bool gec_tagger_read_settings(json_t *description, GecTagger *tagger, GecError *err)
{
    const GecBertShape *shape = gec_bert_shape(tagger->bert);
    GecTaggerFrame *frame = &tagger->frame;
    json_t *lead;
    int has_end_mark;
    if (!gec_json_unpack(description, err, "{so si sb si sF sF}", "lead", &lead, "start", &frame->start,
                         "end_mark", &has_end_mark, "max_word_pieces", &frame->max_word_pieces, "keep_bias",
                         &tagger->biases.keep_bias, "min_error", &tagger->biases.min_error))
        return false;
    frame->has_end_mark = has_end_mark;
    frame->n_lead = (int)GEC_MIN(json_array_size(lead), GEC_MAX_LEAD_PIECES);
    bool fits = frame->start >= 0 && frame->start < frame->n_lead && frame->max_word_pieces >= 0 &&
                frame->n_lead + 1 < gec_bert_max_pieces(shape) &&
                shape->n_tags == gec_tag_count(tagger->tags) &&
                gec_bert_head(tagger->bert) == GEC_BERT_GED_HEAD && !shape->detects_types;
    for (int i = 0; i < frame->n_lead; i++) {
        json_int_t id = json_integer_value(json_array_get(lead, i));
        fits &= id >= 0 && id < shape->vocab_size;
        frame->lead[i] = (int32_t)id;
    }
    return fits || gec_fail(err, "its parts are from different models");
}

bool gec_tagger_put(GecStoreWriter *writer, const GecTagger *tagger, GecError *err)
{
    return gec_tag_set_put(writer, tagger->tags, err) &&
           gec_bert_put(writer, tagger->bert, tagger->vocab, err);
}

bool gec_tagger_get(const GecStore *store, json_t *description, bool as_int8, GecDevice *device,
                    GecTagger *tagger, GecError *err)
{
    GecBertShape shape;
    return (tagger->tags = gec_tag_set_get(store, err)) &&
           (tagger->vocab = gec_bert_store_describe(store, &shape, err)) &&
           (tagger->bert = gec_bert_store_load(store, &shape, as_int8, device, err)) &&
           (gec_tagger_read_settings(description, tagger, err) ||
            gec_fail_blaming(err, "%s is damaged: %s", gec_store_path(store), err->message));
}
