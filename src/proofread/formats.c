#include "proofread/formats.h"

#include <math.h>
#include <string.h>

#include "base/escape.h"
#include "base/files.h"
#include "base/json.h"
#include "data/corpus/m2.h"

static bool dump_json(FILE *stream, const void *json, GecError *err)
{
    return gec_json_dump(stream, json, JSON_REAL_PRECISION(4), err);
}

bool gec_write_json_line(FILE *stream, json_t *json, GecError *err)
{
    bool ok = gec_json_made(json, err) && gec_stream_write(stream, dump_json, json, err);
    json_decref(json);
    return ok;
}

// Takes over `item`; on failure, releases `record` and gives NULL.
static json_t *append(json_t *record, const char *key, json_t *item)
{
    if (json_array_append_new(json_object_get(record, key), item) == 0)
        return record;
    json_decref(record);
    return NULL;
}

static json_t *edits_json(const char *source, const GecEditedLine *edited)
{
    json_t *record = json_pack("{ss ss s[]}", "source", source, "corrected", edited->text, "edits");
    GecCodePoints counter = {source, 0};
    for (size_t i = 0; i < edited->edits.count; i++) {
        const GecEdit *edit = &edited->edits.items[i];
        json_int_t start = (json_int_t)gec_code_points_before(&counter, source + edit->start);
        json_int_t end = (json_int_t)gec_code_points_before(&counter, source + edit->end);
        record = append(record, "edits",
                        json_pack("{sI sI ss ss sf}", "start", start, "end", end, "replacement",
                                  edit->replacement, "type", edit->type, "confidence", edit->confidence));
    }
    return record;
}

static bool write_nbest(FILE *stream, const char *source, const GecLineResult *result, GecError *err)
{
    json_t *record = json_pack("{ss s[]}", "source", source, "hypotheses");
    for (int i = 0; i < result->count; i++) {
        const GecEditedLine *item = &result->items[i];
        record = append(record, "hypotheses",
                        json_pack("{ss so}", "text", item->text, "score",
                                  isnan(item->score) ? json_null() : json_real(item->score)));
    }
    return gec_write_json_line(stream, record, err);
}

static bool write_block(FILE *stream, const void *block, GecError *err)
{
    (void)err;
    gec_m2_write_block(stream, block);
    return true;
}

static bool write_m2(FILE *stream, const GecEditedLine *edited, GecArena *scratch, GecError *err)
{
    GecM2Block block = {0};
    if (!gec_tokens_words(edited->tokens.items, edited->tokens.count, scratch, &block.source, err))
        return false;
    for (size_t i = 0; i < edited->edits.count; i++) {
        const GecEdit *edit = &edited->edits.items[i];
        GecM2Edit *row = GEC_PUSH(scratch, &block.edits, err);
        if (!row)
            return false;
        *row = (GecM2Edit){(int)edit->first_token, (int)edit->end_token, edit->type,
                           .correction = edit->new_words};
    }
    return gec_stream_write(stream, write_block, &block, err);
}

// The marks stay under the colours, for those who cannot tell these apart.
static void write_marked(const GecOutput *output, bool is_new, const char *text, size_t length)
{
    if (!length)
        return;
    fputs(!output->has_colour ? "" : is_new ? "\033[32m" : "\033[31m", output->stream);
    fputs(is_new ? "{+" : "[-", output->stream);
    gec_write_text(output->stream, text, length);
    fputs(is_new ? "+}" : "-]", output->stream);
    fputs(output->has_colour ? "\033[m" : "", output->stream);
}

// As git's --word-diff.
static void write_diff(const GecOutput *output, const char *source, GecEdits edits)
{
    size_t done = 0;
    for (size_t i = 0; i < edits.count; done = edits.items[i++].end) {
        const GecEdit *edit = &edits.items[i];
        gec_write_text(output->stream, source + done, edit->start - done);
        write_marked(output, false, source + edit->start, edit->end - edit->start);
        write_marked(output, true, edit->replacement, strlen(edit->replacement));
    }
    gec_write_string(output->stream, source + done);
}

bool gec_output_write(const GecOutput *output, const GecLine *line, const GecLineResult *result,
                      GecArena *scratch, GecError *err)
{
    const GecEditedLine *edited = result->items;
    switch (output->format) {
    case GEC_RESULT_JSONL:
        return gec_write_json_line(output->stream, edits_json(line->text, edited), err);
    case GEC_RESULT_NBEST:
        return write_nbest(output->stream, line->text, result, err);
    case GEC_RESULT_M2:
        return write_m2(output->stream, edited, scratch, err);
    default:
        fputs(line->bom, output->stream);
        if (output->format == GEC_RESULT_DIFF)
            write_diff(output, line->text, edited->edits);
        else
            gec_write_string(output->stream, edited->text);
        fputs(line->ending, output->stream);
        return true;
    }
}
