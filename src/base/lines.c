#include "base/lines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/utf8.h"

static const char BOM[] = "\xEF\xBB\xBF";

struct GecLineReader {
    gzFile file;
    char *name;
    size_t n_lines;
    char buffer[GEC_MAX_LINE_BYTES + 1];
};

const char *gec_input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

GecLineReader *gec_line_reader_open(const char *path, GecError *err)
{
    GecLineReader *reader = calloc(1, sizeof *reader);
    if (reader && (reader->name = strdup(gec_input_name(path))))
        reader->file = strcmp(path, "-") == 0 ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rbe");
    if (reader && reader->file)
        return reader;
    gec_error_set(err, "cannot open %s: %s", gec_input_name(path), strerror(errno));
    gec_line_reader_close(reader);
    return NULL;
}

void gec_line_reader_close(GecLineReader *reader)
{
    if (!reader)
        return;
    if (reader->file)
        gzclose(reader->file);
    free(reader->name);
    free(reader);
}

// A truncated gzip ends like a whole one; only gzerror tells them apart.
static bool check_end_of_file(const GecLineReader *reader, GecError *err)
{
    int code;
    gzerror(reader->file, &code);
    if (code == Z_ERRNO)
        return gec_fail(err, "cannot read %s: %s", reader->name, strerror(errno));
    if (code != Z_OK)
        return gec_fail(err, "%s:%zu: the gzip data is cut short or damaged; get the file again",
                        reader->name, reader->n_lines + 1);
    return true;
}

bool gec_line_reader_next(GecLineReader *reader, GecLine *line, GecError *err)
{
    *line = (GecLine){.number = reader->n_lines + 1, .bom = "", .ending = ""};
    char *text = reader->buffer;
    size_t length = 0;
    int byte;
    while ((byte = gzgetc(reader->file)) >= 0 && byte != '\n') {
        if (length == GEC_MAX_LINE_BYTES)
            return gec_fail(err, "%s:%zu: the line is longer than the limit of %d bytes", reader->name,
                            line->number, GEC_MAX_LINE_BYTES);
        text[length++] = (char)byte;
    }
    if (byte < 0 && !check_end_of_file(reader, err))
        return false;
    if (byte < 0 && length == 0)
        return true;

    if (byte == '\n') {
        bool has_return = length && text[length - 1] == '\r';
        line->ending = has_return ? "\r\n" : "\n";
        length -= has_return;
    }
    text[length] = '\0';
    if (strncmp(text, BOM, strlen(BOM)) == 0) { // on any line, since files get concatenated
        line->bom = BOM;
        text += strlen(BOM);
        length -= strlen(BOM);
    }
    if (!gec_utf8_is_text(text, length))
        return gec_fail(err,
                        "%s:%zu: this is not UTF-8 text; save the file as UTF-8, or convert it with iconv",
                        reader->name, line->number);
    line->text = text;
    line->length = length;
    reader->n_lines++;
    return true;
}

bool gec_lines_read(const char *path, GecArena *arena, GecLines *lines, GecError *err)
{
    *lines = (GecLines){0};
    GecLineReader *reader = gec_line_reader_open(path, err);
    GecLine line;
    bool ok = reader;
    while (ok && (ok = gec_line_reader_next(reader, &line, err)) && line.text) {
        char **slot = GEC_PUSH(arena, lines, err);
        ok = slot && (*slot = gec_arena_strndup(arena, line.text, line.length, err));
    }
    gec_line_reader_close(reader);
    return ok;
}
