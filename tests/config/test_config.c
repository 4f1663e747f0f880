#include "support/support.h"

#include "base/files.h"
#include "config/config.h"
#include "config/options.h"

#define DATA "[data]\ntrain = a.m2\ndev = b.m2\n"
#define OVERRIDES(...) ((const char *const[]){__VA_ARGS__, NULL})

static GecConfig *try_read(const char *text, const char *const *overrides, GecError *err)
{
    size_t count = 0;
    while (overrides && overrides[count])
        count++;
    return gec_config_read(scratch_file("my.run.ini", text), overrides, count, test_arena(), err);
}

static GecConfig *read_config(const char *text, const char *const *overrides)
{
    GecError err;
    GecConfig *config = try_read(text, overrides, &err);
    assert_ok(config);
    return config;
}

static json_t *settings_of(const char *text, const char *const *overrides)
{
    GecError err;
    json_t *settings = gec_config_to_json(read_config(text, overrides), &err);
    assert_ok(settings);
    return settings;
}

static void assert_refused(const char *text, const char *message)
{
    GecError err;
    assert_null(try_read(text, NULL, &err));
    assert_contains(err.message, message);
    assert_false(err.is_usage);
}

static void defaults_fill_what_is_not_given(void **state)
{
    (void)state;
    GecConfig *config = read_config(DATA, NULL);
    assert_string_equal(config->name, "my.run");
    assert_string_equal(config->run.dir, "runs/my.run");
    assert_string_equal(config->bert.model, "google-bert/bert-base-cased");
    assert_true(config->data.drop_unchanged);
    assert_int_equal(config->train.max_updates, GEC_UNLIMITED);
    assert_near(config->train.lr, 5e-4, 0);
    assert_int_equal(config->model.tie, GEC_TIE_ALL);
    assert_int_equal(config->model.width, 1024);
    assert_ptr_equal(gec_metrics[config->sweep.metric], &gec_metric_errant);
    assert_ptr_equal(gec_metrics[config->eval.metric], &gec_metric_m2);
    assert_null(config->model.init);
    assert_string_equal(config->ged.train.items[0].path, "a.m2");
    assert_false(config->bert.enabled || config->ged.enabled || config->train.enabled);
}

static void arch_fills_only_the_gaps(void **state)
{
    (void)state;
    GecModelSection model = read_config(DATA "[model]\nwidth = 128\narch = small\n", NULL)->model;
    assert_int_equal(model.width, 128);
    assert_int_equal(model.heads, 4);
    assert_int_equal(model.ffn, 1024);
    assert_int_equal(model.decoder_layers, 3);
}

static void stages_are_switched_layer_by_layer(void **state)
{
    (void)state;
    scratch_file("base.ini", DATA "[ged]\n[sweep]\n[mlm]\nenabled = no\n");
    GecConfig *config = read_config("include = base.ini\n", NULL);
    assert_true(config->ged.enabled && config->bert.enabled && config->sweep.enabled);
    assert_false(config->mlm.enabled);

    config = read_config("include = base.ini\n[ged]\nenabled = false\n[mlm]\n[ged]\nlr = 1\n", NULL);
    assert_true(config->mlm.enabled);
    assert_false(config->ged.enabled);

    config = read_config("include = base.ini\n", OVERRIDES("ged.enabled=false", "ged.lr=1", "train.lr=1"));
    assert_false(config->ged.enabled || config->bert.enabled);
    assert_true(config->train.enabled);

    assert_refused("include = base.ini\n[bert]\nenabled = false\n", "set ged.enabled = false too");
}

static void later_layers_win(void **state)
{
    (void)state;
    GecError err;
    assert_ok(gec_make_folders(scratch_path("sub"), &err));
    scratch_file("sub/inner.ini", DATA "[train]\nlr = 1\nwarmup = 1\nepochs = 1\n[model]\ninit = m.h5\n");
    scratch_file("sub/outer.ini", "include = inner.ini\n[train]\nwarmup = 2\nepochs = 2\n");
    GecConfig *config = read_config("include = sub/outer.ini\n[data]\ntrain = c.m2\n[model]\ninit =\n",
                                    OVERRIDES("train.epochs=9", "train.epochs=3", "train.max_updates=0"));
    assert_near(config->train.lr, 1, 0);
    assert_int_equal(config->train.warmup, 2);
    assert_int_equal(config->train.epochs, 3);
    assert_int_equal(config->train.max_updates, 0);
    assert_int_equal(config->data.train.count, 1);
    assert_string_equal(config->data.train.items[0].path, "c.m2");
    assert_null(config->model.init);
}

