#include "tagger/learn_tags.h"

#include <stdlib.h>
#include <string.h>

#include "base/name.h"
#include "tagger/verb_forms.h"
#include "text/characters.h"
#include "text/letter_case.h"

typedef struct {
    const GecLexicon *lexicon; // or NULL
    GecTally words, tags;
    GecTagLimits limits;
    GecTagCoverage coverage;
} Job;

typedef bool ListWriter(FILE *stream, Job *job, GecError *err);

static char *make_list(ListWriter *write, Job *job, GecError *err)
{
    char *text = NULL;
    size_t size_bytes;
    FILE *stream = open_memstream(&text, &size_bytes);
    bool ok = stream ? write(stream, job, err) : gec_fail(err, "out of memory");
    bool is_whole = stream && !ferror(stream);
    is_whole = stream && fclose(stream) == 0 && is_whole && text;
    if (ok && (is_whole || gec_fail(err, "out of memory")))
        return text;
    free(text);
    return NULL;
}

static bool write_verb_forms(FILE *stream, Job *job, GecError *err)
{
    return !job->lexicon || gec_verb_forms_write(stream, job->lexicon, &job->words, err);
}

static bool is_all_letters(const char *word, size_t length)
{
    for (const char *at = word; at < word + length;)
        if (!gec_is_letter(gec_utf8_next(&at)))
            return false;
    return length;
}

// The words of a dictionary that neither the corrections nor the `earlier` one have listed.
static void write_dictionary(FILE *stream, const Job *job, const GecWordFile *dictionary,
                             const GecWordFile *earlier)
{
    const char *line = gec_word_file_text(dictionary);
    for (size_t length; *line; line += length + strspn(line + length, "\r\n")) {
        GecName word = gec_name("%.*s", (int)(length = strcspn(line, "\r\n")), line);
        const GecTallied *seen = gec_tally_find(&job->words, word.text);
        if ((!seen || seen->count == 1) && is_all_letters(line, length) &&
            !(earlier && gec_word_file_find(earlier, line, length)))
            fprintf(stream, "%s\t%d\n", word.text, seen != NULL);
    }
}

// A word that the corrections have only once may be an error that was left in.
static bool write_spellings(FILE *stream, Job *job, GecError *err)
{
    for (size_t i = 0; i < job->words.entries.count; i++) {
        GecTallied word = job->words.entries.items[i];
        if (word.count > 1 && is_all_letters(word.text, strlen(word.text)))
            fprintf(stream, "%s\t%zu\n", word.text, word.count);
    }
    if (!job->lexicon)
        return true;
    const GecWordFile *british = gec_lexicon_files(job->lexicon).spellings;
    GecWordFile *american = gec_american_spellings_open(err);
    if (!american)
        return false;
    write_dictionary(stream, job, british, NULL);
    write_dictionary(stream, job, american, british);
    gec_word_file_close(american);
    return true;
}

// In the order of gotutiyan's GECToR.
static bool write_tags(FILE *stream, Job *job, GecError *err)
{
    (void)err;
    enum { N_FIXED_TAGS = 2 };
    fputs(GEC_TAG_UNKNOWN "\n" GEC_TAG_KEEP "\n", stream);
    gec_tally_rank(&job->tags);
    for (size_t i = 0; i < job->tags.entries.count; i++) {
        GecTallied tag = job->tags.entries.items[i];
        job->coverage.n_changes += tag.count;
        if (i + N_FIXED_TAGS < (size_t)job->limits.max_tags && tag.count >= (size_t)job->limits.min_count) {
            job->coverage.n_covered += tag.count;
            fprintf(stream, "%s\n", tag.text);
        }
    }
    return true;
}

// A sentence's first word counts in lower case, so that the speller does not spread its capital.
static bool count_words(Job *job, GecPairs pairs, GecArena *arena, GecArena *scratch, GecError *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < pairs.count; i++, gec_arena_reset(scratch)) {
        GecWords words;
        const char *text =
            gec_recase(pairs.items[i].target ? pairs.items[i].target : "", u_tolower, NULL, scratch, err);
        ok = text && gec_words_split(text, scratch, &words, err);
        for (size_t w = 0; ok && w < words.count; w++)
            ok = gec_tally_count(&job->words, words.items[w], arena, err);
    }
    return ok;
}

static bool count_tags(Job *job, const GecLabeller *labeller, GecPairs pairs, GecArena *arena,
                       GecArena *scratch, GecError *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < pairs.count; i++, gec_arena_reset(scratch)) {
        GecLabelledWords labelled;
        ok = gec_label_pair(labeller, pairs.items[i], scratch, &labelled, err);
        for (size_t w = 0; ok && labelled.labels && w <= labelled.words.count; w++) {
            GecWordLabel label = labelled.labels[w];
            ok = (!label.tag || gec_tally_count(&job->tags, label.tag, arena, err)) &&
                 (!label.later || gec_tally_count(&job->tags, label.later, arena, err));
        }
    }
    return ok;
}

GecTagSet *gec_tag_set_learn(GecPairs pairs, const GecAnnotator *annotator, GecTagLimits limits,
                             GecTagCoverage *coverage, GecError *err)
{
    Job job = {gec_annotator_lexicon(annotator), .limits = limits};
    GecArena *arena = gec_arena_new(err), *scratch = arena ? gec_arena_new(err) : NULL;
    char *verb_forms = NULL, *spellings = NULL, *tags = NULL;
    GecTagSet *draft = NULL;
    bool ok = scratch && count_words(&job, pairs, arena, scratch, err) &&
              (verb_forms = make_list(write_verb_forms, &job, err)) &&
              (spellings = make_list(write_spellings, &job, err)) &&
              (draft = gec_tag_set_new((GecTagLists){GEC_TAG_KEEP, verb_forms, spellings}, err)) &&
              count_tags(&job, &(GecLabeller){annotator, draft, .takes_any_tag = true}, pairs, arena, scratch,
                         err) &&
              (tags = make_list(write_tags, &job, err));
    GecTagSet *set = ok ? gec_tag_set_new((GecTagLists){tags, verb_forms, spellings}, err) : NULL;
    *coverage = job.coverage;
    gec_tag_set_free(draft);
    free(tags);
    free(spellings);
    free(verb_forms);
    gec_arena_free(scratch);
    gec_arena_free(arena);
    return set;
}

char *gec_english_verb_forms(GecError *err)
{
    GecLexicon *lexicon = gec_lexicon_open(err);
    char *list = lexicon ? make_list(write_verb_forms, &(Job){.lexicon = lexicon}, err) : NULL;
    gec_lexicon_close(lexicon);
    return list;
}

char *gec_learn_spellings(GecPairs pairs, const GecLexicon *lexicon, GecError *err)
{
    Job job = {.lexicon = lexicon};
    GecArena *arena = gec_arena_new(err), *scratch = arena ? gec_arena_new(err) : NULL;
    char *list = scratch && count_words(&job, pairs, arena, scratch, err)
                     ? make_list(write_spellings, &job, err)
                     : NULL;
    gec_arena_free(scratch);
    gec_arena_free(arena);
    return list;
}
