#include "score/testset.h"

#include <ctype.h>

#include "score/detection.h"
#include "score/gold.h"

// Tokenised gold keeps its tokens, and so does GLEU: that is how published figures are made.
GecLanguage gec_language_of_script(const GecM2 *gold, bool may_cut_characters)
{
    size_t n_latin = 0, n_chinese = 0, n_other = 0;
    for (size_t i = 0; i < gold->blocks.count; i++) {
        GecWords words = gold->blocks.items[i].source;
        for (size_t k = 0; k < words.count; k++) {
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
        return GEC_LANGUAGE_ENGLISH;
    bool suits_characters = may_cut_characters || gec_gold_is_in_characters(gold);
    return n_chinese > n_other && suits_characters ? GEC_LANGUAGE_CHARACTERS : GEC_LANGUAGE_NEUTRAL;
}

static void choose_language(const GecTestSetSpec *spec, GecTestSet *set)
{
    set->language = spec->language == GEC_LANGUAGE_FROM_SCRIPT
                        ? gec_language_of_script(&set->gold, set->is_extracted)
                        : (GecLanguage)spec->language;
}

static bool read_source(const char *path, size_t n_lines_elsewhere, GecArena *arena, GecTestSet *set,
                        GecError *err)
{
    GecInput input;
    if (!gec_input_read(path, arena, &input, err))
        return false;
    if (gec_input_is_m2(&input))
        return gec_fail(err, "%s is M2, but the source is plain text, one sentence a line", input.name);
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
    size_t count = set->n_references = spec->gold_paths.count, fewest_lines = SIZE_MAX;
    GecInput *inputs = GEC_NEW(arena, GecInput, count, err);
    if (!inputs || !(set->references = GEC_NEW(arena, GecLines, count, err)))
        return false;
    for (size_t r = 0; r < count; r++) {
        if (!gec_input_read(spec->gold_paths.items[r], arena, &inputs[r], err))
            return false;
        if (set->metric != GEC_SCORE_GLEU && gec_input_is_m2(&inputs[r]))
            return gec_fail_usage(err, "%s is M2, which holds its own sources; leave out --source",
                                  inputs[r].name);
        fewest_lines = GEC_MIN(fewest_lines, inputs[r].lines.count);
    }
    bool ok = read_source(spec->source_path, fewest_lines, arena, set, err);
    for (size_t r = 0; ok && r < count; r++)
        ok = gec_input_sentences(&inputs[r], &set->gold, arena, &set->references[r], err);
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

static bool extract_block(const GecReference *reference, GecLanguage language, const GecAnnotator *annotator,
                          GecArena *scratch, GecArena *arena, GecM2Block *block, GecError *err)
{
    bool ok = gec_language_split(language, reference->source, arena, &block->source, err);
    for (size_t r = 0; ok && r < reference->corrections.count; r++) {
        GecWords corrected;
        gec_arena_reset(scratch);
        ok = gec_language_split(language, reference->corrections.items[r], scratch, &corrected, err) &&
             gec_block_add_correction(block, (int)r, corrected, annotator, scratch, arena, err);
    }
    return ok;
}

static bool extract_gold(const GecTestSetSpec *spec, GecReferences references, GecWarnings *warnings,
                         GecArena *arena, GecTestSet *set, GecError *err)
{
    set->is_extracted = true;
    choose_language(spec, set);
    GecArena *scratch = gec_arena_new(err);
    GecAnnotator *annotator = scratch ? gec_annotator_open(set->language, err) : NULL;
    GecFindings unannotated = {0};
    bool ok = annotator;
    for (size_t i = 0; ok && i < references.count; i++) {
        const GecReference *reference = &references.items[i];
        GecM2Block *block = &set->gold.blocks.items[i];
        if ((block->is_unannotated = !reference->corrections.count))
            gec_findings_note(&unannotated, reference->line);
        ok = extract_block(reference, set->language, annotator, scratch, arena, block, err) ||
             gec_fail_within(err, "%s:%zu", set->gold.name, reference->line);
    }
    gec_annotator_close(annotator);
    gec_arena_free(scratch);
    return ok && gec_findings_warn(unannotated, set->gold.name,
                                   "the sentence is marked as impossible to annotate, and is not scored",
                                   warnings, arena, err);
}

static bool read_table(const GecTestSetSpec *spec, const GecInput *input, GecWarnings *warnings,
                       GecArena *arena, GecTestSet *set, GecError *err)
{
    GecReferences references;
    if (!gec_references_from_table(input, arena, &references, err))
        return false;
    set->gold.name = input->name;
    for (size_t i = 0; i < references.count; i++)
        if (!gec_m2_add_source(&set->gold, references.items[i].source, references.items[i].line, arena, err))
            return false;
    return extract_gold(spec, references, warnings, arena, set, err);
}

static bool read_single_file(const GecTestSetSpec *spec, GecWarnings *warnings, GecArena *arena,
                             GecTestSet *set, GecError *err)
{
    GecInput input;
    if (!gec_input_read(spec->gold_paths.items[0], arena, &input, err))
        return false;
    bool has_columns = !gec_input_is_m2(&input) && gec_input_has_columns(&input);
    bool has_labels = has_columns && gec_input_has_labels(&input);
    if (has_labels && spec->metric != GEC_SCORE_GED)
        return gec_fail(err, "%s holds labels and no corrections; score it with --metric ged", input.name);
    if (has_columns && !has_labels)
        return read_table(spec, &input, warnings, arena, set, err);

    if (!(has_labels ? gec_labels_parse(&input, warnings, arena, &set->gold, err)
                     : gec_m2_parse(input.lines, input.name, arena, &set->gold, err)) ||
        (!has_labels && !gec_check_edits(&set->gold, warnings, arena, err)))
        return false;
    choose_language(spec, set);
    if (set->language != GEC_LANGUAGE_CHARACTERS || has_labels)
        return true;
    return gec_gold_in_characters(&set->gold, arena, &set->gold, err);
}

bool gec_test_set_read(const GecTestSetSpec *spec, GecWarnings *warnings, GecArena *arena, GecTestSet *set,
                       GecError *err)
{
    *set = (GecTestSet){.metric = spec->metric};
    GecReferences references = {0};
    if (!(spec->source_path ? read_parallel_text(spec, arena, set, err)
                            : read_single_file(spec, warnings, arena, set, err)))
        return false;
    if (!set->gold.blocks.count)
        return gec_fail(err, "%s has no sentences", set->gold.name);
    if (!spec->source_path)
        return true;
    if (spec->metric != GEC_SCORE_GLEU)
        return references_of_parallel_text(set, arena, &references, err) &&
               extract_gold(spec, references, warnings, arena, set, err);
    choose_language(spec, set);
    return set->language != GEC_LANGUAGE_CHARACTERS ||
           gec_gold_in_characters(&set->gold, arena, &set->gold, err);
}
