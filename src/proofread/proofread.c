#include "proofread/proofread.h"

#include <math.h>
#include <string.h>

#include "infer/correct.h"
#include "proofread/conventions.h"

// A line at one λ.
typedef struct {
    const GecProofreader *proofreader;
    const GecParsedLine *parsed;
    GecCandidates *const *results; // of its sentences, as gec_correct gives them
    size_t n_sentences;
    int lambda_index;
} Line;

// The one sentence that takes a candidate other than its best; rank 0 if none does.
typedef struct {
    size_t sentence;
    int rank;
} Choice;

static const GecCandidates *candidates_of(Line line, size_t sentence)
{
    return &line.results[sentence][line.lambda_index];
}

static bool edit_line(Line line, Choice choice, GecArena *arena, GecEditedLine *edited, GecError *err)
{
    const GecWrittenLine *written = &line.parsed->written;
    *edited = (GecEditedLine){written->tokens, .score = line.n_sentences ? 0 : NAN};
    for (size_t s = 0; s < line.n_sentences; s++) {
        const GecCandidate *candidate =
            &candidates_of(line, s)->items[s == choice.sentence ? choice.rank : 0];
        edited->score += candidate->score / (double)line.n_sentences;
        for (size_t i = 0; i < candidate->edits.count; i++) {
            GecEdit *edit = GEC_PUSH(arena, &edited->edits, err);
            if (!edit)
                return false;
            *edit = candidate->edits.items[i];
        }
    }
    bool is_raw = line.parsed->traits;
    gec_drop_ignored(line.proofreader->ignored_types, &edited->edits);
    if ((is_raw && !gec_respect_writer(line.parsed, line.proofreader->parser.corrector->lexicon,
                                       &edited->edits, arena, err)) ||
        !gec_edits_place(&edited->edits, written, arena, err))
        return false;
    if (is_raw)
        gec_drop_respacing(written, &edited->edits);
    return (edited->text = gec_edits_apply(edited->edits, written->text, arena, err));
}

// Of the candidates not yet taken, the one that scores least below its sentence's best.
static Choice take_runner_up(Line line, int *n_taken)
{
    Choice best = {0};
    double least_loss = INFINITY;
    for (size_t s = 0; s < line.n_sentences; s++) {
        int rank = n_taken[s] + 1;
        const GecCandidates *candidates = candidates_of(line, s);
        double loss =
            rank < candidates->count ? candidates->items->score - candidates->items[rank].score : INFINITY;
        if (loss < least_loss) {
            least_loss = loss;
            best = (Choice){s, rank};
        }
    }
    if (best.rank)
        n_taken[best.sentence]++;
    return best;
}

static bool assemble(Line line, int n_best, GecArena *arena, GecLineResult *result, GecError *err)
{
    for (size_t s = 0; s < line.n_sentences; s++) {
        result->was_split |= candidates_of(line, s)->n_cuts > 0;
        result->was_abandoned |= candidates_of(line, s)->was_abandoned;
    }
    result->n_foreign = line.parsed->n_foreign;
    int *n_taken = GEC_NEW(arena, int, line.n_sentences, err);
    if (!n_taken || !(result->items = GEC_NEW(arena, GecEditedLine, n_best, err)))
        return false;
    Choice choice = {0};
    for (int i = 0; i < n_best && (!i || (choice = take_runner_up(line, n_taken)).rank); i++) {
        GecEditedLine *edited = &result->items[result->count];
        if (!edit_line(line, choice, arena, edited, err))
            return false;
        const GecEditedLine *same = result->items;
        while (strcmp(same->text, edited->text) != 0)
            same++;
        result->count += same == edited;
    }
    return true;
}

static bool repeats_last_lambda(Line line)
{
    for (size_t s = 0; line.lambda_index && s < line.n_sentences; s++)
        if (candidates_of(line, s)->items != candidates_of(line, s)[-1].items)
            return false;
    return line.lambda_index > 0;
}

typedef GEC_LIST(GecRequest) Requests;

static bool add_requests(Requests *requests, const GecParsedLine *parsed,
                         const GecCorrectorSettings *settings, GecArena *arena, GecError *err)
{
    for (size_t s = 0; s < parsed->sentences.count; s++) {
        GecTokens sentence = parsed->sentences.items[s];
        size_t first = sentence.items - parsed->guarded.tokens.items;
        GecRequest *request = GEC_PUSH(arena, requests, err);
        if (!request)
            return false;
        *request = (GecRequest){&parsed->guarded, first, first + sentence.count, settings,
                                parsed->written.is_tokenized};
    }
    return true;
}

static GecLineResult *proofread_parsed(const GecProofreader *proofreader, const GecParsedLine *parsed,
                                       size_t n_lines, GecArena *arena, GecError *err)
{
    const GecCorrectorSettings *settings = &proofreader->settings;
    GecLineResult *results = GEC_NEW(arena, GecLineResult, n_lines * settings->lambdas.count, err),
                  *next = results;
    Requests requests = {0};
    bool ok = results;
    for (size_t i = 0; ok && i < n_lines; i++)
        ok = add_requests(&requests, &parsed[i], settings, arena, err);
    GecCandidates **found =
        ok ? gec_correct(proofreader->parser.corrector, requests.items, requests.count, arena, err) : NULL;
    for (size_t i = 0; found && i < n_lines; found += parsed[i++].sentences.count)
        for (Line line = {proofreader, &parsed[i], found, parsed[i].sentences.count, 0};
             line.lambda_index < settings->lambdas.count; line.lambda_index++, next++)
            if (repeats_last_lambda(line))
                *next = next[-1];
            else if (!assemble(line, GEC_MAX(settings->n_best, 1), arena, next, err))
                return NULL;
    return found ? results : NULL;
}

GecLineResult *gec_proofread(GecProofreader *proofreader, const char *const *lines, size_t n_lines,
                             GecArena *arena, GecError *err)
{
    GecParsedLine *parsed = GEC_NEW(arena, GecParsedLine, n_lines, err);
    bool ok = parsed;
    for (size_t i = 0; ok && i < n_lines; i++)
        ok = gec_parse_tokenized(&proofreader->parser, lines[i], arena, &parsed[i], err);
    return ok ? proofread_parsed(proofreader, parsed, n_lines, arena, err) : NULL;
}

GecLineResult *gec_proofread_passages(GecProofreader *proofreader, const GecPassage *passages, size_t count,
                                      GecArena *arena, GecError *err)
{
    GecParsedLine *parsed = GEC_NEW(arena, GecParsedLine, count, err);
    bool ok = parsed;
    for (size_t i = 0; ok && i < count; i++)
        ok = gec_parse_passage(&proofreader->parser, &passages[i], arena, &parsed[i], err);
    return ok ? proofread_parsed(proofreader, parsed, count, arena, err) : NULL;
}
