#include "base/option.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"

char *gec_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text;
}

static GecOptionValues number_values(const GecOption *option)
{
    GecOptionValues values;
    const char *upto = option->excludes_max ? "to below" : option->excludes_min ? "and at most" : "to";
    char upper[40] = "";
    if (option->max)
        snprintf(upper, sizeof upper, " %s %.10g", upto, option->max);
    snprintf(values.text, sizeof values.text, "a %snumber %s %.6g%s%s",
             option->type == OPTION_REAL ? "" : "whole ", option->excludes_min ? "above" : "from",
             option->min, upper, option->type == OPTION_LIMIT ? ", or unlimited" : "");
    return values;
}

GecOptionValues gec_option_values(const GecOption *option)
{
    GecOptionValues values = {""};
    switch (option->type) {
    case OPTION_BOOL:
        return (GecOptionValues){"true or false"};
    case OPTION_SWITCH:
        return (GecOptionValues){"auto, true or false"};
    case OPTION_TEXT:
    case OPTION_LIST:
        return (GecOptionValues){"text"};
    case OPTION_DEVICE:
        return (GecOptionValues){"auto, cpu, cpu:openblas, cpu:onednn, cuda or cuda:N"};
    case OPTION_FILE:
        return (GecOptionValues){"one file"};
    case OPTION_CORPORA:
        return (GecOptionValues){"a corpus list"};
    case OPTION_CHOICE:
        for (const char *choice = option->value; *choice; choice++) {
            size_t length = strlen(values.text);
            const char *separator = strchr(choice + 1, '|') ? ", " : " or ";
            snprintf(values.text + length, sizeof values.text - length, "%s",
                     *choice == '|' ? separator : (char[]){*choice, '\0'});
        }
        return values;
    default:
        return number_values(option);
    }
}

// Choice number `index` of "a|b|c", which ends at the next bar; NULL past the last.
static const char *nth_choice(const char *choices, int index)
{
    for (; choices && index > 0; index--)
        choices = (choices = strchr(choices, '|')) ? choices + 1 : NULL;
    return choices;
}

static bool parse_number(const GecOption *option, const char *text, void *field)
{
    if (option->type == OPTION_LIMIT && strcasecmp(text, "unlimited") == 0) {
        *(int *)field = GEC_UNLIMITED;
        return true;
    }
    bool is_real = option->type == OPTION_REAL;
    char *end;
    double number = strtod(text, &end), max = option->max ? option->max : is_real ? FLT_MAX : (double)INT_MAX;
    bool is_in_range = (option->excludes_min ? number > option->min : number >= option->min) &&
                       (option->excludes_max ? number < max : number <= max);
    if (end == text || *end || !is_in_range || (!is_real && number != floor(number)))
        return false;
    if (is_real)
        *(double *)field = number;
    else
        *(int *)field = (int)number;
    return true;
}

static bool parse_bool(const char *text, bool *value)
{
    int index = gec_choice_index("false|true|no|yes|off|on|0|1", text);
    *value = index % 2;
    return index >= 0;
}

