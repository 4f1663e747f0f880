#include "score/detection.h"

#include <string.h>

static const char NO_TYPE[] = "";

typedef struct {
    GEC_LIST(const char *) words;
    GecM2Block *block; // NULL between sentences
    GecFindings odd_labels;
} Parser;

// The next column without the spaces around it, or NULL.
static const char *take_column(char **rest)
{
    char *column = strsep(rest, "\t");
    for (size_t length = column ? strlen(column) : 0; length && column[length - 1] == ' ';)
        column[--length] = '\0';
    return column ? column + strspn(column, " ") : NULL;
}

static bool parse_label(Parser *parser, const char *line, size_t number, GecArena *arena, GecError *err)
{
    line += strspn(line, " \t");
    char *rest = gec_arena_strndup(arena, line, strlen(line), err);
    const char **word = rest ? GEC_PUSH(arena, &parser->words, err) : NULL;
    if (!word)
        return false;
    *word = take_column(&rest);
    const char *label = take_column(&rest);
    if (!label || !*label)
        return gec_fail(err, "expected a token, a tab and the label c or i");
    parser->block->source = (GecWords){parser->words.items, parser->words.count};
    if (strcmp(label, "i") != 0) {
        if (strcmp(label, "c") != 0)
            gec_findings_note(&parser->odd_labels, number);
        return true;
    }
    GecM2Edit *edit = GEC_PUSH(arena, &parser->block->edits, err);
    int end = (int)parser->words.count;
    if (edit)
        *edit = (GecM2Edit){end - 1, end, NO_TYPE, *word, .line = number};
    return edit;
}

bool gec_labels_parse(const GecInput *input, GecWarnings *warnings, GecArena *arena, GecM2 *labels,
                      GecError *err)
{
    *labels = (GecM2){.name = input->name};
    Parser parser = {0};
    for (size_t i = 0; i < input->lines.count; i++) {
        if (gec_is_blank(input->lines.items[i])) {
            parser = (Parser){.odd_labels = parser.odd_labels};
            continue;
        }
        if (!parser.block) {
            if (!(parser.block = GEC_PUSH(arena, &labels->blocks, err)))
                return false;
            parser.block->line = i + 1;
        }
        if (!parse_label(&parser, input->lines.items[i], i + 1, arena, err))
            return gec_fail_within(err, "%s:%zu", input->name, i + 1);
    }
    return gec_findings_warn(parser.odd_labels, input->name,
                             "a label other than c and i; as in the official scorer, it counts as c",
                             warnings, arena, err);
}

// MultiGED's files write a quote as \", and the M2 files of the same essays do not.
static bool is_same_word(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += a[0] == '\\' && a[1] == '"';
        b += b[0] == '\\' && b[1] == '"';
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static bool check_words(const GecM2 *hypothesis, const GecM2 *gold, size_t sentence, GecError *err)
{
    const GecM2Block *ours = &hypothesis->blocks.items[sentence], *theirs = &gold->blocks.items[sentence];
    if (ours->source.count != theirs->source.count)
        return gec_fail(
            err, "%s:%zu: the sentence has %zu tokens but that at %s:%zu has %zu; they must pair up",
            hypothesis->name, ours->line, ours->source.count, gold->name, theirs->line, theirs->source.count);
    for (size_t k = 0; k < ours->source.count; k++)
        if (!is_same_word(ours->source.items[k], theirs->source.items[k]))
            return gec_fail(err,
                            "%s:%zu: token %zu of the sentence is '%.200s' but that of %s:%zu is '%.200s'",
                            hypothesis->name, ours->line, k + 1, ours->source.items[k], gold->name,
                            theirs->line, theirs->source.items[k]);
    return true;
}

// For each word, the type of the first edit that covers it, or NULL.
static const char **error_types(const GecM2Block *block, GecArena *arena, GecError *err)
{
    int n_words = (int)block->source.count, annotator = gec_m2_first_annotator(block);
    const char **types = GEC_NEW(arena, const char *, n_words, err);
    for (size_t i = 0; types && n_words && i < block->edits.count; i++) {
        const GecM2Edit *edit = &block->edits.items[i];
        if (edit->annotator != annotator || gec_m2_is_noop(edit) || !gec_m2_span_fits(block, edit))
            continue;
        int start = GEC_MIN(edit->start, n_words - 1);
        for (int word = start; word < GEC_MAX(edit->end, start + 1); word++)
            if (!types[word])
                types[word] = edit->type;
    }
    return types;
}

static bool judge_sentence(const GecM2Block *hypothesis, const GecM2Block *gold, GecArena *arena,
                           GecJudgement *judgement, GecError *err)
{
    const char **marked = error_types(hypothesis, arena, err), **wrong = error_types(gold, arena, err);
    bool ok = marked && wrong;
    judgement->annotator = gec_m2_first_annotator(gold);
    for (int word = 0; ok && !gold->is_unannotated && word < (int)gold->source.count; word++) {
        const char *type = wrong[word] ? wrong[word] : marked[word];
        GecVerdict verdict = !wrong[word] ? GEC_FALSE_ALARM : marked[word] ? GEC_HIT : GEC_MISS;
        if (type)
            ok = gec_judgement_add(
                judgement, (GecJudgedEdit){verdict, word, word + 1, *type ? type : NULL, NULL}, arena, err);
    }
    return ok;
}

bool gec_judge_detection(const GecM2 *hypothesis, const GecM2 *gold, GecArena *arena,
                         GecJudgements *sentences, GecError *err)
{
    size_t count = gold->blocks.count;
    *sentences = (GecJudgements){GEC_NEW(arena, GecJudgement, count, err), count, count};
    bool ok = sentences->items;
    for (size_t i = 0; ok && i < count; i++)
        ok = check_words(hypothesis, gold, i, err) &&
             judge_sentence(&hypothesis->blocks.items[i], &gold->blocks.items[i], arena, &sentences->items[i],
                            err);
    return ok;
}
