#include "data/noise/maskgec.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/utf8.h"
#include "base/weighted_sample.h"
#include "data/noise/pinyin.h"

typedef struct {
    int32_t id;
    const char *syllable; // "" unless the piece is one Chinese character
    double count;
} Piece;

typedef struct {
    int place, first, end; // among the sorted pieces: its own, and those that sound the same
} Sound;

struct GecMasker {
    GecMaskSettings settings;
    int n_pieces;
    Piece *pieces;  // by syllable
    double *totals; // of their counts
    Sound *sounds;  // by id
};

static bool has_homophones(const GecMaskSettings *settings)
{
    return settings->scheme == GEC_MASK_HOMOPHONE || settings->scheme == GEC_MASK_MIXED;
}

bool gec_mask_settings_check(const GecMaskSettings *settings, GecError *err)
{
    return !has_homophones(settings) || (settings->unihan && gec_file_exists(settings->unihan)) ||
           gec_fail(err,
                    "homophones need %s, which is missing; install Debian's unicode-data, or set "
                    "masking.unihan or another masking.scheme",
                    settings->unihan ? settings->unihan : "Unihan_Readings.txt");
}

static bool find_syllables(GecMasker *masker, const GecVocab *vocab, GecArena *arena, GecError *err)
{
    GecArena *scratch = gec_arena_new(err);
    GecPinyin readings;
    bool ok = scratch && gec_pinyin_read(masker->settings.unihan, scratch, &readings, err);
    for (int32_t id = GEC_N_SPECIAL_IDS; ok && id < masker->n_pieces; id++) {
        const char *text = gec_vocab_decode(vocab, (GecIds){&id, 1}, scratch, err);
        if (!(ok = text))
            break;
        text += strspn(text, " ");
        const char *syllable = gec_pinyin_find(readings, gec_utf8_next(&text));
        if (syllable && gec_is_blank(text))
            ok = (masker->pieces[id].syllable = gec_arena_printf(arena, err, "%s", syllable));
    }
    gec_arena_free(scratch);
    return ok;
}

static int by_syllable(const void *a, const void *b)
{
    const Piece *first = a, *second = b;
    int order = strcmp(first->syllable, second->syllable);
    return order ? order : first->id - second->id;
}

static void group_by_sound(GecMasker *masker)
{
    const Piece *pieces = masker->pieces;
    qsort(masker->pieces, masker->n_pieces, sizeof *pieces, by_syllable);
    for (int i = 0, first = 0, end = 0; i < masker->n_pieces; i++) {
        if (i == end)
            for (first = end++; end < masker->n_pieces && *pieces[i].syllable &&
                                strcmp(pieces[end].syllable, pieces[i].syllable) == 0;)
                end++;
        masker->sounds[pieces[i].id] = (Sound){i, first, end};
        masker->totals[i] = pieces[i].count + (i ? masker->totals[i - 1] : 0);
    }
}

const GecMasker *gec_masker_new(const GecMaskSettings *settings, const GecVocab *vocab,
                                const GecExample *examples, size_t n_examples, GecArena *arena, GecError *err)
{
    int n_pieces = gec_vocab_size(vocab);
    GecMasker *masker = gec_mask_settings_check(settings, err) ? GEC_NEW(arena, GecMasker, 1, err) : NULL;
    if (!masker || !(masker->pieces = GEC_NEW(arena, Piece, n_pieces, err)) ||
        !(masker->totals = GEC_NEW(arena, double, n_pieces, err)) ||
        !(masker->sounds = GEC_NEW(arena, Sound, n_pieces, err)))
        return NULL;
    masker->settings = *settings;
    masker->n_pieces = n_pieces;
    for (int32_t id = 0; id < n_pieces; id++)
        masker->pieces[id] = (Piece){id, "", 0};
    for (const GecExample *example = examples; example < examples + n_examples; example++)
        for (int i = 0; i < example->target.count; i++)
            masker->pieces[example->target.items[i]].count += example->target.items[i] >= GEC_N_SPECIAL_IDS;
    if (has_homophones(settings) && !find_syllables(masker, vocab, arena, err))
        return NULL;
    group_by_sound(masker);
    return masker;
}

static int32_t draw_homophone(const GecMasker *masker, int32_t id, GecRandom *random)
{
    Sound sound = masker->sounds[id];
    const double *totals = masker->totals;
    double before = sound.first ? totals[sound.first - 1] : 0, own = masker->pieces[sound.place].count;
    double others = totals[sound.end - 1] - before - own;
    if (others == 0)
        return id;
    double ticket = before + (double)gec_draw_below(random, (size_t)others);
    if (ticket >= totals[sound.place] - own)
        ticket += own;
    return masker->pieces[gec_weighted_find(totals, masker->n_pieces, ticket)].id;
}

static int32_t replace(const GecMasker *masker, GecMaskScheme scheme, int32_t id, GecRandom *random)
{
    switch (scheme) {
    case GEC_MASK_PADDING:
        return GEC_ID_MASK;
    case GEC_MASK_RANDOM:
        return GEC_N_SPECIAL_IDS + (int32_t)gec_draw_below(random, masker->n_pieces - GEC_N_SPECIAL_IDS);
    case GEC_MASK_FREQUENCY:
        return masker->pieces[gec_weighted_sample(masker->totals, masker->n_pieces, random)].id;
    case GEC_MASK_HOMOPHONE:
        return draw_homophone(masker, id, random);
    default:
        return id;
    }
}

void gec_mask_source(const GecMasker *masker, uint64_t key, GecIds source, int32_t *masked)
{
    GecRandom random = {.key = key};
    GecMaskScheme scheme = masker->settings.scheme;
    if (scheme == GEC_MASK_MIXED) // drawn again, it stands for no change
        scheme = (GecMaskScheme)gec_draw_below(&random, GEC_MASK_MIXED + 1);
    for (int i = 0; i < source.count; i++) {
        int32_t id = source.items[i];
        bool is_picked = id >= GEC_N_SPECIAL_IDS && gec_draw_uniform(&random) < masker->settings.rate;
        masked[i] = is_picked ? replace(masker, scheme, id, &random) : id;
    }
}
