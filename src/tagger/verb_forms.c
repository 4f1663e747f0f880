#include "tagger/verb_forms.h"

#include <string.h>

#include "base/name.h"

const char *const gec_verb_form_names[GEC_N_VERB_FORMS] = {"VB", "VBZ", "VBG", "VBD", "VBN"};
enum { BASE, THIRD_PERSON, GERUND, PAST, PARTICIPLE };
enum { MAX_VERB_BYTES = 24, MAX_IRREGULAR_FORMS = 8 };

static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyz";
// WordNet lists these beside the forms that are in use.
static const char ARCHAIC[] = "wrought clad blest curst durst spake gat holp holpen clomb";

typedef struct {
    GecName forms[MAX_IRREGULAR_FORMS];
    int count;
} Irregulars;

typedef struct {
    const GecLexicon *lexicon;
    const GecTally *counts;
    GecTally lemmas; // each with the index of its irregular forms, plus 1, as its count
    GEC_LIST(Irregulars) irregulars;
} Job;

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

// Empty unless the text starts with a word of plain letters.
static GecName first_word(const char *text)
{
    size_t length = strspn(text, LETTERS);
    return gec_name("%.*s", length <= MAX_VERB_BYTES && strchr(" \r\n", text[length]) ? (int)length : 0,
                    text);
}

static bool ends_in(const char *word, const char *ending)
{
    size_t length = strlen(word), n_ending = strlen(ending);
    return length >= n_ending && strcmp(word + length - n_ending, ending) == 0;
}

static bool read_irregulars(Job *job, GecArena *arena, GecError *err)
{
    for (const char *line = gec_lexicon_files(job->lexicon).irregular_verbs; *line; line = next_line(line)) {
        GecName form = first_word(line);
        const char *rest = line + strlen(form.text);
        if (!*form.text || *rest != ' ' || gec_word_among(form.text, ARCHAIC))
            continue;
        GecTallied *lemma = gec_tally_enter(&job->lemmas, first_word(rest + 1).text, arena, err);
        if (!lemma)
            return false;
        Irregulars *own =
            lemma->count ? &job->irregulars.items[lemma->count - 1] : GEC_PUSH(arena, &job->irregulars, err);
        if (!own)
            return false;
        lemma->count = own - job->irregulars.items + 1;
        if (own->count < MAX_IRREGULAR_FORMS)
            own->forms[own->count++] = form;
    }
    return true;
}

static size_t count_of(const Job *job, const char *word)
{
    const GecTallied *entry = gec_tally_find(job->counts, word);
    return entry ? entry->count : 0;
}

static void offer(const Job *job, GecName *chosen, GecName form)
{
    if (gec_lexicon_has_spelling(job->lexicon, form.text) &&
        (!*chosen->text || count_of(job, form.text) > count_of(job, chosen->text)))
        *chosen = form;
}

// As "taken", "known", "gone", "lain" and "sung".
static bool is_participle(const char *form, const char *lemma)
{
    return ends_in(form, "en") || ends_in(form, "wn") || ends_in(form, "rn") || ends_in(form, "ain") ||
           gec_word_among(form + strlen(form) - GEC_MIN(strlen(form), 4), "gone done") ||
           (strchr(lemma, 'i') && !strchr(lemma, 'u') && strchr(form, 'u') && !ends_in(form, "t"));
}

static void inflect_regularly(const Job *job, const char *lemma, GecName forms[GEC_N_VERB_FORMS])
{
    int length = (int)strlen(lemma);
    bool drops_e = ends_in(lemma, "e"), turns_y = ends_in(lemma, "y") && !strchr("aeiou", lemma[length - 2]);
    if (turns_y)
        offer(job, &forms[THIRD_PERSON], gec_name("%.*sies", length - 1, lemma));
    if (!*forms[THIRD_PERSON].text && (strchr("sxzo", lemma[length - 1]) || ends_in(lemma, "h")))
        offer(job, &forms[THIRD_PERSON], gec_name("%ses", lemma));
    if (!*forms[THIRD_PERSON].text)
        offer(job, &forms[THIRD_PERSON], gec_name("%ss", lemma));
    if (!*forms[GERUND].text)
        offer(job, &forms[GERUND], gec_name("%.*sing", length - drops_e, lemma));
    if (!*forms[GERUND].text)
        offer(job, &forms[GERUND], gec_name("%sing", lemma));
    // A verb that doubles its last letter has another verb's regular past, as "hop" has "hoped".
    if (strlen(forms[GERUND].text) <= (size_t)length + strlen("ing"))
        offer(job, &forms[PAST],
              gec_name("%.*s%s", length - drops_e - turns_y, lemma, turns_y ? "ied" : "ed"));
}

static void inflect(const Job *job, const char *lemma, GecName forms[GEC_N_VERB_FORMS])
{
    const GecTallied *entry = gec_tally_find(&job->lemmas, lemma);
    const Irregulars *own =
        entry && job->irregulars.items ? &job->irregulars.items[entry->count - 1] : &(Irregulars){0};
    for (const GecName *form = own->forms; form < own->forms + own->count; form++)
        offer(job,
              &forms[ends_in(form->text, "ing")         ? GERUND
                     : ends_in(form->text, "s")         ? THIRD_PERSON
                     : is_participle(form->text, lemma) ? PARTICIPLE
                                                        : PAST],
              *form);
    if (!*forms[PAST].text && !ends_in(forms[PARTICIPLE].text, "n")) // as "dug"
        forms[PAST] = forms[PARTICIPLE];
    inflect_regularly(job, lemma, forms);
    forms[BASE] = gec_name("%s", lemma);
    if (!*forms[PAST].text) // as "put"
        forms[PAST] = forms[BASE];
    if (!*forms[PARTICIPLE].text)
        forms[PARTICIPLE] =
            forms[ends_in(forms[PAST].text, "came") || ends_in(forms[PAST].text, "ran") ? BASE : PAST];
}

bool gec_verb_forms_write(FILE *stream, const GecLexicon *lexicon, const GecTally *counts, GecError *err)
{
    Job job = {lexicon, .counts = counts};
    GecArena *arena = gec_arena_new(err);
    bool ok = arena && read_irregulars(&job, arena, err);
    for (const char *line = gec_lexicon_files(lexicon).verbs; ok && *line; line = next_line(line)) {
        GecName lemma = first_word(line), forms[GEC_N_VERB_FORMS] = {0};
        if (strlen(lemma.text) < 2 || strcmp(lemma.text, "be") == 0) // whose forms depend on the person
            continue;
        inflect(&job, lemma.text, forms);
        for (int from = 0; *forms[GERUND].text && *forms[THIRD_PERSON].text && from < GEC_N_VERB_FORMS;
             from++)
            for (int to = 0; to < GEC_N_VERB_FORMS; to++)
                if (strcmp(forms[from].text, forms[to].text) != 0)
                    fprintf(stream, "%s_%s:%s_%s\n", forms[from].text, forms[to].text,
                            gec_verb_form_names[from], gec_verb_form_names[to]);
    }
    gec_arena_free(arena);
    return ok;
}
