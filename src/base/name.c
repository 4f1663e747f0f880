#include "base/name.h"

#include <stdarg.h>
#include <stdio.h>

GecName gec_name(const char *format, ...)
{
    GecName name;
    va_list args;
    va_start(args, format);
    vsnprintf(name.text, sizeof name.text, format, args);
    va_end(args);
    return name;
}
