#include "data/noise/clean_text.h"

#include <stdlib.h>

#include "base/files.h"
#include "data/corpus/input.h"

typedef struct {
    GecLineReader *reader;
    size_t n_read;
    double due; // how far through the file its next sentence stands, from 0 to 1
} Source;

struct GecCleanReader {
    const GecCleanFiles *text;
    Source sources[];
};

bool gec_next_sentence(GecLineReader *reader, GecLine *line, GecError *err)
{
    do
        if (!gec_line_reader_next(reader, line, err))
            return false;
    while (line->text && gec_is_blank(line->text));
    return true;
}

static size_t count_unspaced_bytes(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text != ' ';
    return count;
}

bool gec_check_clean_text(const char *name, size_t n_sentences, size_t n_with_columns, GecError *err)
{
    return 2 * n_with_columns <= n_sentences ||
           gec_fail(err,
                    "%s has columns, but clean text is one sentence a line; for the corrected side of pairs, "
                    "use gectrain convert --to target",
                    name);
}

bool gec_clean_file_survey(GecCleanFile *file, const GecSentenceSet *held_out, GecError *err)
{
    if (!gec_input_can_be_reread(file->path))
        return gec_fail(err, "%s is not a plain file, and every epoch must read it again", file->path);
    file->stamp = gec_file_stamp(file->path);
    GecLineReader *reader = gec_line_reader_open_as(file->path, file->encoding, err);
    GecHasher *hasher = reader ? gec_hasher_new(err) : NULL;
    GecProgress *progress = gec_progress_start(file->path, "sentences", 0);
    size_t n_with_columns = 0;
    bool ok = hasher;
    for (GecLine line; ok && (ok = gec_next_sentence(reader, &line, err)) && line.text;) {
        gec_hasher_add(hasher, line.text, line.length + 1);
        n_with_columns += gec_line_has_columns(line.text);
        file->n_bytes += count_unspaced_bytes(line.text);
        file->n_held_out +=
            held_out && gec_sentence_set_has(held_out, (GecWords){(const char *[]){line.text}, 1});
        if (++file->n_sentences % 65536 == 0)
            gec_progress_update(progress, (double)file->n_sentences, NULL);
    }
    gec_progress_end(progress);
    if (hasher)
        file->digest = gec_hasher_finish(hasher);
    gec_line_reader_close(reader);
    return ok && gec_check_clean_text(file->path, file->n_sentences, n_with_columns, err) &&
           (file->n_sentences || gec_fail(err, "%s has no sentence", file->path));
}

static void schedule(Source *source, const GecCleanFile *file)
{
    source->due = ((double)source->n_read + 0.5) / (double)file->n_sentences;
}

GecCleanReader *gec_clean_reader_open(const GecCleanFiles *text, GecError *err)
{
    GecCleanReader *reader = calloc(1, sizeof *reader + text->files.count * sizeof(Source));
    if (!reader) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    reader->text = text;
    for (size_t i = 0; i < text->files.count; i++) {
        const GecCleanFile *file = &text->files.items[i];
        schedule(&reader->sources[i], file);
        if (!(reader->sources[i].reader = gec_line_reader_open_as(file->path, file->encoding, err))) {
            gec_clean_reader_close(reader);
            return NULL;
        }
    }
    return reader;
}

void gec_clean_reader_close(GecCleanReader *reader)
{
    for (size_t i = 0; reader && i < reader->text->files.count; i++)
        gec_line_reader_close(reader->sources[i].reader);
    free(reader);
}

static bool read_line(GecCleanReader *reader, GecLine *line, GecError *err)
{
    Source *source = reader->sources;
    for (size_t i = 1; i < reader->text->files.count; i++)
        if (reader->sources[i].due < source->due)
            source = &reader->sources[i];
    const GecCleanFile *file = &reader->text->files.items[source - reader->sources];
    source->n_read++;
    schedule(source, file);
    return gec_next_sentence(source->reader, line, err) &&
           (line->text || gec_fail(err, "%s has become shorter since the run began", file->path));
}

// Work is stored and shared under the text's digest, so none may be done on other text.
static bool check_unchanged(const GecCleanFiles *text, GecError *err)
{
    for (const GecCleanFile *file = text->files.items; file < text->files.items + text->files.count; file++)
        if (gec_file_stamp(file->path) != file->stamp)
            return gec_fail(err, "%s has changed since the run began; run it again", file->path);
    return true;
}

bool gec_clean_reader_read(GecCleanReader *reader, size_t count, GecArena *arena, GecWords *lines,
                           GecError *err)
{
    *lines = (GecWords){GEC_NEW(arena, const char *, count, err), count};
    bool ok = lines->items;
    GecLine line;
    for (size_t i = 0; ok && i < count; i++)
        ok = read_line(reader, &line, err) &&
             (lines->items[i] = gec_arena_strndup(arena, line.text, line.length, err));
    return ok && check_unchanged(reader->text, err);
}

bool gec_clean_reader_skip(GecCleanReader *reader, size_t count, GecError *err)
{
    GecLine line;
    while (count-- > 0)
        if (!read_line(reader, &line, err))
            return false;
    return true;
}
