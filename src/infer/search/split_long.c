#include "infer/search/split_long.h"

#include <string.h>

#include "infer/search/search.h"

static const char *const SENTENCE_ENDS[] = {".", "!", "?", "。", "！", "？", NULL};
static const char *const CLAUSE_ENDS[] = {",", ";", ":", "，", "；", "：", NULL};

typedef struct {
    GecSegments *segments;
    GecSplitter splitter;
    int max_pieces;
    GecArena *arena;
    GecWords words;         // of the whole line
    const GecToken *tokens; // likewise
} Job;

static bool is_among(const char *word, const char *const *marks)
{
    while (*marks && strcmp(word, *marks) != 0)
        marks++;
    return *marks;
}

// The length cap must leave room for a copy and some insertions.
static bool fits(const Job *job, GecIds source)
{
    int n_pieces = source.count - 1;
    return n_pieces <= job->max_pieces &&
           (!job->splitter.decode ||
            n_pieces + n_pieces / 16 < gec_length_cap(job->splitter.decode, n_pieces));
}

// A model that learnt from untokenised text gets a space only where the writer put one.
static const char *model_input(const Job *job, GecWords words, GecError *err)
{
    char *text = gec_words_join(words, job->arena, err), *end = text;
    const GecToken *tokens = job->tokens + (words.items - job->words.items);
    for (size_t i = 0; text && job->splitter.is_untokenized && i < words.count; i++)
        end = stpcpy(stpcpy(end, i && tokens[i - 1].end < tokens[i].start ? " " : ""), words.items[i]);
    return text;
}

// A single word is always added, since it cannot be cut.
static bool try_add(const Job *job, GecWords words, bool *was_added, GecError *err)
{
    *was_added = false;
    if (words.count > (size_t)job->max_pieces)
        return true;
    const GecTextCodec *codec = job->splitter.codec;
    const char *text = model_input(job, words, err);
    GecExample *source = GEC_NEW(job->arena, GecExample, codec->n_members, err);
    if (!text || !source || !codec->encode(codec, text, job->arena, source, err))
        return false;
    bool is_fit = fits(job, source->unprefixed.count ? source->unprefixed : source->source);
    if (!is_fit && words.count > 1)
        return true;
    GecSegment *segment = GEC_PUSH(job->arena, job->segments, err);
    if (!segment)
        return false;
    *segment = (GecSegment){words, .source = is_fit ? source : NULL};
    *was_added = true;
    return true;
}

// Stays within the middle half, so that the depth of halving is logarithmic.
static size_t find_cut(GecWords words)
{
    size_t middle = words.count / 2;
    for (size_t distance = 0; distance < words.count / 4; distance++) {
        if (is_among(words.items[middle - distance - 1], CLAUSE_ENDS))
            return middle - distance;
        if (is_among(words.items[middle + distance], CLAUSE_ENDS))
            return middle + distance + 1;
    }
    return middle;
}

static bool add_sentence(const Job *job, GecWords words, GecError *err)
{
    bool was_added;
    if (!try_add(job, words, &was_added, err))
        return false;
    if (was_added)
        return true;
    size_t cut = find_cut(words);
    return add_sentence(job, gec_words_between(words, 0, cut), err) &&
           add_sentence(job, gec_words_between(words, cut, words.count), err);
}

bool gec_split_long(GecSegments *segments, GecTokens line, GecSplitter splitter, int max_pieces,
                    GecArena *arena, GecError *err)
{
    GecWords words;
    if (!gec_tokens_words(line.items, line.count, arena, &words, err))
        return false;
    Job job = {segments, splitter, max_pieces, arena, words, line.items};
    bool was_added = false;
    if (words.count && !try_add(&job, words, &was_added, err))
        return false;
    for (size_t start = 0, end = 1; !was_added && end <= words.count; end++) {
        if (end == words.count ||
            (is_among(words.items[end - 1], SENTENCE_ENDS) && !is_among(words.items[end], SENTENCE_ENDS))) {
            if (!add_sentence(&job, gec_words_between(words, start, end), err))
                return false;
            start = end;
        }
    }
    return true;
}
