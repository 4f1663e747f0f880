#include "bert/word_states.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { BATCH_PIECES = 1024 };

// A stretch of a sentence between [CLS] and [SEP], and the words that are judged in it.
typedef struct {
    GecIds ids;
    const int *first_piece; // [n_words], as positions in the sentence
    int n_words, n_skipped; // the pieces of the sentence before the window
    float *out;             // a row for each word
} Window;

typedef GEC_LIST(Window) Windows;

// Each window is centred on the words that it judges, so that they have context on both sides.
static bool add_windows(GecWordPieces sentence, int word, int end_word, int max_pieces, GecArena *arena,
                        Windows *windows, GecError *err)
{
    int n_pieces = sentence.ids.count - 2, size = GEC_MIN(n_pieces, max_pieces - 2), margin = size / 4;
    while (word < end_word) {
        int n_skipped = GEC_MIN(GEC_MAX(sentence.first_piece[word] - 1 - margin, 0), n_pieces - size);
        int last_piece = n_skipped + size == n_pieces ? n_pieces : n_skipped + size - margin, first = word++;
        while (word < end_word && sentence.first_piece[word] <= last_piece)
            word++;
        int32_t *ids = GEC_NEW(arena, int32_t, size + 2, err);
        Window *window = ids ? GEC_PUSH(arena, windows, err) : NULL;
        if (!window)
            return false;
        ids[0] = sentence.ids.items[0];
        memcpy(ids + 1, sentence.ids.items + 1 + n_skipped, size * sizeof *ids);
        ids[size + 1] = sentence.ids.items[n_pieces + 1];
        *window =
            (Window){{ids, size + 2}, sentence.first_piece + first, word - first, .n_skipped = n_skipped};
    }
    return true;
}

static int values_per_word(const GecBertReader *reader, bool wants_states)
{
    const GecBertShape *shape = gec_bert_shape(reader->bert);
    return wants_states ? shape->width : gec_bert_ged_labels(shape);
}

static void softmax(const float *logits, int count, float *out)
{
    float largest = logits[0], total = 0;
    for (int i = 1; i < count; i++)
        largest = fmaxf(largest, logits[i]);
    for (int i = 0; i < count; i++)
        total += out[i] = expf(logits[i] - largest);
    for (int i = 0; i < count; i++)
        out[i] /= total;
}

static int piece_of(const Window *window, int word)
{
    return window->first_piece[word] - window->n_skipped;
}

static bool read_batch(const GecBertReader *reader, const Window *windows, int n_windows, bool wants_states,
                       GecError *err)
{
    GecTape *tape = reader->tape;
    gec_tape_begin(tape, (GecPass){0});
    int n_words = 0, width = values_per_word(reader, wants_states);
    for (int i = 0; i < n_windows; i++)
        n_words += windows[i].n_words;
    GecIds *sentences = gec_tape_scratch(tape, n_windows, sizeof *sentences);
    int32_t *rows = gec_tape_scratch(tape, n_words, sizeof *rows);
    if (!sentences || !rows)
        return gec_fail(err, "out of memory");
    for (int i = 0, n_rows = 0, n_listed = 0; i < n_windows; n_rows += windows[i++].ids.count) {
        sentences[i] = windows[i].ids;
        for (int word = 0; word < windows[i].n_words; word++)
            rows[n_listed++] = n_rows + piece_of(&windows[i], word);
    }

    GecPacked input = gec_pack(tape, sentences, n_windows);
    GecTensor *states = gec_bert_encode(tape, reader->bert, &input, 0);
    const float *values = gec_tensor_download(
        tape, wants_states ? states : gec_bert_predict(tape, reader->bert, states, rows, n_words, 0));
    GecDevice *device = gec_tape_device(tape);
    if (!gec_tape_check(tape, err) || !device->ops.wait(device, err))
        return false;
    size_t at = 0;
    for (const Window *window = windows; window < windows + n_windows; window++)
        for (size_t word = 0; word < (size_t)window->n_words; word++, at++)
            if (wants_states)
                memcpy(window->out + word * width, values + (size_t)rows[at] * width, width * sizeof *values);
            else
                softmax(values + at * width, width, window->out + word * width);
    return true;
}

// Gives each window its rows of `values`, and drops those that the memo can fill.
static bool place_windows(Windows *windows, const GecLabelMemo *memo, float *values, size_t width,
                          GecError *err)
{
    size_t n_unread = 0;
    for (size_t i = 0; i < windows->count; i++) {
        Window window = windows->items[i];
        const float *logits;
        if (!gec_label_memo_find(memo, window.ids, &logits, err))
            return false;
        window.out = values;
        values += window.n_words * width;
        for (int word = 0; logits && word < window.n_words; word++)
            softmax(logits + piece_of(&window, word) * width, (int)width, window.out + word * width);
        if (!logits)
            windows->items[n_unread++] = window;
    }
    windows->count = n_unread;
    return true;
}

// The states at `positions` or, without those, every word's probability of each label.
static float *read_words(const GecBertReader *reader, GecWords sentences, const int *positions,
                         GecArena *arena, size_t *n_words, GecError *err)
{
    const GecBertShape *shape = gec_bert_shape(reader->bert);
    Windows windows = {0};
    *n_words = 0;
    for (size_t i = 0; i < sentences.count; i++) {
        GecWordPieces pieces;
        if (!gec_vocab_encode_words(reader->bert_vocab, sentences.items[i], INT_MAX, arena, &pieces, err) ||
            !add_windows(pieces, positions ? positions[i] : 0, positions ? positions[i] + 1 : pieces.n_words,
                         gec_bert_max_pieces(shape), arena, &windows, err))
            return NULL;
        *n_words += positions ? 1 : pieces.n_words;
    }
    size_t width = values_per_word(reader, positions);
    float *values = GEC_NEW(arena, float, *n_words *width, err);
    if (!values || !place_windows(&windows, positions ? NULL : reader->memo, values, width, err))
        return NULL;
    for (size_t first = 0, end = 0; first < windows.count; first = end) {
        for (int n_pieces = 0; end < windows.count && n_pieces < BATCH_PIECES; end++)
            n_pieces += windows.items[end].ids.count;
        if (!read_batch(reader, windows.items + first, (int)(end - first), positions, err))
            return NULL;
    }
    return values;
}

float *gec_words_detect(const GecBertReader *reader, GecWords sentences, GecArena *arena, GecError *err)
{
    size_t n_words, n_labels = values_per_word(reader, false);
    float *chances = read_words(reader, sentences, NULL, arena, &n_words, err);
    for (size_t i = 0; chances && i < n_words; i++)
        chances[i] = 1 - chances[i * n_labels + GEC_LABEL_CORRECT];
    return chances;
}

float *gec_words_label(const GecBertReader *reader, GecWords sentences, GecArena *arena, GecError *err)
{
    return read_words(reader, sentences, NULL, arena, &(size_t){0}, err);
}

float *gec_word_states(const GecBertReader *reader, GecWords sentences, const int *positions, GecArena *arena,
                       GecError *err)
{
    return read_words(reader, sentences, positions, arena, &(size_t){0}, err);
}
