#include "score/errant/word_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "score/errant/token.h"

// A slot holds a line's offset plus one, under some bits of its word's id that save most visits to the text.
enum { OFFSET_BITS = 24, OFFSET_MASK = (1 << OFFSET_BITS) - 1 };

struct GecWordFile {
    char *text;
    size_t size_bytes;
    bool ends_word[256];
    uint32_t *slots;
    size_t slot_mask;
};

static uint32_t check_bits(uint64_t id)
{
    return (uint32_t)(id >> 32) & ~(uint32_t)OFFSET_MASK;
}

// The word's slot, or the empty one where it belongs.
static uint32_t *slot_of(const GecWordFile *file, const char *word, size_t length, uint64_t id)
{
    for (size_t at = id;; at++) {
        uint32_t *slot = &file->slots[at & file->slot_mask];
        if (!*slot)
            return slot;
        if ((*slot & ~(uint32_t)OFFSET_MASK) != check_bits(id))
            continue;
        const char *line = file->text + (*slot & OFFSET_MASK) - 1;
        if (strncmp(line, word, length) == 0 && file->ends_word[(uint8_t)line[length]])
            return slot;
    }
}

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

static bool index_lines(GecWordFile *file, GecError *err)
{
    size_t n_lines = 0, n_slots = 2;
    for (const char *line = file->text; *line; line = next_line(line))
        n_lines++;
    while (n_slots <= 2 * n_lines)
        n_slots *= 2;
    if (!(file->slots = calloc(n_slots, sizeof *file->slots)))
        return gec_fail(err, "out of memory");
    file->slot_mask = n_slots - 1;

    for (const char *line = file->text; *line; line = next_line(line)) {
        size_t length = 0;
        while (!file->ends_word[(uint8_t)line[length]])
            length++;
        uint64_t id = gec_word_id(line, length);
        uint32_t *slot = slot_of(file, line, length, id);
        if (length && !*slot)
            *slot = check_bits(id) | (uint32_t)(line - file->text + 1);
    }
    return true;
}

static bool read_text(GecWordFile *file, FILE *stream, const char *path, GecError *err)
{
    struct stat status;
    if (fstat(fileno(stream), &status) != 0)
        return gec_fail(err, "cannot read %s: %s", path, strerror(errno));
    if (status.st_size == 0 || status.st_size >= OFFSET_MASK)
        return gec_fail(err, "%s is %s", path, status.st_size ? "too large for a word list" : "empty");
    file->size_bytes = status.st_size;
    if (!(file->text = calloc(file->size_bytes + 1, 1)))
        return gec_fail(err, "out of memory");
    return fread(file->text, 1, file->size_bytes, stream) == file->size_bytes ||
           gec_fail(err, "cannot read %s: %s", path, strerror(errno));
}

GecWordFile *gec_word_file_open(const char *path, const char *separators, GecError *err)
{
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        gec_error_set(err, "cannot open %s: %s", path, strerror(errno));
        return NULL;
    }
    GecWordFile *file = calloc(1, sizeof *file);
    bool is_read = file ? read_text(file, stream, path, err) : gec_fail(err, "out of memory");
    fclose(stream);
    if (is_read) {
        for (size_t i = 0; i <= strlen(separators); i++)
            file->ends_word[(uint8_t)separators[i]] = true;
        if (index_lines(file, err))
            return file;
    }
    gec_word_file_close(file);
    return NULL;
}

void gec_word_file_close(GecWordFile *file)
{
    if (file) {
        free(file->text);
        free(file->slots);
    }
    free(file);
}

const char *gec_word_file_text(const GecWordFile *file)
{
    return file->text;
}

const char *gec_word_file_find(const GecWordFile *file, const char *word, size_t length)
{
    uint32_t slot = *slot_of(file, word, length, gec_word_id(word, length));
    return slot ? file->text + (slot & OFFSET_MASK) - 1 : NULL;
}
