#include "data/corpus/input.h"

#include <fnmatch.h>
#include <string.h>

#include "data/corpus/m2.h"

const char *gec_format_name(GecFormat format)
{
    static const char *const NAMES[] = {"M2",         "TSV",          "GED labels",  "CSV",
                                        "NLPCC-2018", "TSV with ids", "JSON essays", "parallel text"};
    return NAMES[format];
}

bool gec_input_read(const char *path, const char *encoding, GecArena *arena, GecInput *input, GecError *err)
{
    input->name = gec_input_name(path);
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

static bool has_edit_after_source(const GecInput *input)
{
    for (size_t i = 1; i < input->lines.count; i++) {
        const char *line = input->lines.items[i];
        if (gec_m2_is_source_line(input->lines.items[i - 1]) && is_edit_line(line) &&
            strspn(line + 2, "-0123456789 ") > 2)
            return true;
    }
    return false;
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
    return has_text ? has_edit_after_source(input) : has_gap && *gec_input_first_text(input);
}

bool gec_input_has_columns(const GecInput *input)
{
    const char *line = gec_input_first_text(input), *tab = strchr(line + strspn(line, " \t"), '\t');
    return tab && !gec_is_blank(tab);
}

GecFormat gec_input_format(const GecInput *input)
{
    const char *first = gec_input_first_text(input);
    if (has_edit_after_source(input))
        return GEC_FORMAT_M2;
    if (strchr(first, '\t'))
        return GEC_FORMAT_UNKNOWN;
    if (fnmatch("*.csv", input->name, FNM_CASEFOLD) == 0 ||
        fnmatch("*.csv.gz", input->name, FNM_CASEFOLD) == 0)
        return GEC_FORMAT_CSV;
    if (gec_m2_is_source_line(first) || is_edit_line(first))
        return GEC_FORMAT_M2;
    return first[0] == '{' ? GEC_FORMAT_ESSAYS : GEC_FORMAT_UNKNOWN;
}

static bool read_equally_long(GecWords paths, const char *encoding, GecArena *arena, GecInput *files,
                              GecError *err)
{
    const GecInput *shortest = files;
    for (GecInput *file = files; file < files + paths.count; file++) {
        if (!gec_input_read(paths.items[file - files], encoding, arena, file, err))
            return false;
        if (has_edit_after_source(file))
            return gec_fail_usage(
                err, "%s is M2, but several files must be a source text and its corrections", file->name);
        shortest = file->lines.count < shortest->lines.count ? file : shortest;
    }
    size_t n_lines = shortest->lines.count;
    for (GecInput *file = files; file < files + paths.count; file++) {
        gec_lines_drop_surplus_blanks(&file->lines, n_lines);
        if (file->lines.count != n_lines)
            return gec_fail(err, "%s has %zu lines but %s has %zu; they must pair up", file->name,
                            file->lines.count, shortest->name, n_lines);
    }
    return true;
}

bool gec_parallel_read(GecWords paths, const char *encoding, GecArena *arena, GecReferences *references,
                       GecError *err)
{
    GecInput *files = GEC_NEW(arena, GecInput, paths.count, err);
    if (!files || !read_equally_long(paths, encoding, arena, files, err))
        return false;
    size_t count = files->lines.count, width = paths.count - 1;
    *references = (GecReferences){GEC_NEW(arena, GecReference, count, err), count, count};
    const char **texts = references->items ? GEC_NEW(arena, const char *, count *width, err) : NULL;
    for (size_t i = 0; texts && i < count; i++) {
        references->items[i] = (GecReference){files->lines.items[i], {texts + i * width, width}, i + 1};
        for (size_t k = 0; k < width; k++)
            texts[i * width + k] = files[k + 1].lines.items[i];
    }
    return texts;
}
