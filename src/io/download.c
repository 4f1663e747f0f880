#include "io/download.h"

#include <curl/curl.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/environment.h"

static const long MAX_REDIRECTS = 10, CONNECT_SECONDS = 30, STALL_SECONDS = 300;
enum { MAX_RETRIES = 4, MAX_PAUSE_SECONDS = 60 }; // in a row without a byte

// libcurl's own writer would lose the system's reason for a failure.
typedef struct {
    FILE *stream;
    int failure;
} Sink;

static size_t write_body(char *bytes, size_t size, size_t count, void *context)
{
    Sink *sink = context;
    size_t n_written = fwrite(bytes, size, count, sink->stream);
    if (n_written < count)
        sink->failure = errno;
    return size * n_written;
}

static size_t record_header(char *bytes, size_t size, size_t count, void *context)
{
    char line[256];
    snprintf(line, sizeof line, "%.*s", (int)(size * count), bytes);
    char *value = line, *name = strsep(&value, ":");
    for (GecHeader *header = context; value && header && header->name; header++) {
        if (*header->value || strcasecmp(name, header->name) != 0)
            continue;
        const char *quote = strchr(value, '"'), *start = quote ? quote + 1 : value + strspn(value, " ");
        snprintf(header->value, sizeof header->value, "%.*s", (int)strcspn(start, "\"\r\n"), start);
    }
    return size * count;
}

static int show_progress(void *progress, curl_off_t total_bytes, curl_off_t done_bytes,
                         curl_off_t total_sent_bytes, curl_off_t sent_bytes)
{
    (void)total_sent_bytes, (void)sent_bytes;
    gec_progress_set_total(progress, 1e-6 * total_bytes);
    gec_progress_update(progress, 1e-6 * done_bytes, NULL);
    return 0;
}

// As the hub's own client and the curl command take them.
static void trust_named_authorities(CURL *curl)
{
    static const char *const BUNDLES[] = {"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"};
    for (size_t i = GEC_COUNT(BUNDLES); i-- > 0;)
        if (gec_environment(BUNDLES[i]))
            curl_easy_setopt(curl, CURLOPT_CAINFO, gec_environment(BUNDLES[i]));
    if (gec_environment("SSL_CERT_DIR"))
        curl_easy_setopt(curl, CURLOPT_CAPATH, gec_environment("SSL_CERT_DIR"));
}

static void configure(CURL *curl, const GecDownload *download)
{
    trust_named_authorities(curl);
    curl_easy_setopt(curl, CURLOPT_URL, download->url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "gectrain/" GEC_VERSION);
#if CURL_AT_LEAST_VERSION(7, 85, 0)
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
#else
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, (long)!download->stops_at_redirect);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, MAX_REDIRECTS);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, STALL_SECONDS);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, record_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, download->headers);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, show_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, download->progress);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    if (download->token) { // libcurl withholds it after a redirect to another host
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, download->token);
    }
}

typedef struct {
    CURLcode code;
    curl_off_t pause_seconds; // that the server asked for, or 0
    char reason[CURL_ERROR_SIZE];
} Attempt;

static Attempt attempt(GecDownload *download, Sink *sink, curl_off_t first_byte)
{
    Attempt result = {.code = CURLE_OUT_OF_MEMORY};
    CURL *curl = curl_easy_init();
    if (!curl)
        return result;
    for (GecHeader *header = download->headers; header && header->name; header++)
        *header->value = '\0';
    configure(curl, download);
    curl_easy_setopt(curl, CURLOPT_NOBODY, sink ? 0L : 1L);
    curl_easy_setopt(curl, CURLOPT_RESUME_FROM_LARGE, first_byte);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, write_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, sink);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, result.reason);
    result.code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &download->status);
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &result.pause_seconds);
    curl_easy_cleanup(curl);
    return result;
}

// A host that cannot be reached at all is not tried again, so a machine without a network fails at once.
static bool may_pass(CURLcode code, long status, int n_failures)
{
    if (code == CURLE_HTTP_RETURNED_ERROR)
        return status == 408 || status == 429 || status == 500 || (status >= 502 && status <= 504);
    return code == CURLE_PARTIAL_FILE || code == CURLE_RECV_ERROR || code == CURLE_SEND_ERROR ||
           code == CURLE_GOT_NOTHING || code == CURLE_HTTP2 || code == CURLE_HTTP2_STREAM ||
           (code == CURLE_OPERATION_TIMEDOUT && status) || (code == CURLE_COULDNT_CONNECT && n_failures);
}

static bool transfer(GecDownload *download, Sink *sink, GecError *err)
{
    Attempt last;
    curl_off_t most_bytes = 0;
    for (int n_failures = 0;; n_failures++) {
        curl_off_t n_bytes = sink ? ftello(sink->stream) : 0;
        n_failures = n_bytes > most_bytes ? 0 : n_failures;
        most_bytes = GEC_MAX(most_bytes, n_bytes);
        last = attempt(download, sink, n_bytes);
        bool cannot_resume = n_bytes && (last.code == CURLE_RANGE_ERROR || download->status == 416);
        if (cannot_resume &&
            (fseeko(sink->stream, 0, SEEK_SET) != 0 || ftruncate(fileno(sink->stream), 0) != 0))
            sink->failure = errno;
        if ((sink && sink->failure) || n_failures == MAX_RETRIES ||
            !(cannot_resume || may_pass(last.code, download->status, n_failures)))
            break;
        double seconds = cannot_resume ? 0
                                       : fmax((double)GEC_MIN(last.pause_seconds, MAX_PAUSE_SECONDS),
                                              ldexp(0.25, n_failures));
        nanosleep(&(struct timespec){(time_t)seconds, (long)(1e9 * fmod(seconds, 1))}, NULL);
    }
    if (last.code != CURLE_OK && last.code != CURLE_HTTP_RETURNED_ERROR)
        return gec_fail(err, "cannot download %s: %s%s", download->url,
                        *last.reason ? last.reason : curl_easy_strerror(last.code),
                        last.code == CURLE_PEER_FAILED_VERIFICATION
                            ? "; SSL_CERT_FILE can name a private certificate authority"
                            : "");
    return download->status == 200 || download->status == 206 ||
           (download->stops_at_redirect && download->status / 100 == 3) ||
           gec_fail(err, "cannot download %s: the server answered %ld", download->url, download->status);
}

bool gec_download_headers(GecDownload *download, GecError *err)
{
    return transfer(download, NULL, err);
}

bool gec_download(GecDownload *download, const char *path, GecError *err)
{
    Sink sink = {fopen(path, "ae"), 0};
    if (!sink.stream)
        return gec_fail(err, "cannot write %s: %s", path, strerror(errno));
    bool ok = transfer(download, &sink, err);
    if (fclose(sink.stream) != 0)
        sink.failure = errno;
    return sink.failure ? gec_fail(err, "cannot write %s: %s", path, strerror(sink.failure)) : ok;
}
