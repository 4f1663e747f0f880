#include "infer/proofread.h"

#include <math.h>
#include <string.h>

#include "infer/calibration.h"
#include "infer/guards.h"

// A sentence's hypothesis other than its best.
typedef struct {
    size_t sentence;
    int rank;
} Choice;

// What the models made of a passage's sentences, at one λ.
typedef struct {
    GecCorrections *corrections; // the sentences' lie n_lambdas apart
    size_t n_lambdas;
    const float **labels; // [n_sentences]: the detector's, for those that were changed
} Findings;

static GecCorrections *corrections_of(Findings findings, size_t sentence)
{
    return &findings.corrections[sentence * findings.n_lambdas];
}

// Of the edits that touch one another, from `first` on.
static GecLineEdits run_from(GecLineEdits edits, size_t first)
{
    size_t end = first + 1;
    while (end < edits.count && edits.items[end - 1].end_token == edits.items[end].first_token)
        end++;
    return (GecLineEdits){edits.items + first, end - first, 0};
}

static bool join_run(const GecPassage *passage, GecLineEdits run, GecArena *arena, GecChange *change,
                     GecError *err)
{
    GecTokens tokens = passage->written.tokens;
    size_t start = run.items->first_token, end = run.items[run.count - 1].end_token,
           first_word =
               GEC_MAX(passage->n_lead_tokens, (size_t)(passage->sentences.items->items - tokens.items));
    *change = (GecChange){start, end, .starts_at_cut = passage->starts_in_sentence && start == first_word,
                          .ends_at_cut = passage->ends_in_sentence && end == tokens.count};
    GecWords texts = {GEC_NEW(arena, const char *, run.count, err), run.count};
    for (size_t i = 0; texts.items && i < run.count; i++)
        texts.items[i] = run.items[i].new_words;
    const char *text = texts.items ? gec_words_join(texts, arena, err) : NULL;
    return text && gec_words_split(text, arena, &change->words, err);
}

// The sentences were guarded already, but without the line's ends, and by another alignment than the edits'.
static bool drop_forbidden(const GecProofreader *proofreader, const GecPassage *passage, GecLineEdits *edits,
                           GecArena *arena, GecError *err)
{
    GecGuardedSentence line = {passage->written.tokens, passage->is_kept, passage->is_unreadable};
    size_t count = 0;
    for (size_t i = 0; i < edits->count;) {
        GecLineEdits run = run_from(*edits, i);
        GecChange change;
        if (!join_run(passage, run, arena, &change, err))
            return false;
        i += run.count;
        if (run.items->confidence < proofreader->min_confidence || change.start < passage->n_lead_tokens ||
            !(proofreader->reader.is_tokenized || gec_is_allowed(&line, change)))
            continue;
        memmove(edits->items + count, run.items, run.count * sizeof *run.items);
        count += run.count;
    }
    edits->count = count;
    return true;
}

static void drop_lead(const GecPassage *passage, GecEditedLine *edited)
{
    edited->tokens.items += passage->n_lead_tokens;
    edited->tokens.count -= passage->n_lead_tokens;
    for (size_t i = 0; i < edited->edits.count; i++) {
        GecLineEdit *edit = &edited->edits.items[i];
        edit->first_token -= passage->n_lead_tokens;
        edit->end_token -= passage->n_lead_tokens;
        edit->start -= passage->n_lead_bytes;
        edit->end -= passage->n_lead_bytes;
    }
}

static bool calibrate(const GecProofreader *proofreader, GecLineEdits edits, GecEditedSentence sentence,
                      GecArena *arena, GecError *err)
{
    const GecCalibration *calibration = proofreader->calibration;
    sentence.n_labels =
        sentence.labels ? gec_bert_ged_labels(gec_bert_shape(proofreader->detector->bert)) : 0;
    if (!gec_edits_describe(edits, sentence, arena, err))
        return false;
    for (GecLineEdit *edit = edits.items; edit < edits.items + edits.count; edit++) {
        if (calibration->n_edits)
            edit->confidence = gec_calibrated_confidence(calibration, edit);
        if (proofreader->hides_categories)
            edit->type =
                (const char *[]){"M", "R", "U"}[gec_error_operation(gec_error_type_number(edit->type))];
    }
    return true;
}

