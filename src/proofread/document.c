#include "proofread/document.h"

#include "proofread/line_results.h"
#include "proofread/markup_check.h"

typedef struct {
    GecDocument *document;
    GecProse prose;
    GecLineResults lines;
    GecEdits edits; // of the source
    size_t n_groups;
} Job;

static bool note_passage(Job *job, const GecPassage *passage, const GecLineResult *result, GecError *err)
{
    GecArena *arena = job->prose.arena;
    GecMarkup markup = job->document->markup;
    gec_line_results_note(&job->lines, passage, result);
    for (int i = 1; i < result->count; i++) {
        GecEdits other = {0};
        if (!gec_edits_to_source(markup, passage, result->items[i].edits, &(size_t){0}, arena, &other, err) ||
            !gec_line_results_offer(&job->lines, passage, other,
                                    result->items->score - result->items[i].score, err))
            return false;
    }
    return gec_edits_to_source(markup, passage, result->items->edits, &job->n_groups, arena, &job->edits,
                               err);
}

// Some passages at a time, since their hypotheses take far more memory than their edits.
static bool find_edits(Job *job, GecError *err)
{
    const GecPassage *passages = job->prose.passages.items;
    GecArena *scratch = gec_arena_new(err);
    bool ok = scratch;
    for (size_t first = 0, end = 0; ok && first < job->prose.passages.count;
         first = end, gec_arena_reset(scratch)) {
        for (size_t size_bytes = 0; end < job->prose.passages.count && end - first < GEC_BATCH_LINES &&
                                    size_bytes < GEC_BATCH_BYTES;)
            size_bytes += passages[end++].text.count;
        const GecLineResult *results =
            gec_proofread_passages(&job->document->proofreader, passages + first, end - first, scratch, err);
        ok = results;
        for (size_t i = first; ok && i < end; i++)
            ok = note_passage(job, &passages[i], &results[i - first], err);
    }
    gec_arena_free(scratch);
    gec_edits_sort(job->edits);
    return ok;
}

static bool scan(Job *job, bool are_last, size_t *n_done, GecError *err)
{
    GecDocument *document = job->document;
    GecLineResults *lines = &job->lines;
    GecProse *prose = &job->prose;
    bool masks = !document->proofreader.parser.edits_all;
    if (!gec_document_is_streamed(document))
        return gec_markup_scan(document->markup, lines->source, masks, lines->arena, prose, err);
    if (!gec_prose_begin(prose, lines->source, masks, lines->arena, err))
        return false;
    const char *end =
        gec_scan_plain(prose, &document->plain, prose->source, prose->source + prose->length, are_last);
    prose->length = end - prose->source;
    *n_done = *end ? gec_line_results_find(lines, prose->length) : *n_done;
    return gec_prose_end(prose, &document->is_off);
}

static GecLineResult *proofread_tokenized(GecProofreader *proofreader, GecLineBatch lines, GecArena *arena,
                                          GecError *err)
{
    const char **texts = GEC_NEW(arena, const char *, lines.count, err);
    for (size_t i = 0; texts && i < lines.count; i++)
        texts[i] = lines.items[i].text;
    return texts ? gec_proofread(proofreader, texts, lines.count, arena, err) : NULL;
}

GecLineResult *gec_proofread_document(GecDocument *document, GecLineBatch lines, bool are_last,
                                      GecArena *arena, size_t *n_done, GecError *err)
{
    *n_done = lines.count;
    if (document->is_tokenized)
        return proofread_tokenized(&document->proofreader, lines, arena, err);
    Job job = {.document = document};
    const GecTextStyle *style =
        document->wants_tokens ? &document->proofreader.parser.corrector->style : NULL;
    bool ok = gec_line_results_begin(&job.lines, lines, document->proofreader.settings.n_best, arena, err) &&
              scan(&job, are_last, n_done, err) && find_edits(&job, err) &&
              (gec_document_is_streamed(document) ||
               gec_edits_keep_markup(document->markup, &job.prose, job.n_groups, &job.edits, err));
    return ok ? gec_line_results_finish(&job.lines, *n_done, job.edits, style, err) : NULL;
}
