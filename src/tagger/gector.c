#include "tagger/gector.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/lines.h"
#include "bert/families.h"
#include "bert/files.h"
#include "io/folder.h"
#include "tagger/learn_tags.h"

static const char VERB_FILE[] = "verb-form-vocab.txt", SPELLING_FILE[] = "spellings.tsv", START[] = "$START";
enum { OFFICIAL_WORD_PIECES = 5 };

typedef struct {
    const char *encoder, *tag_head, *detection_head; // the starts of the tensors' names
    int n_detection_rows;
} Layout;

static const Layout OFFICIAL = {"text_field_embedder.token_embedder_bert.bert_model.",
                                "tag_labels_projection_layer._module.",
                                "tag_detect_projection_layer._module.", 4};
static const Layout GOTUTIYAN = {"bert.", "label_proj_layer.", "d_proj_layer.", 2};

// The settings that were published with the checkpoints whose names hold these.
static const struct {
    const char *name;
    GecTaggerBiases biases;
} PUBLISHED[] = {{"roberta_1_gector", {0.2, 0.5}},
                 {"bert_0_gector", {0.1, 0.41}},
                 {"gector-roberta-base-5k", {0.3, 0.6}},
                 {"gector-roberta-large-5k", {0, 0.6}}};

static GecTaggerBiases published_biases(const char *name)
{
    for (size_t i = 0; i < GEC_COUNT(PUBLISHED); i++)
        if (strstr(name, PUBLISHED[i].name))
            return PUBLISHED[i].biases;
    return (GecTaggerBiases){0};
}

bool gec_is_gector_file(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, ".th") == 0;
}

bool gec_find_if_gector(const char *name, bool may_download, bool *is_gector, GecError *err)
{
    GecPretrained found;
    if (!gec_pretrained_identify(name, may_download, &found, err))
        return false;
    json_t *config =
        found.is_local ? gec_folder_read_json(found.folder.text, "config.json", false, err) : NULL;
    *is_gector = json_object_get(config, "model_id") && json_object_get(config, "keep_label");
    bool ok = config || !found.is_local;
    json_decref(config);
    return ok;
}

// The file's lines, each with its newline; "" if it is absent.
static const char *read_list(const char *folder, const char *file, GecArena *arena, GecError *err)
{
    GecPath path;
    GecLines lines = {0};
    if (!gec_path_format(&path, err, "%s/%s", folder, file) ||
        (gec_file_exists(path.text) && !gec_lines_read(path.text, arena, &lines, err)))
        return NULL;
    size_t n_bytes = 1;
    for (size_t i = 0; i < lines.count; i++)
        n_bytes += strlen(lines.items[i]) + 1;
    char *text = GEC_NEW(arena, char, n_bytes, err), *end = text;
    for (size_t i = 0; text && i < lines.count; i++)
        end = stpcpy(stpcpy(end, lines.items[i]), "\n");
    return text;
}

static GecTagSet *read_tag_set(const char *tags, const char *folder, GecArena *arena, GecError *err)
{
    GecTagLists lists = {.tags = tags};
    char *own_verbs = NULL;
    bool ok = (lists.verb_forms = read_list(folder, VERB_FILE, arena, err)) &&
              (lists.spellings = read_list(folder, SPELLING_FILE, arena, err)) &&
              (*lists.verb_forms || !strstr(tags, GEC_TAG_VERB) ||
               (lists.verb_forms = own_verbs = gec_english_verb_forms(err)));
    GecTagSet *set = ok ? gec_tag_set_new(lists, err) : NULL;
    free(own_verbs);
    return set;
}

static GecVocab *describe_encoder(const char *name, bool may_download, GecBertShape *shape, GecError *err)
{
    GecPretrained found;
    bool ok = gec_pretrained_find_tokeniser(name, may_download, &found, err) &&
              (found.is_local || gec_fail(err, "it is not in the hub's cache; gectrain fetch downloads it"));
    GecVocab *vocab = ok ? gec_bert_folder_describe(found.folder.text, shape, err) : NULL;
    if (!vocab)
        gec_error_prefix(err, "its encoder, %s", name);
    return vocab;
}

static void list_tensors(GecHfTensors *list, const GecBert *bert, const Layout *layout)
{
    static const char *const ENDS[] = {"weight", "bias"};
    gec_bert_list_encoder(list, bert, layout->encoder);
    for (size_t i = 0; i < GEC_COUNT(ENDS); i++) {
        GecHfTensor detection = {gec_weights_find(list->weights, gec_name("ged.%s", ENDS[i]).text),
                                 gec_name("%s%s", layout->detection_head, ENDS[i]), .is_matrix = i == 0};
        *(i == 0 ? &detection.n_rows : &detection.n_cols) = layout->n_detection_rows;
        gec_hf_tensors_add(list, detection);
        gec_hf_tensors_add(list,
                           (GecHfTensor){gec_weights_find(list->weights, gec_name("tags.%s", ENDS[i]).text),
                                         gec_name("%s%s", layout->tag_head, ENDS[i]), .is_matrix = i == 0});
    }
}