static void bad_includes_are_refused(void **state)
{
    (void)state;
    scratch_file("loop.ini", "include = ./my.run.ini\n");
    assert_refused("include = loop.ini\n", "my.run.ini includes itself");
    assert_refused("\ninclude = absent.ini\n", "my.run.ini:2: cannot open");
    assert_refused(DATA "include = loop.ini\n", ":4: include must come before the first section");
    scratch_file("typo.ini", "[train]\nlr = x\n");
    assert_refused("include = typo.ini\n", "typo.ini:2: train.lr");
    for (int i = 0; i < 70; i++)
        scratch_file(format("%d.ini", i), format("include = %d.ini\n", i + 1));
    assert_refused("include = 0.ini\n", "nested at most 16 deep");
    scratch_file("70.ini", DATA);
    read_config("include = 55.ini\n", NULL);
    const char *many = "";
    for (int i = 0; i < 64; i++)
        many = format("%sinclude = 70.ini\n", many);
    assert_refused(many, "at most 64 files");
}

static void later_rounds_inherit_from_train(void **state)
{
    (void)state;
    GecConfig *config =
        read_config(DATA "[train.2]\nlr = 0.5\ntrain = c.m2\n[train]\nlr = 0.25\nschedule = plateau\n"
                         "[model]\ndropout = 0.125\n[pretrain]\n",
                    OVERRIDES("train.3.dropout=0", "train.epochs=7"));
    const GecTrainSection *second = &config->later[0], *third = &config->later[1];
    assert_true(second->enabled && third->enabled && !config->later[2].enabled);
    assert_true(second->lr == 0.5 && third->lr == 0.25 && second->epochs == 7 &&
                third->schedule == GEC_SCHEDULE_PLATEAU);
    assert_true(second->dropout == 0.125 && third->dropout == 0);
    assert_string_equal(second->train.items[0].path, "c.m2");
    assert_string_equal(third->train.items[0].path, "a.m2");
    assert_true(config->pretrain.lr == 5e-4 && config->pretrain.dropout == 0.125);
    assert_refused(DATA "[train]\n[train.3]\n", "[train.3] goes on from [train.2], which is missing");
}

static void corpus_lists_span_lines(void **state)
{
    (void)state;
    GecConfig *config = read_config("[data]\ntrain =\n  a.m2, s.txt : t.txt?,  # two\n\n  ; none\n"
                                    "\tc/lang=en/my file.tsv ?\n  dev = d.m2\n[eval]\ntest = t.m2?\n",
                                    NULL);
    const GecCorpusName *items = config->data.train.items;
    assert_int_equal(config->data.train.count, 3);
    assert_true(!items[0].optional && !items[0].target_path && items[1].optional && items[2].optional);
    assert_string_equal(items[1].path, "s.txt");
    assert_string_equal(items[1].target_path, "t.txt");
    assert_string_equal(items[2].path, "c/lang=en/my file.tsv");
    assert_string_equal(config->data.dev.items[0].path, "d.m2");
    assert_string_equal(config->eval.test.path, "t.m2");
    assert_true(config->eval.test.optional);
}

static void long_lines_stay_whole(void **state)
{
    (void)state;
    GecConfig *config = read_config(format(DATA "[run]\ndir = %05000d\n", 7), NULL);
    assert_string_equal(config->run.dir, format("%05000d", 7));
}

static void files_as_people_save_them_equal_the_clean_one(void **state)
{
    (void)state;
    json_t *clean =
        settings_of(DATA "[run]\ndevice = cuda:1\n[model]\narch = base\n", OVERRIDES("run.dir=a #1;b"));
    json_t *messy = settings_of("\xEF\xBB\xBF[ Data ] ; corpora\r\n  TRAIN=a.m2\r\n  Dev = b.m2 # one\r\n\r\n"
                                "[RUN]\r\ndir = \"a #1;b\"\r\ndevice = CUDA:1\r\n[model]\r\narch\t=\tBase",
                                NULL);
    assert_true(json_equal(clean, messy));
    json_decref(clean);
    json_decref(messy);
}

