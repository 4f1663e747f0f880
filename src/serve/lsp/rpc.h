// JSON-RPC messages, framed as the Language Server Protocol has it.
#pragma once

#include "base/json.h"

enum {
    GEC_RPC_PARSE_ERROR = -32700,
    GEC_RPC_INVALID_REQUEST = -32600,
    GEC_RPC_UNKNOWN_METHOD = -32601,
    GEC_RPC_FAILED = -32803,
    GEC_RPC_NOT_INITIALIZED = -32002
};

// At the end of the input *has_ended is set. Otherwise *message is NULL if it was too large or not JSON.
bool gec_rpc_read(FILE *in, json_t **message, bool *has_ended, GecError *err);

// Any thread may send. Each takes the reference to its last argument, which may be the NULL of a failure.
void gec_rpc_send(FILE *out, json_t *message);
void gec_rpc_notify(FILE *out, const char *method, json_t *parameters);
void gec_rpc_answer(FILE *out, json_t *id, json_t *result);

void gec_rpc_refuse(FILE *out, json_t *id, int code, const char *message);
