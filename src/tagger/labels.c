#include "tagger/labels.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/edit_distance.h"
#include "base/name.h"
#include "score/pair_edits.h"
#include "tagger/tagged.h"
#include "tagger/verb_forms.h"
#include "text/letter_case.h"

// In characters. Short words are learnt whole, so that "their" has one tag whatever it replaces.
enum { MIN_STEM = 3, MAX_ENDING = 4, MIN_INFLECTED = 6, MAX_COMPARED = 32 };

typedef struct {
    const GecLabeller *labeller;
    GecArena *arena;
    GecError *err;
    bool has_failed;
} Job;

static bool gives(Job *job, const char *tag, const char *word, const char *target)
{
    if (!job->labeller->takes_any_tag && gec_tag_id(job->labeller->set, tag) < 0)
        return false;
    const char *result = gec_tag_apply(job->labeller->set, tag, word, job->arena, job->err);
    job->has_failed |= !result;
    return result && strcmp(result, target) == 0;
}

static const char *make_tag(Job *job, const char *prefix, const char *operand)
{
    const char *tag = gec_arena_printf(job->arena, job->err, "%s%s", prefix, operand);
    job->has_failed |= !tag;
    return tag;
}

// Empty unless the words differ just in their endings.
static GecName ending_tag(const char *word, const char *target)
{
    size_t n_stem = gec_skip_common_start(&word, &target);
    size_t n_ending = GEC_MAX(gec_count_characters(word), gec_count_characters(target));
    return n_stem >= MIN_STEM && n_ending <= MAX_ENDING && n_stem + n_ending >= MIN_INFLECTED
               ? gec_name(GEC_TAG_ENDING "%s_%s", word, target)
               : (GecName){0};
}

// Empty unless they are forms of one verb.
static GecName verb_tag(Job *job, const char *word, const char *target)
{
    for (int from = 0; from < GEC_N_VERB_FORMS; from++)
        for (int to = 0; to < GEC_N_VERB_FORMS; to++) {
            GecName tag = gec_name(GEC_TAG_VERB "%s_%s", gec_verb_form_names[from], gec_verb_form_names[to]);
            if (gives(job, tag.text, word, target))
                return tag;
        }
    return (GecName){0};
}

// The most general tag that turns `word` into `target`.
static const char *replacement_tag(Job *job, const char *word, const char *target)
{
    for (const char *const *tag = gec_plain_transforms; *tag; tag++)
        if (gives(job, *tag, word, target) && (!strstr(*tag, "SINGULAR") || word[strlen(target)] == 's'))
            return *tag;
    GecName verb = verb_tag(job, word, target);
    if (*verb.text)
        return make_tag(job, verb.text, "");
    if (gives(job, GEC_TAG_SPELL, word, target))
        return GEC_TAG_SPELL;
    GecName ending = ending_tag(word, target);
    return *ending.text && gives(job, ending.text, word, target) ? make_tag(job, ending.text, "")
                                                                 : make_tag(job, GEC_TAG_REPLACE, target);
}

static size_t read_characters(const char *word, int32_t characters[MAX_COMPARED])
{
    size_t count = 0;
    while (*word && count < MAX_COMPARED)
        characters[count++] = gec_utf8_next(&word);
    return count;
}

// Always less than the 2 of a deletion and an insertion.
static float substitution_cost(Job *job, const char *word, const char *target)
{
    if (strcasecmp(word, target) == 0)
        return strcmp(word, target) == 0 ? 0 : 0.1f;
    if (*verb_tag(job, word, target).text)
        return 0.5f;
    int32_t a[MAX_COMPARED], b[MAX_COMPARED];
    uint32_t row[MAX_COMPARED + 1];
    size_t n_a = read_characters(word, a), n_b = read_characters(target, b);
    return 0.6f + (float)gec_edit_distance(a, n_a, b, n_b, 1, row) / (float)GEC_MAX(n_a, n_b);
}

static void append(Job *job, GecWordLabel *label, const char *word)
{
    if (!label->later)
        *(label->tag ? &label->later : &label->tag) = make_tag(job, GEC_TAG_APPEND, word);
}

