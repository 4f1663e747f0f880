#include "io/hub_settings.h"

#include <string.h>

#include "base/arena.h"
#include "base/choice.h"
#include "base/environment.h"

// A variable, and what follows its value.
typedef const char *const Source[2];

static bool is_on(const char *name)
{
    return gec_environment(name) && gec_choice_index("1|true|yes|on", gec_environment(name)) >= 0;
}

const char *gec_hub_endpoint(void)
{
    return gec_environment("HF_ENDPOINT") ? gec_environment("HF_ENDPOINT") : "https://huggingface.co";
}

bool gec_hub_is_offline(void)
{
    return is_on("HF_HUB_OFFLINE") || is_on("TRANSFORMERS_OFFLINE");
}

static bool expand(const char *base, const char *middle, const char *end, GecPath *path, GecError *err)
{
    const char *home = strncmp(base, "~/", 2) == 0 ? gec_environment("HOME") : NULL;
    return gec_path_format(path, err, "%s%s%s%s", home ? home : "", home ? base + 1 : base, middle, end);
}

static bool find_in_home(const char *name, GecPath *path, GecError *err)
{
    static Source HOMES[] = {
        {"HF_HOME", "/"}, {"XDG_CACHE_HOME", "/huggingface/"}, {"HOME", "/.cache/huggingface/"}};
    for (size_t i = 0; i < GEC_COUNT(HOMES); i++)
        if (gec_environment(HOMES[i][0]))
            return expand(gec_environment(HOMES[i][0]), HOMES[i][1], name, path, err);
    return gec_fail(err, "there is no place for downloaded models; set HF_HOME to a folder");
}

static const char *either(const char *name, const char *older_name)
{
    return gec_environment(name) ? gec_environment(name) : gec_environment(older_name);
}

bool gec_hub_cache(GecPath *folder, GecError *err)
{
    const char *named = either("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE");
    return named ? expand(named, "", "", folder, err) : find_in_home("hub", folder, err);
}

static void read_token_file(GecHubToken *token)
{
    const char *named = gec_environment("HF_TOKEN_PATH");
    GecPath path;
    GecError unused;
    FILE *stream = (named ? expand(named, "", "", &path, &unused) : find_in_home("token", &path, &unused))
                       ? fopen(path.text, "re")
                       : NULL;
    if (!stream || !fgets(token->text, sizeof token->text, stream))
        *token->text = '\0';
    if (stream)
        fclose(stream);
}

const char *gec_hub_token(GecHubToken *room)
{
    const char *named = either("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN");
    if (is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN"))
        return NULL;
    if (named)
        snprintf(room->text, sizeof room->text, "%s", named);
    else
        read_token_file(room);
    room->text[strcspn(room->text, " \r\n")] = '\0';
    return *room->text ? room->text : NULL;
}
