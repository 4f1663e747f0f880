#include "seq2seq/families/family.h"

#include <string.h>

#include "bert/families.h"

// Export takes the first that fits.
#define FAMILIES(X)                                                                                          \
    X(gec_family_bart) X(gec_family_t5) X(gec_family_mt5) X(gec_family_bert_init) X(gec_family_marian)

#define DECLARE(family) extern const GecFamily family;
FAMILIES(DECLARE)
#define ADDRESS(family) &(family),
static const GecFamily *const TABLE[] = {FAMILIES(ADDRESS)};

const char *gec_known_prefix(const char *model)
{
    static const char *const KNOWN[][2] = {{"t5-base-grammar-correction", "grammar: "},
                                           {"grammar_error_correcter_v1", "gec: "},
                                           {"gec-t5_small", "gec: "},
                                           {"coedit-", "Fix grammatical errors in this sentence: "}};
    for (size_t i = 0; i < GEC_COUNT(KNOWN); i++)
        if (strcasestr(model, KNOWN[i][0]))
            return KNOWN[i][1];
    return "";
}

const GecFamily *gec_family_of(const GecPretrained *found)
{
    for (size_t i = 0; i < GEC_COUNT(TABLE); i++)
        if (TABLE[i]->load && strcmp(TABLE[i]->model_type, found->model_type.text) == 0)
            return TABLE[i];
    return NULL;
}

const GecFamily *gec_family_for(const GecTransformerShape *shape)
{
    for (size_t i = 0; i < GEC_COUNT(TABLE); i++)
        if (TABLE[i]->write && TABLE[i]->fits(shape))
            return TABLE[i];
    return NULL;
}

static GecName guess_type(const char *model)
{
    const GecFamily *family = TABLE[0];
    for (size_t i = 1; i < GEC_COUNT(TABLE); i++)
        family = TABLE[i]->load && strcasestr(model, TABLE[i]->model_type) ? TABLE[i] : family;
    return gec_name("%s", family->model_type);
}

static GecName list_types(void)
{
    GecName list = {""};
    for (size_t i = 0; i < GEC_COUNT(TABLE); i++)
        if (TABLE[i]->load && gec_bert_family_index(TABLE[i]->model_type) < 0)
            list = gec_name("%s'%s', ", list.text, TABLE[i]->model_type);
    for (const GecBertFamily *family = gec_bert_families; family->model_type; family++)
        list = gec_name("%s'%s'%s", list.text, family->model_type,
                        !family[1].model_type  ? ""
                        : family[2].model_type ? ", "
                                               : " and ");
    return list;
}

bool gec_pretrained_find(const char *model, bool may_download, GecPretrained *found, GecError *err)
{
    if (!gec_pretrained_identify(model, may_download, found, err))
        return false;
    if (!found->is_local) {
        found->model_type = guess_type(model);
        return true;
    }
    const GecFamily *family = gec_family_of(found);
    int encoder = gec_bert_family_index(found->model_type.text);
    if (!family && encoder < 0)
        return gec_fail(err, "%s/config.json: model_type is '%s', but only %s are supported",
                        found->folder.text, found->model_type.text, list_types().text);
    return (family ? family->find_files : gec_bert_families[encoder].find_files)(model, may_download, found,
                                                                                 err);
}
