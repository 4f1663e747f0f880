#include "serve/http/routes.h"

#include <string.h>

#include "page_files.h"
#include "serve/http/languages.h"
#include "serve/http/languagetool.h"
#include "serve/http/native.h"

#define READ "GET|HEAD"
#define EITHER "GET|HEAD|POST"

static const GecRouteRow ROUTES[] = {
    {"/", READ, .fixed = {200, "text/html; charset=utf-8", GEC_PAGE_HTML}, .is_page = true},
    {"/page.css", READ, .fixed = {200, "text/css; charset=utf-8", GEC_PAGE_CSS}},
    {"/page.js", READ, .fixed = {200, "text/javascript; charset=utf-8", GEC_PAGE_JS}},
    {"/correct", "POST", gec_route_correct, .needs_key = true, .needs_queue = true},
    {"/settings", READ, gec_route_settings, .needs_key = true},
    {"/v2/check", EITHER, gec_route_check, .needs_key = true, .takes_form = true, .needs_queue = true},
    {"/v2/languages", EITHER, .run = gec_route_languages},
    {"/v2/maxtextlength", EITHER, .run = gec_route_max_text_length},
    {"/v2/info", EITHER, .run = gec_route_info},
    {"/v2/healthcheck", EITHER, .fixed.body = "OK", .needs_queue = true},
    {"/v2/words", EITHER, .run = gec_route_words},
    {"/v2/words/add", EITHER, .run = gec_route_words},
    {"/v2/words/delete", EITHER, .run = gec_route_words},
};

const GecRouteRow *gec_route_find(const char *path)
{
    for (const GecRouteRow *row = ROUTES; row < ROUTES + GEC_COUNT(ROUTES); row++)
        if (strcmp(row->path, path) == 0)
            return row;
    return NULL;
}
