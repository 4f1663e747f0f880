// A config for a GPU, on a machine without one.
#include "support/runs.h"

#define IN_FOLDER "cd %s && CUDA_VISIBLE_DEVICES= "

static const char *folder_with_configs(const char *name)
{
    const char *folder = scratch_path(name);
    run("mkdir -p %1$s/mine && head -n 20 sample/train.tsv > %1$s/pairs.tsv", folder);
    scratch_file(format("%s/mine/small.ini", name),
                 "[data]\ntrain = pairs.tsv\ndev = pairs.tsv\n[vocab]\nsize = 320\n[model]\nencoder_layers = "
                 "1\ndecoder_layers = 1\n"
                 "width = 4\nheads = 1\nffn = 4\n[train]\nmax_updates = 1\n");
    scratch_file(format("%s/mine/big.ini", name),
                 "include = small.ini\n[run]\ncpu_alternative = small.ini\n[model]\nwidth = 8\n");
    scratch_file(format("%s/mine/heir.ini", name), "include = big.ini\n");
    return folder;
}

static json_int_t width_of(const char *model)
{
    return json_integer_value(json_at(model_info(model), "architecture.width"));
}

static void the_alternative_runs_in_its_own_folder_and_says_so_first_and_last(void **state)
{
    (void)state;
    const char *folder = folder_with_configs("own");
    Outcome outcome = run(
        IN_FOLDER "$GECTRAIN mine/big.ini > log 2>&1 && head -n 1 log && tail -n 1 log && ls runs", folder);
    assert_string_equal(outcome.out, "No GPU, so mine/small.ini replaces mine/big.ini.\n"
                                     "For lack of a GPU, this is mine/small.ini.\nsmall\n");
    assert_int_equal(width_of("own/runs/small/model.h5"), 4);
    assert_contains(run(IN_FOLDER "$GECTRAIN table mine/big.ini --dry-run", folder).out, "-> runs/small");
}

static void the_configs_own_sizes_stay_where_they_are_asked_for(void **state)
{
    (void)state;
    static const char *const COMMANDS[] = {
        "$GECTRAIN mine/big.ini run.device=cpu", "$GECTRAIN mine/big.ini --device cpu",
        "OMPI_COMM_WORLD_SIZE=1 $GECTRAIN mine/big.ini", "$GECTRAIN table mine/big.ini --paper kaneko",
        "$GECTRAIN mine/heir.ini"};
    const char *folder = folder_with_configs("kept");
    for (size_t i = 0; i < GEC_COUNT(COMMANDS); i++)
        assert_contains(run(IN_FOLDER "%s --dry-run", folder, COMMANDS[i]).out, "width 8,");
}

static void a_folder_goes_on_with_the_run_that_it_holds(void **state)
{
    (void)state;
    const char *folder = folder_with_configs("begun");
    for (int again = 0; again < 2; again++) {
        assert_int_equal(run(IN_FOLDER "$GECTRAIN mine/big.ini run.dir=there", folder).status, 0);
        assert_int_equal(
            run(IN_FOLDER "$GECTRAIN mine/big.ini %s", folder, again ? "" : "run.device=cpu").status, 0);
    }
    assert_int_equal(width_of("begun/there/model.h5"), 4);
    assert_int_equal(width_of("begun/runs/big/model.h5"), 8);
    assert_string_equal(run("ls %s/runs", folder).out, "big\n");
}

static void the_main_config_switches_and_its_baseline_does_not(void **state)
{
    (void)state;
    const char *command = "CUDA_VISIBLE_DEVICES= $GECTRAIN configs/%s.ini data.train=sample/train.tsv "
                          "data.dev=sample/dev.m2 eval.enabled=false --dry-run";
    assert_contains(run(command, "bert_fuse_ged").out,
                    "configs/bert_fuse_ged_cpu.ini -> runs/bert_fuse_ged_cpu,");
    assert_contains(run(command, "no_bert").out, "configs/no_bert.ini -> runs/no_bert,");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_alternative_runs_in_its_own_folder_and_says_so_first_and_last),
        cmocka_unit_test(the_configs_own_sizes_stay_where_they_are_asked_for),
        cmocka_unit_test(a_folder_goes_on_with_the_run_that_it_holds),
        cmocka_unit_test(the_main_config_switches_and_its_baseline_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
