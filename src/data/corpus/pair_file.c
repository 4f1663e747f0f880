#include "data/corpus/pair_file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/json.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/random.h"
#include "data/corpus/parts.h"

// The last entry is no pair: it holds the totals, the columns and the warning.
enum { SOURCE, TARGET, IS_WRONG, N_FIELDS };

typedef struct {
    size_t n_read, n_empty, n_unchanged;
    GecDigest digest;
    char format[21];
    bool has_targets, was_tokenized;
} Totals;

typedef struct {
    GecCorpusSpec spec;
    GecWords paths;
    const GecPairStorage *storage;
    bool is_large;
    uint64_t stamp;
    GecPartReader *reader;
    GecIndexedWriter *writer;
    GecCorpusCounts counts; // with the first part's layout
    GecProgress *progress;
} Reading;

typedef struct {
    GecInput inputs[2];
    GecPairs pairs;
    GecCorpusCounts counts;
} Part;

static GecSlice slice_of_text(const char *text)
{
    return (GecSlice){text, text ? strlen(text) + 1 : 0};
}

static const char *text_of_slice(GecSlice bytes)
{
    return bytes.size_bytes ? bytes.data : NULL;
}

static bool add_pairs(GecIndexedWriter *writer, void *context, GecError *err)
{
    const GecPairs *pairs = context;
    for (const GecPair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        GecSlice fields[] = {slice_of_text(pair->source), slice_of_text(pair->target),
                             GEC_SLICE_OF(pair->is_wrong, pair->n_words)};
        if (!gec_indexed_add(writer, fields, err))
            return false;
    }
    return true;
}

static bool read_part(void *job, GecArena *arena, void **item, GecError *err)
{
    Reading *reading = job;
    Part *part = NULL;
    bool ok = !gec_part_reader_has_more(reading->reader) ||
              ((part = GEC_NEW(arena, Part, 1, err)) &&
               gec_part_reader_next(reading->reader, arena, part->inputs, err));
    *item = part;
    return ok;
}

static bool parse_part(void *job, GecArena *arena, void *item, GecError *err)
{
    const Reading *reading = job;
    Part *part = item;
    return gec_corpus_read_part(&reading->spec, part->inputs, arena, &part->pairs, &part->counts, err);
}

static bool write_part(void *job, void *item, GecError *err)
{
    Reading *reading = job;
    Part *part = item;
    GecCorpusCounts *all = &reading->counts, own = part->counts;
    if (strcmp(own.format, all->format) != 0 ||
        (own.columns && all->columns && strcmp(own.columns, all->columns) != 0))
        return gec_fail(
            err,
            "%s:%zu: the lines from about here on have other columns than the first ones; split the file",
            part->inputs->name, part->inputs->line_offset + part->inputs->n_repeated + 1);
    all->has_edits |= own.has_edits;
    all->has_annotator |= own.has_annotator;
    all->n_read += own.n_read;
    all->n_empty += own.n_empty;
    all->n_unchanged += own.n_unchanged;
    gec_progress_update(reading->progress, (double)all->n_read, NULL);
    return add_pairs(reading->writer, &part->pairs, err);
}

// The first part settles how the others are tokenised.
static bool read_parts(Reading *reading, GecArena *arena, GecError *err)
{
    const GecPairStorage *storage = reading->storage;
    Part first = {0};
    if (!(reading->reader =
              gec_part_reader_open(reading->paths, reading->spec.encoding,
                                   reading->is_large ? storage->part_bytes : SIZE_MAX, arena, err)) ||
        !gec_part_reader_next(reading->reader, arena, first.inputs, err) ||
        !parse_part(reading, arena, &first, err))
        return false;
    reading->counts = first.counts;
    reading->spec.tokenize_rule = first.counts.tokenize_rule;
    return add_pairs(reading->writer, &first.pairs, err) &&
           gec_parallel_stream(storage->n_threads, &(GecParallelSteps){read_part, parse_part, write_part},
                               reading, err) &&
           gec_corpus_check(&reading->spec, &reading->counts, err);
}

static uint64_t stamp_of(GecWords paths)
{
    uint64_t stamp = 0;
    for (size_t i = 0; i < paths.count; i++)
        stamp = gec_random_key(stamp, gec_file_stamp(paths.items[i]));
    return stamp;
}

static bool add_totals(const Reading *reading, GecError *err)
{
    const GecCorpusCounts *counts = &reading->counts;
    GecWords paths = reading->paths;
    Totals totals = {counts->n_read, counts->n_empty, counts->n_unchanged, .has_targets = counts->has_targets,
                     .was_tokenized = counts->was_tokenized};
    snprintf(totals.format, sizeof totals.format, "%s", counts->format);
    GecSlice fields[] = {GEC_SLICE_OF(&totals, 1), slice_of_text(counts->columns),
                         slice_of_text(counts->warning)};
    return gec_corpus_digest(paths.items[0], (GecWords){paths.items + 1, paths.count - 1}, &totals.digest,
                             err) &&
           (stamp_of(paths) == reading->stamp ||
            gec_fail(err, "%s changed while it was read; start again", paths.items[0])) &&
           gec_indexed_add(reading->writer, fields, err);
}

