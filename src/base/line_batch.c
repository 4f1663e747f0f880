#include "base/line_batch.h"

#include <string.h>

static bool next_of_reader(void *reader, GecLine *line, GecError *err)
{
    return gec_line_reader_next(reader, line, err);
}

static bool reader_would_wait(const void *reader, int milliseconds)
{
    return gec_line_reader_would_wait(reader, milliseconds);
}

GecLineSource gec_lines_of_reader(GecLineReader *reader)
{
    return (GecLineSource){reader, next_of_reader, reader_would_wait};
}

static bool next_of_text(void *state, GecLine *line, GecError *err)
{
    (void)err;
    GecUnreadText *unread = state;
    const char *bom = !unread->n_lines && strncmp(unread->rest, "\uFEFF", 3) == 0 ? "\uFEFF" : "";
    const char *start = unread->rest + strlen(bom), *end = strchrnul(start, '\n');
    bool has_return = *end && end > start && end[-1] == '\r';
    *line = (GecLine){*unread->rest ? (char *)start : NULL, end - start - has_return, ++unread->n_lines, bom,
                      has_return ? "\r\n"
                      : *end     ? "\n"
                                 : ""};
    unread->rest = end + (*end != 0);
    return true;
}

GecLineSource gec_lines_of_text(GecUnreadText *text)
{
    return (GecLineSource){text, next_of_text, NULL};
}

bool gec_line_batch_add(GecLineBatch *batch, GecLine line, GecArena *arena, GecError *err)
{
    GecLine *kept = GEC_PUSH(arena, batch, err);
    if (!kept || !(line.text = gec_arena_strndup(arena, line.text, line.length, err)))
        return false;
    *kept = line;
    return true;
}

bool gec_line_batch_read(GecLineSource source, size_t enough_bytes, GecArena *arena, GecLineBatch *batch,
                         GecError *err)
{
    *batch = (GecLineBatch){0};
    for (size_t size_bytes = 0; batch->count < GEC_BATCH_LINES && size_bytes < enough_bytes;) {
        GecLine line;
        if (!source.next(source.state, &line, err))
            return false;
        if (!line.text)
            break;
        if (!gec_line_batch_add(batch, line, arena, err))
            return false;
        size_bytes += line.length;
        if (source.would_wait && source.would_wait(source.state, 0))
            break;
    }
    return true;
}
