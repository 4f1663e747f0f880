#include "data/noise/inventory.h"

#include <stdlib.h>
#include <string.h>
#include <unicode/uchar.h>

#include "base/tally.h"
#include "base/weighted_sample.h"

static bool is_letter(int32_t code_point)
{
    return U_GET_GC_MASK(code_point) & (U_GC_L_MASK | U_GC_MN_MASK | U_GC_MC_MASK); // vowel signs are marks
}

bool gec_has_letter(const char *word)
{
    while (*word)
        if (is_letter(gec_utf8_next(&word)))
            return true;
    return false;
}

static bool count_words(GecWords sentences, GecTally *words, GecArena *arena, GecError *err)
{
    GecArena *scratch = gec_arena_new(err);
    bool ok = scratch;
    for (size_t i = 0; ok && i < sentences.count; i++, gec_arena_reset(scratch)) {
        GecWords split;
        ok = gec_words_split(sentences.items[i], scratch, &split, err);
        for (size_t j = 0; ok && j < split.count; j++)
            ok = gec_tally_count(words, split.items[j], arena, err);
    }
    gec_arena_free(scratch);
    return ok;
}

static bool count_letters(GecTallied word, GecTally *letters, GecArena *arena, GecError *err)
{
    for (const char *start = word.text, *end = start; *start; start = end) {
        if (!is_letter(gec_utf8_next(&end)))
            continue;
        char letter[5] = {0};
        GecTallied *entry = gec_tally_enter(letters, memcpy(letter, start, end - start), arena, err);
        if (!entry)
            return false;
        entry->count += word.count;
    }
    return true;
}

static int by_frequency(const void *a, const void *b)
{
    const GecTallied *first = a, *second = b;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return strcmp(first->text, second->text);
}

// The tally cannot be searched afterwards.
static bool fill_stock(GecTally *tally, GecArena *arena, GecFrequencyList *stock, GecError *err)
{
    GecTallied *entries = tally->entries.items;
    if (!tally->entries.count)
        return gec_fail(err, "the text has no letters to make noise of");
    qsort(entries, tally->entries.count, sizeof *entries, by_frequency);
    stock->count = GEC_MIN(tally->entries.count, GEC_MAX_INVENTORY);
    bool ok = (stock->items = GEC_NEW(arena, const char *, stock->count, err)) &&
              (stock->totals = GEC_NEW(arena, double, stock->count, err));
    for (size_t i = 0; ok && i < stock->count; i++) {
        ok = (stock->items[i] = gec_arena_strndup(arena, entries[i].text, strlen(entries[i].text), err));
        stock->totals[i] = (double)entries[i].count + (i ? stock->totals[i - 1] : 0);
    }
    return ok;
}

bool gec_inventory_take(GecWords sentences, GecArena *arena, GecInventory *inventory, GecError *err)
{
    GecArena *scratch = gec_arena_new(err);
    GecTally words = {0}, letters = {0};
    size_t n_words = 0, n_lone_letters = 0;
    bool ok = scratch && count_words(sentences, &words, scratch, err);
    for (size_t i = 0; ok && i < words.entries.count; i++) {
        GecTallied word = words.entries.items[i];
        const char *rest = word.text;
        n_words += gec_has_letter(word.text) ? word.count : 0;
        n_lone_letters += is_letter(gec_utf8_next(&rest)) && !*rest ? word.count : 0;
        ok = count_letters(word, &letters, scratch, err);
    }
    inventory->is_in_characters = 10 * n_lone_letters > 9 * n_words;
    ok = ok && fill_stock(&letters, arena, &inventory->letters, err) &&
         fill_stock(&words, arena, &inventory->words, err);
    gec_arena_free(scratch);
    return ok;
}

const char *gec_frequency_list_sample(GecFrequencyList stock, GecRandom *random)
{
    return stock.items[gec_weighted_sample(stock.totals, stock.count, random)];
}
