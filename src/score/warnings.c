#include "score/warnings.h"

#include <ctype.h>
#include <string.h>

#include "base/name.h"

enum {
    MOST_WORDS_CHECKED = 100, // of a line, which keeps the checks quick
    NEARBY_LINES = 32,
    SUSPICIOUS_RUN = 5,
};

static const double UNRELATED = 0.25, SURELY_RELATED = 0.85;

bool gec_warnings_add(GecWarnings *warnings, const char *message, GecArena *arena, GecError *err)
{
    const char **slot = message ? GEC_PUSH(arena, warnings, err) : NULL;
    if (slot)
        *slot = message;
    return slot;
}

void gec_findings_note(GecFindings *findings, size_t line)
{
    if (!findings->count++)
        findings->first_line = line;
}

bool gec_findings_warn(GecFindings findings, const char *name, const char *what, GecWarnings *warnings,
                       GecArena *arena, GecError *err)
{
    if (findings.count > 1)
        return gec_warn(warnings, arena, err, "%s:%zu and %zu more: %s", name, findings.first_line,
                        findings.count - 1, what);
    return !findings.count || gec_warn(warnings, arena, err, "%s:%zu: %s", name, findings.first_line, what);
}

static bool repeats_an_earlier_edit(const GecM2Block *block, const GecM2Edit *edit)
{
    for (const GecM2Edit *earlier = block->edits.items; earlier < edit; earlier++)
        if (earlier->annotator == edit->annotator && earlier->start == edit->start &&
            earlier->end == edit->end && strcmp(earlier->correction, edit->correction) == 0)
            return true;
    return false;
}

bool gec_check_edits(const GecM2 *m2, GecWarnings *warnings, GecArena *arena, GecError *err)
{
    GecFindings repeated = {0}, outside = {0};
    for (size_t i = 0; i < m2->blocks.count; i++) {
        const GecM2Block *block = &m2->blocks.items[i];
        for (size_t k = 0; k < block->edits.count; k++) {
            const GecM2Edit *edit = &block->edits.items[k];
            if (gec_m2_is_noop(edit))
                continue;
            if (!gec_m2_span_fits(block, edit))
                gec_findings_note(&outside, edit->line);
            else if (repeats_an_earlier_edit(block, edit))
                gec_findings_note(&repeated, edit->line);
        }
    }
    return gec_findings_warn(repeated, m2->name,
                             "a duplicate edit; as in the official scorers, each copy counts", warnings,
                             arena, err) &&
           gec_findings_warn(
               outside, m2->name,
               "an edit's span is outside its sentence; M2 drops it, and ERRANT counts it as it "
               "stands",
               warnings, arena, err);
}

static bool has_word(GecWords words, const char *word)
{
    for (size_t i = 0; i < GEC_MIN(words.count, MOST_WORDS_CHECKED); i++)
        if (strcmp(words.items[i], word) == 0)
            return true;
    return false;
}

static size_t n_bytes(GecWords words)
{
    size_t total = 0;
    for (size_t i = 0; i < words.count; i++)
        total += strlen(words.items[i]);
    return total;
}

// A mark or clitic that the source sets apart is stuck to a word, or the line has hardly any spaces.
static bool looks_untokenised(GecWords source, GecWords hypothesis)
{
    for (size_t i = 0; i < GEC_MIN(hypothesis.count, MOST_WORDS_CHECKED); i++) {
        const char *word = hypothesis.items[i];
        size_t length = strlen(word);
        for (const char *end = word + (length > 3 ? length - 3 : 1); *end; end++)
            if ((ispunct((unsigned char)*end) || strcmp(end, "n't") == 0) && has_word(source, end) &&
                !has_word(source, word))
                return true;
    }
    return 3 * hypothesis.count <= source.count && 2 * n_bytes(hypothesis) > n_bytes(source);
}

// A set of words, hashed.
typedef struct {
    uint64_t bits[8];
    int n_set;
} Sketch;

static Sketch sketch_of(GecWords words)
{
    Sketch sketch = {0};
    for (size_t i = 0; i < words.count; i++) {
        uint32_t hash = 0;
        for (const char *byte = words.items[i]; *byte; byte++)
            hash = (hash + (unsigned char)*byte) * 0x9E3779B1u;
        uint64_t *word = &sketch.bits[hash >> 29], bit = (uint64_t)1 << (hash >> 23 & 63);
        sketch.n_set += !(*word & bit);
        *word |= bit;
    }
    return sketch;
}

static double likeness(const Sketch *a, const Sketch *b)
{
    int n_common = 0;
    for (size_t k = 0; k < GEC_COUNT(a->bits); k++)
        n_common += __builtin_popcountll(a->bits[k] & b->bits[k]);
    return a->n_set + b->n_set ? 2.0 * n_common / (a->n_set + b->n_set) : 1;
}

