#include "score/testset.h"

#include <ctype.h>

#include "data/corpus/parallel.h"
#include "data/corpus/resemblance.h"
#include "score/ged/detection.h"
#include "score/gold.h"
#include "text/english.h"

// Tokenised gold keeps its tokens, and so does GLEU: that is how published figures are made.
GecLanguage gec_language_of_text(const GecM2 *gold, bool may_cut_characters)
{
    size_t n_latin = 0, n_chinese = 0, n_other = 0;
    GecEnglishTally english = {0};
    for (size_t i = 0; i < gold->blocks.count; i++) {
        GecWords words = gold->blocks.items[i].source;
        for (size_t k = 0; k < words.count; k++) {
            gec_english_tally_add(&english, words.items[k]);
            for (const char *cursor = words.items[k]; *cursor;) {
                int32_t c = gec_utf8_next(&cursor);
                bool is_chinese = c >= 0x3000 && c <= 0x9FFF;
                n_latin += c < 0x80 && isalpha(c);
                n_chinese += is_chinese;
                n_other += c >= 0x370 && !is_chinese;
            }
        }
    }
    if (n_chinese + n_other <= n_latin)
        return gec_is_english(english) ? GEC_LANGUAGE_ENGLISH : GEC_LANGUAGE_NEUTRAL;
    bool suits_characters = may_cut_characters || gec_gold_is_in_characters(gold);
    return n_chinese > n_other && suits_characters ? GEC_LANGUAGE_CHARACTERS : GEC_LANGUAGE_NEUTRAL;
}

static void choose_language(const GecTestSetSpec *spec, GecTestSet *set)
{
    set->language = spec->language == GEC_LANGUAGE_FROM_SCRIPT
                        ? gec_language_of_text(&set->gold, set->is_extracted)
                        : (GecLanguage)spec->language;
}

static bool read_source(const GecTestSetSpec *spec, size_t n_lines_elsewhere, GecArena *arena,
                        GecTestSet *set, GecError *err)
{
    GecInput input;
    if (!gec_input_read(spec->source_path, spec->encoding, arena, &input, err))
        return false;
    if (!spec->gold_paths.count && (gec_input_is_m2(&input) || gec_input_has_columns(&input)))
        return gec_fail(err, "%s should be plain text, one sentence a line", input.name);
    if (gec_input_is_m2(&input))
        return gec_fail(err, "%s is M2, but the source is plain text, one sentence a line", input.name);
    if (!gec_input_join_essays(&input, arena, &set->gold.essay_ids, err))
        return false;
    set->gold.name = input.name;
    set->source = input.lines;
    while (set->source.count > n_lines_elsewhere && gec_is_blank(set->source.items[set->source.count - 1]))
        set->source.count--;
    for (size_t i = 0; i < set->source.count; i++)
        if (!gec_m2_add_source(&set->gold, set->source.items[i], i + 1, arena, err))
            return false;
    return true;
}

static bool read_parallel_text(const GecTestSetSpec *spec, GecArena *arena, GecTestSet *set, GecError *err)
{
    size_t count = set->n_references = spec->gold_paths.count, fewest_lines = count ? SIZE_MAX : 0;
    GecInput *inputs = GEC_NEW(arena, GecInput, count, err);
    if (!inputs || !(set->references = GEC_NEW(arena, GecLines, count, err)))
        return false;
    for (size_t r = 0; r < count; r++) {
        if (!gec_input_read(spec->gold_paths.items[r], spec->encoding, arena, &inputs[r], err))
            return false;
        if (!set->metric->uses_references && gec_input_is_m2(&inputs[r]))
            return gec_fail_usage(err, "%s is M2, which holds its own sources; leave out --source",
                                  inputs[r].name);
        fewest_lines = GEC_MIN(fewest_lines, inputs[r].lines.count);
    }
    bool ok = read_source(spec, fewest_lines, arena, set, err);
    for (size_t r = 0; ok && r < count; r++)
        ok = gec_input_sentences(&inputs[r], &set->gold, (GecTableOptions){.columns = spec->columns}, arena,
                                 &set->references[r], err);
    return ok;
}

static bool references_of_parallel_text(const GecTestSet *set, GecArena *arena, GecReferences *references,
                                        GecError *err)
{
    for (size_t i = 0; i < set->source.count; i++) {
        GecReference *reference = GEC_PUSH(arena, references, err);
        const char **texts = GEC_NEW(arena, const char *, set->n_references, err);
        if (!reference || !texts)
            return false;
        for (size_t r = 0; r < set->n_references; r++)
            texts[r] = set->references[r].items[i];
        *reference = (GecReference){set->source.items[i], {texts, set->n_references}, i + 1};
    }
    return true;
}

// Also cuts anew the sources of the gold, which has a block for each reference.
static bool tokenize_if_raw(const GecTestSetSpec *spec, GecReferences references, GecArena *arena,
                            GecTestSet *set, GecError *err)
{
    bool ok = !spec->tokenize_rule ||
              gec_references_tokenize(references, *spec->tokenize_rule, arena, &set->was_tokenized, err);
    for (size_t i = 0; ok && set->was_tokenized && i < references.count; i++) {
        const GecReference *row = &references.items[i];
        ok = gec_words_split(row->source, arena, &set->gold.blocks.items[i].source, err);
        if (spec->source_path)
            set->source.items[i] = (char *)row->source;
        for (size_t r = 0; r < set->n_references; r++)
            set->references[r].items[i] = (char *)row->corrections.items[r];
    }
    return ok;
}

