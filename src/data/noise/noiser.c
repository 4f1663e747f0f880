#include "data/noise/noiser.h"

#include <math.h>
#include <string.h>

#include "base/weighted_sample.h"
#include "data/noise/edit_table.h"
#include "data/noise/neighbours.h"
#include "data/noise/word_forms.h"

struct GecNoiser {
    GecNoiseSettings settings;
    double share_totals[GEC_N_NOISE_KINDS];
    GecInventory inventory;
    const GecEditTable *table;       // NULL if its share is 0
    const GecNeighbours *neighbours; // likewise
    const GecWordForms *forms;       // likewise
};

// A sentence on its way. A word that was dropped may linger as "".
typedef struct {
    const GecNoiser *noiser;
    GecWords words;
    GecRandom random;
    GecArena *arena;
    GecError *err;
} Draft;

// What befalls a word or a character.
typedef enum { SLIP_REPLACE, SLIP_DELETE, SLIP_INSERT, SLIP_SWAP, N_SLIPS } Slip;

static const double CONFUSION_SLIP_TOTALS[N_SLIPS] = {0.7, 0.8, 0.9, 1}; // Grundkiewicz et al. 2019

static bool happens(Draft *draft, double chance)
{
    return gec_draw_uniform(&draft->random) < chance;
}

static void swap_with_next(GecWords words, size_t index)
{
    if (index + 1 >= words.count)
        return;
    const char *word = words.items[index];
    words.items[index] = words.items[index + 1];
    words.items[index + 1] = word;
}

static const char *skip_characters(const char *text, int count)
{
    while (count-- > 0)
        gec_utf8_next(&text);
    return text;
}

// Other than the character from `start` to `end`, unless the language has hardly another.
static const char *draw_other_letter(Draft *draft, const char *start, const char *end)
{
    const char *letter;
    int n_tries = 8;
    do
        letter = gec_frequency_list_sample(draft->noiser->inventory.letters, &draft->random);
    while (strncmp(letter, start, end - start) == 0 && --n_tries);
    return letter;
}

static bool mistype(Draft *draft, size_t index, int place, Slip slip)
{
    const GecInventory *inventory = &draft->noiser->inventory;
    const char *word = draft->words.items[index];
    if (slip == SLIP_SWAP && !*skip_characters(word, place + 1)) { // nothing follows it in the word
        if (place == 0 && inventory->is_in_characters)
            swap_with_next(draft->words, index);
        if (place-- == 0)
            return true;
    }
    const char *start = skip_characters(word, place), *end = skip_characters(start, 1);
    char typed[16] = "";
    if (slip == SLIP_REPLACE) {
        stpcpy(typed, draw_other_letter(draft, start, end));
    } else if (slip == SLIP_INSERT) {
        stpcpy(stpcpy(typed, gec_frequency_list_sample(inventory->letters, &draft->random)),
               inventory->is_in_characters ? " " : "");
        end = start;
    } else if (slip == SLIP_SWAP) {
        const char *next = end;
        end = skip_characters(next, 1);
        memcpy(mempcpy(typed, next, end - next), start, next - start);
    }
    return (draft->words.items[index] = gec_arena_printf(draft->arena, draft->err, "%.*s%s%s",
                                                         (int)(start - word), word, typed, end));
}

// From the end, so that one slip moves no character that is still to come.
static bool misspell(Draft *draft)
{
    enum { MAX_WORD_BYTES = 256 }; // each slip copies its word
    for (size_t i = draft->words.count; i-- > 0;) {
        const char *word = draft->words.items[i];
        if (strlen(word) > MAX_WORD_BYTES || strcmp(word, GEC_MASK_WORD) == 0)
            continue;
        for (int place = (int)gec_count_characters(word); place-- > 0;)
            if (happens(draft, draft->noiser->settings.spelling) &&
                !mistype(draft, i, place, (Slip)gec_draw_below(&draft->random, N_SLIPS)))
                return false;
    }
    return true;
}

static Slip draw_confusion_slip(Draft *draft)
{
    return (Slip)gec_weighted_sample(CONFUSION_SLIP_TOTALS, N_SLIPS, &draft->random);
}

static const char *draw_neighbour(Draft *draft, const char *word)
{
    const char *set[GEC_MAX_NEIGHBOURS];
    size_t count = gec_neighbours_find(draft->noiser->neighbours, word, set);
    return count ? set[gec_draw_below(&draft->random, count)] : word;
}

// Returns the clean words, and leaves the draft empty, with room for twice as many.
static bool start_over(Draft *draft, GecWords *clean)
{
    *clean = draft->words;
    draft->words = (GecWords){GEC_NEW(draft->arena, const char *, 2 * clean->count, draft->err), 0};
    return draft->words.items;
}

static void write_word(Draft *draft, const char *word)
{
    draft->words.items[draft->words.count++] = word;
}

static void write_any_word(Draft *draft)
{
    write_word(draft, gec_frequency_list_sample(draft->noiser->inventory.words, &draft->random));
}

static bool confuse(Draft *draft)
{
    const GecNoiseSettings *settings = &draft->noiser->settings;
    GecWords clean;
    if (!start_over(draft, &clean))
        return false;
    double share = settings->confusion_rate + settings->confusion_spread * gec_draw_normal(&draft->random);
    double n_picks = round(fmin(fmax(share, 0), 1) * (double)clean.count);
    for (size_t i = 0; i < clean.count; i++) {
        Slip slip =
            happens(draft, n_picks / (double)(clean.count - i)) ? draw_confusion_slip(draft) : N_SLIPS;
        n_picks -= slip != N_SLIPS;
        if (slip == SLIP_SWAP)
            swap_with_next(clean, i);
        if (slip != SLIP_DELETE)
            write_word(draft, slip == SLIP_REPLACE ? draw_neighbour(draft, clean.items[i]) : clean.items[i]);
        if (slip == SLIP_INSERT)
            write_any_word(draft);
    }
    for (size_t i = draft->words.count; i-- > 0;) {
        const char *word = draft->words.items[i];
        if (!happens(draft, settings->confusion_spelling) || !gec_has_letter(word))
            continue;
        int place = (int)gec_draw_below(&draft->random, gec_count_characters(word));
        if (!mistype(draft, i, place, draw_confusion_slip(draft)))
            return false;
    }
    return true;
}

