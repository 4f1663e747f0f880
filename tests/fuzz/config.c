#include "config/config.h"

#include "fuzz.h"

void fuzz(const char *path, char *bytes, size_t size_bytes, GecArena *arena, GecError *err)
{
    // An include is to stay within the fuzzer's folder.
    if (memmem(bytes, size_bytes, "nclude", 6) && memchr(bytes, '/', size_bytes))
        return;
    const GecConfig *config = gec_config_read(path, NULL, 0, arena, err);
    require(config || *err->message);
    if (config)
        json_decref(gec_config_to_json(config, err));
}
