#include "data/corpus/input.h"

#include <fnmatch.h>
#include <string.h>

#include "data/corpus/m2.h"

const char *gec_format_name(GecFormat format)
{
    static const char *const NAMES[] = {"M2",          "TSV",        "GED labels",
                                        "CSV",         "NLPCC-2018", "TSV with ids",
                                        "JSON essays", "JSON pairs", "parallel text"};
    return NAMES[format];
}

bool gec_is_mark(const char *text)
{
    return strcmp(text, GEC_NO_ERROR) == 0 || strcmp(text, GEC_CANNOT_ANNOTATE) == 0;
}

bool gec_input_read(const char *path, const char *encoding, GecArena *arena, GecInput *input, GecError *err)
{
    *input = (GecInput){.name = gec_input_name(path)};
    return gec_lines_read_as(path, encoding, arena, &input->lines, err);
}

const char *gec_input_first_text(const GecInput *input)
{
    for (size_t i = 0; i < input->lines.count; i++)
        if (!gec_is_blank(input->lines.items[i]))
            return input->lines.items[i];
    return "";
}

static bool is_edit_line(const char *line)
{
    return strncmp(line, "A ", 2) == 0 && strstr(line, "|||");
}

bool gec_input_has_edits(const GecInput *input)
{
    bool is_in_block = false;
    for (size_t i = 0; i < input->lines.count; i++) {
        const char *line = input->lines.items[i];
        if (is_in_block && is_edit_line(line) && strspn(line + 2, "-0123456789 ") > 2)
            return true;
        is_in_block = gec_m2_is_source_line(line) || (is_in_block && gec_m2_is_target_line(line));
    }
    return false;
}

// A sentence may start with a bracket, but not with a brace and a quote, or with two brackets.
bool gec_input_is_json(const GecInput *input)
{
    const char *first = gec_input_first_text(input), *second = first + (*first != '\0');
    second += strspn(second, " ");
    return (*first == '{' && *second == '"') ||
           (*first == '[' && (!*second || *second == '{' || (*second == '[' && strchr(first, '"')) ||
                              (*second == '"' && strstr(second, "\",") && strstr(second, "\"]"))));
}

bool gec_input_is_json_array(const GecInput *input)
{
    const char *first = gec_input_first_text(input);
    return *first == '[' && first[1 + strspn(first + 1, " ")] != '"';
}

// A sentence may start with the word "S", so it takes an edit line, or nothing but blocks without edits.
bool gec_input_is_m2(const GecInput *input)
{
    bool has_text = false, has_gap = false;
    for (size_t i = 0; i < input->lines.count; i++) {
        const char *line = input->lines.items[i];
        has_gap |= gec_is_blank(line);
        has_text |= !gec_is_blank(line) && !gec_m2_is_source_line(line);
    }
    return has_text ? gec_input_has_edits(input) : has_gap && *gec_input_first_text(input);
}

bool gec_line_has_columns(const char *line)
{
    const char *tab = strchr(line + strspn(line, " \t"), '\t');
    return tab && !gec_is_blank(tab);
}

bool gec_input_has_columns(const GecInput *input)
{
    return gec_line_has_columns(gec_input_first_text(input));
}

GecFormat gec_input_format(const GecInput *input)
{
    const char *first = gec_input_first_text(input);
    if (gec_input_has_edits(input))
        return GEC_FORMAT_M2;
    if (gec_input_is_json(input))
        return *first == '{' && strstr(first, "\"edits\"") && strstr(first, "\"text\"")
                   ? GEC_FORMAT_ESSAYS
                   : GEC_FORMAT_JSON_PAIRS;
    if (strchr(first, '\t'))
        return GEC_FORMAT_UNKNOWN;
    if (fnmatch("*.csv", input->name, FNM_CASEFOLD) == 0 ||
        fnmatch("*.csv.gz", input->name, FNM_CASEFOLD) == 0)
        return GEC_FORMAT_CSV;
    if (gec_m2_is_source_line(first) || is_edit_line(first))
        return GEC_FORMAT_M2;
    return first[0] == '{' ? GEC_FORMAT_ESSAYS : GEC_FORMAT_UNKNOWN;
}
