#include "cli/convert_input.h"

#include <string.h>
#include <strings.h>

#include "base/lines.h"
#include "data/corpus.h"

static GecInputFormat format_of(GecLines lines)
{
    size_t n_rows = 0, n_labels = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *tab = strchr(line, '\t');
        if (gec_is_blank(line))
            continue;
        if (!n_rows++ && !tab && gec_m2_is_source_line(line))
            return INPUT_M2;
        n_labels += tab && tab[1] && strchr("ciCI", tab[1]) && gec_is_blank(tab + 2);
    }
    return 2 * n_labels > n_rows ? INPUT_LABELS : INPUT_TSV;
}

static bool add_reference(GecM2Block *block, int annotator, const char *text, GecArena *arena, GecError *err)
{
    GecM2Edit rewrite = {
        .end = (int)block->source.count, .type = "R", .correction = text, .annotator = annotator};
    return gec_m2_add_edit(block, rewrite, arena, err);
}

static bool read_parallel(GecArgList paths, GecArena *arena, GecM2 *corpus, GecError *err)
{
    GecLines *files = GEC_NEW(arena, GecLines, paths.count, err);
    if (!files)
        return false;
    size_t shortest = 0;
    for (size_t i = 0; i < paths.count; i++) {
        if (!gec_lines_read(paths.items[i], arena, &files[i], err))
            return false;
        if (format_of(files[i]) == INPUT_M2 && files[i].count > 1 &&
            strstr(files[i].items[1], "|||REQUIRED|||"))
            return gec_fail_usage(err,
                                  "%s is M2, but several files must be a source text and its corrections",
                                  gec_input_name(paths.items[i]));
        shortest = files[i].count < files[shortest].count ? i : shortest;
    }
    size_t n_lines = files[shortest].count;
    for (size_t i = 0; i < paths.count; i++) {
        gec_lines_drop_surplus_blanks(&files[i], n_lines);
        if (files[i].count != n_lines)
            return gec_fail(err, "%s has %zu lines but %s has %zu; they must pair up",
                            gec_input_name(paths.items[i]), files[i].count,
                            gec_input_name(paths.items[shortest]), n_lines);
    }

    for (size_t line = 0; line < n_lines; line++) {
        GecM2Block *block = gec_m2_add_source(corpus, files[0].items[line], line + 1, arena, err);
        if (!block)
            return false;
        for (size_t i = 1; i < paths.count; i++)
            if (!add_reference(block, (int)i - 1, files[i].items[line], arena, err))
                return false;
    }
    return true;
}

static bool is_one_of(const char *cell, const char *const *names)
{
    while (*names && strcasecmp(cell, *names) != 0)
        names++;
    return *names;
}

bool gec_convert_is_header(const char *source, const char *target)
{
    static const char *const sources[] = {"source",    "src",      "original",  "orig",  "input",
                                          "text",      "sentence", "incorrect", "wrong", "error",
                                          "erroneous", "noisy",    NULL};
    static const char *const targets[] = {"target",     "tgt",     "trg",   "corrected",
                                          "correction", "correct", "cor",   "output",
                                          "reference",  "ref",     "clean", NULL};
    return is_one_of(source, sources) && is_one_of(target, targets);
}

// As spreadsheets write a cell that holds quotation marks. Tokenised text has `" a "` instead.
static bool check_unquoted(const char *cell, GecError *err)
{
    size_t length = strlen(cell);
    bool is_quoted =
        length > 4 && cell[0] == '"' && cell[1] != ' ' && cell[length - 1] == '"' && strstr(cell, "\"\"");
    return !is_quoted || gec_fail(err, "a cell is quoted as in CSV; save the file without quoting");
}

