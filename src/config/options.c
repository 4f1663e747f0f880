#include "config/options.h"

#include <assert.h>

#define DECLARE(Settings, field, table) extern const GecSection table;
GEC_SECTIONS(DECLARE)

// clang-format off
#define TABLE(Settings, field, table) &(table),
const GecSection *const gec_sections[GEC_N_SECTIONS] = {
    GEC_SECTIONS_TO_TRAIN(TABLE)
    &gec_sections_later[0], &gec_sections_later[1], &gec_sections_later[2],
    GEC_SECTIONS_AFTER_TRAIN(TABLE)};

#define OFFSET(Settings, field, table) offsetof(GecConfig, field),
static const size_t OFFSETS[GEC_N_SECTIONS] = {
    GEC_SECTIONS_TO_TRAIN(OFFSET)
    offsetof(GecConfig, later[0]), offsetof(GecConfig, later[1]), offsetof(GecConfig, later[2]),
    GEC_SECTIONS_AFTER_TRAIN(OFFSET)};
// clang-format on

size_t gec_section_index(const GecSection *section)
{
    size_t index = 0;
    while (gec_sections[index] != section)
        index++;
    return index;
}

size_t gec_section_offset(const GecSection *section)
{
    return OFFSETS[gec_section_index(section)];
}

static_assert(sizeof(GecConfigFusion) == sizeof(int), "choices are stored as ints");