static bool extract_gold(const GecTestSetSpec *spec, GecReferences references, GecWarnings *warnings,
                         GecArena *arena, GecTestSet *set, GecError *err)
{
    set->is_extracted = true;
    choose_language(spec, set);
    GecFindings unannotated = {0};
    for (size_t i = 0; i < references.count; i++)
        if (!references.items[i].corrections.count)
            gec_findings_note(&unannotated, references.items[i].line);
    return gec_gold_extract(references, set->language, arena, &set->gold, err) &&
           gec_findings_warn(unannotated, set->gold.name, "the sentence has no correction, and is not scored",
                             warnings, arena, err);
}

// In gold, annotators are numbered without the absent ones.
static bool drop_empty_cells(GecReference *row, GecError *err)
{
    size_t n_kept = 0;
    for (size_t i = 0; i < row->corrections.count; i++)
        if (row->corrections.items[i])
            row->corrections.items[n_kept++] = row->corrections.items[i];
    row->corrections.count = n_kept;
    return !gec_is_blank(row->source) || gec_fail(err, "the source's column is empty");
}

static bool read_table(const GecTestSetSpec *spec, const GecInput *input, GecFormat format,
                       GecWarnings *warnings, GecArena *arena, GecTestSet *set, GecError *err)
{
    GecTable table;
    if (!gec_table_read(input, (GecTableOptions){format, .takes_any_label = true, .columns = spec->columns},
                        arena, &table, err))
        return false;
    if (table.format == GEC_FORMAT_LABELS) {
        if (!spec->metric->takes_labels)
            return gec_fail(err, "%s holds labels and no corrections; score it with --metric ged",
                            input->name);
        bool ok = gec_labels_of_table(&table, warnings, arena, &set->gold, err);
        choose_language(spec, set);
        return ok;
    }
    set->gold.name = input->name;
    set->is_table = true;
    GecReferences kept = {.items = table.references.items};
    for (size_t i = 0; i < table.references.count; i++) {
        GecReference row = table.references.items[i];
        if (gec_reference_is_blank(&row))
            continue;
        if (!drop_empty_cells(&row, err) || !gec_m2_add_source(&set->gold, row.source, row.line, arena, err))
            return gec_fail_within(err, "%s:%zu", input->name, row.line);
        kept.items[kept.count++] = row;
    }
    const char *warning = NULL;
    if (!gec_find_task_prefix(kept, input->name, arena, &warning, err) ||
        (warning && !gec_warnings_add(warnings, warning, arena, err)))
        return false;
    return !kept.count || (tokenize_if_raw(spec, kept, arena, set, err) &&
                           extract_gold(spec, kept, warnings, arena, set, err));
}

static bool read_single_file(const GecTestSetSpec *spec, GecWarnings *warnings, GecArena *arena,
                             GecTestSet *set, GecError *err)
{
    GecInput input;
    if (!gec_input_read(spec->gold_paths.items[0], spec->encoding, arena, &input, err))
        return false;
    GecFormat format = gec_input_format(&input);
    if (format == GEC_FORMAT_ESSAYS)
        return gec_fail(err, "%s holds untokenised essays; make M2 of it with gectrain convert", input.name);
    if (format != GEC_FORMAT_M2)
        return read_table(spec, &input, format, warnings, arena, set, err);
    if (!gec_m2_parse(input.lines, input.name, arena, &set->gold, err) ||
        !gec_check_edits(&set->gold, warnings, arena, err))
        return false;
    choose_language(spec, set);
    return set->language != GEC_LANGUAGE_CHARACTERS ||
           gec_gold_in_characters(&set->gold, arena, &set->gold, err);
}

bool gec_test_set_read(const GecTestSetSpec *spec, GecWarnings *warnings, GecArena *arena, GecTestSet *set,
                       GecError *err)
{
    *set = (GecTestSet){.metric = spec->metric, .encoding = spec->encoding};
    GecReferences references = {0};
    if (!(spec->source_path ? read_parallel_text(spec, arena, set, err)
                            : read_single_file(spec, warnings, arena, set, err)))
        return false;
    if (!set->gold.blocks.count)
        return gec_fail(err, "%s has no sentences", set->gold.name);
    if (!spec->source_path)
        return true;
    if (!references_of_parallel_text(set, arena, &references, err) ||
        !gec_check_parallel(references, set->gold.name, err) ||
        !tokenize_if_raw(spec, references, arena, set, err))
        return false;
    if (!spec->metric->uses_references)
        return extract_gold(spec, references, warnings, arena, set, err);
    if (!set->n_references)
        return true;
    choose_language(spec, set);
    return set->language != GEC_LANGUAGE_CHARACTERS ||
           gec_gold_in_characters(&set->gold, arena, &set->gold, err);
}