static bool add_row(GecM2 *corpus, char *rest, size_t line, bool *may_be_header, GecLanguage language,
                    GecArena *arena, GecError *err)
{
    const char *source = strsep(&rest, "\t"), *reference = strsep(&rest, "\t");
    if (!reference)
        return gec_fail(
            err, "the line has no tab; give M2, source<TAB>target, or a source file and its corrections");
    bool is_first = *may_be_header;
    *may_be_header = false;
    if (is_first && gec_convert_is_header(source, reference))
        return true;
    if (is_first && gec_convert_is_header(reference, source))
        return gec_fail(err, "this header puts the correction first; swap the columns");

    GecM2Block *block = gec_m2_add_source(corpus, source, line, arena, err);
    if (!block || !check_unquoted(source, err))
        return false;
    for (int annotator = 0; reference; annotator++, reference = strsep(&rest, "\t")) {
        // MuCGEC's "no error" and "cannot be annotated".
        if (language == GEC_LANGUAGE_CHARACTERS &&
            is_one_of(reference, (const char *[]){"没有错误", "无法标注", NULL}))
            reference = source;
        bool is_padding = annotator > 0 && !*reference;
        if (!is_padding &&
            (!check_unquoted(reference, err) || !add_reference(block, annotator, reference, arena, err)))
            return false;
    }
    return true;
}

static bool has_id_column(GecLines lines)
{
    size_t n_numbered = 0, n_rows = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const char *row = lines.items[i], *end = row + strspn(row, "0123456789");
        n_numbered += end > row && *end == '\t' && strchr(end + 1, '\t');
        n_rows += !gec_is_blank(row);
    }
    return 2 * n_numbered > n_rows;
}

static bool read_tsv(GecLines lines, GecLanguage language, GecArena *arena, GecM2 *corpus, GecError *err)
{
    if (has_id_column(lines))
        return gec_fail(err, "%s: the first column holds numbers, not source sentences; remove it (cut -f2-)",
                        corpus->name);
    bool may_be_header = true;
    for (size_t i = 0; i < lines.count; i++) {
        char *row = lines.items[i];
        bool is_row = strchr(row, '\t') || !gec_is_blank(row);
        if (is_row && !add_row(corpus, row, i + 1, &may_be_header, language, arena, err))
            return gec_fail_within(err, "%s:%zu", corpus->name, i + 1);
    }
    return true;
}

static bool read_labels(const char *path, GecArena *arena, GecM2 *corpus, GecError *err)
{
    GecPairs pairs = {0};
    GecCorpusCounts counts;
    if (!gec_corpus_read(&(GecCorpusSpec){.path = path}, arena, &pairs, &counts, err))
        return false;
    if (counts.has_targets)
        return gec_fail(err, "%s holds %s, not GED labels", path, counts.format);
    for (const GecPair *pair = pairs.items; pair < pairs.items + pairs.count; pair++) {
        GecM2Block *block = gec_m2_add_source(corpus, pair->source, 0, arena, err);
        if (!block)
            return false;
        for (int i = 0; i < pair->n_words; i++) {
            GecM2Edit mark = {.start = i, .end = i + 1, .type = "UNK", .correction = block->source.items[i]};
            if (pair->is_wrong[i] && !gec_m2_add_edit(block, mark, arena, err))
                return false;
        }
    }
    return true;
}

bool gec_convert_read(GecArgList paths, GecInputFormat *format, GecLanguage language, GecArena *arena,
                      GecM2 *corpus, GecError *err)
{
    const char *path = paths.items[0];
    *corpus = (GecM2){.name = gec_input_name(path)};
    if (paths.count > 1) {
        if (*format != INPUT_UNKNOWN)
            return gec_fail_usage(err, "--from is for one file; several are a source and its corrections");
        *format = INPUT_PARALLEL;
        return read_parallel(paths, arena, corpus, err);
    }

    GecLines lines = {0};
    if ((*format == INPUT_UNKNOWN || *format == INPUT_TSV) && !gec_lines_read(path, arena, &lines, err))
        return false;
    if (*format == INPUT_UNKNOWN && (*format = format_of(lines)) == INPUT_M2 &&
        !gec_input_can_be_reread(path))
        return gec_fail_usage(err, "M2 from a pipe needs --from m2");
    if (*format == INPUT_TSV)
        return read_tsv(lines, language, arena, corpus, err);
    return *format == INPUT_M2 ? gec_m2_read(path, arena, corpus, err)
                               : read_labels(path, arena, corpus, err);
}
