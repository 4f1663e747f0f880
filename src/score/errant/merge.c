// ERRANT tries its rules on every window of a run of steps that holds a substitution, the widest first and
// then the leftmost; the first rule to fire divides the run, and the parts are treated alike. Done so, a
// looping hypothesis takes time in the fourth power of its length. Here each family of rules finds its own
// first window in one pass, and the earliest of those wins, which gives the same edits.
#include "score/errant/merge.h"

#include <string.h>

// What is known of the boundary before a step. Windows run from one boundary to a later one.
typedef struct {
    size_t n_substitutions;                 // before it
    size_t last_gap;                        // the last insertion or deletion before it, or 0
    size_t source_offset, corrected_offset; // into the two sides' bare texts
    size_t same_text_end;                   // of the narrowest window from here with equal bare texts, or 0
    size_t same_text_reach;                 // of the widest such window within the part at hand
    size_t same_upos_end, verbal_end;       // of the widest window from here with one upos; with only verbs
    bool starts_edit;
} Boundary;

typedef struct {
    const GecErrantPair *pair;
    const GecAlignmentStep *steps;
    Boundary *at; // [n_steps + 1]
    size_t n_steps;
} Run;

typedef struct {
    size_t start, end;
} Window;

// A rule fired on `window`. It makes one edit of `edit`; if that is empty, it only cuts the run there.
typedef struct {
    Window window, edit;
} Verdict;

typedef struct {
    Window window;
    size_t widest_unit; // no window within it that is wider than this forms a unit
} Part;

static size_t width(Window window)
{
    return window.end - window.start;
}

static GecErrantTokens source_of(const Run *run, Window window)
{
    size_t start = run->steps[window.start].source;
    return (GecErrantTokens){run->pair->source.items + start, run->steps[window.end].source - start};
}

static GecErrantTokens corrected_of(const Run *run, Window window)
{
    size_t start = run->steps[window.start].corrected;
    return (GecErrantTokens){run->pair->corrected.items + start, run->steps[window.end].corrected - start};
}

static bool is_tried(const Run *run, Window window)
{
    return window.end > window.start + 1 &&
           run->at[window.end].n_substitutions > run->at[window.start].n_substitutions;
}

static unsigned upos_set(const Run *run, Window window)
{
    GecErrantTokens sides[] = {source_of(run, window), corrected_of(run, window)};
    unsigned set = 0;
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < sides[side].count; i++)
            set |= BIT(sides[side].items[i].upos);
    return set;
}

static unsigned step_upos_set(const Run *run, size_t step)
{
    return upos_set(run, (Window){step, step + 1});
}

static bool ends_after_punctuation(GecErrantTokens tokens)
{
    if (tokens.count < 2)
        return false;
    const GecErrantToken *token = &tokens.items[tokens.count - 2];
    return token->upos == UPOS_PUNCT || strstr("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", token->text);
}

// Possessives, and changes of case. Where these rules fire on a window, they also fire on that window
// widened to the part's start, so no other windows need trying.
static Verdict first_anchored(const Run *run, Window part)
{
    for (Window window = part; is_tried(run, window); window.end--) {
        GecErrantTokens source = source_of(run, window), corrected = corrected_of(run, window);
        const GecErrantToken *source_last = &source.items[source.count - 1];
        const GecErrantToken *corrected_last = &corrected.items[corrected.count - 1];
        Window last_two = {window.end - 2, window.end};
        if (source.items[0].tag == TAG_POS || corrected.items[0].tag == TAG_POS)
            return (Verdict){window, {window.start, window.start + 1}};
        if (source_last->tag == TAG_POS || corrected_last->tag == TAG_POS)
            return (Verdict){window, last_two};
        if (source_last->low_id != corrected_last->low_id)
            continue;
        if ((source.count == 1 && corrected.items[0].is_capitalised) || // Cat → The big cat
            (corrected.count == 1 && source.items[0].is_capitalised))
            return (Verdict){window, window};
        if (ends_after_punctuation(source) || ends_after_punctuation(corrected)) // , we → . We
            return (Verdict){window, last_two};
    }
    return (Verdict){0};
}