static bool add_direct_noise(Draft *draft)
{
    const GecNoiseSettings *settings = &draft->noiser->settings;
    double masked = settings->direct_mask, deleted = masked + settings->direct_delete;
    GecWords clean;
    if (!start_over(draft, &clean))
        return false;
    for (size_t i = 0; i < clean.count; i++) {
        double lot = gec_draw_uniform(&draft->random);
        if (lot < masked || lot >= deleted)
            write_word(draft, lot < masked ? GEC_MASK_WORD : clean.items[i]);
        if (lot >= deleted && lot < deleted + settings->direct_insert)
            write_any_word(draft);
    }
    return true;
}

static GecNoiseKind pick(const GecNoiser *noiser, GecRandom *random)
{
    GecNoiseKind generator =
        (GecNoiseKind)gec_weighted_sample(noiser->share_totals, GEC_N_NOISE_KINDS, random);
    return noiser->settings.shares[generator] > 0 ? generator : GEC_N_NOISE_KINDS;
}

GecNoiseKind gec_noiser_pick(const GecNoiser *noiser, uint64_t key)
{
    return pick(noiser, &(GecRandom){.key = key});
}

// Slips leave words that are empty, or in a text of characters are two.
static bool cut_again(Draft *draft)
{
    const char *joined = gec_words_join(draft->words, draft->arena, draft->err);
    return joined && gec_words_split(joined, draft->arena, &draft->words, draft->err);
}

static bool generate(Draft *draft)
{
    const GecNoiser *noiser = draft->noiser;
    switch (pick(noiser, &draft->random)) {
    case GEC_NOISE_EDIT_TABLE:
        return gec_edit_table_apply(noiser->table, noiser->settings.edit_scale, &draft->words, &draft->random,
                                    draft->arena, draft->err);
    case GEC_NOISE_CONFUSION:
        return confuse(draft) && cut_again(draft);
    case GEC_NOISE_DIRECT:
        return add_direct_noise(draft);
    default:
        return true;
    }
}

static bool change_forms(Draft *draft)
{
    const GecNoiser *noiser = draft->noiser;
    return !noiser->forms || (gec_word_forms_apply(noiser->forms, noiser->settings.form_scale, draft->words,
                                                   &draft->random, draft->arena, draft->err) &&
                              cut_again(draft));
}

const char *gec_noiser_apply(const GecNoiser *noiser, uint64_t key, const char *text, GecArena *arena,
                             GecError *err)
{
    Draft draft = {.noiser = noiser, .random = {.key = key}, .arena = arena, .err = err};
    if (!gec_words_split(text, arena, &draft.words, err) || !generate(&draft) || !change_forms(&draft) ||
        !misspell(&draft) || !cut_again(&draft))
        return NULL;
    return draft.words.count ? gec_words_join(draft.words, arena, err) : text;
}

bool gec_noise_settings_check(const GecNoiseSettings *settings, GecError *err)
{
    double sum = settings->direct_mask + settings->direct_delete + settings->direct_insert;
    return sum <= 1 + 1e-9 ||
           gec_fail(err, "direct_mask, direct_delete and direct_insert add up to %g, which is over 1", sum);
}

static bool take_inventory(GecNoiser *noiser, GecPairs pairs, GecWords sample, GecArena *arena, GecError *err)
{
    GecArena *scratch = gec_arena_new(err);
    size_t count = pairs.count + sample.count;
    const char **sentences = scratch ? GEC_NEW(scratch, const char *, count, err) : NULL;
    for (size_t i = 0; sentences && i < count; i++)
        sentences[i] = i < pairs.count ? pairs.items[i].target : sample.items[i - pairs.count];
    bool ok = sentences && gec_inventory_take((GecWords){sentences, count}, arena, &noiser->inventory, err);
    gec_arena_free(scratch);
    return ok;
}

const GecNoiser *gec_noiser_new(const GecNoiseSettings *settings, GecPairs pairs, GecWords sample,
                                GecArena *arena, GecError *err)
{
    GecNoiser *noiser = gec_noise_settings_check(settings, err) ? GEC_NEW(arena, GecNoiser, 1, err) : NULL;
    if (!noiser || !take_inventory(noiser, pairs, sample, arena, err))
        return NULL;
    noiser->settings = *settings;
    for (int i = 0; i < GEC_N_NOISE_KINDS; i++)
        noiser->share_totals[i] = settings->shares[i] + (i ? noiser->share_totals[i - 1] : 0);
    bool ok = (settings->shares[GEC_NOISE_EDIT_TABLE] == 0 ||
               (noiser->table = gec_edit_table_learn(pairs, arena, err))) &&
              (settings->form_scale == 0 || (noiser->forms = gec_word_forms_learn(pairs, arena, err))) &&
              (settings->shares[GEC_NOISE_CONFUSION] == 0 ||
               (noiser->neighbours = gec_neighbours_index(noiser->inventory.words, arena, err)));
    return ok ? noiser : NULL;
}

size_t gec_noiser_count_rules(const GecNoiser *noiser)
{
    return noiser->table ? gec_edit_table_size(noiser->table) : 0;
}
