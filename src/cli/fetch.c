#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "cli/commands.h"
#include "data/fetch/install.h"
#include "seq2seq/families/family.h"
#include "tagger/gector.h"

typedef struct {
    const char *root, *from;
} Options;

static const GecOption FLAGS[] = {
    {"--root", offsetof(Options, root), OPTION_TEXT, "data", "The folder of the corpora", .value = "DIR"},
    {"--from", offsetof(Options, from), OPTION_TEXT, NULL,
     "Take the corpus's archive from here, not from its official address", .value = "FILE|URL"},
    {0},
};

static bool fetch_model(const char *name, GecError *err)
{
    GecPretrained found;
    bool is_gector;
    if (!gec_find_if_gector(name, true, &is_gector, err) ||
        !(is_gector ? gec_gector_fetch(name, &found, err) : gec_pretrained_find(name, true, &found, err)))
        return false;
    puts(found.folder.text);
    return true;
}

static bool fetch_corpus(const GecKnownCorpus *corpus, const Options *options, GecArena *arena, GecError *err)
{
    GecPath folder, path;
    if (!gec_path_format(&folder, err, "%s/%s", options->root, corpus->name) ||
        !gec_path_format(&path, err, "%s/%s", folder.text, corpus->files->path))
        return false;
    if (!gec_needs_signed_licence(corpus)) {
        fprintf(stderr, "%s\nLicence: %s\n", corpus->title, corpus->terms);
        GecInstall install = {corpus, folder.text, options->from ? options->from : corpus->url,
                              gec_progress_on_terminal(corpus->name, "MB")};
        bool ok = gec_corpus_install(&install, arena, err);
        gec_progress_end(install.progress);
        if (!ok)
            return false;
    } else if (!gec_file_exists(path.text)) {
        return gec_fail(err, "%s", gec_licence_advice(corpus, path.text).text);
    }
    puts(folder.text);
    return true;
}

static bool run(const void *parsed, GecTextList operands, GecArena *arena, GecError *err)
{
    const Options *options = parsed;
    if (options->from && (operands.count > 1 || !gec_known_corpus(operands.items[0])))
        return gec_fail_usage(err, "--from goes with one corpus; HF_ENDPOINT names a mirror of the hub");
    if (!*options->root)
        return gec_fail_usage(err, "--root needs a folder");
    for (size_t i = 0; i < operands.count; i++)
        if (!gec_known_corpus(operands.items[i]) && !strchr(operands.items[i], '/'))
            return gec_fail_usage(err, "'%s' is neither a known corpus nor a hub model's OWNER/NAME",
                                  operands.items[i]);
    for (size_t i = 0; i < operands.count; i++) {
        const GecKnownCorpus *corpus = gec_known_corpus(operands.items[i]);
        if (corpus ? !fetch_corpus(corpus, options, arena, err) : !fetch_model(operands.items[i], err))
            return false;
    }
    return true;
}

const GecCommand gec_command_fetch = {
    .name = "fetch",
    .operands = "NAME...",
    .summary = "Downloads and checks a public corpus or a hub model",
    .details =
        "NAME is one of these. The folder that holds it is printed.\n"
        "  wi+locness, fce, conll14, jfleg   a corpus; fetching it accepts its licence, which is shown\n"
        "  clean-en                          correct English sentences, for pseudo-data\n"
        "  nucle, lang8                      says how to get a corpus that needs a signed licence\n"
        "  OWNER/NAME                        a model, as google-bert/bert-base-cased, into the hub's cache",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
