#include "base/wrap.h"

#include <stdlib.h>
#include <string.h>

#include "base/escape.h"

enum { COLUMNS = 80 };

static void write_line(FILE *stream, char *line, int indent)
{
    for (int column = 0; *line;) {
        size_t n_spaces = strspn(line, " ");
        char *end = strchrnul(line + n_spaces, ' '), after = *end;
        *end = '\0';
        if (column > indent && column + gec_terminal_width(line) > COLUMNS) {
            column = fprintf(stream, "\n%*s", indent, "") - 1;
            line += n_spaces;
        }
        gec_write_string(stream, line);
        column += gec_terminal_width(line);
        *(line = end) = after;
    }
}

bool gec_write_wrapped(FILE *stream, int indent, GecFileWriter *write, const void *context, GecError *err)
{
    char *text = gec_write_to_memory(write, context, &(size_t){0}, err);
    for (char *rest = text; rest && *rest;) {
        char *line = strsep(&rest, "\n");
        write_line(stream, line, *line == ' ' ? indent : 2);
        fputs(rest ? "\n" : "", stream);
    }
    bool ok = text;
    free(text);
    return ok;
}
