#include "data/corpus/corpus.h"

#include <string.h>

#include "data/corpus/essays.h"
#include "data/corpus/labels.h"
#include "data/corpus/parallel.h"
#include "data/corpus/resemblance.h"
#include "data/corpus/table.h"
#include "text/tokens.h"

typedef struct {
    const GecCorpusSpec *spec;
    GecArena *arena, *file_arena, *pair_arena; // lasting for the caller, for this corpus and for one pair
    GecPairs *pairs;
    GecCorpusCounts *counts;
    size_t first_line; // those before it are in an earlier part
} Reader;

// Leaves `labels` to be marked, or with NULL labels if the pair was dropped. `target` may be NULL.
static bool add_pair(const Reader *reader, GecWords source, const GecWords *target, GecLabels *labels,
                     GecError *err)
{
    *labels = (GecLabels){.n_words = source.count, .drop_final_insert = reader->spec->drop_final_insert};
    reader->counts->n_read++;
    if (!source.count || (target && !target->count)) {
        reader->counts->n_empty++;
        return true;
    }
    GecPair *pair = GEC_PUSH(reader->arena, reader->pairs, err);
    if (!pair || !(labels->is_wrong = GEC_NEW(reader->arena, bool, source.count, err)))
        return false;
    *pair = (GecPair){.is_wrong = labels->is_wrong, .n_words = (int)source.count};
    if (!(pair->source = gec_words_join(source, reader->arena, err)) ||
        (target && !(pair->target = gec_words_join(*target, reader->arena, err))))
        return false;
    reader->counts->n_unchanged += target && strcmp(pair->source, pair->target) == 0;
    return true;
}

static bool add_block(Reader *reader, const GecM2Block *block, GecError *err)
{
    const GecCorpusSpec *spec = reader->spec;
    if (block->line < reader->first_line)
        return true;
    bool has_target = reader->counts->has_targets;
    int annotator = has_target ? spec->annotator : 0;
    reader->counts->has_edits |= block->edits.count > 0;
    reader->counts->has_annotator |= block->edits.count && gec_m2_has_annotator(block, annotator);
    GecWords target = {0};
    GecLabels labels;
    if ((!block->is_unannotated &&
         !gec_m2_apply(block, annotator, spec->path, reader->pair_arena, &target, err)) ||
        !add_pair(reader, block->source, has_target ? &target : NULL, &labels, err))
        return false;
    for (size_t i = 0; labels.is_wrong && i < block->edits.count; i++) {
        const GecM2Edit *edit = &block->edits.items[i];
        if (edit->annotator == annotator && !gec_m2_is_noop(edit))
            gec_labels_mark_edit(&labels, edit->start, edit->end);
    }
    gec_arena_reset(reader->pair_arena);
    return true;
}

static bool add_blocks(Reader *reader, const GecM2 *m2, GecError *err)
{
    for (size_t i = 0; i < m2->blocks.count; i++)
        if (!add_block(reader, &m2->blocks.items[i], err))
            return false;
    return true;
}

// Block by block, since parsed blocks take several times their file's size.
static bool add_m2(Reader *reader, const GecInput *input, GecError *err)
{
    GecM2Reader blocks = {input->lines, input->name, .line_offset = input->line_offset};
    GecM2Block block;
    bool ok;
    while ((ok = gec_m2_reader_next(&blocks, reader->pair_arena, &block, err)) && block.line)
        if (!add_block(reader, &block, err))
            return false;
    return ok;
}

// Gives each character its word's label.
static bool cut_into_characters(const Reader *reader, GecPair *pair, GecError *err)
{
    const GecTextStyle style = {.by_character = true};
    gec_arena_reset(reader->pair_arena);
    GecTokens characters;
    bool *is_wrong;
    if (!gec_tokenize(style, pair->source, reader->pair_arena, &characters, err) ||
        !(is_wrong = GEC_NEW(reader->arena, bool, characters.count, err)))
        return false;
    for (size_t i = 0, word = 0; i < characters.count; i++) {
        word += i && characters.items[i].start > characters.items[i - 1].end;
        is_wrong[i] = pair->is_wrong[word];
    }
    pair->is_wrong = is_wrong;
    pair->n_words = (int)characters.count;
    const char *target = pair->target ? gec_tokenized(style, pair->target, reader->pair_arena, err) : "";
    return target &&
           (pair->source = gec_tokens_join(characters.items, characters.count, reader->arena, err)) &&
           (!pair->target || (pair->target = gec_arena_strndup(reader->arena, target, strlen(target), err)));
}

