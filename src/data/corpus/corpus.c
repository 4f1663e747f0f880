#include "data/corpus/corpus.h"

#include <string.h>

#include "data/corpus/essays.h"
#include "data/corpus/labels.h"
#include "data/corpus/table.h"
#include "text/tokens.h"

typedef struct {
    const GecCorpusSpec *spec;
    GecArena *arena, *file_arena, *pair_arena; // lasting for the caller, for this corpus and for one pair
    GecPairs *pairs;
    GecCorpusCounts *counts;
    bool has_edits, has_annotator;
} Reading;

// Leaves `labels` to be marked, or with NULL labels if the pair was dropped. `target` may be NULL.
static bool add_pair(const Reading *reading, GecWords source, const GecWords *target, GecLabels *labels,
                     GecError *err)
{
    *labels = (GecLabels){.n_words = source.count, .drop_final_insert = reading->spec->drop_final_insert};
    reading->counts->n_read++;
    if (!source.count || (target && !target->count)) {
        reading->counts->n_empty++;
        return true;
    }
    GecPair *pair = GEC_PUSH(reading->arena, reading->pairs, err);
    if (!pair || !(labels->is_wrong = GEC_NEW(reading->arena, bool, source.count, err)))
        return false;
    *pair = (GecPair){.is_wrong = labels->is_wrong, .n_words = (int)source.count};
    if (!(pair->source = gec_words_join(source, reading->arena, err)) ||
        (target && !(pair->target = gec_words_join(*target, reading->arena, err))))
        return false;
    reading->counts->n_unchanged += target && strcmp(pair->source, pair->target) == 0;
    return true;
}

static bool add_block(Reading *reading, const GecM2Block *block, GecError *err)
{
    const GecCorpusSpec *spec = reading->spec;
    bool has_target = reading->counts->has_targets;
    int annotator = has_target ? spec->annotator : 0;
    reading->has_edits |= block->edits.count > 0;
    reading->has_annotator |= block->edits.count && gec_m2_has_annotator(block, annotator);
    GecWords target;
    GecLabels labels;
    if (!gec_m2_apply(block, annotator, spec->path, reading->pair_arena, &target, err) ||
        !add_pair(reading, block->source, has_target ? &target : NULL, &labels, err))
        return false;
    for (size_t i = 0; labels.is_wrong && i < block->edits.count; i++) {
        const GecM2Edit *edit = &block->edits.items[i];
        if (edit->annotator == annotator && !gec_m2_is_noop(edit))
            gec_labels_mark_edit(&labels, edit->start, edit->end);
    }
    gec_arena_reset(reading->pair_arena);
    return true;
}

static bool add_blocks(Reading *reading, const GecM2 *m2, GecError *err)
{
    for (size_t i = 0; i < m2->blocks.count; i++)
        if (!add_block(reading, &m2->blocks.items[i], err))
            return false;
    return true;
}

// Block by block, since parsed blocks take several times their file's size.
static bool add_m2(Reading *reading, const GecInput *input, GecError *err)
{
    GecM2Reader reader = {input->lines, input->name, 0};
    GecM2Block block;
    bool ok;
    while ((ok = gec_m2_reader_next(&reader, reading->pair_arena, &block, err)) && block.line)
        if (!add_block(reading, &block, err))
            return false;
    return ok;
}

// Gives each character its word's label.
static bool cut_into_characters(const Reading *reading, GecPair *pair, GecError *err)
{
    const GecTextStyle style = {.by_character = true};
    gec_arena_reset(reading->pair_arena);
    GecTokens characters;
    bool *is_wrong;
    if (!gec_tokenize(style, pair->source, reading->pair_arena, &characters, err) ||
        !(is_wrong = GEC_NEW(reading->arena, bool, characters.count, err)))
        return false;
    for (size_t i = 0, word = 0; i < characters.count; i++) {
        word += i && characters.items[i].start > characters.items[i - 1].end;
        is_wrong[i] = pair->is_wrong[word];
    }
    pair->is_wrong = is_wrong;
    pair->n_words = (int)characters.count;
    const char *target = pair->target ? gec_tokenized(style, pair->target, reading->pair_arena, err) : "";
    return target &&
           (pair->source = gec_tokens_join(characters.items, characters.count, reading->arena, err)) &&
           (!pair->target || (pair->target = gec_arena_strndup(reading->arena, target, strlen(target), err)));
}

static bool cut_if_chinese(const Reading *reading, size_t first, GecError *err)
{
    size_t count = reading->pairs->count - first;
    GecPair *pairs = reading->pairs->items + first;
    bool is_chinese = count && gec_style_of_sources(&pairs->source, count, sizeof *pairs).by_character;
    for (size_t i = 0; is_chinese && i < count; i++)
        if (!cut_into_characters(reading, &pairs[i], err))
            return false;
    return true;
}

