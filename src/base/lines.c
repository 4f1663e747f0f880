#include "base/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/utf8.h"

static const char BOM[] = "\xEF\xBB\xBF";

enum { CHUNK_BYTES = 1 << 16, GZIP_FIRST_BYTE = 0x1F, GZIP_WINDOW_BITS = 15 + 16 };

// zlib's own reader waits for a full buffer, which would leave a typed line unanswered.
struct GecLineReader {
    int file;
    bool has_started, has_ended, is_gzip, is_within_member;
    z_stream gzip;
    unsigned char raw[CHUNK_BYTES], inflated[CHUNK_BYTES];
    const unsigned char *next, *end; // text not yet given out
    char *name;
    size_t n_lines;
    char buffer[GEC_MAX_LINE_BYTES + 1];
};

const char *gec_input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool gec_input_can_be_reread(const char *path)
{
    struct stat status; // a missing file is left for opening to report
    return strcmp(path, "-") != 0 && (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}

GecLineReader *gec_line_reader_open(const char *path, GecError *err)
{
    GecLineReader *reader = calloc(1, sizeof *reader);
    if (reader) {
        reader->file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
        if (reader->file >= 0 && (reader->name = strdup(gec_input_name(path))) &&
            inflateInit2(&reader->gzip, GZIP_WINDOW_BITS) == Z_OK)
            return reader;
    }
    gec_error_set(err, "cannot open %s: %s", gec_input_name(path), strerror(errno));
    gec_line_reader_close(reader);
    return NULL;
}

void gec_line_reader_close(GecLineReader *reader)
{
    if (!reader)
        return;
    if (reader->file >= 0)
        close(reader->file);
    inflateEnd(&reader->gzip);
    free(reader->name);
    free(reader);
}

bool gec_line_reader_would_wait(const GecLineReader *reader)
{
    if (reader->has_ended || reader->gzip.avail_in ||
        (reader->next != reader->end && memchr(reader->next, '\n', reader->end - reader->next)))
        return false;
    return poll(&(struct pollfd){.fd = reader->file, .events = POLLIN}, 1, 0) == 0;
}

static bool read_raw(GecLineReader *reader, GecError *err)
{
    ssize_t size_bytes = TEMP_FAILURE_RETRY(read(reader->file, reader->raw, CHUNK_BYTES));
    if (size_bytes < 0)
        return gec_fail(err, "cannot read %s: %s", reader->name, strerror(errno));
    reader->has_ended = size_bytes == 0;
    reader->is_gzip |= !reader->has_started && reader->raw[0] == GZIP_FIRST_BYTE;
    reader->has_started = true;
    reader->gzip.next_in = reader->raw;
    reader->gzip.avail_in = reader->is_gzip ? size_bytes : 0;
    reader->next = reader->raw;
    reader->end = reader->raw + (reader->is_gzip ? 0 : size_bytes);
    return true;
}

static bool inflate_raw(GecLineReader *reader, GecError *err)
{
    z_stream *gzip = &reader->gzip;
    gzip->next_out = reader->inflated;
    gzip->avail_out = CHUNK_BYTES;
    int code = inflate(gzip, Z_NO_FLUSH);
    reader->next = reader->inflated;
    reader->end = gzip->next_out;
    reader->is_within_member = code != Z_STREAM_END;
    return code == Z_OK || (code == Z_STREAM_END && inflateReset(gzip) == Z_OK) ||
           gec_fail(err, "%s:%zu: the gzip data is cut short or damaged; get the file again", reader->name,
                    reader->n_lines + 1);
}

// Leaves some text at `next`, unless the file has ended.
static bool fill(GecLineReader *reader, GecError *err)
{
    while (reader->next == reader->end && !reader->has_ended) {
        if (!reader->gzip.avail_in && !read_raw(reader, err))
            return false;
        if ((reader->gzip.avail_in || reader->is_within_member) && !inflate_raw(reader, err))
            return false;
    }
    return true;
}

bool gec_line_reader_next(GecLineReader *reader, GecLine *line, GecError *err)
{
    *line = (GecLine){.number = reader->n_lines + 1, .bom = "", .ending = ""};
    char *text = reader->buffer;
    size_t length = 0;
    int byte;
    for (;;) {
        if (!fill(reader, err))
            return false;
        byte = reader->next == reader->end ? -1 : *reader->next++;
        if (byte < 0 || byte == '\n')
            break;
        if (length == GEC_MAX_LINE_BYTES)
            return gec_fail(err, "%s:%zu: the line is longer than the limit of %d bytes", reader->name,
                            line->number, GEC_MAX_LINE_BYTES);
        text[length++] = (char)byte;
    }
    if (byte < 0 && length == 0)
        return true;

    if (byte < 0 && line->number == 1 && memchr(text, '\r', length - 1))
        return gec_fail(err, "%s ends its lines with CR alone; save it with LF or CRLF", reader->name);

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

void gec_lines_drop_surplus_blanks(GecLines *lines, size_t other_count)
{
    size_t count = lines->count;
    while (count > other_count && gec_is_blank(lines->items[count - 1]))
        count--;
    if (count == other_count)
        lines->count = count;
}
