// The library's model around a stub predictor.
#pragma once

#include "api/model.h"
#include "infer/stub.h"

// In time linear in the length.
static inline char *decode_words(const GecTextCodec *codec, GecIds pieces, GecArena *arena, GecError *err)
{
    const char *words[GEC_MAX_PIECES];
    for (int i = 0; i < pieces.count; i++)
        words[i] = ((const Stub *)codec->state)->words[pieces.items[i]];
    return gec_words_join((GecWords){words, pieces.count}, arena, err);
}

static inline GectrainModel *stub_model(StubRule *rule, GecTextStyle style)
{
    GecError err;
    GectrainModel *model = GEC_NEW(test_arena(), GectrainModel, 1, &err);
    *model = (GectrainModel){.models = {&model->models.opened.seq2seq.rewriter.base,
                                        .opened.seq2seq = stub_corrector(rule, style)},
                             .balance = {1, 0}};
    model->queue = gec_queue(model->models.corrector, 64, 0);
    model->models.opened.seq2seq.decoder.codec.decode = decode_words;
    return model;
}

// Also checks that the edits, in bytes and in code points, are in order and spell the result.
static inline const char *corrected(GectrainModel *model, const char *text, GectrainOptions options)
{
    GectrainError err;
    GectrainResult *result = gectrain_correct(model, text, &options, &err);
    assert_ok(result);
    const char *cursor = text, *output = result->corrected;
    size_t n_code_points = 0;
    for (const GectrainEdit *edit = result->edits; edit < result->edits + result->n_edits; edit++) {
        for (const char *start = cursor; n_code_points < edit->start_code_point;
             n_code_points++, start = cursor) {
            gec_utf8_next(&cursor);
            assert_true(memcmp(output, start, cursor - start) == 0);
            output += cursor - start;
        }
        assert_int_equal(cursor - text, edit->start);
        for (; n_code_points < edit->end_code_point; n_code_points++)
            assert_int_not_equal(gec_utf8_next(&cursor), '\n');
        assert_int_equal(cursor - text, edit->end);
        assert_true(strncmp(output, edit->replacement, strlen(edit->replacement)) == 0);
        output += strlen(edit->replacement);
        assert_true(edit->confidence > 0 && edit->confidence <= 1);
    }
    assert_string_equal(output, cursor);
    output = format("%s", result->corrected);
    gectrain_result_free(result);
    return output;
}