// `shape` is the encoder's, with any row for $START.
static bool read_weights(const char *path, const Layout *layout, GecBertShape shape, GecDevice *device,
                         GecTagger *tagger, GecError *err)
{
    shape.n_tags = gec_tag_count(tagger->tags);
    if (!(tagger->bert = gec_bert_declare(device, &shape, GEC_BERT_GED_HEAD, err)))
        return false;
    GecHfTensors list = gec_hf_tensors(gec_bert_weights(tagger->bert));
    list_tensors(&list, tagger->bert, layout);
    bool ok = gec_hf_tensors_open(&list, path, err) && gec_hf_tensors_check(&list, err) &&
              gec_weights_allocate(gec_bert_weights(tagger->bert), err) && gec_hf_tensors_read(&list, err);
    gec_hf_tensors_free(&list);
    return ok;
}

// The name is ENCODER_FIX_ANYTHING.th, where FIX says whether $START has an embedding.
static bool parse_file_name(const char *file, const char **encoder, bool *embeds_start, GecError *err)
{
    static const char *const ENCODERS[][2] = {{"bert_", "google-bert/bert-base-cased"},
                                              {"bert-large_", "google-bert/bert-large-cased"},
                                              {"roberta_", "FacebookAI/roberta-base"},
                                              {"roberta-large_", "FacebookAI/roberta-large"}};
    for (size_t i = 0; i < GEC_COUNT(ENCODERS); i++) {
        size_t length = strlen(ENCODERS[i][0]);
        if (strncmp(file, ENCODERS[i][0], length) == 0 && (file[length] == '0' || file[length] == '1')) {
            *encoder = ENCODERS[i][1];
            *embeds_start = file[length] == '1';
            return true;
        }
    }
    return gec_fail(
        err, "a GECToR checkpoint's name must say what it is, as roberta_1_gectorv2.th does: bert, "
             "bert-large, roberta or roberta-large, and then 0 or 1. Other encoders are not supported");
}

// The official models read no start or end mark.
static bool frame_officially(GecTagger *tagger, bool embeds_start, GecBertShape *shape, GecArena *arena,
                             GecError *err)
{
    GecTaggerFrame *frame = &tagger->frame;
    *frame = (GecTaggerFrame){{shape->vocab_size}, 1, .max_word_pieces = OFFICIAL_WORD_PIECES};
    shape->vocab_size += embeds_start;
    if (embeds_start)
        return true;
    GecIds ids;
    if (!gec_vocab_encode_cut(tagger->vocab, START, OFFICIAL_WORD_PIECES + 2, arena, &ids, err))
        return false;
    frame->n_lead = ids.count - 2;
    memcpy(frame->lead, ids.items + 1, frame->n_lead * sizeof *ids.items);
    return true;
}

bool gec_gector_read_file(const char *path, bool may_download, GecDevice *device, GecTagger *tagger,
                          GecError *err)
{
    const char *file = basename(path), *encoder, *tags, *folder;
    bool embeds_start;
    GecBertShape shape;
    GecArena *arena = gec_arena_new(err);
    bool ok =
        arena && parse_file_name(file, &encoder, &embeds_start, err) &&
        (folder = gec_arena_printf(arena, err, "%.*s.", (int)(file - path), path)) &&
        (tags = read_list(folder, "labels.txt", arena, err)) &&
        (*tags ||
         gec_fail(err, "its tags are missing; put GECToR's data/output_vocabulary/labels.txt beside it")) &&
        (tagger->tags = read_tag_set(tags, folder, arena, err)) &&
        (tagger->vocab = describe_encoder(encoder, may_download, &shape, err)) &&
        frame_officially(tagger, embeds_start, &shape, arena, err) &&
        read_weights(path, &OFFICIAL, shape, device, tagger, err);
    tagger->biases = published_biases(file);
    gec_arena_free(arena);
    return ok || gec_fail_within(err, "%s", path);
}

// The last label pads, and has no row.
static const char *read_labels(const json_t *config, GecArena *arena, GecError *err)
{
    const json_t *labels = json_object_get(config, "id2label");
    GecWords names = {GEC_NEW(arena, const char *, json_object_size(labels), err), 0};
    for (; names.items && names.count + 1 < json_object_size(labels); names.count++)
        names.items[names.count] = gec_json_text(labels, gec_name("%zu", names.count).text);
    return names.items ? gec_words_join(names, arena, err) : NULL;
}

