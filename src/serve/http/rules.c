#include "serve/http/rules.h"

#include <string.h>

#include "base/choice.h"

// Clients colour a match by its category. The last row takes all other types.
static const struct {
    const char *types, *category, *name, *issue_type, *short_message;
} CATEGORIES[] = {
    {"SPELL|NOUN:INFL|VERB:INFL", "TYPOS", "Possible Typo", "misspelling", "Spelling"},
    {"PUNCT", "PUNCTUATION", "Punctuation", "typographical", "Punctuation"},
    {"ORTH", "CASING", "Capitalization", "typographical", "Capitals and spaces"},
    {"", "GRAMMAR", "Grammar", "grammar", "Grammar"},
};

GecCheckRule gec_rule_of(const char *type)
{
    const char *colon = strchr(type, ':');
    size_t row = 0;
    while (row + 1 < GEC_COUNT(CATEGORIES) &&
           (!colon || gec_choice_index(CATEGORIES[row].types, colon + 1) < 0))
        row++;
    GecCheckRule rule = {gec_name("GECTRAIN_%s", type), CATEGORIES[row].category, CATEGORIES[row].name,
                         CATEGORIES[row].issue_type, CATEGORIES[row].short_message};
    for (char *at = rule.id.text; (at = strchr(at, ':'));)
        *at = '_';
    return rule;
}

json_t *gec_rule_json(const GecCheckRule *rule)
{
    return json_pack("{ss ss ss s{ss ss}}", "id", rule->id.text, "description", rule->short_message,
                     "issueType", rule->issue_type, "category", "id", rule->category, "name",
                     rule->category_name);
}

static bool lists(const json_t *parameters, const char *name, const char *id)
{
    for (const char *item = gec_json_text(parameters, name); *(item += strspn(item, ", "));
         item += strcspn(item, ", "))
        if (strcspn(item, ", ") == strlen(id) && strncmp(item, id, strlen(id)) == 0)
            return true;
    return false;
}

static bool wants_only_enabled(const json_t *parameters)
{
    return gec_choice_index("true|yes", gec_json_text(parameters, "enabledOnly")) >= 0;
}

bool gec_rules_check(const json_t *parameters, GecHttpResponse *response, GecError *err)
{
    bool enables =
        *gec_json_text(parameters, "enabledRules") || *gec_json_text(parameters, "enabledCategories");
    bool disables =
        *gec_json_text(parameters, "disabledRules") || *gec_json_text(parameters, "disabledCategories");
    return !wants_only_enabled(parameters) || (enables && !disables) ||
           gec_refuse(response, 400, err,
                      "'enabledOnly' needs enabled rules or categories, and no disabled ones");
}

bool gec_rule_is_wanted(const json_t *parameters, const GecCheckRule *rule)
{
    if (lists(parameters, "enabledRules", rule->id.text))
        return true;
    return wants_only_enabled(parameters) ? lists(parameters, "enabledCategories", rule->category)
                                          : !lists(parameters, "disabledRules", rule->id.text) &&
                                                !lists(parameters, "disabledCategories", rule->category);
}
