#include "infer/search/codec.h"

static const GecSeq2Seq *member(const GecTextCodec *codec, int index)
{
    return ((const GecSeq2Seq *const *)codec->state)[index];
}

static bool encode(const GecTextCodec *codec, const char *text, GecArena *arena, GecExample *sources,
                   GecError *err)
{
    for (int m = 0; m < codec->n_members; m++)
        if (!gec_seq2seq_encode(member(codec, m), text, arena, &sources[m], err))
            return false;
    return true;
}

static char *decode(const GecTextCodec *codec, GecIds pieces, GecArena *arena, GecError *err)
{
    return gec_vocab_decode(member(codec, 0)->vocab, pieces, arena, err);
}

static bool knows(const GecTextCodec *codec, int32_t code_point)
{
    return gec_vocab_knows(member(codec, 0)->vocab, code_point);
}

GecTextCodec gec_text_codec(const GecSeq2Seq *const *members, int n_members)
{
    return (GecTextCodec){(const void *)members, n_members, encode, decode, knows};
}
