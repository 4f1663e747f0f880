#include "score/errant/annotator.h"

#include <stdlib.h>
#include <string.h>

#include "score/errant/classify.h"
#include "score/errant/merge.h"
#include "score/errant/tagger.h"

// Alignment compares every token, and at worst every character, of one side with each of the other's.
enum { MAX_TOKENS = 50000, MAX_TOKEN_PAIRS = 10000000, MAX_CHARACTER_PAIRS = 400000000 };

struct GecAnnotator {
    GecLanguage language;
    GecLexicon *lexicon; // for English
    GecFunctionWords function_words;
};

GecAnnotator *gec_annotator_open(GecLanguage language, GecError *err)
{
    GecAnnotator *annotator = calloc(1, sizeof *annotator);
    if (!annotator) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    annotator->language = language;
    if (language == GEC_LANGUAGE_ENGLISH) {
        gec_function_words_init(&annotator->function_words);
        if (!(annotator->lexicon = gec_lexicon_open(err))) {
            free(annotator);
            return NULL;
        }
    }
    return annotator;
}

void gec_annotator_close(GecAnnotator *annotator)
{
    if (annotator)
        gec_lexicon_close(annotator->lexicon);
    free(annotator);
}

bool gec_language_split(GecLanguage language, const char *text, GecArena *arena, GecWords *tokens,
                        GecError *err)
{
    return language == GEC_LANGUAGE_CHARACTERS ? gec_characters_split(text, arena, tokens, err)
                                               : gec_words_split(text, arena, tokens, err);
}

static bool check_token_counts(size_t n_source, size_t n_corrected, GecError *err)
{
    if (GEC_MAX(n_source, n_corrected) <= MAX_TOKENS && n_source * n_corrected <= MAX_TOKEN_PAIRS)
        return true;
    return gec_fail(err,
                    "cannot align %zu tokens with %zu: the limits are %d on a side and %d for their product; "
                    "put one sentence on each line",
                    n_source, n_corrected, MAX_TOKENS, MAX_TOKEN_PAIRS);
}

static size_t count_characters(GecErrantTokens tokens)
{
    size_t n_characters = 0;
    for (size_t i = 0; i < tokens.count; i++)
        n_characters += tokens.items[i].length;
    return n_characters;
}

static bool extract_edits(const GecAnnotator *annotator, GecErrantPair *pair, GecArena *arena,
                          GecTypedEdits *edits, GecError *err)
{
    size_t n_source = count_characters(pair->source), n_corrected = count_characters(pair->corrected);
    if (n_source * n_corrected > MAX_CHARACTER_PAIRS)
        return gec_fail(err,
                        "cannot align %zu characters with %zu: the limit is %d for their product; "
                        "put one sentence on each line",
                        n_source, n_corrected, MAX_CHARACTER_PAIRS);

    GecAlignment alignment;
    GecMerging merging = annotator->language == GEC_LANGUAGE_CHARACTERS ? MERGE_ADJACENT : MERGE_BY_RULES;
    if (!(pair->row = GEC_NEW(arena, uint32_t, n_corrected + 1, err)) ||
        !gec_errant_align(pair, arena, &alignment, err) ||
        !gec_errant_merge(pair, alignment, merging, arena, edits, err))
        return false;

    for (size_t i = 0; i < edits->count; i++) {
        GecTypedEdit *edit = &edits->items[i];
        if (!annotator->lexicon)
            edit->type = edit->start == edit->end                       ? "M"
                         : edit->corrected_start == edit->corrected_end ? "U"
                                                                        : "R";
        else if (!gec_errant_classify(annotator->lexicon, pair, edit, arena, err))
            return false;
    }
    return true;
}

static bool analyse(const GecAnnotator *annotator, GecWords words, GecArena *arena, GecErrantTokens *tokens,
                    GecError *err)
{
    return gec_errant_tokens(words, arena, tokens, err) &&
           (!annotator->lexicon ||
            gec_english_tag(annotator->lexicon, &annotator->function_words, *tokens, arena, err));
}

static bool same_words(GecWords a, GecWords b)
{
    bool same = a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++)
        same = strcmp(a.items[i], b.items[i]) == 0;
    return same;
}

bool gec_annotate(const GecAnnotator *annotator, GecWords source, GecWords corrected, GecArena *arena,
                  GecTypedEdits *edits, GecError *err)
{
    *edits = (GecTypedEdits){0};
    if (same_words(source, corrected))
        return true;
    GecErrantPair pair;
    return check_token_counts(source.count, corrected.count, err) &&
           analyse(annotator, source, arena, &pair.source, err) &&
           analyse(annotator, corrected, arena, &pair.corrected, err) &&
           extract_edits(annotator, &pair, arena, edits, err);
}

bool gec_annotate_parsed(const GecAnnotator *annotator, GecParse source, GecParse corrected, GecArena *arena,
                         GecTypedEdits *edits, GecError *err)
{
    *edits = (GecTypedEdits){0};
    GecErrantPair pair;
    return check_token_counts(source.count, corrected.count, err) &&
           gec_errant_tokens_parsed(source, arena, &pair.source, err) &&
           gec_errant_tokens_parsed(corrected, arena, &pair.corrected, err) &&
           extract_edits(annotator, &pair, arena, edits, err);
}

const GecLexicon *gec_annotator_lexicon(const GecAnnotator *annotator)
{
    return annotator->lexicon;
}
