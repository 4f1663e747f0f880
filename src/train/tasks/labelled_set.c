#include "train/tasks/labelled_set.h"

#include <string.h>

#include "bert/bert.h"
#include "score/pair_edits.h"

enum { IDS, FIRST_PIECES, LABELS, N_FIELDS };

static void put_sentence(const GecLabelledSentence *sentence, GecSlice *fields)
{
    const GecWordPieces *pieces = &sentence->pieces;
    fields[IDS] = GEC_SLICE_OF(pieces->ids.items, pieces->ids.count);
    fields[FIRST_PIECES] = GEC_SLICE_OF(pieces->first_piece, pieces->n_words);
    fields[LABELS] = GEC_SLICE_OF(sentence->labels, sentence->labels ? pieces->n_words : 0);
}

// An edit labels the words that gec_labels_mark_edit marks.
static bool label_types(const GecAnnotator *annotator, GecPair pair, uint8_t *labels, GecError *err)
{
    GecPairEdits found;
    GecArena *scratch = gec_arena_new(err);
    bool ok = scratch && gec_pair_edits(annotator, pair, scratch, &found, err);
    for (size_t i = 0; ok && i < found.edits.count; i++) {
        const GecTypedEdit *edit = &found.edits.items[i];
        memset(labels + GEC_MIN(edit->start, (size_t)pair.n_words - 1),
               GEC_LABEL_FIRST_TYPE + gec_error_type_number(edit->type), GEC_MAX(edit->end - edit->start, 1));
    }
    gec_arena_free(scratch);
    return ok;
}

static bool encode_pair(const void *context, GecPair pair, uint32_t number, GecArena *arena, GecSlice *fields,
                        GecError *err)
{
    (void)number;
    const GecLabellingSpec *spec = context;
    uint8_t *labels = GEC_NEW(arena, uint8_t, pair.n_words, err);
    GecLabelledSentence sentence = {.labels = labels};
    if (!labels ||
        !gec_vocab_encode_words(spec->vocab, pair.source, spec->max_pieces, arena, &sentence.pieces, err))
        return false;
    memset(labels, GEC_LABEL_WRONG, pair.n_words);
    if (spec->annotator && !label_types(spec->annotator, pair, labels, err))
        return false;
    for (int word = 0; word < pair.n_words; word++)
        labels[word] = pair.is_wrong[word] ? labels[word] : GEC_LABEL_CORRECT;
    put_sentence(&sentence, fields);
    return true;
}

bool gec_labelled_set_encode(const GecTrainingSet *pairs, const GecLabellingSpec *spec, GecArena *arena,
                             GecLabelledSet *set, GecError *err)
{
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    const int numbers[] = {spec->max_pieces, spec->annotator != NULL};
    gec_hasher_add(hasher, numbers, sizeof numbers);
    gec_vocab_hash(spec->vocab, hasher);
    GecPairEncoder encoder = {"labels", gec_hasher_finish(hasher), N_FIELDS, encode_pair, spec};
    *set = (GecLabelledSet){gec_training_set_encode(pairs, &encoder, arena, err), pairs->count};
    return set->sentences;
}

typedef struct {
    const GecLabelledSentence *items;
    size_t count;
} Sentences;

static bool add_sentences(GecIndexedWriter *writer, void *context, GecError *err)
{
    const Sentences *sentences = context;
    for (size_t i = 0; i < sentences->count; i++) {
        GecSlice fields[N_FIELDS];
        put_sentence(&sentences->items[i], fields);
        if (!gec_indexed_add(writer, fields, err))
            return false;
    }
    return true;
}

bool gec_labelled_set_of(const GecLabelledSentence *sentences, size_t count, GecArena *arena,
                         GecLabelledSet *set, GecError *err)
{
    GecIndexedSpec spec = {
        .n_fields = N_FIELDS, .make = add_sentences, .context = &(Sentences){sentences, count}};
    *set = (GecLabelledSet){gec_indexed_open(&spec, arena, err), count};
    return set->sentences;
}

bool gec_labelled_set_read(const GecLabelledSet *set, size_t index, GecArena *arena,
                           GecLabelledSentence *sentence, GecError *err)
{
    const GecSlice *fields = gec_indexed_read(set->sentences, index, 1, arena, err);
    if (!fields)
        return false;
    GecIds ids = {(int32_t *)fields[IDS].data, (int)(fields[IDS].size_bytes / sizeof(int32_t))};
    *sentence = (GecLabelledSentence){
        {ids, (int *)fields[FIRST_PIECES].data, (int)(fields[FIRST_PIECES].size_bytes / sizeof(int))},
        fields[LABELS].data};
    return true;
}
