#include "data/fetch/catalog.h"

#include <string.h>
#include <strings.h>

#include "base/arena.h"

static const GecCorpusFile WI_LOCNESS[] = {
    {"m2/ABC.train.gold.bea19.m2", "m2/ABC.train.gold.bea19.m2",
     .sha256 = "c725fa845fd89978b2a72d2ed55f488f1c8400162194d19209e7cc68bf10fc29"},
    {"m2/ABCN.dev.gold.bea19.m2", "m2/ABCN.dev.gold.bea19.m2",
     .sha256 = "00585234d767dac4402edfb3f341996ee4d7889eff0be341f8d693c87a90ad34"},
    {"test/ABCN.test.bea19.orig", "test/ABCN.test.bea19.orig",
     .sha256 = "2cfa640656abda93bd19e6ddbca07fb93db9057c46847057c6dab0dd3c769e20", .is_optional = true},
    {"licence.wi.txt", "licence.wi.txt", .is_optional = true},
    {"license.locness.txt", "license.locness.txt", .is_optional = true},
    {"readme.txt", "readme.txt", .is_optional = true},
    {0},
};

// The counts are those of Bryant et al. 2019.
static const GecCorpusFile FCE[] = {
    {"m2/fce.train.gold.bea19.m2", "m2/fce.train.gold.bea19.m2", .min_sentences = 28350},
    {"m2/fce.dev.gold.bea19.m2", "m2/fce.dev.gold.bea19.m2", .min_sentences = 2191},
    {"m2/fce.test.gold.bea19.m2", "m2/fce.test.gold.bea19.m2", .min_sentences = 2695},
    {"licence.txt", "licence.txt", .is_optional = true},
    {0},
};

static const GecCorpusFile CONLL14[] = {
    {"noalt/official-2014.combined.m2", "official-2014.combined.m2",
     .sha256 = "07771f4653844f2732e1d93a5711181995ff2ae0828016a276ad1e7335c96085"},
    {0},
};

static const GecCorpusFile JFLEG[] = {
    {"dev/dev.src", "dev.src", .sha256 = "4a0e8b86d18a1058460ff0a592dac1ba68986d135256efbd27e997ac43f295f8"},
    {"dev/dev.ref0", "dev.ref0",
     .sha256 = "adea6287c6e2240b7777e63cd56f8e228e742bbfb42c5152bc0bd2bc91f4e53e"},
    {"dev/dev.ref1", "dev.ref1",
     .sha256 = "d40d56ec7468ddab03fdcca97065ab3f9d391d749dbc7097b7c777a19ce4242e"},
    {"dev/dev.ref2", "dev.ref2",
     .sha256 = "b070691d633e0c4143d96ba21299ae71cb126086517d2970df47420842067793"},
    {"dev/dev.ref3", "dev.ref3",
     .sha256 = "9187fd834693fa77d07957991282d32d61ff84a207c25cbfab318c871bacdbc4"},
    {"test/test.src", "test.src",
     .sha256 = "893db119162487aa7f956b65978453576919e6797cd6c1955f93b7a8b9f4bbd8"},
    {"test/test.ref0", "test.ref0",
     .sha256 = "875953280a3ea1dea2827337b1778c0105f0c0aa79f2517a6e0e42db5e5e170c"},
    {"test/test.ref1", "test.ref1",
     .sha256 = "190d3398f2765f54a39b5489d1e96c483412a656086c731f8712ad0591087d80"},
    {"test/test.ref2", "test.ref2",
     .sha256 = "0e3c6abe934ccd16c9dffb2fd889d6f55afc3ad13a63c1e148c720bb4e99046b"},
    {"test/test.ref3", "test.ref3",
     .sha256 = "19f49de6eff813b26505ecf756c20dc301aeb80696696b01ca950298f6e58441"},
    {0},
};

static const GecCorpusFile NUCLE[] = {{.path = "m2/nucle.train.gold.bea19.m2"}, {0}};
static const GecCorpusFile LANG8[] = {{.path = "m2/lang8.train.auto.bea19.m2"}, {0}};

#define BEA_2019 "https://www.cl.cam.ac.uk/research/nl/bea2019st/"
#define CAMBRIDGE_TERMS                                                                                      \
    "For non-commercial research and education only. Neither the text nor anything derived from it, such "   \
    "as "                                                                                                    \
    "a model, may be part of a product or service that is sold. Do not pass it on. Downloading it accepts "  \
    "the licence, whose full text is saved beside it."

