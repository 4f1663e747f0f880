#include "cli/check/rewrite.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"

typedef struct {
    const char *mark; // of byte order, which reading took off
    const char *name;
} Encoding;

typedef struct {
    char *bytes; // NULL if the encoding lacks a character
    size_t size_bytes;
} Encoded;

static bool encode(Encoding encoding, char *text, size_t length, GecArena *arena, Encoded *encoded,
                   GecError *err)
{
    size_t room = 4 * length + 16;
    char *bytes = GEC_NEW(arena, char, room + 4, err), *end = bytes ? stpcpy(bytes, encoding.mark) : NULL;
    if (!bytes)
        return false;
    iconv_t converter = iconv_open(encoding.name, "UTF-8");
    if ((intptr_t)converter == -1)
        return gec_fail(err, "cannot write %s: %s", encoding.name, strerror(errno));
    bool is_exact =
        iconv(converter, &text, &length, &end, &room) == 0 && iconv(converter, NULL, NULL, &end, &room) == 0;
    iconv_close(converter);
    *encoded = (Encoded){is_exact ? bytes : NULL, end - bytes};
    return true;
}

static Encoding encoding_of(const char *start, const char *named)
{
    static const Encoding MARKED[] = {{"\xFF\xFE", "UTF-16LE"}, {"\xFE\xFF", "UTF-16BE"}};
    for (size_t i = 0; i < GEC_COUNT(MARKED); i++)
        if (strncmp(start, MARKED[i].mark, 2) == 0)
            return MARKED[i];
    return (Encoding){"", named && *named && strncmp(start, "\xEF\xBB\xBF", 3) != 0 ? named : "UTF-8"};
}

// Of a file that has more than `room` bytes, it reads that many.
static bool read_start(const char *path, size_t room, GecArena *arena, Encoded *file, GecError *err)
{
    if (!(file->bytes = GEC_NEW(arena, char, room + 1, err)))
        return false;
    FILE *stream = access(path, W_OK) == 0 ? fopen(path, "re") : NULL;
    if (!stream)
        return gec_fail(err, "cannot rewrite %s: %s", path, strerror(errno));
    file->size_bytes = fread(file->bytes, 1, room, stream);
    fclose(stream);
    return true;
}

static bool write_encoded(FILE *stream, const void *context, GecError *err)
{
    (void)err;
    const Encoded *encoded = context;
    fwrite(encoded->bytes, 1, encoded->size_bytes, stream);
    return true;
}

bool gec_rewrite(const GecFixedFile *rewrite, GecArena *arena, GecError *err)
{
    const char *path = rewrite->path;
    Encoded file, before, after;
    if (!read_start(path, 4 * rewrite->before.count + 32, arena, &file, err))
        return false;
    Encoding encoding = encoding_of(file.bytes, rewrite->encoding);
    if (!encode(encoding, rewrite->before.items, rewrite->before.count, arena, &before, err) ||
        !encode(encoding, rewrite->after.items, rewrite->after.count, arena, &after, err))
        return false;
    if (gec_file_stamp(path) != rewrite->stamp)
        return gec_fail(err, "%s changed while it was checked, so it is left as it is", path);
    if (!before.bytes || before.size_bytes != file.size_bytes ||
        memcmp(before.bytes, file.bytes, file.size_bytes) != 0)
        return gec_fail(err,
                        "%s is left as it is, since it is compressed or cannot be written back exactly as %s",
                        path, encoding.name);
    if (!after.bytes)
        return gec_fail(err,
                        "%s is left as it is, since %s lacks a character of a correction; save it as UTF-8",
                        path, encoding.name);
    return gec_file_write(path, write_encoded, &after, err);
}