// A unit has the same bare text on both sides (sub - way → subway), or sides of unequal length that are
// all one part of speech or all verbal (to eat → eating).
static Window widest_unit(const Run *run, Window part)
{
    Window widest = {0};
    run->at[part.end].same_text_reach = part.end;
    for (size_t start = part.end; start-- > part.start;) {
        Boundary *here = &run->at[start];
        bool has_next = here->same_text_end && here->same_text_end <= part.end;
        here->same_text_reach = has_next ? run->at[here->same_text_end].same_text_reach : start;

        Window alike = {start, GEC_MIN(GEC_MAX(here->same_upos_end, here->verbal_end), part.end)};
        if (source_of(run, alike).count == corrected_of(run, alike).count)
            alike.end = run->at[alike.end].last_gap;

        Window window = {start, GEC_MAX(here->same_text_reach, alike.end)};
        if (is_tried(run, window) && width(window) >= width(widest))
            widest = window;
    }
    return widest;
}

static bool is_respelling(const Run *run, size_t step)
{
    const GecErrantPair *pair = run->pair;
    GecAlignmentStep at = run->steps[step];
    return at.kind == STEP_SUBSTITUTE &&
           1 - gec_indel_distance(&pair->source.items[at.source], &pair->corrected.items[at.corrected],
                                  pair->row) >
               0.75;
}

// Two steps that are separate edits, the first of them before `limit`.
static Verdict first_separate(const Run *run, Window part, size_t limit)
{
    for (size_t first = part.start, second = first + 1; first < limit && second < part.end;
         first++, second++) {
        Window window = {first, second + 1};
        if (is_tried(run, window) && (run->steps[first].kind == run->steps[second].kind ||
                                      is_respelling(run, first) || is_respelling(run, second) ||
                                      (window.end == part.end && step_upos_set(run, second) & BIT(UPOS_DET))))
            return (Verdict){window, {second, second}};
    }
    return (Verdict){0};
}

static Verdict first_verdict(const Run *run, Part *part)
{
    Verdict verdict = first_anchored(run, part->window);
    if (GEC_MIN(part->widest_unit, width(part->window)) > width(verdict.window)) {
        Window unit = widest_unit(run, part->window);
        part->widest_unit = width(unit);
        if (width(unit) > width(verdict.window))
            verdict = (Verdict){unit, unit};
    }
    if (width(verdict.window) > 2)
        return verdict;
    size_t limit = width(verdict.window) ? verdict.window.start : part->window.end;
    Verdict separate = first_separate(run, part->window, limit);
    return width(separate.window) ? separate : verdict;
}

// For a part on which no rule fires.
static bool is_one_edit(const Run *run, Window part)
{
    const unsigned content = BIT(UPOS_ADJ) | BIT(UPOS_AUX) | BIT(UPOS_ADV) | BIT(UPOS_NOUN) | BIT(UPOS_VERB);
    if (is_tried(run, part))
        return upos_set(run, part) & content;
    return !source_of(run, part).count || !corrected_of(run, part).count;
}

static bool mark_edits(const Run *run, GecArena *arena, GecError *err)
{
    Part *pending = GEC_NEW(arena, Part, run->n_steps, err); // never empty, and never overlapping
    if (!pending)
        return false;
    size_t n_pending = 0;
    pending[n_pending++] = (Part){{0, run->n_steps}, run->n_steps};
    while (n_pending) {
        Part part = pending[--n_pending];
        Window whole = part.window;
        Verdict verdict = is_tried(run, whole) ? first_verdict(run, &part) : (Verdict){0};
        if (!width(verdict.window)) {
            size_t end = is_one_edit(run, whole) ? whole.start + 1 : whole.end;
            for (size_t step = whole.start; step < end; step++)
                run->at[step].starts_edit = true;
            continue;
        }
        run->at[verdict.edit.start].starts_edit = true;
        if (whole.start < verdict.edit.start)
            pending[n_pending++] = (Part){{whole.start, verdict.edit.start}, part.widest_unit};
        if (verdict.edit.end < whole.end)
            pending[n_pending++] = (Part){{verdict.edit.end, whole.end}, part.widest_unit};
    }
    return true;
}

// A bare text is in lower case, without spaces, hyphens and apostrophes. Returns its new length.
static size_t append_bare(char *text, size_t length, GecErrantTokens tokens)
{
    for (size_t i = 0; i < tokens.count; i++)
        for (const char *byte = tokens.items[i].low; *byte; byte++)
            if (*byte != '\'' && *byte != '-')
                text[length++] = *byte;
    return length;
}

static size_t count_bytes(GecErrantTokens tokens)
{
    size_t n_bytes = 0;
    for (size_t i = 0; i < tokens.count; i++)
        n_bytes += strlen(tokens.items[i].low);
    return n_bytes;
}

