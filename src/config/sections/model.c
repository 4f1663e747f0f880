#include "config/sections/rows.h"

#include "config/sections/model.h"
#include "config/sections/train.h"
#include "nn/sizes.h"
#include "seq2seq/transformer.h"

enum { MAX_WIDTH = 1 << 14, MAX_FFN = 1 << 15 };

// clang-format off
static const GecOption VOCAB[] = {
    {KEY(GecVocabSection, kind), OPTION_CHOICE, "bpe",
     "SentencePiece BPE, or one piece a character, as for Chinese", .value = "bpe|characters"},
    {KEY(GecVocabSection, size), OPTION_INT, "8000", "Pieces in the vocabulary", .min = 8, .max = GEC_MAX_VOCABULARY},
};

static const GecOption BERT[] = {
    {ENABLED(GecBertSection)},
    {KEY(GecBertSection, model), OPTION_TEXT, "google-bert/bert-base-cased",
     "The folder or hub name of a BERT, RoBERTa or XLM-R, or new for a small BERT from scratch"},
    {KEY(GecBertSection, dropout), OPTION_REAL, "0.1",
     "Dropout in the frozen BERT while the corrector trains; 0 lets its output be cached", FRACTION},
    {KEY(GecBertSection, cache_gb), OPTION_REAL, "4", "Most memory for that cache, in GB", .max = 1e6},
    {KEY(GecBertSection, first_round), OPTION_INT, "1",
     "The rounds before this one train without BERT; the last round always reads it", .min = 1, .max = 1 + GEC_MAX_LATER_ROUNDS},
    {KEY(GecBertSection, layers), OPTION_INT, "2", "Layers of a new BERT", .min = 1, .max = GEC_MAX_LAYERS},
    {KEY(GecBertSection, width), OPTION_INT, "64", "Width of a new BERT", .min = 4, .max = MAX_WIDTH},
    {KEY(GecBertSection, heads), OPTION_INT, "2", "Attention heads of a new BERT", .min = 1, .max = 256},
    {KEY(GecBertSection, ffn), OPTION_INT, "256",
     "Feed-forward width of a new BERT", .min = 1, .max = MAX_FFN},
    {KEY(GecBertSection, vocab_size), OPTION_INT, "2000",
     "Most word pieces of a new BERT", .min = 8, .max = GEC_MAX_VOCABULARY},
};

static const GecOption MODEL[] = {
    {KEY(GecModelSection, arch), OPTION_CHOICE, "auto",
     "Layers, width, heads and feed-forward width: small is 3+3, 256, 4, 1024; base is 6+6, 512, 8, 2048; "
     "big is 6+6, 1024, 16, 4096; auto is that of model.init, or else big",
     .value = "small|base|big|auto"},
    {KEY(GecModelSection, encoder_layers), OPTION_INT, "0",
     "Encoder layers; 0 takes the arch's", .max = GEC_MAX_LAYERS},
    {KEY(GecModelSection, decoder_layers), OPTION_INT, "0",
     "Decoder layers; 0 takes the arch's", .max = GEC_MAX_LAYERS},
    {KEY(GecModelSection, width), OPTION_INT, "0", "Width; 0 takes the arch's", .max = MAX_WIDTH},
    {KEY(GecModelSection, heads), OPTION_INT, "0", "Attention heads; 0 takes the arch's", .max = 256},
    {KEY(GecModelSection, ffn), OPTION_INT, "0", "Feed-forward width; 0 takes the arch's", .max = MAX_FFN},
    {KEY(GecModelSection, tie), OPTION_CHOICE, "auto",
     "The embeddings that share the output matrix; auto is as in model.init, or else all",
     .value = "none|decoder|all|auto"},
    {KEY(GecModelSection, direction), OPTION_CHOICE, "auto",
     "The order in which it writes; auto is as in model.init, or else left_to_right",
     .value = "left_to_right|right_to_left|auto"},
    {KEY(GecModelSection, dropout), OPTION_REAL, "0.3", "Dropout on embeddings and sublayers", FRACTION},
    {KEY(GecModelSection, fusion), OPTION_CHOICE, "auto",
     "Whether a layer averages its attention over BERT with its own, or adds it, starting from zero; auto adds "
     "it to a model that was trained without BERT", .value = "average|add|auto"},
    {KEY(GecModelSection, drop_net), OPTION_REAL, "0.3",
     "Chance that a fused layer trains on its own attention alone and, if it averages them, likewise on BERT's", .max = 0.5},
    {KEY(GecModelSection, init), OPTION_TEXT, NULL,
     "Gives the shape, the vocabulary and the first weights: a model.h5, or the folder or hub name of a BART, "
     "a T5 or a BERT", .if_unset = "none"},
    {KEY(GecModelSection, keep_decoder), OPTION_TEXT, NULL,
     "The decoder layers of model.init to keep, counted from 0, as in 0,1", .if_unset = "all"},
    {KEY(GecModelSection, frozen_layers), OPTION_INT, "0",
     "The embeddings and this many of the lowest encoder layers do not train; 0 freezes nothing",
     .max = GEC_MAX_LAYERS},
};

// clang-format on

const GecSection gec_section_vocab = {"vocab", VOCAB, GEC_COUNT(VOCAB),
                                      "The corrector's vocabulary, unless model.init brings one."};

const GecSection gec_section_bert = {"bert", BERT, GEC_COUNT(BERT),
                                     "Fuses a BERT into the corrector. [mlm] and [ged] imply it."};

const GecSection gec_section_model = {"model", MODEL, GEC_COUNT(MODEL), "The corrector's Transformer."};

static void fill_gap(int *field, int value)
{
    if (!*field)
        *field = value;
}

bool gec_model_section_settle(GecModelSection *model, GecError *err)
{
    if (!model->init) {
        if (model->keep_decoder)
            return gec_fail(err, "model.keep_decoder picks layers of model.init, which is not set");
        if (model->frozen_layers)
            return gec_fail(err, "model.frozen_layers needs model.init: random weights must train");
        model->arch = model->arch == CONFIG_ARCH_AUTO ? GEC_SIZE_BIG : model->arch;
        model->tie = model->tie == CONFIG_TIE_AUTO ? GEC_TIE_ALL : model->tie;
    }
    if (model->arch == CONFIG_ARCH_AUTO)
        return true;
    GecTransformerShape sized = gec_transformer_sized((GecTransformerSize)model->arch);
    fill_gap(&model->encoder_layers, sized.n_encoder_layers);
    fill_gap(&model->decoder_layers, model->keep_decoder ? 0 : sized.n_decoder_layers);
    fill_gap(&model->width, sized.width);
    fill_gap(&model->heads, sized.n_heads);
    fill_gap(&model->ffn, sized.ffn_width);
    if (model->width < 4 || model->width % 2) // positions are half sines, half cosines
        return gec_fail(err, "model.width (%d) must be even and at least 4", model->width);
    if (model->width % model->heads)
        return gec_fail(err, "model.width (%d) must be a multiple of model.heads (%d)", model->width,
                        model->heads);
    return true;
}