static bool edit_line(const GecProofreader *proofreader, const GecPassage *passage, Findings findings,
                      Choice choice, GecArena *arena, GecEditedLine *edited, GecError *err)
{
    const GecWrittenLine *written = &passage->written;
    size_t n_sentences = passage->sentences.count;
    *edited = (GecEditedLine){written->tokens, .score = n_sentences ? 0 : NAN};
    GecLineEdits *edits = &edited->edits;
    for (size_t s = 0; s < n_sentences; s++) {
        GecTokens sentence = passage->sentences.items[s];
        const GecCorrection *correction =
            &corrections_of(findings, s)->items[s == choice.sentence ? choice.rank : 0];
        edited->score += correction->score / (double)n_sentences;
        GecEditedSentence place = {sentence.items - written->tokens.items, sentence.count,
                                   .labels = findings.labels[s]};
        size_t n_earlier = edits->count;
        if (!gec_edits_add(edits, written->tokens.items, place.first_token, place.n_tokens, correction,
                           proofreader->annotator, arena, err))
            return false;
        if (proofreader->calibration && edits->count > n_earlier &&
            !calibrate(proofreader, (GecLineEdits){edits->items + n_earlier, edits->count - n_earlier, 0},
                       place, arena, err))
            return false;
    }
    if (!gec_edits_tie(edits, written->tokens.items, arena, err) ||
        !drop_forbidden(proofreader, passage, edits, arena, err) ||
        !gec_edits_place(edits, written, arena, err))
        return false;
    drop_lead(passage, edited);
    return (edited->text = gec_edits_apply(*edits, written->text + passage->n_lead_bytes, arena, err));
}

// A tokenised line of Chinese is edited by its words, if it has any, and else like raw text.
static bool return_to_words(GecPassage *passage, GecCorrections *corrections, int n_lambdas, GecArena *arena,
                            GecError *err)
{
    GecWrittenLine *written = &passage->written;
    GecTokens words;
    if (!written->is_tokenized || !written->style.by_character)
        return true;
    if (!gec_tokens_at_spaces(written->text, arena, &words, err))
        return false;
    if (!(written->is_tokenized = words.count > 1))
        return true;
    *passage->sentences.items = written->tokens = words;
    for (int l = 0; l < n_lambdas; l++)
        for (int h = 0; h < corrections[l].count; h++)
            if (!gec_correction_segment(&corrections[l].items[h], written->text, arena, err))
                return false;
    return true;
}

// Of the hypotheses not yet taken, the one that scores least below its sentence's best; rank 0 if there is
// none.
static Choice take_runner_up(Findings findings, size_t n_sentences, int *n_taken)
{
    Choice best = {0};
    double least_loss = INFINITY;
    for (size_t s = 0; s < n_sentences; s++) {
        int rank = n_taken[s] + 1;
        const GecCorrections *corrections = corrections_of(findings, s);
        double loss =
            rank < corrections->count ? corrections->items->score - corrections->items[rank].score : INFINITY;
        if (loss < least_loss) {
            least_loss = loss;
            best = (Choice){s, rank};
        }
    }
    if (best.rank)
        n_taken[best.sentence]++;
    return best;
}

static bool prove(const GecProofreader *proofreader, const GecPassage *passage, Findings findings,
                  GecArena *arena, GecProof *proof, GecError *err)
{
    size_t n_sentences = passage->sentences.count;
    for (size_t s = 0; s < n_sentences; s++) {
        proof->was_split |= corrections_of(findings, s)->items->n_parts > 0;
        proof->was_abandoned |= corrections_of(findings, s)->was_abandoned;
    }
    int n_best = GEC_MAX(proofreader->search.n_best, 1), *n_taken = GEC_NEW(arena, int, n_sentences, err);
    if (!n_taken || !(proof->items = GEC_NEW(arena, GecEditedLine, n_best, err)))
        return false;
    Choice choice = {0};
    for (int i = 0; i < n_best && (!i || (choice = take_runner_up(findings, n_sentences, n_taken)).rank);
         i++) {
        GecEditedLine *edited = &proof->items[proof->count];
        if (!edit_line(proofreader, passage, findings, choice, arena, edited, err))
            return false;
        const GecEditedLine *same = proof->items;
        while (strcmp(same->text, edited->text) != 0)
            same++;
        proof->count += same == edited;
    }
    return true;
}

