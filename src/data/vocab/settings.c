#include "data/vocab/settings.h"

#include <string.h>

#include "base/choice.h"
#include "base/json.h"
#include "base/name.h"
#include "data/vocab/vocab.h"
#include "io/folder.h"

static bool check_class(const json_t *settings, const char *classes, GecError *err)
{
    GecName name = gec_name("%s", gec_json_text(settings, "tokenizer_class"));
    char *fast = strstr(name.text, "Fast");
    if (fast)
        *fast = '\0';
    if (*name.text && gec_choice_index(classes, name.text) < 0 &&
        gec_choice_index("PreTrainedTokenizer|TokenizersBackend", name.text) < 0)
        return gec_fail(err, "its tokeniser is a %s, but only a %.*s can be read", name.text,
                        (int)strcspn(classes, "|"), classes);
    if (json_is_false(json_object_get(settings, "do_basic_tokenize")) ||
        json_array_size(json_object_get(settings, "never_split")))
        return gec_fail(err, "its tokeniser sets do_basic_tokenize or never_split, which are not supported");
    return true;
}

static bool check_token(const char *token, GecError *err)
{
    return gec_choice_index("<s>|</s>|<pad>|<unk>|<mask>|[PAD]|[UNK]|[CLS]|[SEP]|[MASK]", token) >= 0 ||
           strncmp(token, "<extra_id_", strlen("<extra_id_")) == 0 ||
           gec_fail(err, "its tokeniser has the added token '%.100s', which is not supported", token);
}

// A token that was added as special is a control mark, and text never encodes to one here.
static bool check_added(const json_t *token, GecError *err)
{
    return json_is_true(json_object_get(token, "special")) ||
           check_token(gec_json_text(token, "content"), err);
}

static bool check_added_tokens(json_t *settings, json_t *tokenizer, json_t *added, GecError *err)
{
    json_t *by_id = json_object_get(settings, "added_tokens_decoder"),
           *listed = json_object_get(tokenizer, "added_tokens");
    bool ok = true;
    for (void *at = json_object_iter(by_id); ok && at; at = json_object_iter_next(by_id, at))
        ok = check_added(json_object_iter_value(at), err);
    for (size_t i = 0; ok && i < json_array_size(listed); i++)
        ok = check_added(json_array_get(listed, i), err);
    for (void *at = by_id || listed ? NULL : json_object_iter(added); ok && at;
         at = json_object_iter_next(added, at))
        ok = check_token(json_object_iter_key(at), err);
    return ok;
}

static bool add_defaults(json_t *settings, const json_t *tokenizer, GecError *err)
{
    static const char *const KEYS[][3] = {{"do_lower_case", "normalizer", "lowercase"},
                                          {"strip_accents", "normalizer", "strip_accents"},
                                          {"tokenize_chinese_chars", "normalizer", "handle_chinese_chars"},
                                          {"add_prefix_space", "pre_tokenizer", "add_prefix_space"}};
    for (size_t i = 0; i < GEC_COUNT(KEYS); i++) {
        json_t *value = json_object_get(json_object_get(tokenizer, KEYS[i][1]), KEYS[i][2]);
        if (value && !json_object_get(settings, KEYS[i][0]) &&
            json_object_set(settings, KEYS[i][0], value) != 0)
            return gec_fail(err, "out of memory");
    }
    return true;
}

json_t *gec_tokenizer_settings_read(const char *folder, const char *classes, GecError *err)
{
    json_t *settings = gec_folder_read_json(folder, "tokenizer_config.json", true, err);
    json_t *added = settings ? gec_folder_read_json(folder, "added_tokens.json", true, err) : NULL;
    // tokenizer.json is large, so it is read only if the other files may leave something unsaid.
    bool is_complete =
        gec_folder_has(folder, "spiece.model") || gec_folder_has(folder, "sentencepiece.bpe.model") ||
        ((json_object_get(settings, "added_tokens_decoder") || gec_folder_has(folder, "vocab.txt")) &&
         (json_object_get(settings, "do_lower_case") || json_object_get(settings, "add_prefix_space")));
    json_t *tokenizer =
        added && !is_complete ? gec_folder_read_json(folder, "tokenizer.json", true, err) : NULL;
    bool ok = added && (is_complete || tokenizer) && add_defaults(settings, tokenizer, err) &&
              ((check_class(settings, classes, err) && check_added_tokens(settings, tokenizer, added, err)) ||
               gec_fail_within(err, "%s", folder));
    json_decref(tokenizer);
    json_decref(added);
    if (ok)
        return settings;
    json_decref(settings);
    return NULL;
}

int gec_normalizing_of_settings(const json_t *settings)
{
    const json_t *strips = json_object_get(settings, "strip_accents");
    bool lowers = !json_is_false(json_object_get(settings, "do_lower_case")); // Hugging Face's default
    return (lowers ? GEC_LOWERS_CASE + json_is_false(strips) * GEC_KEEPS_ACCENTS
                   : json_is_true(strips) * GEC_STRIPS_ACCENTS) +
           json_is_false(json_object_get(settings, "tokenize_chinese_chars")) * GEC_JOINS_IDEOGRAPHS;
}

json_t *gec_normalizing_json(int normalizing)
{
    bool lowers = normalizing & GEC_LOWERS_CASE;
    return json_pack("{sb sb sb}", "do_lower_case", lowers, "strip_accents",
                     lowers ? !(normalizing & GEC_KEEPS_ACCENTS) : !!(normalizing & GEC_STRIPS_ACCENTS),
                     "tokenize_chinese_chars", !(normalizing & GEC_JOINS_IDEOGRAPHS));
}