bool gec_gector_read_folder(const char *name, bool may_download, GecDevice *device, GecTagger *tagger,
                            GecPath *folder, GecError *err)
{
    GecPretrained found;
    GecBertShape shape;
    const char *tags;
    if (!gec_pretrained_find_weights(name, may_download, &found, err) ||
        !(found.is_local ||
          gec_fail(err, "the hub's cache lacks the weights of %s; gectrain fetch downloads them", name)))
        return false;
    *folder = found.folder;
    GecArena *arena = gec_arena_new(err);
    json_t *config = arena ? gec_folder_read_json(folder->text, "config.json", false, err) : NULL;
    bool ok =
        config && (tags = read_labels(config, arena, err)) &&
        (tagger->tags = read_tag_set(tags, folder->text, arena, err)) &&
        (tagger->vocab = describe_encoder(gec_json_text(config, "model_id"), may_download, &shape, err));
    if (ok && json_is_true(json_object_get(config, "is_official_model"))) {
        tagger->frame = (GecTaggerFrame){{shape.vocab_size++}, .n_lead = 1};
    } else if (ok) {
        tagger->frame = gec_tagger_frame_for(tagger->vocab);
        tagger->frame.lead[tagger->frame.start] = shape.vocab_size++;
    }
    ok = ok && read_weights(folder->text, &GOTUTIYAN, shape, device, tagger, err);
    tagger->biases = published_biases(name);
    json_decref(config);
    gec_arena_free(arena);
    return ok || gec_fail_within(err, "%s", name);
}

bool gec_gector_fetch(const char *name, GecPretrained *found, GecError *err)
{
    json_t *config = gec_pretrained_find_weights(name, true, found, err)
                         ? gec_folder_read_json(found->folder.text, "config.json", false, err)
                         : NULL;
    bool ok = config && gec_pretrained_find_tokeniser(gec_json_text(config, "model_id"), true,
                                                      &(GecPretrained){0}, err);
    json_decref(config);
    return ok;
}

static json_t *describe(const GecTagger *tagger, const char *encoder, json_t *settings)
{
    json_t *names = json_object(), *ids = json_object();
    int count = gec_tag_count(tagger->tags);
    for (int id = 0; id <= count; id++) {
        const char *name = id < count ? gec_tag_name(tagger->tags, id) : "<PAD>";
        names = gec_json_with_text(names, gec_name("%d", id).text, name);
        ids = gec_json_merged(ids, json_pack("{si}", name, id));
    }
    return json_pack("{s[s] ss ss so so si sO}", "architectures", "GECToR", "model_id", encoder, "keep_label",
                     GEC_TAG_KEEP, "id2label", names, "label2id", ids, "max_length",
                     gec_bert_max_pieces(gec_bert_shape(tagger->bert)), "gectrain", settings);
}

// With one more row, for $START, which copies that of the piece that stands for it here.
static float *embeddings_with_start(const GecTagger *tagger, const GecParam *table, GecError *err)
{
    size_t width = table->master.n_cols, count = gec_param_count(table);
    float *values = malloc((count + width) * sizeof *values);
    GecDevice *device = gec_weights_device(gec_bert_weights(tagger->bert));
    if (values)
        gec_param_read(device, table, values);
    if (!(values || gec_fail(err, "out of memory")) || !device->ops.wait(device, err)) {
        free(values);
        return NULL;
    }
    memcpy(values + count, values + tagger->frame.lead[tagger->frame.start] * width, width * sizeof *values);
    return values;
}

static bool write_weights(const GecTagger *tagger, const char *folder, GecError *err)
{
    GecHfTensors list = gec_hf_tensors(gec_bert_weights(tagger->bert));
    list_tensors(&list, tagger->bert, &GOTUTIYAN);
    GecParam table = *gec_weights_first(list.weights);
    float *values = embeddings_with_start(tagger, &table, err);
    table.master.n_rows++;
    if (list.tensors.count)
        *list.tensors.items = (GecHfTensor){&table, list.tensors.items->name, .n_parts = 1,
                                            .n_rows = table.master.n_rows, .values = values};
    bool ok = values && gec_hf_tensors_write(&list, folder, err);
    free(values);
    gec_hf_tensors_free(&list);
    return ok;
}

bool gec_gector_write_folder(const GecTagger *tagger, const char *encoder, json_t *settings,
                             const char *folder, GecError *err)
{
    const GecBertShape *shape = gec_bert_shape(tagger->bert);
    GecTagLists lists = gec_tag_set_lists(tagger->tags);
    GecTaggerFrame own = gec_tagger_frame_for(tagger->vocab);
    if (!*encoder || strcmp(encoder, "new") == 0 || tagger->frame.n_lead != own.n_lead ||
        tagger->frame.lead[1] != own.lead[1])
        return gec_fail(err, "only a tagger whose run began from a published encoder has a form in "
                             "gotutiyan's GECToR");
    return write_weights(tagger, folder, err) &&
           gec_folder_write_json(folder, "config.json", describe(tagger, encoder, settings), err) &&
           gec_bert_families[shape->family].write_vocab(tagger->vocab, folder, err) &&
           gec_folder_write_json(folder, "added_tokens.json", json_pack("{si}", START, shape->vocab_size),
                                 err) &&
           gec_folder_write(folder, VERB_FILE, lists.verb_forms, strlen(lists.verb_forms), err) &&
           gec_folder_write(folder, SPELLING_FILE, lists.spellings, strlen(lists.spellings), err);
}
