#include "config/sections/decode.h"
#include "config/sections/rows.h"

// clang-format off
static const GecOption DECODE[] = {
    {KEY(GecDecodeSection, beam), OPTION_INT, "5", "Hypotheses kept per sentence", .min = 1, .max = 64},
    {KEY(GecDecodeSection, batch), OPTION_INT, "32", "Sentences decoded together", .min = 1, .max = 4096},
    {KEY(GecDecodeSection, apd_max_gram), OPTION_INT, "3",
     "Longest suffix that Align-and-Predict Decoding matches to the source", .min = 1, .max = 64},
    {KEY(GecDecodeSection, length_penalty), OPTION_REAL, "1",
     "A finished hypothesis's score is divided by its length to this power", .max = 10},
    {KEY(GecDecodeSection, max_length_a), OPTION_REAL, "2",
     "An output has at most a * source pieces + b pieces", .max = 100},
    {KEY(GecDecodeSection, max_length_b), OPTION_INT, "10", "The b of that bound", .min = 1, .max = 1024},
    {KEY(GecDecodeSection, margin), OPTION_REAL, "1",
     "The run prunes the beam by this log-probability, or by more if dev shows a loss; 0 never prunes", .max = 10},
    {KEY(GecDecodeSection, shortlist), OPTION_INT, "8192",
     "With pruning, a CPU confirms a copied piece among so many frequent ones, unless dev shows a loss; 0 never does"},
    {KEY(GecDecodeSection, int8), OPTION_SWITCH, "auto",
     "Whether a CPU decodes in int8, which is faster; auto unless dev shows a loss. model.h5 is not rounded"},
};

// clang-format on

const GecSection gec_section_decode = {"decode", DECODE, GEC_COUNT(DECODE), "Beam search."};
