#include "data/noise/pinyin.h"

#include <archive.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

enum { BLOCK_BYTES = 1 << 16, MAX_FILE_BYTES = 1 << 27, DIAERESIS = 0x308 };

static char *unpack(struct archive *archive, const char *path, GecArena *arena, GecError *err)
{
    GEC_LIST(char) text = {0};
    struct archive_entry *entry;
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_raw(archive);
    bool is_open = archive_read_open_filename(archive, path, BLOCK_BYTES) == ARCHIVE_OK &&
                   archive_read_next_header(archive, &entry) == ARCHIVE_OK;
    for (la_ssize_t n_bytes = 0; is_open && text.count < MAX_FILE_BYTES; text.count += n_bytes) {
        if (!gec_arena_reserve(arena, &text.items, &text.capacity, text.count + BLOCK_BYTES + 1, 1, err))
            return NULL;
        if ((n_bytes = archive_read_data(archive, text.items + text.count, BLOCK_BYTES)) == 0)
            return text.items;
        is_open = n_bytes > 0;
    }
    const char *reason = archive_error_string(archive);
    gec_error_set(err, "cannot read %s: %s", path, reason ? reason : "it is over 128 MiB");
    return NULL;
}

// "lǜ" becomes "lu:".
static void drop_tone(const char *reading, GecSyllable *entry)
{
    size_t length = 0;
    for (int32_t letter; (letter = gec_utf8_next(&reading)) && !gec_is_space(letter);) {
        int32_t parts[GEC_MAX_DECOMPOSED_CHARS];
        for (int i = 0, n_parts = gec_decompose(letter, parts);
             i < n_parts && length + 1 < sizeof entry->syllable; i++)
            if (parts[i] < 128 || parts[i] == DIAERESIS)
                entry->syllable[length++] = (char)(parts[i] == DIAERESIS ? ':' : parts[i]);
    }
}

static int by_character(const void *a, const void *b)
{
    return ((const GecSyllable *)a)->character - ((const GecSyllable *)b)->character;
}

bool gec_pinyin_read(const char *path, GecArena *arena, GecPinyin *readings, GecError *err)
{
    static const char FIELD[] = "\tkMandarin\t";
    *readings = (GecPinyin){0};
    struct archive *archive = archive_read_new();
    if (!archive)
        return gec_fail(err, "out of memory");
    char *rest = unpack(archive, path, arena, err);
    archive_read_free(archive);
    if (!rest)
        return false;
    for (char *line, *field; (line = strsep(&rest, "\n"));) {
        long character = strncmp(line, "U+", 2) == 0 ? strtol(line + 2, &field, 16) : 0;
        if (character <= 0 || character > 0x10FFFF || strncmp(field, FIELD, strlen(FIELD)) != 0)
            continue;
        GecSyllable *entry = GEC_PUSH(arena, readings, err);
        if (!entry)
            return false;
        entry->character = (int32_t)character;
        drop_tone(field + strlen(FIELD), entry);
    }
    if (!readings->count)
        return gec_fail(err, "%s has no kMandarin field, so it is not Unihan_Readings.txt", path);
    qsort(readings->items, readings->count, sizeof *readings->items, by_character);
    return true;
}

const char *gec_pinyin_find(GecPinyin readings, int32_t character)
{
    const GecSyllable *found = bsearch(&(GecSyllable){.character = character}, readings.items, readings.count,
                                       sizeof *readings.items, by_character);
    return found ? found->syllable : NULL;
}