static bool cut_if_chinese(const Reader *reader, size_t first, GecError *err)
{
    size_t count = reader->pairs->count - first;
    GecPair *pairs = reader->pairs->items + first;
    bool is_chinese = count && gec_style_of_sources(&pairs->source, count, sizeof *pairs).by_character;
    for (size_t i = 0; is_chinese && i < count; i++)
        if (!cut_into_characters(reader, &pairs[i], err))
            return false;
    return true;
}

static bool keep_gold(const Reader *reader, const GecReference *reference, GecWords source, GecError *err)
{
    GecReference *kept = GEC_PUSH(reader->arena, &reader->spec->gold->references, err);
    const char **texts = GEC_NEW(reader->arena, const char *, reference->corrections.count, err);
    if (!kept || !texts)
        return false;
    *kept = (GecReference){gec_words_join(source, reader->arena, err), {texts, 0}, reference->line};
    for (size_t i = 0; i < reference->corrections.count; i++) {
        const char *text = reference->corrections.items[i];
        GecWords words;
        if (text && !gec_is_blank(text) &&
            !(gec_words_split(text, reader->pair_arena, &words, err) &&
              (texts[kept->corrections.count++] = gec_words_join(words, reader->arena, err))))
            return false;
    }
    return kept->source;
}

// The annotator's correction or, where they gave none, the nearest before it.
static size_t choose_correction(GecWords corrections, size_t annotator)
{
    size_t at = GEC_MIN(annotator, corrections.count - 1);
    while (at && !corrections.items[at])
        at--;
    while (!corrections.items[at])
        at++;
    return at;
}

static bool add_reference(const Reader *reader, const GecReference *reference, bool takes_all, GecError *err)
{
    GecWords corrections = reference->corrections, source, target = {0};
    GecLabels labels;
    size_t n_before = reader->pairs->count;
    gec_arena_reset(reader->pair_arena);
    if (!gec_words_split(reference->source, reader->pair_arena, &source, err))
        return false;
    if (!corrections.count)
        return add_pair(reader, source, &target, &labels, err);
    size_t chosen = choose_correction(corrections, reader->spec->annotator);
    for (size_t i = 0; i < corrections.count; i++)
        if ((takes_all ? corrections.items[i] != NULL : i == chosen) &&
            !(gec_words_split(corrections.items[i], reader->pair_arena, &target, err) &&
              add_pair(reader, source, &target, &labels, err) &&
              (!labels.is_wrong ||
               gec_labels_mark_differences(&labels, source, target, reader->pair_arena, err))))
            return false;
    return !reader->spec->gold || reader->pairs->count == n_before ||
           keep_gold(reader, reference, source, err);
}

static bool add_references(const Reader *reader, GecReferences references, GecFormat format, GecError *err)
{
    const GecCorpusSpec *spec = reader->spec;
    GecTokenizeRule tokenize_rule = gec_tokenize_rule_settled(spec->tokenize_rule, references);
    reader->counts->tokenize_rule = tokenize_rule;
    if (!gec_find_task_prefix(references, spec->path, reader->arena, &reader->counts->warning, err) ||
        !gec_references_tokenize(references, tokenize_rule, reader->file_arena,
                                 &reader->counts->was_tokenized, err))
        return false;
    for (const GecReference *reference = references.items; reference < references.items + references.count;
         reference++)
        if (reference->line >= reader->first_line &&
            (format == GEC_FORMAT_TEXT || !gec_reference_is_blank(reference)) &&
            !add_reference(reader, reference, format == GEC_FORMAT_NLPCC, err))
            return false;
    return true;
}

static bool read_edits(Reader *reader, const GecInput *input, GecFormat format, GecError *err)
{
    const GecCorpusSpec *spec = reader->spec;
    if (format == GEC_FORMAT_M2 && !spec->gold)
        return add_m2(reader, input, err);
    GecM2 own, *m2 = spec->gold ? &spec->gold->m2 : &own;
    GecArena *arena = spec->gold ? reader->arena : reader->file_arena;
    reader->counts->was_tokenized = format == GEC_FORMAT_ESSAYS;
    return (format == GEC_FORMAT_M2
                ? gec_m2_parse(input->lines, input->name, arena, m2, err)
                : gec_essays_sentences(input, spec->tokenize_rule.style, arena, m2, err)) &&
           add_blocks(reader, m2, err);
}

