#include "score/errant/lexicon.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "score/errant/word_file.h"

enum { LONGEST_WORD_BYTES = 64 };

struct GecLexicon {
    GecWordFile *lemmas[N_WORD_CLASSES];
    GecWordFile *irregulars[N_WORD_CLASSES]; // "went go"
    GecWordFile *sense_counts;               // "go%2:38:00:: 1 343": lemma, class, ..., count
    GecWordFile *spellings;
};

typedef struct {
    const char *ending, *lemma_ending;
} Inflection;

typedef struct {
    const char *name;        // in WordNet's file names
    const char *sense_codes; // in its sense keys
    GecTag tag;
    Inflection inflections[9];
} WordClass;

// clang-format off
static const WordClass classes[N_WORD_CLASSES] = {
    {"noun", "1", TAG_NN, {{"s", ""}, {"ses", "s"}, {"xes", "x"}, {"zes", "z"}, {"ches", "ch"}, {"shes", "sh"},
                           {"men", "man"}, {"ies", "y"}}},
    {"verb", "2", TAG_VB, {{"s", ""}, {"ies", "y"}, {"es", ""}, {"ed", "e"}, {"ed", ""}, {"ing", "e"},
                           {"ing", ""}}},
    {"adj", "35", TAG_JJ, {{"er", ""}, {"est", ""}, {"er", "e"}, {"est", "e"}}},
    {"adv", "4", TAG_RB, {{0}}},
};
// clang-format on

static const char *find_root(void)
{
    const char *root = getenv("GECTRAIN_WORD_LISTS");
    return root && *root ? root : "/usr/share";
}

static bool open_files(GecLexicon *lexicon, GecError *err)
{
    const char *root = find_root();
    GecPath path;
    for (size_t i = 0; i < N_WORD_CLASSES; i++)
        if (!gec_path_format(&path, err, "%s/wordnet/index.%s", root, classes[i].name) ||
            !(lexicon->lemmas[i] = gec_word_file_open(path.text, " \n", err)) ||
            !gec_path_format(&path, err, "%s/wordnet/%s.exc", root, classes[i].name) ||
            !(lexicon->irregulars[i] = gec_word_file_open(path.text, " \n", err)))
            return false;
    return gec_path_format(&path, err, "%s/wordnet/cntlist.rev", root) &&
           (lexicon->sense_counts = gec_word_file_open(path.text, "%\n", err)) &&
           gec_path_format(&path, err, "%s/dict/british-english-large", root) &&
           (lexicon->spellings = gec_word_file_open(path.text, "\r\n", err));
}

GecLexicon *gec_lexicon_open(GecError *err)
{
    GecLexicon *lexicon = calloc(1, sizeof *lexicon);
    if (!lexicon) {
        gec_error_set(err, "out of memory");
    } else if (!open_files(lexicon, err)) {
        gec_error_prefix(err, "English edits need the word lists of the packages wordnet-base and "
                              "wbritish-large (install them, or set GECTRAIN_WORD_LISTS to the folder that "
                              "holds wordnet/ and dict/)");
        gec_lexicon_close(lexicon);
        return NULL;
    }
    return lexicon;
}

void gec_lexicon_close(GecLexicon *lexicon)
{
    if (!lexicon)
        return;
    for (size_t i = 0; i < N_WORD_CLASSES; i++) {
        gec_word_file_close(lexicon->lemmas[i]);
        gec_word_file_close(lexicon->irregulars[i]);
    }
    gec_word_file_close(lexicon->sense_counts);
    gec_word_file_close(lexicon->spellings);
    free(lexicon);
}

static double count_senses(const GecLexicon *lexicon, GecWordClass class, const char *lemma, size_t length)
{
    size_t total = 0;
    const char *line = gec_word_file_find(lexicon->sense_counts, lemma, length), *end;
    for (; line && strncmp(line, lemma, length) == 0 && line[length] == '%' && (end = strchr(line, '\n'));
         line = end + 1) {
        if (!strchr(classes[class].sense_codes, line[length + 1]))
            continue;
        size_t unit = 1;
        for (const char *digit = end - 1; *digit >= '0' && *digit <= '9'; digit--, unit *= 10)
            total += unit * (*digit - '0');
    }
    return (double)total;
}

// Keeps the more frequent lemma, and the earlier on ties.
static void consider(const GecLexicon *lexicon, GecWordClass class, const char *lemma, size_t length,
                     GecTag tag, GecReading *best)
{
    if (!gec_word_file_find(lexicon->lemmas[class], lemma, length))
        return;
    double weight = 1 + count_senses(lexicon, class, lemma, length);
    if (weight > best->weight)
        *best = (GecReading){weight, gec_word_id(lemma, length), tag};
}

