#include "data/corpus/parts.h"

#include <string.h>

#include "data/corpus/m2.h"
#include "data/corpus/parallel.h"

enum {
    N_REPEATED_LINES = 200,
    MAX_LINES_TO_A_CUT = 5000, // a stray quote must not keep a part open
    MAX_SENTENCE_LINES = 200,  // in a file of labels, on average
};

typedef enum {
    CUT_ANYWHERE,
    CUT_BEFORE_M2_BLOCK,
    CUT_AT_BLANK_LINE,
    CUT_OUTSIDE_QUOTES,
    CUT_NOWHERE
} Cutting;

typedef struct {
    GecLineReader *reader;
    GecLine next;
    GecInput start; // which the later parts repeat
} File;

struct GecPartReader {
    GecArena *arena;
    File files[2];
    size_t n_files, part_bytes, n_parts;
    Cutting cutting;
};

static void close_reader(void *reader)
{
    gec_line_reader_close(reader);
}

GecPartReader *gec_part_reader_open(GecWords paths, const char *encoding, size_t part_bytes, GecArena *arena,
                                    GecError *err)
{
    GecPartReader *reader = GEC_NEW(arena, GecPartReader, 1, err);
    if (!reader)
        return NULL;
    *reader = (GecPartReader){.arena = arena, .n_files = paths.count, .part_bytes = part_bytes};
    for (size_t i = 0; i < paths.count; i++) {
        File *file = &reader->files[i];
        file->start.name = gec_input_name(paths.items[i]);
        if (!(file->reader = gec_line_reader_open_as(paths.items[i], encoding, err)) ||
            !gec_arena_defer(arena, close_reader, file->reader, err) ||
            !gec_line_reader_next(file->reader, &file->next, err))
            return NULL;
    }
    return reader;
}

bool gec_part_reader_has_more(const GecPartReader *reader)
{
    return !reader->n_parts || reader->files[0].next.text;
}

static bool add_line(GecLines *lines, const char *text, GecArena *arena, GecError *err)
{
    char **slot = GEC_PUSH(arena, lines, err);
    return slot && (*slot = gec_arena_strndup(arena, text, strlen(text), err));
}

static bool take_line(File *file, GecArena *arena, GecInput *input, GecError *err)
{
    return add_line(&input->lines, file->next.text, arena, err) &&
           gec_line_reader_next(file->reader, &file->next, err);
}

static Cutting choose_cutting(const GecPartReader *reader, const GecInput *input)
{
    if (reader->n_files > 1)
        return gec_input_has_essay_marks(input) ? CUT_NOWHERE : CUT_ANYWHERE;
    GecFormat format = gec_input_format(input);
    if (format == GEC_FORMAT_M2)
        return CUT_BEFORE_M2_BLOCK;
    if (format == GEC_FORMAT_JSON_PAIRS || format == GEC_FORMAT_ESSAYS)
        return format == GEC_FORMAT_ESSAYS || gec_input_is_json_array(input) ? CUT_NOWHERE : CUT_ANYWHERE;
    size_t n_blank = 0, n_with_tabs = 0;
    for (size_t i = 0; i < input->lines.count; i++) {
        n_blank += gec_is_blank(input->lines.items[i]);
        n_with_tabs += gec_line_has_columns(input->lines.items[i]);
    }
    if (2 * n_with_tabs < input->lines.count - n_blank)
        return CUT_OUTSIDE_QUOTES;
    return n_blank * MAX_SENTENCE_LINES > input->lines.count ? CUT_AT_BLANK_LINE : CUT_ANYWHERE;
}

// Follows a part's lines from its first, to tell where it may end.
typedef struct {
    Cutting cutting;
    size_t n_seen, n_quotes, n_refusals;
} Cutter;