static bool read_one_file(Reader *reader, const GecInput *input, GecFormat *format, GecError *err)
{
    const GecCorpusSpec *spec = reader->spec;
    size_t first = reader->pairs->count;
    GecTable table;
    *format = gec_input_format(input);
    if (*format == GEC_FORMAT_M2 || *format == GEC_FORMAT_ESSAYS)
        return read_edits(reader, input, *format, err) && cut_if_chinese(reader, first, err);
    if (!gec_table_read(input, (GecTableOptions){*format, .columns = spec->columns}, reader->file_arena,
                        &table, err))
        return false;
    *format = table.format;
    if (table.columns &&
        !(reader->counts->columns = gec_arena_printf(reader->arena, err, "%s", table.columns)))
        return false;
    if (table.format != GEC_FORMAT_LABELS)
        return add_references(reader, table.references, table.format, err);
    reader->counts->has_targets = false;
    return add_blocks(reader, &table.labels, err) && cut_if_chinese(reader, first, err);
}

static bool read_any_format(Reader *reader, GecInput *inputs, GecError *err)
{
    GecFormat format = GEC_FORMAT_TEXT;
    GecReferences references;
    if (!(reader->spec->target_path ? gec_parallel_pair(inputs, 2, reader->file_arena, &references, err) &&
                                          add_references(reader, references, format, err)
                                    : read_one_file(reader, inputs, &format, err)))
        return false;
    reader->counts->format = gec_format_name(format);
    return true;
}

bool gec_corpus_read_part(const GecCorpusSpec *spec, GecInput *inputs, GecArena *arena, GecPairs *pairs,
                          GecCorpusCounts *counts, GecError *err)
{
    *counts = (GecCorpusCounts){.has_targets = true, .tokenize_rule = spec->tokenize_rule};
    Reader reader = {spec,
                     arena,
                     gec_arena_new(err),
                     gec_arena_new(err),
                     pairs,
                     counts,
                     .first_line = inputs->n_repeated ? inputs->line_offset + inputs->n_repeated + 1 : 0};
    bool ok = reader.file_arena && reader.pair_arena && read_any_format(&reader, inputs, err);
    gec_arena_free(reader.file_arena);
    gec_arena_free(reader.pair_arena);
    return ok;
}

bool gec_corpus_check(const GecCorpusSpec *spec, const GecCorpusCounts *counts, GecError *err)
{
    if (counts->has_edits && !counts->has_annotator)
        return gec_fail(err,
                        "%s has no edits by annotator %d; the last field of an 'A' line is the annotator",
                        spec->path, spec->annotator);
    return counts->n_read > counts->n_empty ||
           gec_fail(err, "%s holds no sentence%s", spec->path, counts->n_read ? " with both its sides" : "s");
}

bool gec_corpus_read(const GecCorpusSpec *spec, GecArena *arena, GecPairs *pairs, GecCorpusCounts *counts,
                     GecError *err)
{
    size_t n_before = pairs->count;
    GecInput inputs[2];
    GecArena *lines = gec_arena_new(err);
    bool ok =
        lines && gec_input_read(spec->path, spec->encoding, lines, &inputs[0], err) &&
        (!spec->target_path || gec_input_read(spec->target_path, spec->encoding, lines, &inputs[1], err)) &&
        gec_corpus_read_part(spec, inputs, arena, pairs, counts, err) && gec_corpus_check(spec, counts, err);
    if (!ok && pairs->count > n_before) {
        memset(pairs->items + n_before, 0, (pairs->count - n_before) * sizeof *pairs->items);
        pairs->count = n_before;
    }
    gec_arena_free(lines);
    return ok;
}

bool gec_corpus_digest(const char *path, GecWords others, GecDigest *digest, GecError *err)
{
    if (!gec_digest_file(path, digest, err))
        return false;
    if (!others.count)
        return true;
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i <= others.count; i++) {
        gec_hasher_add_text(hasher, digest->hex);
        ok = i == others.count || gec_digest_file(others.items[i], digest, err);
    }
    *digest = gec_hasher_finish(hasher);
    return ok;
}