static bool make_file(GecIndexedWriter *writer, void *context, GecError *err)
{
    Reading *reading = context;
    reading->writer = writer;
    reading->progress = gec_progress_start("reading", "pairs", 0);
    GecArena *arena = gec_arena_new(err);
    bool ok = arena && read_parts(reading, arena, err) && add_totals(reading, err);
    gec_arena_free(arena);
    gec_progress_end(reading->progress);
    return ok;
}

static bool digest_reading(const Reading *reading, GecDigest *digest, GecError *err)
{
    const GecCorpusSpec *spec = &reading->spec;
    json_t *json = gec_json_made(gec_text_style_json(spec->tokenize_rule.style), err);
    char *style = json ? gec_json_encode(json, JSON_SORT_KEYS, err) : NULL;
    GecHasher *hasher = style ? gec_hasher_new(err) : NULL;
    if (hasher) {
        const int numbers[] = {spec->annotator, spec->drop_final_insert, spec->tokenize_rule.tokenizing,
                               spec->tokenize_rule.follows_style};
        gec_hasher_add(hasher, numbers, sizeof numbers);
        gec_hasher_add_text(hasher, style);
        gec_hasher_add_text(hasher, spec->encoding ? spec->encoding : "");
        gec_hasher_add_text(hasher, spec->columns ? spec->columns : "");
        for (size_t i = 0; i < reading->paths.count; i++) {
            GecPath whole;
            gec_hasher_add_text(
                hasher, realpath(reading->paths.items[i], whole.text) ? whole.text : reading->paths.items[i]);
        }
        *digest = gec_hasher_finish(hasher);
    }
    free(style);
    json_decref(json);
    return hasher;
}

static size_t size_of(GecWords paths)
{
    size_t size_bytes = 0;
    struct stat status;
    for (size_t i = 0; i < paths.count; i++)
        size_bytes += stat(paths.items[i], &status) == 0 ? status.st_size : 0;
    return size_bytes;
}

bool gec_pair_file_open(const GecCorpusSpec *spec, const GecPairStorage *storage, GecArena *arena,
                        GecPairFile *file, GecError *err)
{
    GecWords paths = {(const char *[]){spec->path, spec->target_path}, spec->target_path ? 2 : 1};
    Reading reading = {*spec, paths, storage, .is_large = size_of(paths) >= storage->large_bytes,
                       .stamp = stamp_of(paths)};
    *file = (GecPairFile){.is_large = reading.is_large};
    if (!digest_reading(&reading, &file->reading, err))
        return false;
    GecIndexedSpec wanted = {file->is_large ? storage->cache : (GecFileCache){0},
                             "corpus",
                             file->reading,
                             reading.stamp,
                             N_FIELDS,
                             make_file,
                             &reading};
    if (!(file->entries = gec_indexed_open(&wanted, arena, err)))
        return false;
    file->count = gec_indexed_count(file->entries) - 1;
    const GecSlice *last = gec_indexed_read(file->entries, file->count, 1, arena, err);
    if (!last)
        return false;
    const Totals *totals = last[0].data;
    file->digest = totals->digest;
    file->counts = (GecCorpusCounts){.format = totals->format,
                                     .columns = text_of_slice(last[1]),
                                     .warning = text_of_slice(last[2]),
                                     .has_targets = totals->has_targets,
                                     .was_tokenized = totals->was_tokenized,
                                     .n_read = totals->n_read,
                                     .n_empty = totals->n_empty,
                                     .n_unchanged = totals->n_unchanged};
    return true;
}

bool gec_pair_file_of(GecPairs pairs, GecArena *arena, GecPairFile *file, GecError *err)
{
    *file = (GecPairFile){.count = pairs.count};
    return (file->entries = gec_indexed_open(
                &(GecIndexedSpec){.n_fields = N_FIELDS, .make = add_pairs, .context = &pairs}, arena, err));
}

bool gec_pair_file_read(const GecPairFile *file, size_t first, size_t count, GecArena *arena, GecPair *pairs,
                        GecError *err)
{
    const GecSlice *fields = gec_indexed_read(file->entries, first, count, arena, err);
    for (size_t i = 0; fields && i < count; i++) {
        const GecSlice *own = fields + i * N_FIELDS;
        pairs[i] = (GecPair){own[SOURCE].data, text_of_slice(own[TARGET]), own[IS_WRONG].data,
                             (int)own[IS_WRONG].size_bytes};
    }
    return fields;
}