static bool may_cut(Cutter *cutter, GecLines lines, const char *next)
{
    for (; cutter->cutting == CUT_OUTSIDE_QUOTES && cutter->n_seen < lines.count; cutter->n_seen++)
        for (const char *at = lines.items[cutter->n_seen]; *at; at++)
            cutter->n_quotes += *at == '"';
    switch (cutter->cutting) {
    case CUT_BEFORE_M2_BLOCK:
        return gec_m2_is_source_line(next);
    case CUT_AT_BLANK_LINE:
        return gec_is_blank(next) || ++cutter->n_refusals > MAX_LINES_TO_A_CUT;
    case CUT_OUTSIDE_QUOTES:
        return cutter->n_quotes % 2 == 0 || ++cutter->n_refusals > MAX_LINES_TO_A_CUT;
    default:
        return cutter->cutting == CUT_ANYWHERE;
    }
}

static bool read_first_file(GecPartReader *reader, GecArena *arena, GecInput *input, GecError *err)
{
    File *file = reader->files;
    for (size_t size_bytes = 0; file->next.text && size_bytes < reader->part_bytes;) {
        size_bytes += file->next.length + 1;
        if (!take_line(file, arena, input, err))
            return false;
    }
    if (!reader->n_parts)
        reader->cutting = choose_cutting(reader, input);
    Cutter cutter = {reader->cutting, .n_seen = input->n_repeated};
    while (file->next.text && !may_cut(&cutter, input->lines, file->next.text))
        if (!take_line(file, arena, input, err))
            return false;
    return true;
}

static bool count_lines(File *file, GecError *err)
{
    while (file->next.text)
        if (!gec_line_reader_next(file->reader, &file->next, err))
            return false;
    return true;
}

// Where one file ends, what is left of the other joins the part, since it may be blank.
static bool read_second_file(GecPartReader *reader, GecArena *arena, GecInput *inputs, GecError *err)
{
    File *files = reader->files;
    while (files[1].next.text &&
           (inputs[1].lines.count < inputs[0].lines.count || reader->cutting == CUT_NOWHERE))
        if (!take_line(&files[1], arena, &inputs[1], err))
            return false;
    if (!files[0].next.text == !files[1].next.text)
        return true;
    size_t longer = files[1].next.text != NULL;
    for (int i = 0; files[longer].next.text && i < MAX_LINES_TO_A_CUT; i++)
        if (!take_line(&files[longer], arena, &inputs[longer], err))
            return false;
    return !files[longer].next.text ||
           (count_lines(&files[longer], err) &&
            gec_fail_for_unequal_files(inputs[longer].name, files[longer].next.number - 1,
                                       inputs[!longer].name, files[!longer].next.number - 1, err));
}

static bool keep_start(GecPartReader *reader, const GecInput *inputs, GecError *err)
{
    GecLines start = inputs->lines;
    start.count = GEC_MIN(start.count, (size_t)N_REPEATED_LINES);
    Cutter cutter = {.cutting = reader->cutting};
    while (start.count < inputs->lines.count && !may_cut(&cutter, start, start.items[start.count]))
        start.count++;
    for (size_t k = 0; k < reader->n_files; k++)
        for (size_t i = 0; i < start.count; i++)
            if (!add_line(&reader->files[k].start.lines, inputs[k].lines.items[i], reader->arena, err))
                return false;
    return true;
}

bool gec_part_reader_next(GecPartReader *reader, GecArena *arena, GecInput *inputs, GecError *err)
{
    for (size_t k = 0; k < reader->n_files; k++) {
        const File *file = &reader->files[k];
        GecLines start = file->start.lines;
        inputs[k] = (GecInput){.name = file->start.name,
                               .n_repeated = start.count,
                               .line_offset = file->next.number - 1 - start.count};
        for (size_t i = 0; i < start.count; i++)
            if (!add_line(&inputs[k].lines, start.items[i], arena, err))
                return false;
    }
    if (!read_first_file(reader, arena, inputs, err) ||
        (reader->n_files > 1 && !read_second_file(reader, arena, inputs, err)))
        return false;
    return reader->n_parts++ || !gec_part_reader_has_more(reader) || keep_start(reader, inputs, err);
}
