// The config's sections, and the rows of their keys.
#pragma once

#include "config/sections/section.h"
#include "config/settings.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GEC_ONE_MORE(Settings, field, table) +1
enum { GEC_N_SECTIONS = GEC_MAX_LATER_ROUNDS GEC_SECTIONS(GEC_ONE_MORE), GEC_MAX_SECTION_OPTIONS = 64 };

extern const GecSection *const gec_sections[GEC_N_SECTIONS];
extern const GecSection gec_section_train, gec_sections_later[GEC_MAX_LATER_ROUNDS];
size_t gec_section_index(const GecSection *section);
size_t gec_section_offset(const GecSection *section); // of its settings, within GecConfig

// Each fails by naming the nearest name that exists.
const GecSection *gec_section_find(const char *name, GecError *err);
const GecOption *gec_option_find(const GecSection *section, const char *key, GecError *err);
