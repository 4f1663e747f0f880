// Every file in configs/ plans on the real corpora, and runs to its end when shrunk.
#include "support/runs.h"

#include <glob.h>

#include "base/files.h"
#include "config/config.h"
#include "support/pretrained.h"

static void for_each_config(void (*check)(const GecConfig *config))
{
    glob_t paths;
    assert_int_equal(glob("configs/*.ini", 0, NULL, &paths), 0);
    assert_int_equal(glob("configs/study/*.ini", GLOB_APPEND, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        GecError err;
        const GecConfig *config = gec_config_read(paths.gl_pathv[i], NULL, 0, test_arena(), &err);
        assert_ok(config);
        check(config);
    }
    globfree(&paths);
}

static Outcome run_config(const GecConfig *config, const char *overrides)
{
    Outcome outcome =
        run("HF_HUB_CACHE=%s $GECTRAIN %s run.dir=%s/%s --device cpu --threads 1 %s", scratch_path("no-hub"),
            config->path, scratch_path("runs"), config->name, overrides);
    if (outcome.status != 0)
        fail_msg("%s: %s", config->path, outcome.err);
    return outcome;
}

// Most configs' names say what they are made of. This gives such a name for the others.
static const char *name_of_parts(const char *name)
{
    static const char *const OTHERS[][2] = {
        {"best_", "fuse_ged"},        {"combined_", "fuse_ged"},
        {"tagger_", "ged"},           {"bert_fuse_ged_small", "fuse_ged_pseudo"},
        {"tiny_no_pseudo", ""},       {"tiny_fuse_ged", "fuse_ged_pseudo"},
        {"tiny_fuse", "fuse_pseudo"}, {"tiny_", "pseudo"}};
    for (size_t i = 0; i < GEC_COUNT(OTHERS); i++)
        if (strncmp(name, OTHERS[i][0], strlen(OTHERS[i][0])) == 0)
            return OTHERS[i][1];
    return name;
}

static void check_plan(const GecConfig *config)
{
    if (strcmp(config->data.root, "sample") == 0)
        return;
    const char *own_pairs = strstr(config->name, "recipe") ? "data.train=cowsl2h/train.tsv.gz" : "";
    const char *plan =
        run_config(config, format("data.root=%s %s --dry-run", corpus_path(""), own_pairs)).out;
    const char *name = name_of_parts(config->name);
    const struct {
        const char *in_name, *in_plan;
    } parts[] = {{"mask", "\n  mlm "},
                 {"ged", "\n  ged "},
                 {"fuse", "fused with BERT"},
                 {"pseudo", "\n  pretrain "},
                 {"ensemble", "\n  r2l-4/train "}};
    for (size_t i = 0; i < GEC_COUNT(parts); i++)
        if (!strstr(name, parts[i].in_name) != !strstr(plan, parts[i].in_plan))
            fail_msg("%s, as to %s:\n%s", config->path, parts[i].in_name, plan);
    assert_null(strstr(plan, "Estimated time: 0 s"));
    assert_true((!config->run.cpu_alternative || config->run.inherits_alternative) ==
                !strstr(plan, "is sized for a CPU"));
}

static void every_config_plans_on_the_real_corpora(void **state)
{
    (void)state;
    corpus_path("fce/m2/fce.train.gold.bea19.m2");
    corpus_path("wi+locness/m2/ABC.train.gold.bea19.m2");
    corpus_path("clean-en");
    corpus_path("cged");
    corpus_path("cowsl2h");
    for_each_config(check_plan);
}

static void a_large_bert_is_planned_as_large_before_it_is_downloaded(void **state)
{
    (void)state;
    GecError err;
    const GecConfig *config = gec_config_read("configs/ged_fce_large.ini", NULL, 0, test_arena(), &err);
    assert_ok(config);
    const char *overrides =
        "data.train=sample/train.tsv data.dev=sample/dev.m2 ged.frozen_layers=20 --dry-run";
    assert_contains(run_config(config, overrides).out, "24 layers");
}

static void check_paper(const GecConfig *config)
{
    if (strncmp(config->name, "apd_", 4) != 0)
        return;
    assert_false(config->data.drop_unchanged);
    assert_int_equal(config->eval.unscored.count, !strstr(config->name, "chinese")); // BEA-test
}

static void the_systems_of_sun_and_wang_keep_all_pairs_and_write_a_submission(void **state)
{
    (void)state;
    for_each_config(check_paper);
}

static struct {
    const char *pairs, *gold, *bert, *bart;
} toy;

// To name a section switches it on, so only those that the config has are named.
static const char *shrinking(const GecConfig *config)
{
    const char *init = config->model.init;
    const struct {
        bool applies;
        const char *overrides;
    } parts[] = {
        {true, format("data.train=%s data.dev=%s decode.beam=2 decode.max_length_a=0 decode.max_length_b=4",
                      toy.pairs, toy.gold)},
        {config->bert.enabled, format("bert.model=%s", toy.bert)},
        {config->mlm.enabled, "mlm.max_updates=1"},
        {config->ged.enabled, "ged.train= ged.max_updates=1 ged.frozen_layers=0"},
        {init, format("model.init=%s", init && strstr(init, "bert") ? toy.bert : toy.bart)},
        {config->tagger.enabled, "model.frozen_layers=0"},
        {!init && config->train.enabled && !config->tagger.enabled,
         "vocab.size=320 model.width=8 model.heads=1 model.ffn=8 "
         "model.encoder_layers=1 model.decoder_layers=1"},
        {config->pretrain.enabled,
         format("%s pretrain.max_updates=1 pretrain.update_freq=1", toy_pretraining())},
        {config->pseudo.noise.shares[GEC_NOISE_BACK_TRANSLATION] > 0, "reverse.max_updates=1"},
        {config->train.enabled, "train.max_updates=2 train.warmup=0"},
        {config->later[0].enabled, format("train.2.train=%s", toy.pairs)},
        {config->eval.enabled,
         format("eval.test=%s eval.m2= eval.errant= eval.gleu= eval.unscored= eval.timed_sentences=0",
                toy.gold)},
    };
    const char *overrides = "";
    for (size_t i = 0; i < GEC_COUNT(parts); i++)
        if (parts[i].applies)
            overrides = format("%s %s", overrides, parts[i].overrides);
    return overrides;
}

// A member takes few of the command line's keys, so each gets a config that holds them.
static const char *shrunk_members(const GecConfig *config)
{
    const char *members = "";
    for (size_t m = 0; config->combine.enabled && m < config->combine.members.count; m++) {
        GecError err;
        const char *name = config->combine.members.items[m].path;
        const GecConfig *member = gec_config_read(format("configs/%s", name), NULL, 0, test_arena(), &err);
        assert_ok(member);
        const char *path = scratch_file(format("member-%s", name),
                                        run("echo include = $PWD/configs/%s; printf '%%s\\n' %s | "
                                            "sed -E 's/^([^=]*)\\.([^.=]*)=/[\\1]\\n\\2=/'",
                                            name, shrinking(member))
                                            .out);
        members = format("%s%s%s", members, m ? "," : " combine.members=", path);
    }
    return members;
}

static void check_run(const GecConfig *config)
{
    run_config(config, format("%s%s", shrinking(config), shrunk_members(config)));
    const char *folder = format("%s/%s", scratch_path("runs"), config->name);
    json_t *results = parse_json(read_file(format("%s/results.json", folder)));
    const struct {
        bool is_expected;
        const char *key;
    } parts[] = {{config->mlm.enabled, "mlm"},
                 {config->ged.enabled, "ged"},
                 {config->pretrain.enabled, "pretrain"},
                 {config->train.enabled || config->combine.enabled, "weights_digest"},
                 {config->later[0].enabled, "train.2"},
                 {config->ensemble.enabled, "ensemble"},
                 {config->sweep.enabled, "sweep"},
                 {config->eval.enabled, "test"}};
    for (size_t i = 0; i < GEC_COUNT(parts); i++)
        if (parts[i].is_expected != (json_object_get(results, parts[i].key) != NULL))
            fail_msg("%s, as to %s", config->path, parts[i].key);
    assert_true(gec_file_exists(format("%s/report.html", folder)));
}

static void every_config_runs_at_toy_size(void **state)
{
    (void)state;
    toy.pairs = scratch_file("pairs.tsv", run("head -n 20 sample/train.tsv").out);
    toy.gold = scratch_file("gold.m2", run("awk 'NR <= 2' RS= ORS='\\n\\n' sample/dev.m2").out);
    toy.bert = tiny_bert_folder("bert");
    toy.bart = tiny_bart_folder("bart");
    for_each_config(check_run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_config_plans_on_the_real_corpora),
        cmocka_unit_test(a_large_bert_is_planned_as_large_before_it_is_downloaded),
        cmocka_unit_test(the_systems_of_sun_and_wang_keep_all_pairs_and_write_a_submission),
        cmocka_unit_test(every_config_runs_at_toy_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
