// Reads text by lines, gzipped or not; "-" is standard input. Every text input comes through here.
#pragma once

#include "base/arena.h"

enum { GEC_MAX_LINE_BYTES = 1 << 20 };

typedef struct {
    char *text; // valid UTF-8 without BOM or line end; NULL at the end of the file
    size_t length;
    size_t number;      // from 1
    const char *bom;    // what stood before `text`: "" or UTF-8's byte-order mark
    const char *ending; // what stood after it: "\n", "\r\n" or ""
} GecLine;

const char *gec_past_bom(const char *text);

typedef struct GecLineReader GecLineReader;

// A byte-order mark names the encoding, UTF-8 or UTF-16. Without one it is UTF-8 or, for the files whose
// encoding users may name, `encoding`: any that iconv knows, or NULL for UTF-8.
// A file that standard output goes to is refused: it has been emptied, or would grow without end.
GecLineReader *gec_line_reader_open(const char *path, GecError *err);
GecLineReader *gec_line_reader_open_as(const char *path, const char *encoding, GecError *err);
void gec_line_reader_close(GecLineReader *reader);

// The line's text may be changed in place, and lasts until the next call.
bool gec_line_reader_next(GecLineReader *reader, GecLine *line, GecError *err);

// True if the writer of a pipe or terminal has yet to send the next line, even after this long.
bool gec_line_reader_would_wait(const GecLineReader *reader, int milliseconds);

// A whole file: items[i] is line i + 1.
typedef GEC_LIST(char *) GecLines;
bool gec_lines_read(const char *path, GecArena *arena, GecLines *lines, GecError *err);
bool gec_lines_read_as(const char *path, const char *encoding, GecArena *arena, GecLines *lines,
                       GecError *err);

// Editors add blank lines at the end. Drops them if that leaves exactly as many lines as another file has.
void gec_lines_drop_surplus_blanks(GecLines *lines, size_t other_count);

// False for standard input, a pipe or a folder, none of which can be read twice.
bool gec_input_can_be_reread(const char *path);

// The path as messages should name it.
const char *gec_input_name(const char *path);