static const GecCorpusFile CLEAN_ENGLISH[] = {
    {"en.txt.gz", "tatoeba-2023.txt.gz", "a32c5500cd76b9479859764fb78537a4b9b53fab8fa3bdc0fc04dd70f28bf29b",
     .url = "https://object.pouta.csc.fi/OPUS-Tatoeba/v2023-04-12/mono/en.txt.gz"},
    {"sentence-collector.txt", "sentence-collector.txt",
     .url = "https://raw.githubusercontent.com/common-voice/common-voice/"
            "e125bd5d90767fca0ff8957d1aac4769d997166d/server/data/en/sentence-collector.txt"},
    {0},
};

static const GecKnownCorpus CORPORA[] = {
    {"wi+locness",
     "Write & Improve and LOCNESS 2.1 (Yannakoudakis et al. 2018; Granger 1998; Bryant et al. 2019)",
     CAMBRIDGE_TERMS, BEA_2019 "data/wi+locness_v2.1.bea19.tar.gz", .files = WI_LOCNESS},
    {"fce", "FCE 2.1 (Yannakoudakis, Briscoe and Medlock 2011)", CAMBRIDGE_TERMS,
     BEA_2019 "data/fce_v2.1.bea19.tar.gz", FCE,
     "c574c1cdba6d3ab5a87280f180133cdcf0609848f5dc87cfa2c3f4b0c07ec67e"},
    {"conll14", "The CoNLL-2014 test set (Ng et al. 2014)",
     "Released for research by the National University of Singapore.",
     "https://www.comp.nus.edu.sg/~nlp/conll14st/conll14st-test-data.tar.gz", .files = CONLL14},
    {"jfleg", "JFLEG (Napoles, Sakaguchi and Tetreault 2017)",
     "CC BY-NC-SA 4.0: non-commercial use, with credit, shared alike.",
     "https://github.com/keisks/jfleg/archive/ee06ff806a208aba815ac45313f4e750a48330a5.tar.gz",
     .files = JFLEG},
    {"clean-en",
     "Correct English sentences, from the volunteers of Tatoeba (through OPUS) and of Mozilla Common Voice",
     "Tatoeba: CC BY 2.0 FR. Common Voice: CC0 1.0.", .files = CLEAN_ENGLISH},
    {"nucle", "NUCLE", .files = NUCLE},
    {"lang8", "Lang-8", .files = LANG8},
};

const GecKnownCorpus *gec_known_corpus(const char *name)
{
    for (size_t i = 0; i < GEC_COUNT(CORPORA); i++)
        if (strcasecmp(name, CORPORA[i].name) == 0)
            return &CORPORA[i];
    return NULL;
}

GecAdvice gec_licence_advice(const GecKnownCorpus *corpus, const char *path)
{
    GecAdvice advice;
    snprintf(advice.text, sizeof advice.text,
             "%s needs a signed licence: ask for it by the form under Data at " BEA_2019
             " and save its %s as %s",
             corpus->title, basename(corpus->files->path), path);
    return advice;
}

static const GecKnownCorpus *corpus_with_file(const char *file_name)
{
    for (size_t i = 0; i < GEC_COUNT(CORPORA); i++)
        for (const GecCorpusFile *file = CORPORA[i].files; file->path; file++)
            if (strcmp(file_name, basename(file->path)) == 0)
                return &CORPORA[i];
    return NULL;
}

static bool is_fetched_to(const GecKnownCorpus *corpus, const char *root, const char *path)
{
    int root_length = (int)strlen(root);
    if (strncmp(path, root, root_length) != 0)
        return false;
    path += root_length + strspn(path + root_length, "/");
    GecPath within;
    for (const GecCorpusFile *file = corpus->files; file->path; file++)
        if (gec_path_format(&within, &(GecError){0}, "%s/%s", corpus->name, file->path) &&
            strcmp(path, within.text) == 0)
            return true;
    return false;
}

static void print_shell_word(FILE *stream, const char *word)
{
    const char *quote = strpbrk(word, " \t\n!\"#$&'()*;<>?[\\]`{|}~") ? "'" : "";
    fputs(quote, stream);
    for (; *word; word++)
        fprintf(stream, *word == '\'' ? "'\\%c'" : "%c", *word);
    fputs(quote, stream);
}

GecAdvice gec_corpus_advice(const char *path, const char *root)
{
    const GecKnownCorpus *corpus = corpus_with_file(basename(path));
    if (corpus && gec_needs_signed_licence(corpus))
        return gec_licence_advice(corpus, path);
    GecAdvice advice = {"check the path; gectrain fetch --help lists the public corpora"};
    FILE *stream = corpus && is_fetched_to(corpus, root, path)
                       ? fmemopen(advice.text, sizeof advice.text - 1, "w")
                       : NULL;
    if (!stream)
        return advice;
    fprintf(stream, "get it with: gectrain fetch %s", corpus->name);
    if (strcmp(root, "data") != 0) {
        fputs(" --root ", stream);
        print_shell_word(stream, root);
    }
    fclose(stream);
    return advice;
}
