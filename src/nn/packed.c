#include "nn/packed.h"

#include "base/arena.h"

GecPacked gec_pack(GecTape *tape, const GecIds *sentences, int n_sentences)
{
    GecPacked packed = {.layout.n_sentences = n_sentences};
    GecSpan *spans = gec_tape_scratch(tape, n_sentences, sizeof *spans);
    for (int s = 0; spans && s < n_sentences; s++) {
        spans[s] = (GecSpan){packed.n_rows, sentences[s].count};
        packed.n_rows += sentences[s].count;
        packed.layout.max_length = GEC_MAX(packed.layout.max_length, sentences[s].count);
    }
    int32_t *ids = gec_tape_scratch(tape, packed.n_rows, sizeof *ids);
    int32_t *positions = gec_tape_scratch(tape, packed.n_rows, sizeof *positions);
    if (!spans || !ids || !positions)
        return packed;
    for (int s = 0; s < n_sentences; s++)
        for (int i = 0; i < sentences[s].count; i++) {
            ids[spans[s].start + i] = sentences[s].items[i];
            positions[spans[s].start + i] = i;
        }
    packed.ids = gec_tape_upload(tape, ids, packed.n_rows, sizeof *ids);
    packed.positions = gec_tape_upload(tape, positions, packed.n_rows, sizeof *positions);
    packed.layout.spans = gec_tape_upload(tape, spans, n_sentences, sizeof *spans);
    return packed;
}