static bool repeats_last_lambda(Findings findings, size_t n_sentences)
{
    for (size_t s = 0; s < n_sentences; s++) {
        const GecCorrections *now = corrections_of(findings, s), *last = now - 1;
        const GecCorrection *a = now->items, *b = last->items;
        if (now->count > 1 || last->count > 1 || now->was_abandoned != last->was_abandoned ||
            strcmp(a->text, b->text) != 0)
            return false;
        for (size_t w = 0; a->log_probs && w <= a->n_words; w++)
            if (a->log_probs[w].first != b->log_probs[w].first ||
                a->log_probs[w].whole != b->log_probs[w].whole)
                return false;
    }
    return true;
}

static bool changes(const GecCorrections *corrections, size_t n_lambdas, const char *source)
{
    for (size_t l = 0; l < n_lambdas; l++)
        if (corrections[l].count > 1 || strcmp(corrections[l].items->text, source) != 0)
            return true;
    return false;
}

// The detector reads the sentences that have edits, all at once.
static bool detect(const GecWordReader *detector, const GecGuardedSentence *sentences, size_t n_sentences,
                   Findings findings, GecArena *arena, GecError *err)
{
    GecWords changed = {GEC_NEW(arena, const char *, n_sentences, err), 0};
    size_t *places = GEC_NEW(arena, size_t, n_sentences, err);
    if (!changed.items || !places)
        return false;
    for (size_t s = 0; s < n_sentences; s++) {
        const char *source =
            gec_tokens_join(sentences[s].tokens.items, sentences[s].tokens.count, arena, err);
        if (!source)
            return false;
        places[changed.count] = s;
        changed.items[changed.count] = source;
        changed.count += changes(corrections_of(findings, s), findings.n_lambdas, source);
    }
    const float *labels = gec_words_label(detector, changed, arena, err);
    for (size_t i = 0; labels && i < changed.count; i++) {
        findings.labels[places[i]] = labels;
        labels += sentences[places[i]].tokens.count * gec_bert_ged_labels(gec_bert_shape(detector->bert));
    }
    return labels;
}

static bool prove_at_each_lambda(const GecProofreader *proofreader, const GecPassage *passage,
                                 Findings findings, GecArena *arena, GecProof *proofs, GecError *err)
{
    for (size_t l = 0; l < findings.n_lambdas; l++, findings.corrections++)
        if (l && repeats_last_lambda(findings, passage->sentences.count))
            proofs[l] = proofs[l - 1];
        else if (!prove(proofreader, passage, findings, arena, &proofs[l], err))
            return false;
    return true;
}

GecProof *gec_proofread(GecProofreader *proofreader, const char *const *lines, size_t n_lines,
                        GecArena *arena, GecError *err)
{
    GecPassage *passages = GEC_NEW(arena, GecPassage, n_lines, err);
    int n_lambdas = proofreader->search.n_lambdas;
    GecProof *proofs = GEC_NEW(arena, GecProof, n_lines * n_lambdas, err);
    GEC_LIST(GecGuardedSentence) sentences = {0};
    if (!passages || !proofs)
        return NULL;
    for (size_t i = 0; i < n_lines; i++) {
        if (!gec_passage_read(&proofreader->reader, lines[i], arena, &passages[i], err))
            return NULL;
        for (size_t s = 0; s < passages[i].sentences.count; s++) {
            GecGuardedSentence *sentence = GEC_PUSH(arena, &sentences, err);
            if (!sentence)
                return NULL;
            *sentence = (GecGuardedSentence){passages[i].sentences.items[s], passages[i].is_kept,
                                             passages[i].is_unreadable};
        }
    }
    GecCorrections *corrections = gec_correct_sentences(proofreader->reader.predictor, &proofreader->search,
                                                        sentences.items, sentences.count, arena, err);
    Findings findings = {corrections, n_lambdas, GEC_NEW(arena, const float *, sentences.count, err)};
    bool ok = corrections && findings.labels;
    for (size_t i = 0, s = 0; ok && i < n_lines; s += passages[i++].sentences.count) {
        ok = return_to_words(&passages[i], corrections_of(findings, s), n_lambdas, arena, err);
        if (passages[i].sentences.count)
            sentences.items[s].tokens = *passages[i].sentences.items;
    }
    ok = ok && (!proofreader->detector ||
                detect(proofreader->detector, sentences.items, sentences.count, findings, arena, err));
    for (size_t i = 0; ok && i < n_lines; i++) {
        ok = prove_at_each_lambda(proofreader, &passages[i], findings, arena, proofs + i * n_lambdas, err);
        findings.corrections += passages[i].sentences.count * n_lambdas;
        findings.labels += passages[i].sentences.count;
    }
    return ok ? proofs : NULL;
}
