#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void gec_error_set(GecError *err, const char *format, ...)
{
    GecError fresh = {0}; // the arguments may quote the old message
    va_list args;
    va_start(args, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, args);
    va_end(args);
    *err = fresh;
}

void gec_error_prefix(GecError *err, const char *format, ...)
{
    char prefix[sizeof err->message];
    va_list args;
    va_start(args, format);
    vsnprintf(prefix, sizeof prefix, format, args);
    va_end(args);

    bool is_usage = err->is_usage;
    gec_error_set(err, "%s: %s", prefix, err->message);
    err->is_usage = is_usage;
}
