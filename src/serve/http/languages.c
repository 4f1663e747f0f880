#include "serve/http/languages.h"

#include <string.h>
#include <unicode/uloc.h>
#include <unicode/ustring.h>

#include "base/name.h"
#include "serve/http/form.h"

enum { MAX_CODE_BYTES = 24 };

static GecName name_of(const char *code)
{
    UChar wide[64];
    GecName name = {""};
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = uloc_getDisplayName(code, "en", wide, GEC_COUNT(wide), &status);
    u_strToUTF8(name.text, sizeof name.text - 1, NULL, wide, length, &status);
    return U_SUCCESS(status) ? name : gec_name("%s", code);
}

static GecName without_region(const char *code)
{
    return gec_name("%.*s", (int)strcspn(code, "-_"), code);
}

bool gec_language_is_known(const char *code)
{
    if (strlen(code) > MAX_CODE_BYTES ||
        code[strspn(code, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_")])
        return false;
    for (const char *const *known = uloc_getISOLanguages(); *known; known++)
        if (strcasecmp(*known, without_region(code).text) == 0)
            return true;
    return false;
}

// A model whose language nobody knows takes any.
static bool is_served(const GecService *service, const char *code)
{
    return gec_language_is_known(code) &&
           (!service->language ||
            strcasecmp(without_region(code).text, without_region(service->language).text) == 0);
}

json_t *gec_request_language(const GecHttpRequest *request, GecHttpResponse *response, GecError *err)
{
    const char *own = request->service->language, *code = gec_parameter(request->parameters, "language");
    bool is_auto = code && strcasecmp(code, "auto") == 0;
    if (!code || !(is_auto || is_served(request->service, code))) {
        (void)gec_refuse(response, 400, err, "the parameter 'language' must be 'auto' or %s%s",
                         own ? "a code for " : "a code", own ? name_of(without_region(own).text).text : "");
        return NULL;
    }
    code = !is_auto ? code : own ? own : "und";
    GecName name = name_of(code);
    return gec_json_made(json_pack("{ss ss s{ss ss sf ss}}", "name", name.text, "code", code,
                                   "detectedLanguage", "name", name.text, "code", code, "confidence", 1.0,
                                   "source", "model"),
                         err);
}

static bool list(json_t *all, const char *code)
{
    return json_array_append_new(all, json_pack("{ss ss ss}", "name", name_of(code).text, "code",
                                                without_region(code).text, "longCode", code)) == 0;
}

bool gec_route_languages(const GecHttpRequest *request, GecHttpResponse *response, GecError *err)
{
    static const char *const ENGLISH[] = {"en", "en-US", "en-GB", "en-AU", "en-CA", "en-NZ", "en-ZA", NULL};
    const char *own = request->service->language;
    const char *const *codes = !own ? uloc_getISOLanguages()
                               : strcasecmp(without_region(own).text, "en") == 0
                                   ? ENGLISH
                                   : (const char *[]){own, NULL};
    json_t *all = json_array();
    bool ok = all;
    for (; ok && *codes; codes++)
        ok = list(all, *codes);
    if (!ok)
        json_decref(all);
    return gec_respond_json(request, ok ? all : NULL, response, err);
}