// Windows with equal bare texts chain up, so each boundary needs only the narrowest. That ends at the next
// boundary where one text is as far ahead of the other as here.
static bool link_same_texts(const Run *run, GecArena *arena, GecError *err)
{
    Window whole = {0, run->n_steps};
    size_t n_source = count_bytes(source_of(run, whole)), n_corrected = count_bytes(corrected_of(run, whole));
    char *source = GEC_NEW(arena, char, n_source + n_corrected, err);
    uint32_t *next_by_lead = GEC_NEW(arena, uint32_t, n_source + n_corrected + 1, err);
    if (!source || !next_by_lead)
        return false;
    char *corrected = source + n_source;

    for (size_t step = 0; step < run->n_steps; step++) {
        Boundary *here = &run->at[step];
        Window window = {step, step + 1};
        here[1].source_offset = append_bare(source, here->source_offset, source_of(run, window));
        here[1].corrected_offset = append_bare(corrected, here->corrected_offset, corrected_of(run, window));
    }
    for (size_t step = run->n_steps + 1; step--;) {
        Boundary *here = &run->at[step];
        uint32_t *next = &next_by_lead[n_corrected + here->source_offset - here->corrected_offset];
        if (*next && memcmp(source + here->source_offset, corrected + here->corrected_offset,
                            run->at[*next].source_offset - here->source_offset) == 0)
            here->same_text_end = *next;
        *next = step;
    }
    return true;
}

static void survey_steps(const Run *run)
{
    for (size_t step = 0; step < run->n_steps; step++) {
        Boundary *here = &run->at[step];
        bool substitutes = run->steps[step].kind == STEP_SUBSTITUTE;
        here[1].n_substitutions = here->n_substitutions + substitutes;
        here[1].last_gap = substitutes ? here->last_gap : step;
    }
    const unsigned verbal = BIT(UPOS_AUX) | BIT(UPOS_PART) | BIT(UPOS_VERB);
    unsigned next_set = 0;
    run->at[run->n_steps].verbal_end = run->n_steps;
    for (size_t step = run->n_steps; step--;) {
        Boundary *here = &run->at[step];
        unsigned set = step_upos_set(run, step);
        bool is_mixed = set & (set - 1);
        here->same_upos_end = is_mixed ? step : set == next_set ? here[1].same_upos_end : step + 1;
        here->verbal_end = set & ~verbal ? step : here[1].verbal_end;
        next_set = set;
    }
}

static bool add_edit(const GecAlignmentStep *start, const GecAlignmentStep *end, GecArena *arena,
                     GecTypedEdits *edits, GecError *err)
{
    GecTypedEdit *edit = GEC_PUSH(arena, edits, err);
    if (edit)
        *edit = (GecTypedEdit){start->source, end->source, start->corrected, end->corrected, NULL};
    return edit;
}

static bool add_by_rules(Run run, GecArena *arena, GecTypedEdits *edits, GecError *err)
{
    if (!(run.at = GEC_NEW(arena, Boundary, run.n_steps + 1, err)))
        return false;
    survey_steps(&run);
    if (!link_same_texts(&run, arena, err) || !mark_edits(&run, arena, err))
        return false;
    for (size_t start = 0, end = 1; end <= run.n_steps; end++) {
        if (end < run.n_steps && !run.at[end].starts_edit)
            continue;
        if (!add_edit(&run.steps[start], &run.steps[end], arena, edits, err))
            return false;
        start = end;
    }
    return true;
}

static bool can_merge(GecAlignmentStep step)
{
    return step.kind != STEP_MATCH && step.kind != STEP_TRANSPOSE;
}

bool gec_errant_merge(const GecErrantPair *pair, GecAlignment alignment, GecMerging merging, GecArena *arena,
                      GecTypedEdits *edits, GecError *err)
{
    const GecAlignmentStep *steps = alignment.items;
    for (size_t start = 0, end = 1; start < alignment.count; start = end++) {
        if (steps[start].kind == STEP_MATCH)
            continue;
        while (end < alignment.count && can_merge(steps[start]) && can_merge(steps[end]))
            end++;
        Run run = {.pair = pair, .steps = &steps[start], .n_steps = end - start};
        bool added = run.n_steps > 1 && merging == MERGE_BY_RULES
                         ? add_by_rules(run, arena, edits, err)
                         : add_edit(&steps[start], &steps[end], arena, edits, err);
        if (!added)
            return false;
    }
    return true;
}
