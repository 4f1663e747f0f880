#include "base/lines.h"
#include "cli/commands.h"
#include "cli/proofreading.h"
#include "serve/http/languages.h"
#include "serve/http/server.h"

typedef struct {
    GecProofreadingFlags shared;
    GecServerSettings server;
    const char *key_file;
    int max_characters;
} Options;

#define FIELD(name) offsetof(Options, name)

static const GecOption FLAGS[] = {
    {"--host", FIELD(server.host), OPTION_TEXT, "127.0.0.1", "The address to listen on", .value = "ADDRESS"},
    {"--port", FIELD(server.port), OPTION_INT, "8081", "0 takes a free one", .value = "N", .max = 65535},
    {"--allow-host", FIELD(server.access.hosts), OPTION_LIST, NULL,
     "A name that clients may call the server by, besides localhost and any address", .value = "NAME"},
    {"--allow-origin", FIELD(server.access.origins), OPTION_LIST, NULL,
     "A site or add-on whose pages may use the server, as https://example.org; * is all", .value = "ORIGIN"},
    {"--key-file", FIELD(key_file), OPTION_TEXT, NULL, "Clients must send the key on this file's one line",
     .value = "FILE"},
    {"--code", FIELD(server.service.language), OPTION_TEXT, NULL,
     "The model's language, as uk or pt-BR (default: English or Chinese if it is that; else any)",
     .value = "CODE"},
    {"--max-text", FIELD(max_characters), OPTION_INT, "60000", "The most characters in a request",
     .value = "N", .min = 1, .max = 1e6},
    {"--max-connections", FIELD(server.max_connections), OPTION_INT, "128", "The most that are open at once",
     .value = "N", .min = 1, .max = 10000},
    {"--max-queue", FIELD(server.max_queue), OPTION_INT, "64", "The most requests that are worked on at once",
     .value = "N", .min = 1, .max = 10000},
    {"--timeout", FIELD(server.timeout_seconds), OPTION_REAL, "60",
     "Seconds for sending a request, as many for checking it, and for reading the answer", .value = "S",
     .max = 1e6, .excludes_min = true},
    GEC_PROOFREADING_FLAGS,
    {0},
};

#ifdef GEC_HAS_HTTP
// On the command line, other users could read it.
static bool read_key(const char *path, GecArena *arena, const char **key, GecError *err)
{
    GecLines lines;
    if (!gec_lines_read(path, arena, &lines, err))
        return false;
    gec_lines_drop_surplus_blanks(&lines, 1);
    return (lines.count == 1 && *(*key = gec_trim(lines.items[0]))) ||
           gec_fail(err, "%s must have one line, with the key", path);
}

static bool serve(GecServerSettings settings, GecProofreading *proofreading, const char *model_path,
                  GecError *err)
{
    GecService *service = &settings.service;
    GecDocument document;
    bool ok = gec_proofreading_begin(proofreading, service->model, model_path, "-", &document, err);
    gec_document_end(&document);
    GecTextStyle style = service->model->models.corrector->style;
    if (!service->language)
        service->language = style.by_character ? "zh-CN" : style.is_not_english ? NULL : "en-US";
    service->options = proofreading->options;
    service->ignored_types = proofreading->ignored_types;
    service->markup = document.markup;
    return ok && gec_http_serve(&settings, err);
}

static bool run(const void *parsed, GecTextList operands, GecArena *arena, GecError *err)
{
    const Options *options = parsed;
    GecServerSettings settings = options->server;
    GecProofreading proofreading;
    settings.service.max_characters = options->max_characters;
    if (settings.service.language && !gec_language_is_known(settings.service.language))
        return gec_fail_usage(err, "--code takes a language's code, as uk or pt-BR, not '%s'",
                              settings.service.language);
    bool ok = (!options->key_file || read_key(options->key_file, arena, &settings.access.key, err)) &&
              gec_proofreading_read(&options->shared, arena, &proofreading, err) &&
              (settings.service.model = gec_proofreading_open(&options->shared, operands, err)) &&
              serve(settings, &proofreading, operands.items[0], err);
    gectrain_close(settings.service.model);
    return ok;
}
#else
static bool run(const void *parsed, GecTextList operands, GecArena *arena, GecError *err)
{
    (void)parsed, (void)operands, (void)arena;
    return gec_fail(err, "this program was built without libmicrohttpd; install that, and build again");
}
#endif

const GecCommand gec_command_serve = {
    .name = "serve",
    .operands = "MODEL...",
    .summary = "Serves LanguageTool's HTTP API, and a page",
    .details = "The first line of its output starts with its address. SIGTERM lets it finish the requests "
               "that have begun.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
