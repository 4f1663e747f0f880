#include "base/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/files.h"
#include "base/utf8.h"

static const char BOM[] = "\xEF\xBB\xBF";

enum { CHUNK_BYTES = 1 << 16, GZIP_FIRST_BYTE = 0x1F, GZIP_WINDOW_BITS = 15 + 16 };

// The file's bytes pass through `raw`, `bytes` and `decoded`. zlib's own reader waits for a full buffer,
// which would leave a typed line unanswered.
struct GecLineReader {
    int file;
    bool has_started, has_ended, is_gzip, is_within_member, is_past_mark;
    z_stream gzip;
    iconv_t converter; // NULL for UTF-8
    char *name, encoding[48];
    const char *remedy;     // for bytes that are not text
    const char *next, *end; // UTF-8 not yet given out
    size_t n_bytes, n_lines;
    char raw[CHUNK_BYTES], bytes[2 * CHUNK_BYTES], decoded[4 * CHUNK_BYTES];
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

static bool set_encoding(GecLineReader *reader, const char *encoding, GecError *err)
{
    if (reader->converter)
        iconv_close(reader->converter);
    bool is_utf8 = !encoding || !*encoding || strcasecmp(encoding, "UTF-8") == 0;
    snprintf(reader->encoding, sizeof reader->encoding, "%s", is_utf8 ? "UTF-8" : encoding);
    reader->converter = is_utf8 ? NULL : iconv_open("UTF-8", encoding);
    if ((intptr_t)reader->converter != -1)
        return true;
    reader->converter = NULL;
    return gec_fail(err, "cannot read %s: there is no encoding '%s'; `iconv -l` lists them", reader->name,
                    encoding);
}

GecLineReader *gec_line_reader_open_as(const char *path, const char *encoding, GecError *err)
{
    if (!gec_check_output_is_not_input(path, "-", err))
        return NULL;
    GecLineReader *reader = calloc(1, sizeof *reader);
    if (reader)
        reader->file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (!reader || reader->file < 0 || !(reader->name = strdup(gec_input_name(path))) ||
        inflateInit2(&reader->gzip, GZIP_WINDOW_BITS) != Z_OK) {
        gec_error_set(err, "cannot open %s: %s", gec_input_name(path), strerror(errno));
    } else if (set_encoding(reader, encoding, err)) {
        reader->remedy =
            "name its encoding, such as windows-1252, with --encoding (in a config, data.encoding)";
        return reader;
    }
    gec_line_reader_close(reader);
    return NULL;
}

GecLineReader *gec_line_reader_open(const char *path, GecError *err)
{
    GecLineReader *reader = gec_line_reader_open_as(path, NULL, err);
    if (reader)
        reader->remedy = "save the file as UTF-8";
    return reader;
}

void gec_line_reader_close(GecLineReader *reader)
{
    if (!reader)
        return;
    if (reader->file >= 0)
        close(reader->file);
    if (reader->converter)
        iconv_close(reader->converter);
    inflateEnd(&reader->gzip);
    free(reader->name);
    free(reader);
}

bool gec_line_reader_would_wait(const GecLineReader *reader, int milliseconds)
{
    if (reader->has_ended || reader->gzip.avail_in ||
        (reader->next != reader->end && memchr(reader->next, '\n', reader->end - reader->next)))
        return false;
    return poll(&(struct pollfd){.fd = reader->file, .events = POLLIN}, 1, milliseconds) == 0;
}

static bool inflate_raw(GecLineReader *reader, GecError *err)
{
    z_stream *gzip = &reader->gzip;
    gzip->next_out = (Bytef *)reader->bytes + reader->n_bytes;
    gzip->avail_out = CHUNK_BYTES;
    int code = inflate(gzip, Z_NO_FLUSH);
    reader->n_bytes += CHUNK_BYTES - gzip->avail_out;
    reader->is_within_member = code != Z_STREAM_END;
    return code == Z_OK || (code == Z_STREAM_END && inflateReset(gzip) == Z_OK) ||
           gec_fail(err, "%s:%zu: the gzip data is cut short or damaged; get the file again", reader->name,
                    reader->n_lines + 1);
}

// Adds to `bytes`, which hold at most the start of one character.
static bool fetch(GecLineReader *reader, GecError *err)
{
    if (reader->gzip.avail_in)
        return inflate_raw(reader, err);
    ssize_t size_bytes = TEMP_FAILURE_RETRY(read(reader->file, reader->raw, CHUNK_BYTES));
    if (size_bytes < 0)
        return gec_fail(err, "cannot read %s: %s", reader->name, strerror(errno));
    reader->is_gzip |= !reader->has_started && reader->raw[0] == GZIP_FIRST_BYTE;
    reader->has_started = true;
    reader->has_ended = size_bytes == 0 && !reader->is_within_member;
    if (reader->is_gzip && !reader->has_ended) {
        reader->gzip.next_in = (Bytef *)reader->raw;
        reader->gzip.avail_in = size_bytes;
        return inflate_raw(reader, err);
    }
    memcpy(reader->bytes + reader->n_bytes, reader->raw, size_bytes);
    reader->n_bytes += size_bytes;
    return true;
}

static bool check_not_binary(const GecLineReader *reader, GecError *err)
{
    static const char *const KINDS[][2] = {
        {"PK\3\4", "a workbook, a document or another zip archive; save it as CSV or as plain text"},
        {"\xD0\xCF\x11\xE0", "an old Office workbook or document; save it as CSV or as plain text"},
        {"PAR1\x15", "a Parquet file; save it as CSV or as JSON lines"},
        {"%PDF-1.", "a PDF; save it as plain text"},
        {"\211HDF\r\n", "a model or another HDF5 file"},
    };
    for (size_t i = 0; i < GEC_COUNT(KINDS); i++)
        if (reader->n_bytes >= strlen(KINDS[i][0]) &&
            memcmp(reader->bytes, KINDS[i][0], strlen(KINDS[i][0])) == 0)
            return gec_fail(err, "%s is not text, but %s", reader->name, KINDS[i][1]);
    return true;
}

static bool obey_mark(GecLineReader *reader, GecError *err)
{
    static const char *const MARKS[][2] = {{BOM, "UTF-8"}, {"\xFF\xFE", "UTF-16"}, {"\xFE\xFF", "UTF-16"}};
    reader->is_past_mark = true;
    for (size_t i = 0; i < GEC_COUNT(MARKS); i++) {
        size_t length = strlen(MARKS[i][0]);
        if (memcmp(reader->bytes, MARKS[i][0], GEC_MIN(length, reader->n_bytes)) != 0)
            continue;
        if (reader->n_bytes >= length)
            return set_encoding(reader, MARKS[i][1], err);
        reader->is_past_mark = reader->has_ended;
    }
    return check_not_binary(reader, err);
}

static bool fail_as_not_text(const GecLineReader *reader, GecError *err)
{
    return gec_fail(err, "%s:%zu: this is not %s text; %s", reader->name, reader->n_lines + 1,
                    reader->encoding, reader->remedy);
}

// The text before a bad byte is given out first, so that the failure names the right line.
static bool decode(GecLineReader *reader, GecError *err)
{
    if (!reader->converter) {
        reader->next = reader->bytes;
        reader->end = reader->bytes + reader->n_bytes;
        reader->n_bytes = 0;
        return true;
    }
    char *in = reader->has_ended && !reader->n_bytes ? NULL : reader->bytes, *out = reader->decoded;
    size_t room = sizeof reader->decoded;
    bool is_stuck = iconv(reader->converter, &in, &reader->n_bytes, &out, &room) == SIZE_MAX &&
                    (errno != EINVAL || reader->has_ended);
    if (in)
        memmove(reader->bytes, in, reader->n_bytes);
    reader->next = reader->decoded;
    reader->end = out;
    return !is_stuck || out > reader->decoded || fail_as_not_text(reader, err);
}

// Leaves some text at `next`, unless the file has ended.
static bool fill(GecLineReader *reader, GecError *err)
{
    while (reader->next == reader->end) {
        if ((!reader->is_past_mark && !obey_mark(reader, err)) ||
            (reader->is_past_mark && !decode(reader, err)))
            return false;
        if (reader->next != reader->end || reader->has_ended)
            break;
        if (!fetch(reader, err))
            return false;
    }
    return true;
}

const char *gec_past_bom(const char *text)
{
    return strncmp(text, BOM, strlen(BOM)) == 0 ? text + strlen(BOM) : text;
}

bool gec_line_reader_next(GecLineReader *reader, GecLine *line, GecError *err)
{
    *line = (GecLine){.number = reader->n_lines + 1, .bom = "", .ending = ""};
    char *text = reader->buffer;
    size_t length = 0;
    const char *newline = NULL;
    while (!newline) {
        if (!fill(reader, err))
            return false;
        if (reader->next == reader->end)
            break;
        newline = memchr(reader->next, '\n', reader->end - reader->next);
        size_t n_more = (newline ? newline : reader->end) - reader->next;
        if (length + n_more > GEC_MAX_LINE_BYTES)
            return gec_fail(err, "%s:%zu: the line is longer than the limit of %d bytes", reader->name,
                            line->number, GEC_MAX_LINE_BYTES);
        memcpy(text + length, reader->next, n_more);
        length += n_more;
        reader->next += n_more + (newline != NULL);
    }
    if (!newline && length == 0)
        return true;

    if (!newline && line->number == 1 && memchr(text, '\r', length - 1))
        return gec_fail(err, "%s ends its lines with CR alone; save it with LF or CRLF", reader->name);

    if (newline) {
        bool has_return = length && text[length - 1] == '\r';
        line->ending = has_return ? "\r\n" : "\n";
        length -= has_return;
    }
    text[length] = '\0';
    if (gec_past_bom(text) != text) { // on any line, since files get concatenated
        line->bom = BOM;
        text += strlen(BOM);
        length -= strlen(BOM);
    }
    if (!gec_utf8_is_text(text, length))
        return fail_as_not_text(reader, err);
    line->text = text;
    line->length = length;
    reader->n_lines++;
    return true;
}

static bool read_and_close(GecLineReader *reader, GecArena *arena, GecLines *lines, GecError *err)
{
    *lines = (GecLines){0};
    GecLine line;
    bool ok = reader;
    while (ok && (ok = gec_line_reader_next(reader, &line, err)) && line.text) {
        char **slot = GEC_PUSH(arena, lines, err);
        ok = slot && (*slot = gec_arena_strndup(arena, line.text, line.length, err));
    }
    gec_line_reader_close(reader);
    return ok;
}

bool gec_lines_read(const char *path, GecArena *arena, GecLines *lines, GecError *err)
{
    return read_and_close(gec_line_reader_open(path, err), arena, lines, err);
}

bool gec_lines_read_as(const char *path, const char *encoding, GecArena *arena, GecLines *lines,
                       GecError *err)
{
    return read_and_close(gec_line_reader_open_as(path, encoding, err), arena, lines, err);
}

void gec_lines_drop_surplus_blanks(GecLines *lines, size_t other_count)
{
    size_t count = lines->count;
    while (count > other_count && gec_is_blank(lines->items[count - 1]))
        count--;
    if (count == other_count)
        lines->count = count;
}