// Here and below, labels[0] is that of the word before the edit.
static void label_aligned(Job *job, GecWords old, GecWords new, GecWordLabel *labels)
{
    size_t width = new.count + 1;
    float *rest = GEC_NEW(job->arena, float, (old.count + 1) * width, job->err); // the cost from i and j on
    if (!rest) {
        job->has_failed = true;
        return;
    }
    for (size_t i = old.count + 1; i-- > 0;)
        for (size_t j = width; j-- > 0;) {
            float *cell = &rest[i * width + j];
            *cell = i == old.count || j == new.count
                        ? (float)(old.count - i + new.count - j)
                        : fminf(substitution_cost(job, old.items[i], new.items[j]) + cell[width + 1],
                                1 + fminf(cell[width], cell[1]));
        }
    for (size_t i = 0, j = 0; i < old.count || j < new.count;) {
        const float *cell = &rest[i * width + j];
        if (j == new.count || (i < old.count && *cell == 1 + cell[width])) {
            labels[++i].tag = GEC_TAG_DELETE;
        } else if (i == old.count || *cell == 1 + cell[1]) {
            append(job, &labels[i], new.items[j++]);
        } else {
            labels[i + 1].tag = strcmp(old.items[i], new.items[j]) == 0
                                    ? NULL
                                    : replacement_tag(job, old.items[i], new.items[j]);
            i++;
            j++;
        }
    }
}

static bool joins_into(GecWords parts, const char *joint, const char *whole)
{
    for (size_t i = 0; i < parts.count; i++) {
        const char *pieces[] = {i ? joint : "", parts.items[i]};
        for (size_t p = 0; p < GEC_COUNT(pieces); whole += strlen(pieces[p++]))
            if (strncmp(whole, pieces[p], strlen(pieces[p])) != 0)
                return false;
    }
    return !*whole;
}

static void label_edit(Job *job, GecWords old, GecWords new, GecWordLabel *labels)
{
    static const char *const MERGES[] = {GEC_TAG_MERGE_SPACE, GEC_TAG_MERGE_HYPHEN};
    for (size_t m = 0; old.count > 1 && new.count == 1 && m < GEC_COUNT(MERGES); m++)
        if (joins_into(old, gec_tag_joint(MERGES[m]), *new.items)) {
            for (size_t i = 1; i < old.count; i++)
                labels[i].tag = MERGES[m];
            return;
        }
    if (old.count == 1 && new.count > 1 && joins_into(new, "-", *old.items))
        labels[1].tag = GEC_TAG_SPLIT;
    else
        label_aligned(job, old, new, labels);
}

// NULL on failure.
static GecWordLabel *label_edits(Job *job, const GecPairEdits *found)
{
    GecWordLabel *labels = GEC_NEW(job->arena, GecWordLabel, found->source.count + 1, job->err);
    for (size_t i = 0; labels && !job->has_failed && i < found->edits.count; i++) {
        const GecTypedEdit *edit = &found->edits.items[i];
        label_edit(job, gec_words_between(found->source, edit->start, edit->end),
                   gec_words_between(found->target, edit->corrected_start, edit->corrected_end),
                   labels + edit->start);
    }
    return job->has_failed ? NULL : labels;
}

// The word that becomes the first when those before it are deleted; or NULL.
static const char *word_brought_to_front(GecLabelledWords labelled)
{
    for (size_t w = 0; !labelled.labels[0].tag && w < labelled.words.count; w++) {
        const char *tag = labelled.labels[w + 1].tag;
        if (!tag || strcmp(tag, GEC_TAG_DELETE) != 0)
            return w ? labelled.words.items[w] : NULL;
    }
    return NULL;
}

// That word gets its capital without a tag. A tagger that learns one puts it inside sentences too.
static bool leave_out_moved_capital(Job *job, GecPairEdits found, GecLabelledWords *labelled)
{
    const char *word = word_brought_to_front(*labelled);
    if (!word || !found.target.count || !gec_takes_capital(found.source, word))
        return true;
    const char **target = GEC_NEW(job->arena, const char *, found.target.count, job->err);
    if (!target)
        return false;
    memcpy(target, found.target.items, found.target.count * sizeof *target);
    if (!(target[0] = gec_recase(target[0], u_tolower, NULL, job->arena, job->err)))
        return false;
    found.target.items = target;
    return !gec_takes_capital(found.source, target[0]) || (labelled->labels = label_edits(job, &found));
}

bool gec_label_pair(const GecLabeller *labeller, GecPair pair, GecArena *arena, GecLabelledWords *labelled,
                    GecError *err)
{
    GecPairEdits found;
    if (!gec_pair_edits(labeller->annotator, pair, arena, &found, err))
        return false;
    *labelled = (GecLabelledWords){found.source, NULL};
    Job job = {labeller, arena, err, .has_failed = false};
    return !found.is_aligned ||
           ((labelled->labels = label_edits(&job, &found)) && leave_out_moved_capital(&job, found, labelled));
}
