#include "report/systems.h"

#include <limits.h>
#include <string.h>

#include "base/json.h"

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

static bool has_settings_of(const json_t *config, json_t *other)
{
    const char *section, *key;
    json_t *keys, *value;
    json_object_foreach (other, section, keys)
        json_object_foreach (keys, key, value) {
            const json_t *own = json_object_get(json_object_get(config, section), key);
            // A switch that an earlier release lacked was off.
            if (matters(section, key) && !json_equal(value, own ? own : json_false()))
                return false;
        }
    return true;
}

static bool differs_only_in_seed(const GecResults *a, const GecResults *b)
{
    bool is_alike = has_settings_of(a->config, b->config) && has_settings_of(b->config, a->config) &&
                    a->corpora.count == b->corpora.count;
    for (size_t i = 0; is_alike && i < a->corpora.count; i++)
        is_alike = strcmp(a->corpora.items[i].digest, b->corpora.items[i].digest) == 0;
    return is_alike && gec_json_number(json_object_get(a->config, "run"), "seed") !=
                           gec_json_number(json_object_get(b->config, "run"), "seed");
}

static bool belongs(const GecSystem *system, const GecResults *results)
{
    for (size_t i = 0; i < system->runs.count; i++)
        if (!differs_only_in_seed(&system->runs.items[i].run->results, results))
            return false;
    return true;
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
    for (const GecFinishedRun *run = runs; run < runs + n_runs; run++) {
        size_t place = 0;
        while (place < systems->count && !belongs(&systems->items[place], &run->results))
            place++;
        GecSystem *system = place < systems->count ? &systems->items[place] : GEC_PUSH(arena, systems, err);
        if (!system || (!system->runs.count && !describe(system, &run->results, arena, err)))
            return false;
        GecSeededRun *seeded = GEC_PUSH(arena, &system->runs, err);
        if (!seeded || !gec_scored_sets(&run->results, arena, &seeded->sets, err))
            return false;
        seeded->run = run;
    }
    for (size_t i = 0; i < systems->count; i++)
        for (size_t j = 0; j < systems->count; j++)
            if (i != j && strcmp(systems->items[i].config, systems->items[j].config) == 0)
                systems->items[i].label = systems->items[i].runs.items[0].run->folder;
    return true;
}
