// Checks that a config's sections make sense together.
#pragma once

#include "config/config.h"

bool gec_check_sections(const GecConfig *config, GecError *err);