// It has little in common with its source, or more with one nearby.
static bool is_stray(GecWords hypothesis, const Sketch *sources, size_t n_sources, size_t at)
{
    Sketch sketch = sketch_of(hypothesis);
    double own = likeness(&sketch, &sources[at]);
    if (own < UNRELATED || own >= SURELY_RELATED)
        return own < UNRELATED;
    for (size_t i = at - GEC_MIN(at, NEARBY_LINES); i < GEC_MIN(at + NEARBY_LINES + 1, n_sources); i++)
        if (likeness(&sketch, &sources[i]) > own)
            return true;
    return false;
}

static bool source_has(const GecM2Block *block, const char *mark)
{
    for (size_t i = 0; i < block->source.count; i++)
        if (strstr(block->source.items[i], mark))
            return true;
    return false;
}

// As "12<TAB>" or, from fairseq, "H-12<TAB>".
static bool starts_with_id(const char *line)
{
    line += *line && strchr("HD", *line) && line[1] == '-' ? 2 : 0;
    return isdigit((unsigned char)*line) && line[strspn(line, "0123456789")] == '\t';
}

bool gec_check_residue(const GecM2 *gold, GecLines hypotheses, const char *name, GecWarnings *warnings,
                       GecArena *arena, GecError *err)
{
    static const char *const MARKS[] = {"@@",    "▁",     "##",    "Ġ",     "<s>",   "</s>",
                                        "<pad>", "<unk>", "[UNK]", "[CLS]", "[SEP]", "<extra_id_"};
    GecFindings ids = {0};
    for (size_t i = 0; i < hypotheses.count; i++)
        if (starts_with_id(hypotheses.items[i]))
            gec_findings_note(&ids, i + 1);
    bool ok = 2 * ids.count <= hypotheses.count ||
              gec_findings_warn(
                  ids, name, "the line starts with a number and a tab, which count as an edit; remove them",
                  warnings, arena, err);
    for (size_t m = 0; ok && m < GEC_COUNT(MARKS); m++) {
        GecFindings found = {0};
        for (size_t i = 0; i < hypotheses.count; i++)
            if (strstr(hypotheses.items[i], MARKS[m]) && !source_has(&gold->blocks.items[i], MARKS[m]))
                gec_findings_note(&found, i + 1);
        ok = gec_findings_warn(
            found, name,
            gec_name("a decoder left '%s' in the text, which counts as an edit; remove it", MARKS[m]).text,
            warnings, arena, err);
    }
    return ok;
}

bool gec_check_hypotheses(const GecM2 *gold, const GecWords *hypotheses, const char *name,
                          GecWarnings *warnings, GecArena *arena, GecError *err)
{
    size_t n_lines = gold->blocks.count;
    Sketch *sources = GEC_NEW(arena, Sketch, n_lines, err);
    if (!sources)
        return false;
    for (size_t i = 0; i < n_lines; i++)
        sources[i] = sketch_of(gold->blocks.items[i].source);

    GecFindings empty = {0}, untokenised = {0}, tokenised = {0}, strays = {0};
    size_t run = 0, run_line = 0, first_run_line = 0;
    for (size_t i = 0; i < n_lines; i++) {
        GecWords source = gold->blocks.items[i].source;
        if (!hypotheses[i].count) {
            if (source.count)
                gec_findings_note(&empty, i + 1);
            continue;
        }
        if (looks_untokenised(source, hypotheses[i])) {
            gec_findings_note(&untokenised, i + 1);
            continue;
        }
        if (looks_untokenised(hypotheses[i], source)) {
            gec_findings_note(&tokenised, i + 1);
            continue;
        }
        run = is_stray(hypotheses[i], sources, n_lines, i) ? run + 1 : 0;
        if (run == 1)
            run_line = i + 1;
        if (run)
            gec_findings_note(&strays, i + 1);
        if (run == SUSPICIOUS_RUN && !first_run_line)
            first_run_line = run_line;
    }
    if (first_run_line)
        strays.first_line = first_run_line;
    else if (strays.count < 2 || 2 * strays.count <= n_lines)
        strays.count = 0;
    if (10 * untokenised.count <= n_lines)
        untokenised.count = 0;
    if (2 * tokenised.count <= n_lines) // a correction, too, may put a space before a mark
        tokenised.count = 0;

    return gec_findings_warn(empty, name, "an empty line, scored as deleting its whole sentence", warnings,
                             arena, err) &&
           gec_findings_warn(untokenised, name,
                             "the text looks untokenised; tokenise it as the source is, or the difference "
                             "counts as edits",
                             warnings, arena, err) &&
           gec_findings_warn(tokenised, name,
                             "the text is tokenised but the source is not, and the difference counts as "
                             "edits; tokenise the gold too, with gectrain convert --tokenize",
                             warnings, arena, err) &&
           gec_findings_warn(strays, name,
                             "the files look misaligned: these lines do not resemble their sources", warnings,
                             arena, err);
}