static bool keep_gold(const Reading *reading, const GecReference *reference, GecWords source, GecError *err)
{
    GecReference *kept = GEC_PUSH(reading->arena, &reading->spec->gold->references, err);
    const char **texts = GEC_NEW(reading->arena, const char *, reference->corrections.count, err);
    if (!kept || !texts)
        return false;
    *kept = (GecReference){gec_words_join(source, reading->arena, err), {texts, 0}, reference->line};
    for (size_t i = 0; i < reference->corrections.count; i++) {
        const char *text = reference->corrections.items[i];
        GecWords words;
        if (text && !gec_is_blank(text) &&
            !(gec_words_split(text, reading->pair_arena, &words, err) &&
              (texts[kept->corrections.count++] = gec_words_join(words, reading->arena, err))))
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

static bool add_reference(const Reading *reading, const GecReference *reference, bool takes_all,
                          GecError *err)
{
    GecWords corrections = reference->corrections, source, target = {0};
    GecLabels labels;
    size_t n_before = reading->pairs->count;
    gec_arena_reset(reading->pair_arena);
    if (!gec_words_split(reference->source, reading->pair_arena, &source, err))
        return false;
    if (!corrections.count)
        return add_pair(reading, source, &target, &labels, err);
    size_t chosen = choose_correction(corrections, reading->spec->annotator);
    for (size_t i = 0; i < corrections.count; i++)
        if ((takes_all ? corrections.items[i] != NULL : i == chosen) &&
            !(gec_words_split(corrections.items[i], reading->pair_arena, &target, err) &&
              add_pair(reading, source, &target, &labels, err) &&
              (!labels.is_wrong ||
               gec_labels_mark_differences(&labels, source, target, reading->pair_arena, err))))
            return false;
    return !reading->spec->gold || reading->pairs->count == n_before ||
           keep_gold(reading, reference, source, err);
}

static bool add_references(const Reading *reading, GecReferences references, GecFormat format, GecError *err)
{
    const GecCorpusSpec *spec = reading->spec;
    GecTokenizeRule tokenize_rule = {
        .tokenizing = spec->tokenizing, .style = spec->style, .follows_style = spec->follows_style};
    if (!gec_references_tokenize(references, tokenize_rule, reading->file_arena,
                                 &reading->counts->was_tokenized, err))
        return false;
    for (const GecReference *reference = references.items; reference < references.items + references.count;
         reference++)
        if ((format == GEC_FORMAT_TEXT || !gec_reference_is_blank(reference)) &&
            !add_reference(reading, reference, format == GEC_FORMAT_NLPCC, err))
            return false;
    return true;
}

static bool read_edits(Reading *reading, const GecInput *input, GecFormat format, GecError *err)
{
    const GecCorpusSpec *spec = reading->spec;
    if (format == GEC_FORMAT_M2 && !spec->gold)
        return add_m2(reading, input, err);
    GecM2 own, *m2 = spec->gold ? &spec->gold->m2 : &own;
    GecArena *arena = spec->gold ? reading->arena : reading->file_arena;
    reading->counts->was_tokenized = format == GEC_FORMAT_ESSAYS;
    return (format == GEC_FORMAT_M2 ? gec_m2_parse(input->lines, input->name, arena, m2, err)
                                    : gec_essays_sentences(input, spec->style, arena, m2, err)) &&
           add_blocks(reading, m2, err);
}

static bool read_one_file(Reading *reading, GecFormat *format, GecError *err)
{
    const GecCorpusSpec *spec = reading->spec;
    size_t first = reading->pairs->count;
    GecInput input;
    GecTable table;
    if (!gec_input_read(spec->path, spec->encoding, reading->file_arena, &input, err))
        return false;
    *format = gec_input_format(&input);
    if (*format == GEC_FORMAT_M2 || *format == GEC_FORMAT_ESSAYS)
        return read_edits(reading, &input, *format, err) && cut_if_chinese(reading, first, err);
    if (!gec_table_read(&input, (GecTableOptions){.format = *format}, reading->file_arena, &table, err))
        return false;
    *format = table.format;
    if (table.stray_line)
        return gec_fail(
            err, "%s:%zu: the line has more columns than the others; is there a tab within a sentence?",
            input.name, table.stray_line);
    if (table.format != GEC_FORMAT_LABELS)
        return add_references(reading, table.references, table.format, err);
    reading->counts->has_targets = false;
    return add_blocks(reading, &table.labels, err) && cut_if_chinese(reading, first, err);
}

static bool read_any_format(Reading *reading, GecError *err)
{
    const GecCorpusSpec *spec = reading->spec;
    GecWords paths = {(const char *[]){spec->path, spec->target_path}, 2};
    GecFormat format = GEC_FORMAT_TEXT;
    GecReferences references;
    if (!(spec->target_path
              ? gec_parallel_read(paths, spec->encoding, reading->file_arena, &references, err) &&
                    add_references(reading, references, format, err)
              : read_one_file(reading, &format, err)))
        return false;
    reading->counts->format = gec_format_name(format);
    return !reading->has_edits || reading->has_annotator ||
           gec_fail(err, "%s has no edits by annotator %d; the last field of an 'A' line is the annotator",
                    spec->path, spec->annotator);
}

bool gec_corpus_read(const GecCorpusSpec *spec, GecArena *arena, GecPairs *pairs, GecCorpusCounts *counts,
                     GecError *err)
{
    size_t n_before = pairs->count;
    *counts = (GecCorpusCounts){.has_targets = true};
    Reading reading = {spec, arena, gec_arena_new(err), gec_arena_new(err), pairs, .counts = counts};
    bool ok = reading.file_arena && reading.pair_arena && read_any_format(&reading, err);
    if (ok && pairs->count == n_before)
        ok = gec_fail(err, "%s holds no sentence%s", spec->path,
                      counts->n_read ? " with both its sides" : "s");
    if (!ok && pairs->count > n_before) {
        memset(pairs->items + n_before, 0, (pairs->count - n_before) * sizeof *pairs->items);
        pairs->count = n_before;
    }
    gec_arena_free(reading.file_arena);
    gec_arena_free(reading.pair_arena);
    return ok;
}
