#include "bert/label_memo.h"

enum { DIGITS = 4, BASE = 255 }; // of an id, written without the byte that ends a text

static const char *key_of(GecIds sentence, GecArena *arena, GecError *err)
{
    unsigned char *key = GEC_NEW(arena, unsigned char, (size_t)sentence.count *DIGITS + 1, err);
    for (int i = 0; key && i < sentence.count; i++)
        for (int digit = 0, rest = sentence.items[i]; digit < DIGITS; digit++, rest /= BASE)
            key[i * DIGITS + digit] = 1 + rest % BASE;
    return (const char *)key;
}

void gec_label_memo_restart(GecLabelMemo *memo, GecArena *arena)
{
    *memo = (GecLabelMemo){.bert = memo->bert, .arena = arena};
}

static bool keep(GecLabelMemo *memo, GecIds sentence, const float *logits, size_t count, GecError *err)
{
    const char *key = key_of(sentence, memo->arena, err);
    if (!key || !gec_tally_enter(&memo->sentences, key, memo->arena, err))
        return false;
    if (memo->sentences.entries.count == memo->logits.count)
        return true;
    const float **kept = GEC_PUSH(memo->arena, &memo->logits, err);
    return kept && (*kept = GEC_COPY(memo->arena, logits, count, err));
}

bool gec_label_memo_add(GecLabelMemo *memo, const GecBert *bert, GecTape *tape, GecTensor *states,
                        const GecExample *examples, int n_examples, GecError *err)
{
    if (!memo || !memo->arena || bert != memo->bert || !states || !n_examples)
        return true;
    int n_rows = states->value.n_rows, n_labels = gec_bert_ged_labels(gec_bert_shape(bert));
    int32_t *rows = gec_tape_scratch(tape, n_rows, sizeof *rows);
    if (!rows)
        return gec_fail(err, "out of memory");
    for (int i = 0; i < n_rows; i++)
        rows[i] = i;
    const float *logits = gec_tensor_download(tape, gec_bert_predict(tape, bert, states, rows, n_rows, 0));
    GecDevice *device = gec_tape_device(tape);
    bool ok = gec_tape_check(tape, err) && device->ops.wait(device, err);
    for (int i = 0; ok && i < n_examples; i++) {
        size_t count = (size_t)examples[i].bert.count * n_labels;
        ok = keep(memo, examples[i].bert, logits, count, err);
        logits += count;
    }
    return ok;
}

bool gec_label_memo_find(const GecLabelMemo *memo, GecIds sentence, const float **logits, GecError *err)
{
    *logits = NULL;
    if (!memo || !memo->logits.count)
        return true;
    const char *key = key_of(sentence, memo->arena, err);
    const GecTallied *entry = key ? gec_tally_find(&memo->sentences, key) : NULL;
    if (entry)
        *logits = memo->logits.items[entry - memo->sentences.entries.items];
    return key;
}
