// An edit's type as a LanguageTool rule, and the rules that a request wants.
#pragma once

#include "base/name.h"
#include "serve/http/request.h"

typedef struct {
    GecName id; // "GECTRAIN_R_VERB_SVA"
    const char *category, *category_name, *issue_type, *short_message;
} GecCheckRule;

GecCheckRule gec_rule_of(const char *type);
json_t *gec_rule_json(const GecCheckRule *rule); // NULL when out of memory

bool gec_rules_check(const json_t *parameters, GecHttpResponse *response, GecError *err);
bool gec_rule_is_wanted(const json_t *parameters, const GecCheckRule *rule);
