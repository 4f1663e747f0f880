#include "serve/http/access.h"

#include <arpa/inet.h>
#include <openssl/crypto.h>
#include <string.h>

#include "base/choice.h"
#include "base/name.h"

static bool is_among(GecTextList list, const char *text)
{
    for (size_t i = 0; i < list.count; i++)
        if (strcasecmp(list.items[i], text) == 0)
            return true;
    return false;
}

// A stranger's name may have been pointed at this machine, so that his page counts as ours. An address
// cannot.
bool gec_access_allows_host(const GecAccess *access, const char *host)
{
    if (!host)
        return true;
    bool is_ipv6 = *host == '[';
    GecName name = gec_name("%.*s", (int)strcspn(host + is_ipv6, is_ipv6 ? "]" : ":"), host + is_ipv6);
    return inet_pton(is_ipv6 ? AF_INET6 : AF_INET, name.text, &(struct in6_addr){0}) == 1 ||
           strcasecmp(name.text, "localhost") == 0 || is_among(access->hosts, name.text);
}

// For an image or a script, a browser sends no Origin, and says only that the page is another site's.
bool gec_access_allows_origin(const GecAccess *access, const char *origin, const char *host,
                              const char *fetch_site)
{
    if (is_among(access->origins, "*"))
        return true;
    if (!origin)
        return !fetch_site || gec_choice_index("same-origin|none", fetch_site) >= 0;
    const char *scheme_end = strstr(origin, "://");
    return (host && scheme_end && strcasecmp(scheme_end + strlen("://"), host) == 0) ||
           is_among(access->origins, origin);
}

static bool is_key(const GecAccess *access, const char *given)
{
    return given && strlen(given) == strlen(access->key) &&
           CRYPTO_memcmp(given, access->key, strlen(given)) == 0;
}

bool gec_access_accepts_key(const GecAccess *access, const char *authorization, const char *api_key)
{
    static const char SCHEME[] = "Bearer ";
    return !access->key || is_key(access, api_key) ||
           (authorization && strncasecmp(authorization, SCHEME, strlen(SCHEME)) == 0 &&
            is_key(access, authorization + strlen(SCHEME)));
}