static void mistakes_name_line_and_cause(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"[train]\nmax_updtes = 5\n", ":2: unknown key train.max_updtes; the nearest is train.max_updates"},
        {"[train]\nbeam = 5\n", ":2: unknown key train.beam; the nearest is decode.beam"},
        {"[mlm]\nfinal_insert = drop\n", "the nearest is ged.final_insert"},
        {"[trian]\n", ":1: unknown section [trian]; the nearest is [train]"},
        {"[train]\nlr = nan\n", "my.run.ini:2: train.lr: expected a number above 0, not 'nan'"},
        {"[train]\nlr = -1\n", ":2: train.lr"},
        {"[train]\nlr = 0,001\n", ":2: train.lr"},
        {"[train]\nlr = 0\n", ":2: train.lr"},
        {"[train]\nlr = inf\n", ":2: train.lr"},
        {"[train]\nlr =\n", ":2: train.lr"},
        {"[train]\nepochs = 2.5\n", ":2: train.epochs: expected a whole number from 1"},
        {"[train]\nepochs = 3000000000\n", ":2: train.epochs"},
        {"[train]\nlr = 1\n[run]\n[train]\nLR = 2\n", ":5: train.lr is already set on line 2"},
        {"[train]\nlr = 1\n  2\n", ":3: expected [section] or key = value"},
        {"[train\n", ":1: expected [section] or key = value"},
        {"lr = 1\n", ":1: the key lr needs a [section]"},
        {"[model]\ndropout = 1\n", "from 0 to below 1"},
        {"[model]\ndrop_net = 0.6\n", "from 0 to 0.5"},
        {"[model]\nencoder_layers = 97\n", "from 0 to 96"},
        {"[model]\narch = huge\n", "expected small, base, big or auto, not 'huge'"},
        {"[decode]\nbeam = 65\n", "from 1 to 64"},
        {"[run]\ndevice = gpu\n", ":2: run.device"},
        {"[run]\ndevice = cuda:\n", ":2: run.device"},
        {"[bert]\nmodel =\n", ":2: bert.model"},
        {"[data]\ndrop_unchanged = maybe\n", "expected true or false"},
        {"[data]\nenabled = false\n", ":2: [data] is not a stage"},
        {"[data]\ntrain = a,\n  b:\n", ":3: a corpus is written PATH or SOURCE:TARGET"},
        {"[eval]\ntest = a.m2, b.m2\n", ":2: eval.test: expected one file"},
        {"[run]\ndir = caf\xE9\n", ":2: this is not UTF-8"},
        {"", "data.train is missing"},
        {DATA "[model]\nwidth = 100\n", "model.width (100) must be a multiple of model.heads (16)"},
        {DATA "[bert]\nheads = 3\n", "bert.width (64) must be a multiple of bert.heads (3)"},
    };
    for (size_t i = 0; i < GEC_COUNT(CASES); i++)
        assert_refused(CASES[i][0], CASES[i][1]);
    assert_near(read_config(DATA "[train]\nlr = 1e30\n", NULL)->train.lr, 1e30, 0);
}

static void bad_overrides_are_usage_errors(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"train.lr", "expected section.key=value"},
        {"lr=0.1", "expected section.key=value"},
        {"train.rl=1", "the nearest is train.lr"},
        {"train.lr=nan", "command line: train.lr"},
    };
    for (size_t i = 0; i < GEC_COUNT(CASES); i++) {
        GecError err;
        assert_null(try_read(DATA, OVERRIDES(CASES[i][0]), &err));
        assert_contains(err.message, CASES[i][1]);
        assert_true(err.is_usage);
    }
}

static void effective_settings_read_back_unchanged(void **state)
{
    (void)state;
    json_t *settings = settings_of("[data]\ntrain = a.m2, s:t?\ndev = b.m2\n[ged]\nfinal_insert = drop\n"
                                   "[train]\nlr = 3e-5\nmax_updates = 7\n[eval]\ntest = t.m2?\n",
                                   NULL);
    json_t *train = json_object_get(settings, "train"), *keys, *value;
    assert_int_equal(json_integer_value(json_object_get(train, "max_updates")), 7);
    assert_near(json_real_value(json_object_get(train, "lr")), 3e-5, 0);
    assert_string_equal(json_string_value(json_object_get(json_object_get(settings, "ged"), "train")),
                        "a.m2, s:t?");

    const char *text = "", *section, *key;
    json_object_foreach (settings, section, keys) {
        text = format("%s[%s]\n", text, section);
        json_object_foreach (keys, key, value) {
            char dumped[256] = "";
            if (!json_is_null(value))
                json_dumpb(value, dumped, sizeof dumped - 1, JSON_ENCODE_ANY);
            text = format("%s%s = %s\n", text, key, dumped);
        }
    }
    json_t *again = settings_of(text, NULL);
    assert_true(json_equal(settings, again));
    json_decref(settings);
    json_decref(again);
}

static void every_option_is_documented(void **state)
{
    (void)state;
    Outcome listing = run("$GECTRAIN options");
    for (size_t n = 0; n < GEC_N_SECTIONS; n++) {
        const GecSection *section = gec_sections[n];
        assert_in_range(section->n_options, 1, GEC_MAX_SECTION_OPTIONS);
        for (size_t i = 0; i < section->n_options; i++)
            if (!strstr(listing.out, format("%s.%s: ", section->name, section->options[i].name)))
                assert_true(strchr(section->name, '.') && i < gec_section_train.n_options);
    }
    if (run("$GECTRAIN options --markdown | cmp - docs/options.md").status != 0)
        fail_msg("run: build/gectrain options --markdown > docs/options.md");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_fill_what_is_not_given),
        cmocka_unit_test(arch_fills_only_the_gaps),
        cmocka_unit_test(stages_are_switched_layer_by_layer),
        cmocka_unit_test(later_layers_win),
        cmocka_unit_test(bad_includes_are_refused),
        cmocka_unit_test(later_rounds_inherit_from_train),
        cmocka_unit_test(corpus_lists_span_lines),
        cmocka_unit_test(long_lines_stay_whole),
        cmocka_unit_test(files_as_people_save_them_equal_the_clean_one),
        cmocka_unit_test(mistakes_name_line_and_cause),
        cmocka_unit_test(bad_overrides_are_usage_errors),
        cmocka_unit_test(effective_settings_read_back_unchanged),
        cmocka_unit_test(every_option_is_documented),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
