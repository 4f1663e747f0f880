#include "train/config/options.h"

#include <assert.h>

extern const GecSection gec_section_run, gec_section_data, gec_section_vocab, gec_section_bert,
    gec_section_mlm, gec_section_ged, gec_section_model, gec_section_pseudo, gec_section_reverse,
    gec_section_pretrain, gec_section_masking, gec_section_ensemble, gec_section_decode,
    gec_section_calibration, gec_section_sweep, gec_section_eval, gec_section_analysis;

const GecSection *const gec_sections[GEC_N_SECTIONS] = {
    &gec_section_run,       &gec_section_data,        &gec_section_vocab,   &gec_section_bert,
    &gec_section_mlm,       &gec_section_ged,         &gec_section_model,   &gec_section_pseudo,
    &gec_section_reverse,   &gec_section_pretrain,    &gec_section_train,   &gec_sections_later[0],
    &gec_sections_later[1], &gec_sections_later[2],   &gec_section_masking, &gec_section_ensemble,
    &gec_section_decode,    &gec_section_calibration, &gec_section_sweep,   &gec_section_eval,
    &gec_section_analysis,
};

size_t gec_section_index(const GecSection *section)
{
    size_t index = 0;
    while (gec_sections[index] != section)
        index++;
    return index;
}

static_assert(sizeof(GecConfigArch) == sizeof(int), "choices are stored as ints");
