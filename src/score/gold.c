#include "score/gold.h"

bool gec_block_add_correction(GecM2Block *block, int number, GecWords corrected,
                              const GecAnnotator *annotator, GecArena *scratch, GecArena *arena,
                              GecError *err)
{
    GecTypedEdits edits;
    if (!gec_annotate(annotator, block->source, corrected, scratch, &edits, err))
        return false;
    for (size_t i = 0; i < edits.count; i++) {
        const GecTypedEdit *found = &edits.items[i];
        GecWords words = {corrected.items + found->corrected_start,
                          found->corrected_end - found->corrected_start};
        GecM2Edit edit = {.start = (int)found->start,
                          .end = (int)found->end,
                          .type = gec_arena_printf(arena, err, "%s", found->type),
                          .correction = gec_words_join(words, arena, err),
                          .annotator = number,
                          .line = block->line};
        if (!edit.type || !edit.correction || !gec_m2_add_edit(block, edit, arena, err))
            return false;
    }
    GecM2Edit noop = {-1, -1, "noop", "-NONE-", number, .line = block->line};
    return edits.count || gec_m2_add_edit(block, noop, arena, err);
}

static bool extract_block(const GecReference *reference, GecLanguage language, const GecAnnotator *annotator,
                          GecArena *scratch, GecArena *arena, GecM2Block *block, GecError *err)
{
    block->is_unannotated = !reference->corrections.count;
    bool ok = gec_language_split(language, reference->source, arena, &block->source, err);
    for (size_t r = 0; ok && r < reference->corrections.count; r++) {
        GecWords corrected;
        gec_arena_reset(scratch);
        ok = gec_language_split(language, reference->corrections.items[r], scratch, &corrected, err) &&
             gec_block_add_correction(block, (int)r, corrected, annotator, scratch, arena, err);
    }
    return ok;
}

bool gec_gold_extract(GecReferences references, GecLanguage language, GecArena *arena, GecM2 *gold,
                      GecError *err)
{
    GecArena *scratch = gec_arena_new(err);
    GecAnnotator *annotator = scratch ? gec_annotator_open(language, err) : NULL;
    bool ok = annotator;
    for (size_t i = 0; ok && i < references.count; i++)
        ok = extract_block(&references.items[i], language, annotator, scratch, arena, &gold->blocks.items[i],
                           err) ||
             gec_fail_within(err, "%s:%zu", gold->name, references.items[i].line);
    gec_annotator_close(annotator);
    gec_arena_free(scratch);
    return ok;
}

bool gec_gold_is_in_characters(const GecM2 *gold)
{
    for (size_t i = 0; i < gold->blocks.count; i++) {
        GecWords source = gold->blocks.items[i].source;
        for (size_t k = 0; k < source.count; k++) {
            const char *rest = source.items[k];
            gec_utf8_next(&rest);
            if (*rest)
                return false;
        }
    }
    return true;
}

static bool split_into_characters(GecWords words, GecArena *arena, GecWords *characters, GecError *err)
{
    const char *text = gec_words_join(words, arena, err);
    return text && gec_language_split(GEC_LANGUAGE_CHARACTERS, text, arena, characters, err);
}

static bool keep_applicable_edits(const GecM2Block *block, GecArena *arena, GecM2Block *kept, GecError *err)
{
    *kept = (GecM2Block){.source = block->source, .line = block->line};
    for (size_t i = 0; i < block->edits.count; i++) {
        const GecM2Edit *edit = &block->edits.items[i];
        bool is_applicable = gec_m2_span_fits(block, edit);
        for (size_t k = 0; is_applicable && k < kept->edits.count; k++)
            is_applicable = !gec_m2_edits_overlap(edit, &kept->edits.items[k]);
        if (is_applicable && !gec_m2_add_edit(kept, *edit, arena, err))
            return false;
    }
    return true;
}

static bool convert_block(const GecM2 *gold, size_t index, const GecAnnotator *annotator, GecArena *scratch,
                          GecArena *arena, GecM2Block *converted, GecError *err)
{
    const GecM2Block *block = &gold->blocks.items[index];
    GecM2Block kept;
    GecM2Annotators numbers;
    converted->line = block->line;
    if (!split_into_characters(block->source, arena, &converted->source, err) ||
        !keep_applicable_edits(block, scratch, &kept, err) ||
        !gec_m2_annotators(block, scratch, &numbers, err))
        return false;
    for (size_t i = 0; i < numbers.count; i++) {
        GecWords words, characters;
        if (!gec_m2_apply(&kept, numbers.items[i], gold->name, scratch, &words, err) ||
            !split_into_characters(words, scratch, &characters, err))
            return false;
        if (!gec_block_add_correction(converted, numbers.items[i], characters, annotator, scratch, arena,
                                      err))
            return gec_fail_within(err, "%s:%zu", gold->name, block->line);
    }
    return true;
}

bool gec_gold_in_characters(const GecM2 *gold, GecArena *arena, GecM2 *in_characters, GecError *err)
{
    if (gec_gold_is_in_characters(gold)) {
        *in_characters = *gold;
        return true;
    }
    GecM2Block *blocks = GEC_NEW(arena, GecM2Block, gold->blocks.count, err);
    GecArena *scratch = blocks ? gec_arena_new(err) : NULL;
    GecAnnotator *annotator = scratch ? gec_annotator_open(GEC_LANGUAGE_CHARACTERS, err) : NULL;
    bool ok = annotator;
    for (size_t i = 0; ok && i < gold->blocks.count; i++) {
        gec_arena_reset(scratch);
        ok = convert_block(gold, i, annotator, scratch, arena, &blocks[i], err);
    }
    gec_annotator_close(annotator);
    gec_arena_free(scratch);
    *in_characters = (GecM2){gold->name, .blocks = {blocks, gold->blocks.count, gold->blocks.count}};
    return ok;
}
