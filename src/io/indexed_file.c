// An entry is its fields' sizes, and then the fields. After the entries come their offsets, and a trailer.
#include "io/indexed_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

enum { ALIGNMENT = 8, HUGE_PAGE_BYTES = 2 << 20 };

typedef struct {
    char release[16]; // a cache is not kept from one to the next
    uint64_t stamp, count, size_bytes;
} Trailer;

struct GecIndexedWriter {
    FILE *stream;
    const char *path;
    int n_fields;
    uint64_t *offsets, count, capacity, size_bytes;
};

struct GecIndexedFile {
    char *bytes;
    size_t size_bytes, count;
    const uint64_t *offsets; // [count + 1]
    int n_fields;
    const char *path; // NULL in memory
};

static size_t aligned(size_t size_bytes)
{
    return (size_bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static bool put(GecIndexedWriter *writer, GecSlice bytes, GecError *err)
{
    size_t n_spare = aligned(bytes.size_bytes) - bytes.size_bytes;
    writer->size_bytes += bytes.size_bytes + n_spare;
    if ((!bytes.size_bytes || fwrite_unlocked(bytes.data, bytes.size_bytes, 1, writer->stream) == 1) &&
        fwrite_unlocked((char[ALIGNMENT]){0}, 1, n_spare, writer->stream) == n_spare)
        return true;
    return writer->path ? gec_fail(err, "cannot write %s: %s", writer->path, strerror(errno))
                        : gec_fail(err, "out of memory");
}

static bool note_offset(GecIndexedWriter *writer, GecError *err)
{
    if (writer->count == writer->capacity) {
        uint64_t *offsets = realloc(writer->offsets, (2 * writer->capacity + 64) * sizeof *offsets);
        if (!offsets)
            return gec_fail(err, "out of memory");
        writer->offsets = offsets;
        writer->capacity = 2 * writer->capacity + 64;
    }
    writer->offsets[writer->count++] = writer->size_bytes;
    return true;
}

bool gec_indexed_add(GecIndexedWriter *writer, const GecSlice *fields, GecError *err)
{
    uint32_t sizes[writer->n_fields];
    for (int i = 0; i < writer->n_fields; i++)
        if (__builtin_add_overflow(fields[i].size_bytes, 0, &sizes[i]))
            return gec_fail(err, "an entry of a cache is larger than the limit of 4 GiB");
    bool ok = note_offset(writer, err) && put(writer, (GecSlice){sizes, sizeof sizes}, err);
    for (int i = 0; ok && i < writer->n_fields; i++)
        ok = put(writer, fields[i], err);
    return ok;
}

typedef struct {
    const GecIndexedSpec *spec;
    const char *path;
} Making;

static bool write_file(FILE *stream, const void *context, GecError *err)
{
    const Making *making = context;
    GecIndexedWriter writer = {.stream = stream, .path = making->path, .n_fields = making->spec->n_fields};
    bool ok = making->spec->make(&writer, making->spec->context, err) && note_offset(&writer, err) &&
              put(&writer, GEC_SLICE_OF(writer.offsets, writer.count), err);
    free(writer.offsets);
    Trailer trailer = {GEC_VERSION, making->spec->stamp, writer.count - 1,
                       writer.size_bytes + sizeof trailer};
    return ok && put(&writer, GEC_SLICE_OF(&trailer, 1), err);
}

static void release_bytes(void *resource)
{
    GecIndexedFile *file = resource;
    if (!file->path)
        free(file->bytes);
    else if (file->bytes)
        munmap(file->bytes, file->size_bytes);
    file->bytes = NULL;
}

// Sets the offsets, if the file is whole and up to date.
static void find_offsets(GecIndexedFile *file, uint64_t stamp)
{
    Trailer trailer;
    size_t end = file->size_bytes - sizeof trailer;
    memcpy(&trailer, file->bytes + end, sizeof trailer);
    if (strncmp(trailer.release, GEC_VERSION, sizeof trailer.release) != 0 || trailer.stamp != stamp ||
        trailer.size_bytes != file->size_bytes || trailer.count >= end / sizeof *file->offsets)
        return;
    file->count = trailer.count;
    file->offsets = (const uint64_t *)(file->bytes + end) - (trailer.count + 1);
}

static bool make_in_memory(GecIndexedFile *file, const GecIndexedSpec *spec, GecError *err)
{
    FILE *stream = open_memstream(&file->bytes, &file->size_bytes);
    if (!stream)
        return gec_fail(err, "out of memory");
    bool ok = write_file(stream, &(Making){spec, NULL}, err);
    if ((fclose(stream) != 0 || !file->bytes) && ok)
        return gec_fail(err, "out of memory");
    if (ok)
        find_offsets(file, spec->stamp);
    return ok;
}

static bool map(GecIndexedFile *file, int descriptor, uint64_t stamp, GecError *err)
{
    struct stat status;
    release_bytes(file);
    if (fstat(descriptor, &status) != 0 || (size_t)status.st_size < sizeof(Trailer))
        return true;
    char *bytes = mmap(NULL, status.st_size, PROT_READ, MAP_SHARED, descriptor, 0);
    if (bytes == MAP_FAILED)
        return gec_fail(err, "cannot map %s: %s", file->path, strerror(errno));
    file->bytes = bytes;
    file->size_bytes = status.st_size;
    madvise(bytes, file->size_bytes, MADV_RANDOM);
    find_offsets(file, stamp);
    return true;
}

static bool map_if_there(GecIndexedFile *file, uint64_t stamp, GecError *err)
{
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return true;
    bool ok = map(file, descriptor, stamp, err);
    close(descriptor);
    return ok;
}

static bool make_temporary(GecIndexedFile *file, const GecIndexedSpec *spec, GecArena *arena, GecError *err)
{
    const char *folder = getenv("TMPDIR");
    char *path = gec_arena_printf(arena, err, "%s/gectrain-XXXXXX", folder && *folder ? folder : "/var/tmp");
    if (!path)
        return false;
    int descriptor = mkostemp(path, O_CLOEXEC);
    FILE *stream = descriptor >= 0 && unlink(path) == 0 ? fdopen(descriptor, "w") : NULL;
    if (!stream)
        return gec_fail(err, "cannot write %s: %s; set TMPDIR to a folder with room", path, strerror(errno));
    file->path = path;
    bool ok = write_file(stream, &(Making){spec, path}, err) &&
              (fflush(stream) == 0 || gec_fail(err, "cannot write %s: %s", path, strerror(errno))) &&
              map(file, descriptor, spec->stamp, err);
    fclose(stream);
    return ok;
}

// One process at a time writes to the folder, so any draft there is what a killed one left.
static bool make_in_cache(GecIndexedFile *file, const GecIndexedSpec *spec, GecError *err)
{
    const char *folder = spec->cache.folder;
    if (!gec_make_folders(folder, err))
        return false;
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return gec_fail(err, "cannot open %s: %s", folder, strerror(errno));
    bool is_locked = flock(lock, LOCK_EX | LOCK_NB) == 0;
    if (!is_locked && errno == EWOULDBLOCK) {
        fprintf(stderr, "waiting for another process that is writing to %s\n", folder);
        is_locked = flock(lock, LOCK_EX) == 0;
    }
    if (is_locked)
        gec_remove_drafts(folder);
    bool ok = map_if_there(file, spec->stamp, err) &&
              (file->offsets || (gec_file_write(file->path, write_file, &(Making){spec, file->path}, err) &&
                                 map_if_there(file, spec->stamp, err)));
    close(lock);
    return ok;
}

static bool open_on_disk(GecIndexedFile *file, const GecIndexedSpec *spec, GecArena *arena, GecError *err)
{
    if (!(file->path = gec_arena_printf(arena, err, "%s/%s-%.32s.bin", spec->cache.folder, spec->kind,
                                        spec->name.hex)) ||
        !map_if_there(file, spec->stamp, err))
        return false;
    if (!file->offsets &&
        !(spec->cache.is_read_only ? make_temporary(file, spec, arena, err) : make_in_cache(file, spec, err)))
        return false;
    return file->offsets || gec_fail(err, "%s changed as it was opened; try again", file->path);
}

const GecIndexedFile *gec_indexed_open(const GecIndexedSpec *spec, GecArena *arena, GecError *err)
{
    GecIndexedFile *file = GEC_NEW(arena, GecIndexedFile, 1, err);
    if (!file || !gec_arena_defer(arena, release_bytes, file, err))
        return NULL;
    file->n_fields = spec->n_fields;
    return (spec->cache.folder ? open_on_disk(file, spec, arena, err) : make_in_memory(file, spec, err))
               ? file
               : NULL;
}

size_t gec_indexed_count(const GecIndexedFile *file)
{
    return file->count;
}

static void advise(const GecIndexedFile *file, size_t start, size_t end, int advice)
{
    // Touching one page may map its neighbours too.
    size_t margin = advice == MADV_DONTNEED ? HUGE_PAGE_BYTES : 0;
    start = (start - GEC_MIN(start, margin)) / getpagesize() * getpagesize();
    madvise(file->bytes + start, GEC_MIN(end + margin, file->size_bytes) - start, advice);
}

// The pages are given back, since batch systems count them against a job's memory.
static void *copy_out(const GecIndexedFile *file, size_t start, size_t end, GecArena *arena, GecError *err)
{
    char *copy = GEC_NEW(arena, char, end - start, err);
    if (!copy)
        return NULL;
    if (end - start > (size_t)getpagesize())
        advise(file, start, end, MADV_WILLNEED);
    memcpy(copy, file->bytes + start, end - start);
    advise(file, start, end, MADV_DONTNEED);
    return copy;
}

static bool split_fields(const char *at, const char *end, int n_fields, size_t count, GecSlice *fields)
{
    for (size_t entry = 0; entry < count; entry++) {
        const uint32_t *sizes = (const uint32_t *)at;
        size_t step = aligned(n_fields * sizeof *sizes);
        for (int i = 0; i <= n_fields; i++) {
            if (step > (size_t)(end - at))
                return false;
            at += step;
            if (i < n_fields) {
                *fields++ = (GecSlice){at, sizes[i]};
                step = aligned(sizes[i]);
            }
        }
    }
    return at == end;
}

static uint64_t offset_of(const GecIndexedFile *file, size_t entry)
{
    uint64_t offset = file->offsets[entry];
    size_t place = (const char *)&file->offsets[entry] - file->bytes;
    if (file->path)
        advise(file, place, place, MADV_DONTNEED);
    return offset;
}

const GecSlice *gec_indexed_read(const GecIndexedFile *file, size_t first, size_t count, GecArena *arena,
                                 GecError *err)
{
    GecSlice *fields = GEC_NEW(arena, GecSlice, count * file->n_fields, err);
    if (!fields)
        return NULL;
    bool is_within = first + count <= file->count;
    size_t start = is_within ? offset_of(file, first) : 1,
           end = is_within ? offset_of(file, first + count) : 0;
    if (start <= end && end <= file->size_bytes) {
        const char *bytes = file->path ? copy_out(file, start, end, arena, err) : file->bytes + start;
        if (!bytes)
            return NULL;
        if (split_fields(bytes, bytes + (end - start), file->n_fields, count, fields))
            return fields;
    }
    gec_error_set(err, "%s is damaged; delete it, and it is made again",
                  file->path ? file->path : "a table in memory");
    return NULL;
}
