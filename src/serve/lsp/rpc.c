#include "serve/lsp/rpc.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_MESSAGE_BYTES = 64 << 20 };

bool gec_rpc_read(FILE *in, json_t **message, bool *has_ended, GecError *err)
{
    static const char LENGTH[] = "Content-Length:";
    char line[1024];
    long long length = -1;
    *message = NULL;
    while (!(*has_ended = !fgets(line, sizeof line, in)) && line[strspn(line, "\r\n")])
        if (strncasecmp(line, LENGTH, strlen(LENGTH)) == 0)
            length = strtoll(line + strlen(LENGTH), NULL, 10);
    if (*has_ended)
        return true;
    if (length < 0)
        return gec_fail(err, "a message has no Content-Length; this command is for an editor to run");
    if (length > MAX_MESSAGE_BYTES) {
        while (length-- && getc(in) != EOF) {
        }
        return true;
    }
    char *body = malloc(length + 1);
    if (!body)
        return gec_fail(err, "out of memory");
    *has_ended = fread(body, 1, length, in) < (size_t)length;
    bool ok = *has_ended || gec_json_parse(body, length, JSON_ALLOW_NUL, message, NULL, err);
    free(body);
    return ok;
}

void gec_rpc_send(FILE *out, json_t *message)
{
    message = gec_json_merged(json_pack("{ss}", "jsonrpc", "2.0"), message);
    char *text = gec_json_encode(message, JSON_COMPACT, &(GecError){0});
    if (text)
        fprintf(out, "Content-Length: %zu\r\n\r\n%s", strlen(text), text);
    fflush(out);
    free(text);
    json_decref(message);
}

void gec_rpc_notify(FILE *out, const char *method, json_t *parameters)
{
    gec_rpc_send(out, json_pack("{ss so}", "method", method, "params", parameters));
}

void gec_rpc_answer(FILE *out, json_t *id, json_t *result)
{
    if (result)
        gec_rpc_send(out, json_pack("{sO so}", "id", id, "result", result));
    else
        gec_rpc_refuse(out, id, GEC_RPC_FAILED, "out of memory");
}

void gec_rpc_refuse(FILE *out, json_t *id, int code, const char *message)
{
    gec_rpc_send(out, json_pack("{sO? s{si ss}}", "id", id, "error", "code", code, "message", message));
}
