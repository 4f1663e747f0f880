#include <sys/stat.h>

#include "base/files.h"
#include "data/fetch/install.h"
#include "support/server.h"
#include "support/support.h"

// An archive of FCE's shape, with made-up sentences, a link and a member that points out of its folder.
static Route fce_archive(int n_sentences)
{
    Outcome made =
        run("cd %s && rm -rf made && mkdir -p made/fce/m2 && cd made && for part in train dev test; do "
            "yes 'S Owls hunt .\n' | head -%d > fce/m2/fce.$part.gold.bea19.m2; done && "
            "echo terms > fce/licence.txt && echo x > stray && ln -s .. fce/link && "
            "tar czPf ../fce.tar.gz --transform 's,^stray,../../escaped,' fce stray",
            scratch_path(""), 2 * n_sentences);
    assert_int_equal(made.status, 0);
    struct stat status;
    assert_int_equal(stat(scratch_path("fce.tar.gz"), &status), 0);
    return (Route){"/fce", read_file(scratch_path("fce.tar.gz")), .size_bytes = status.st_size};
}

static Outcome fetch(const char *name, const char *root, const char *source)
{
    return run("no_proxy='*' $GECTRAIN fetch %s --root %s --from %s", name, scratch_path(root), source);
}

static const char *files_under(const char *root)
{
    return run("cd %s && find . ! -type d | sort", scratch_path(root)).out;
}

static void a_corpus_is_fetched_once_and_never_overwritten(void **state)
{
    (void)state;
    Server server = start_server((Route[]){fce_archive(28350), {0}});
    const char *url = format("%s/fce", server.address);
    Outcome outcome = fetch("fce", "root", url);
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "non-commercial");
    assert_string_equal(outcome.out, format("%s\n", scratch_path("root/fce")));
    assert_string_equal(files_under("root"),
                        "./fce/licence.txt\n./fce/m2/fce.dev.gold.bea19.m2\n"
                        "./fce/m2/fce.test.gold.bea19.m2\n./fce/m2/fce.train.gold.bea19.m2\n");
    assert_false(gec_file_exists(scratch_path("escaped")));

    const char *requests = read_file(server.log);
    assert_int_equal(fetch("fce", "root", url).status, 0);
    const char *edited = scratch_file("root/fce/m2/fce.dev.gold.bea19.m2", "S Mine .\n");
    assert_contains(fetch("fce", "root", url).err, format("move %s away", edited));
    assert_string_equal(read_file(edited), "S Mine .\n");
    assert_string_equal(stop_server(server), requests);
}

static void a_bad_download_leaves_nothing_and_says_how_to_supply_it(void **state)
{
    (void)state;
    Route whole = fce_archive(3000);
    const struct {
        Route route;
        const char *cause;
    } cases[] = {
        {{"/fce", "", .status = 404}, "answered 404"},
        {{"/fce", .body = "<html>moved</html>"}, "not a whole tar archive"},
        {{"/fce", whole.body, .size_bytes = whole.size_bytes, .n_withheld = 100}, "cannot download"},
        {{"/fce", whole.body, .size_bytes = whole.size_bytes / 2}, "not a whole tar archive"},
        {whole, "has 3000 sentences"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        Server server = start_server((Route[]){cases[i].route, {0}});
        Outcome outcome = fetch("fce", "bad", format("%s/fce", server.address));
        stop_server(server);
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, cases[i].cause);
        assert_contains(outcome.err, server.address);
        assert_contains(outcome.err, "gectrain fetch fce --from FILE");
        assert_string_equal(files_under("bad"), "");
    }
}

static void another_corpus_or_a_changed_file_is_refused(void **state)
{
    (void)state;
    run("cd %s && mkdir noalt && echo 'S Owls' > noalt/official-2014.combined.m2 && tar cf c.tar noalt",
        scratch_path(""));
    assert_contains(fetch("conll14", "changed", scratch_path("c.tar")).err, "SHA-256");
    assert_contains(fetch("jfleg", "changed", scratch_path("c.tar")).err, "holds no dev/dev.src");
    assert_string_equal(files_under("changed"), "");
}

static void the_real_files_pass_their_checks(void **state)
{
    (void)state;
    const char *const layouts[][2] = {{"wi+locness", "s,^,release/,"},
                                      {"fce", "s,^,release/,"},
                                      {"conll14", "s,^\\./,release/noalt/,"},
                                      {"jfleg", "s,^\\./\\([a-z]*\\),release/\\1/\\1,"}};
    const char *archive = scratch_path("real.tar");
    for (size_t i = 0; i < GEC_COUNT(layouts); i++) {
        run("tar cf %s -C '%s' --transform '%s' .", archive, corpus_path(layouts[i][0]), layouts[i][1]);
        Outcome outcome = fetch(layouts[i][0], "real", archive);
        if (outcome.status != 0)
            fail_msg("%s", outcome.err);
    }
    assert_contains(files_under("real"), "./wi+locness/m2/ABCN.dev.gold.bea19.m2");
}

static void licensed_and_unknown_names_get_advice(void **state)
{
    (void)state;
    Outcome outcome = run("$GECTRAIN fetch nucle --root %s", scratch_path("none"));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "signed licence");
    assert_int_equal(run("HF_HUB_OFFLINE=1 $GECTRAIN fetch jfelg").status, 2);
}

static void clean_text_comes_as_loose_files_that_are_checked(void **state)
{
    (void)state;
    Server server = start_server((Route[]){{"/en.txt.gz", .body = "not that file"}, {0}});
    Outcome outcome = run("no_proxy='*' $GECTRAIN fetch clean-en --root %s --from %s", scratch_path("loose"),
                          server.address);
    stop_server(server);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "SHA-256");
    assert_false(gec_file_exists(scratch_path("loose/clean-en")));

    GecError err;
    const GecCorpusFile files[] = {{"a.txt", "first.txt", .url = "none://a"}, {0}};
    scratch_file("a.txt", "A line.\n");
    GecInstall install = {&(GecKnownCorpus){"mine", .files = files}, scratch_path("loose/mine"),
                          .source = scratch_path(".")};
    assert_ok(gec_corpus_install(&install, test_arena(), &err));
    assert_string_equal(read_file(scratch_path("loose/mine/first.txt")), "A line.\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_corpus_is_fetched_once_and_never_overwritten),
        cmocka_unit_test(a_bad_download_leaves_nothing_and_says_how_to_supply_it),
        cmocka_unit_test(another_corpus_or_a_changed_file_is_refused),
        cmocka_unit_test(the_real_files_pass_their_checks),
        cmocka_unit_test(licensed_and_unknown_names_get_advice),
        cmocka_unit_test(clean_text_comes_as_loose_files_that_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
