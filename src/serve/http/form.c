#include "serve/http/form.h"

#include <ctype.h>
#include <microhttpd.h>
#include <string.h>

#include "base/utf8.h"

enum { MAX_PARAMETERS = 100 };

static bool set(json_t *parameters, const char *name, const char *value, size_t length, GecError *err)
{
    for (const char *part = value; part < value + length; part += strnlen(part, value + length - part) + 1)
        if (!gec_utf8_is_text(part, strnlen(part, value + length - part)))
            return gec_fail(err, "a parameter is not UTF-8");
    if (json_object_size(parameters) >= MAX_PARAMETERS)
        return gec_fail(err, "there are over %d parameters", MAX_PARAMETERS);
    return json_object_set_new_nocheck(parameters, name, json_stringn_nocheck(value, length)) == 0 ||
           gec_fail(err, "out of memory");
}

static bool decode(char *text, size_t *length, GecError *err)
{
    for (char *at = text; *at; at++) {
        if (*at == '%' && !(isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])))
            return gec_fail(err, "a parameter has a %% that starts no escape; write it as %%25");
        if (*at == '+')
            *at = ' ';
    }
    *length = MHD_http_unescape(text);
    return true;
}

bool gec_form_read(const char *form, size_t length, json_t *parameters, GecArena *arena, GecError *err)
{
    if (memchr(form, '\0', length))
        return gec_fail(err, "the form has a NUL byte; write it as %%00");
    while (length && strchr("\r\n", form[length - 1])) // TeXstudio ends its form with a line break
        length--;
    char *rest = gec_arena_strndup(arena, form, length, err);
    bool ok = rest;
    while (ok && rest) {
        char *value = strsep(&rest, "&"), *name = strsep(&value, "=");
        ok = !value || (decode(name, &length, err) && decode(value, &length, err) &&
                        set(parameters, name, value, length, err));
    }
    return ok;
}

bool gec_form_read_anonymous(const char *form, size_t length, json_t *parameters, GecArena *arena,
                             GecError *err)
{
    static const char START[] = "text=", END[] = "&language=";
    const char *end = NULL, *limit = form + length;
    if (length > strlen(START) && memcmp(form, START, strlen(START)) == 0)
        for (const char *at = form; (at = memmem(at, limit - at, END, strlen(END))); at++)
            end = at;
    if (!end || !memchr(form, ' ', end - form))
        return gec_form_read(form, length, parameters, arena, err);
    const char *text = form + strlen(START);
    return gec_form_read(end, limit - end, parameters, arena, err) &&
           set(parameters, "text", text, end - text, err);
}
