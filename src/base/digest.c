#include "base/digest.h"

#include <errno.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <string.h>

GecHasher *gec_hasher_new(GecError *err)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    if (context && EVP_DigestInit_ex(context, EVP_sha256(), NULL))
        return (GecHasher *)context;
    EVP_MD_CTX_free(context);
    gec_error_set(err, "OpenSSL could not start a SHA-256 digest");
    return NULL;
}

void gec_hasher_add(GecHasher *hasher, const void *bytes, size_t size_bytes)
{
    EVP_DigestUpdate((EVP_MD_CTX *)hasher, bytes, size_bytes);
}

void gec_hasher_add_text(GecHasher *hasher, const char *text)
{
    gec_hasher_add(hasher, text, strlen(text) + 1);
}

GecDigest gec_hasher_finish(GecHasher *hasher)
{
    unsigned char bytes[32];
    EVP_DigestFinal_ex((EVP_MD_CTX *)hasher, bytes, NULL);
    EVP_MD_CTX_free((EVP_MD_CTX *)hasher);
    GecDigest digest;
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(digest.hex + 2 * i, 3, "%02x", bytes[i]);
    return digest;
}

bool gec_digest_file(const char *path, GecDigest *digest, GecError *err)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return gec_fail(err, "cannot open %s: %s", path, strerror(errno));
    GecHasher *hasher = gec_hasher_new(err);
    bool ok = hasher;
    if (hasher) {
        char buffer[1 << 16];
        for (size_t n_read; (n_read = fread(buffer, 1, sizeof buffer, file));)
            gec_hasher_add(hasher, buffer, n_read);
        ok = !ferror(file) || gec_fail(err, "cannot read %s: %s", path, strerror(errno));
        *digest = gec_hasher_finish(hasher);
    }
    fclose(file);
    return ok;
}