static bool ends_with(const char *word, size_t length, const char *ending)
{
    size_t n_ending = strlen(ending);
    return length > n_ending && memcmp(word + length - n_ending, ending, n_ending) == 0;
}

static GecTag inflected_tag(GecWordClass class, const char *word, size_t length)
{
    if (class != CLASS_VERB)
        return class == CLASS_NOUN ? TAG_NNS : classes[class].tag;
    return ends_with(word, length, "ing") ? TAG_VBG : ends_with(word, length, "s") ? TAG_VBZ : TAG_VBD;
}

static GecReading best_reading(const GecLexicon *lexicon, GecWordClass class, const char *word, size_t length)
{
    GecReading best = {0};
    consider(lexicon, class, word, length, classes[class].tag, &best);

    GecTag tag = inflected_tag(class, word, length);
    const char *irregular = gec_word_file_find(lexicon->irregulars[class], word, length);
    if (irregular && irregular[length] == ' ') {
        const char *lemma = irregular + length + 1;
        consider(lexicon, class, lemma, strcspn(lemma, " \r\n"), tag, &best);
        return best;
    }
    if (length < 4 || ends_with(word, length, "ss"))
        return best;
    for (const Inflection *inflection = classes[class].inflections; inflection->ending; inflection++) {
        if (!ends_with(word, length, inflection->ending))
            continue;
        char lemma[LONGEST_WORD_BYTES + 1];
        char *stem_end = mempcpy(lemma, word, length - strlen(inflection->ending));
        consider(lexicon, class, lemma, stpcpy(stem_end, inflection->lemma_ending) - lemma, tag, &best);
    }
    return best;
}

bool gec_lexicon_readings(const GecLexicon *lexicon, const char *word, GecReading readings[N_WORD_CLASSES])
{
    size_t length = strlen(word);
    bool has_any = false;
    for (GecWordClass class = 0; class < N_WORD_CLASSES; class ++) {
        readings[class] =
            length <= LONGEST_WORD_BYTES ? best_reading(lexicon, class, word, length) : (GecReading){0};
        has_any |= readings[class].weight > 0;
    }
    return has_any;
}

// Where Debian's list and the official tool's differ on words that learners write: the former admits more
// variants, chiefly regular forms of irregular words, and insists on accents.
static const char LAX_VARIANTS[] =
    "abided accidently avocadoes awaked benefitted betted bisons broadcasted buffalos bursted cactuses calfs "
    "cargos combatted criterions curriculums deers dependancy dwarves dwelled focusses forecasted funguses "
    "gossipped gossipping heros kneeled mangos matrixes miniscule mosquitos offsprings quitted reindeers "
    "shoed speeded strived taxies tornados volcanos";
static const char WITHOUT_ACCENTS[] =
    "cafe cafes chateau cliche cliches entree entrees fiance fiancee Zurich";

bool gec_lexicon_has_spelling(const GecLexicon *lexicon, const char *word)
{
    size_t length = strlen(word);
    if (gec_word_file_find(lexicon->spellings, word, length))
        return !gec_word_among(word, LAX_VARIANTS);
    if (gec_word_among(word, WITHOUT_ACCENTS))
        return true;

    // The official tool's list also has the Oxford spellings in -ize; Debian's has only -ise.
    const char *suffix = strstr(word, "iz");
    if (!suffix || suffix - word < 3 || length > LONGEST_WORD_BYTES)
        return false;
    char variant[LONGEST_WORD_BYTES + 1];
    memcpy(variant, word, length + 1);
    variant[suffix - word + 1] = 's';
    return gec_word_file_find(lexicon->spellings, variant, length);
}

GecWordFile *gec_american_spellings_open(GecError *err)
{
    GecPath path;
    GecWordFile *file = gec_path_format(&path, err, "%s/dict/american-english-large", find_root())
                            ? gec_word_file_open(path.text, "\r\n", err)
                            : NULL;
    if (!file)
        gec_error_prefix(err, "an English speller needs the word list of the package wamerican-large");
    return file;
}

GecLexiconFiles gec_lexicon_files(const GecLexicon *lexicon)
{
    return (GecLexiconFiles){lexicon->spellings, gec_word_file_text(lexicon->lemmas[CLASS_VERB]),
                             gec_word_file_text(lexicon->irregulars[CLASS_VERB])};
}
