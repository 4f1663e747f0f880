#include "report/systems.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "base/json.h"
#include "base/name.h"
#include "base/tally.h"

static const json_int_t ALL = LLONG_MAX;

// Whether the key can change a score. The corpora's contents stand in for data.root.
static bool matters(const char *section, const char *key)
{
    static const char *const IDLE[][2] = {{"run", "dir"},
                                          {"run", "seed"},
                                          {"run", "device"},
                                          {"run", "threads"},
                                          {"run", "checkpoint_minutes"},
                                          {"data", "root"},
                                          {"eval", "timed_sentences"}};
    for (size_t i = 0; i < GEC_COUNT(IDLE); i++)
        if (strcmp(section, IDLE[i][0]) == 0 && strcmp(key, IDLE[i][1]) == 0)
            return false;
    return strcmp(section, "analysis") != 0;
}

// All that can change a run's scores, but its seed. A switch that an earlier release lacked was off.
static char *describe_settings(const GecResults *results, GecError *err)
{
    const char *section, *key;
    json_t *all = json_object(), *keys, *value;
    bool ok = all;
    json_object_foreach (results->config, section, keys)
        json_object_foreach (keys, key, value)
            if (matters(section, key) && !json_is_false(value))
                ok = ok && json_object_set(all, gec_name("%s.%s", section, key).text, value) == 0;
    for (size_t i = 0; ok && i < results->corpora.count; i++)
        ok = json_object_set_new(all, gec_name("%zu", i).text,
                                 json_string(results->corpora.items[i].digest)) == 0;
    char *text = ok || gec_fail(err, "out of memory")
                     ? gec_json_encode(all, JSON_SORT_KEYS | JSON_COMPACT, err)
                     : NULL;
    json_decref(all);
    return text;
}

// Runs with equal settings are one system, but a seed that comes again goes to the next. `seeds` counts the
// runs of each seed, and `groups` has an entry for each system.
static bool find_place(GecTally *seeds, GecTally *groups, const GecResults *results, GecArena *arena,
                       size_t *place, GecError *err)
{
    char *text = describe_settings(results, err);
    GecHasher *hasher = text ? gec_hasher_new(err) : NULL;
    if (hasher)
        gec_hasher_add_text(hasher, text);
    free(text);
    if (!hasher)
        return false;
    GecDigest settings = gec_hasher_finish(hasher);
    double seed = gec_json_number(json_object_get(results->config, "run"), "seed");
    GecTallied *alike = gec_tally_enter(seeds, gec_name("%s %.0f", settings.hex, seed).text, arena, err);
    const GecTallied *group =
        alike ? gec_tally_enter(groups, gec_name("%s %zu", settings.hex, alike->count++).text, arena, err)
              : NULL;
    *place = group ? group - groups->entries.items : 0;
    return group;
}

// Adds `opening` and the names of the corpora with that role that were, or were not, used, and
// how many sentences they have, up to `limit`.
static const char *add_corpora(const char *text, const char *opening, GecCorpusListings corpora,
                               const char *role, bool were_used, json_int_t limit, GecArena *arena,
                               GecError *err)
{
    json_int_t n_sentences = 0;
    for (size_t i = 0; text && i < corpora.count; i++) {
        const GecCorpusListing *corpus = &corpora.items[i];
        if (strcmp(corpus->role, role) != 0 || corpus->used != were_used)
            continue;
        text = gec_arena_printf(arena, err, "%s%s%s", text, opening, gec_corpus_short_name(corpus->path));
        n_sentences += GEC_MIN(GEC_MAX(corpus->sentences, 0), INT_MAX);
        opening = ", ";
    }
    return text && n_sentences
               ? gec_arena_printf(arena, err, "%s (%lld sentences)", text, GEC_MIN(n_sentences, limit))
               : text;
}

static bool describe(GecSystem *system, const GecResults *results, GecArena *arena, GecError *err)
{
    GecCorpusListings corpora = results->corpora;
    system->config = system->label = results->name;
    system->n_models = results->models.count;
    const char *data = add_corpora("", "", corpora, "train", true, ALL, arena, err);
    const json_t *config = results->config;
    for (char round[] = "train.2"; json_object_get(config, round); round[sizeof round - 2]++)
        data = add_corpora(data, "; then ", corpora, round, true, ALL, arena, err);
    const char *init = gec_json_text(json_object_get(config, "model"), "init");
    if (data && *init)
        data = gec_arena_printf(arena, err, "%s; starting from %s", data, init);
    const json_t *limit = json_object_get(json_object_get(config, "pseudo"), "max_sentences");
    if (results->pretrain)
        data = add_corpora(data, "; pseudo-data from ", corpora, "clean", true,
                           json_is_integer(limit) ? json_integer_value(limit) : ALL, arena, err);
    else
        data = add_corpora(data, "; no pseudo-data, for lack of ", corpora, "clean", false, ALL, arena, err);
    system->data = add_corpora(data, "; without ", corpora, "train", false, ALL, arena, err);
    return system->data;
}

bool gec_systems_group(const GecFinishedRun *runs, size_t n_runs, GecArena *arena, GecSystems *systems,
                       GecError *err)
{
    *systems = (GecSystems){0};
    GecTally seeds = {0}, groups = {0}, names = {0};
    for (const GecFinishedRun *run = runs; run < runs + n_runs; run++) {
        size_t place;
        if (!find_place(&seeds, &groups, &run->results, arena, &place, err))
            return false;
        GecSystem *system = place < systems->count ? &systems->items[place] : GEC_PUSH(arena, systems, err);
        if (!system || (!system->runs.count && !describe(system, &run->results, arena, err)))
            return false;
        GecSeededRun *seeded = GEC_PUSH(arena, &system->runs, err);
        if (!seeded || !gec_scored_sets(&run->results, arena, &seeded->sets, err))
            return false;
        seeded->run = run;
    }
    for (size_t i = 0; i < systems->count; i++)
        if (!gec_tally_count(&names, systems->items[i].config, arena, err))
            return false;
    for (size_t i = 0; i < systems->count; i++)
        if (gec_tally_find(&names, systems->items[i].config)->count > 1)
            systems->items[i].label = systems->items[i].runs.items[0].run->folder;
    return true;
}