static bool parse_device(char *text)
{
    for (char *letter = text; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    size_t n_digits = strncmp(text, "cuda:", 5) == 0 ? strspn(text + 5, "0123456789") : 0;
    return n_digits ? n_digits < 4 && !text[5 + n_digits]
                    : gec_choice_index("auto|cpu|cpu:openblas|cpu:onednn|cuda", text) >= 0;
}

static bool parse_corpus(char *entry, GecCorpusName *corpus, GecError *err)
{
    size_t length = strlen(entry);
    corpus->optional = entry[length - 1] == '?';
    entry[length - corpus->optional] = '\0';
    char *colon = strchr(entry, ':');
    if (colon) {
        *colon = '\0';
        corpus->target_path = gec_trim(colon + 1);
    }
    corpus->path = gec_trim(entry);
    if (!*corpus->path || (colon && (!*corpus->target_path || strchr(corpus->target_path, ':'))))
        return gec_fail(err,
                        "a corpus is written PATH or SOURCE:TARGET, with a trailing ? if it is optional");
    return true;
}

bool gec_corpora_extend(GecCorpusNames *corpora, const char *text, GecArena *arena, GecError *err)
{
    char *rest = gec_arena_strndup(arena, text, strlen(text), err);
    if (!rest)
        return false;
    while (rest) {
        char *entry = gec_trim(strsep(&rest, ","));
        if (!*entry)
            continue;
        GecCorpusName *corpus = GEC_PUSH(arena, corpora, err);
        if (!corpus || !parse_corpus(entry, corpus, err))
            return false;
    }
    return true;
}

bool gec_option_parse(const GecOption *option, const char *text, void *field, GecArena *arena, GecError *err)
{
    GecCorpusNames corpora = {0};
    char *copy;
    bool is_valid;
    switch (option->type) {
    case OPTION_BOOL:
        is_valid = parse_bool(text, field);
        break;
    case OPTION_SWITCH: {
        bool is_on, is_auto = strcasecmp(text, "auto") == 0;
        is_valid = parse_bool(text, &is_on) || is_auto;
        *(int *)field = is_auto ? GEC_AUTO : is_on;
        break;
    }
    case OPTION_CHOICE:
        is_valid = (*(int *)field = gec_choice_index(option->value, text)) >= 0;
        break;
    case OPTION_TEXT:
    case OPTION_DEVICE:
        if (!(copy = gec_arena_strndup(arena, text, strlen(text), err)))
            return false;
        *(const char **)field = *copy ? copy : NULL;
        is_valid = option->type == OPTION_DEVICE ? parse_device(copy) : *copy || !option->initial;
        break;
    case OPTION_LIST:
        return gec_text_list_add(field, gec_arena_strndup(arena, text, strlen(text), err), arena, err);
    case OPTION_CORPORA:
        *(GecCorpusNames *)field = corpora;
        return gec_corpora_extend(field, text, arena, err);
    case OPTION_FILE:
        if (!gec_corpora_extend(&corpora, text, arena, err))
            return false;
        *(GecCorpusName *)field = corpora.count ? corpora.items[0] : (GecCorpusName){0};
        is_valid = corpora.count <= 1 && !((GecCorpusName *)field)->target_path;
        break;
    default:
        is_valid = parse_number(option, text, field);
    }
    return is_valid || gec_fail(err, "expected %s, not '%.200s'", gec_option_values(option).text, text);
}

static json_t *corpora_to_json(const GecCorpusName *corpora, size_t count)
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        const char *target = corpora[i].target_path;
        fprintf(stream, "%s%s%s%s%s", i ? ", " : "", corpora[i].path, target ? ":" : "", target ? target : "",
                corpora[i].optional ? "?" : "");
    }
    json_t *value = fclose(stream) == 0 ? json_string(text) : NULL;
    free(text);
    return value;
}

json_t *gec_option_to_json(const GecOption *option, const void *field)
{
    switch (option->type) {
    case OPTION_BOOL:
        return json_boolean(*(const bool *)field);
    case OPTION_SWITCH:
        return *(const int *)field == GEC_AUTO ? json_string("auto") : json_boolean(*(const int *)field);
    case OPTION_INT:
        return json_integer(*(const int *)field);
    case OPTION_LIMIT:
        return *(const int *)field == GEC_UNLIMITED ? json_string("unlimited")
                                                    : json_integer(*(const int *)field);
    case OPTION_REAL:
        return json_real(*(const double *)field);
    case OPTION_CHOICE: {
        const char *choice = nth_choice(option->value, *(const int *)field);
        return choice ? json_stringn(choice, strcspn(choice, "|")) : NULL;
    }
    case OPTION_FILE:
        return ((const GecCorpusName *)field)->path ? corpora_to_json(field, 1) : json_null();
    case OPTION_CORPORA: {
        const GecCorpusNames *corpora = field;
        return corpora_to_json(corpora->items, corpora->count);
    }
    default:
        return *(const char *const *)field ? json_string(*(const char *const *)field) : json_null();
    }
}
