#include "io/hub.h"

#include <stdlib.h>
#include <unistd.h>

#include "io/pretrained.h"
#include "support/server.h"
#include "support/support.h"

#define COMMIT "0123456789abcdef0123456789abcdef01234567"
#define AT_COMMIT "X-Repo-Commit: " COMMIT "\r\n"
#define SMALL(git_hash) AT_COMMIT "ETag: \"" git_hash "\"\r\n"
#define ABC_GIT_HASH "f2ba8f84ab5c1bce84a7b441cb1959cfc7093b7f"
#define ABC_SHA256 "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
#define CONFIG_ROUTE                                                                                         \
    {                                                                                                        \
        "/org/tiny/resolve/main/config.json", "{}",                                                          \
            .headers = SMALL("9e26dfeeb6e641a33dae4961196235bdb965b21b")                                     \
    }
#define WEIGHTS_PATH "/org/tiny/resolve/" COMMIT "/weights"

#define EXTRA_PATH "/org/tiny/resolve/" COMMIT "/extra"
#define WEIGHTS_ROUTE                                                                                        \
    {                                                                                                        \
        WEIGHTS_PATH, "abc", .headers = SMALL(ABC_GIT_HASH)                                                  \
    }
#define NO_EXTRA                                                                                             \
    {                                                                                                        \
        EXTRA_PATH, "", AT_COMMIT "X-Error-Code: EntryNotFound\r\n", .status = 404                           \
    }

static bool get(const char *name, bool may_download, GecHubModel *model, GecError *err)
{
    const char *found;
    return gec_hub_open(model, name, may_download, err) &&
           gec_hub_need(model, (const char *[]){"config.json", NULL}, &found, err) &&
           gec_hub_need(model, (const char *[]){"weights", NULL}, &found, err) &&
           gec_hub_want(model, "extra", err);
}

static Server start_hub(const char *home, const Route *routes)
{
    Server server = start_server(routes);
    setenv("HF_ENDPOINT", server.address, 1);
    setenv("HF_HOME", scratch_path(home), 1);
    setenv("HF_TOKEN", "made-up-token", 1);
    setenv("no_proxy", "*", 1);
    unsetenv("HF_HUB_CACHE");
    unsetenv("HF_HUB_OFFLINE");
    unsetenv("TRANSFORMERS_OFFLINE");
    unsetenv("HF_HUB_DISABLE_IMPLICIT_TOKEN");
    return server;
}

static void downloads_once_into_the_hubs_layout(void **state)
{
    (void)state;
    GecError err;
    Server storage = start_server((Route[]){{"/blob", "abc", .headers = "ETag: \"other\"\r\n"}, {0}});
    const char *redirect = format(AT_COMMIT "X-Linked-Etag: \"" ABC_SHA256 "\"\r\nX-Linked-Size: 3\r\n"
                                            "Location: %s/blob\r\n",
                                  storage.address);
    Server hub = start_hub(
        "home", (Route[]){CONFIG_ROUTE, {WEIGHTS_PATH, "", redirect, .status = 302}, NO_EXTRA, {0}});
    GecHubModel model;
    assert_ok(get("org/tiny", false, &model, &err));
    assert_false(model.is_local);
    assert_string_equal(read_file(hub.log), "");

    assert_ok(get("org/tiny", true, &model, &err));
    const char *repository = scratch_path("home/hub/models--org--tiny");
    assert_string_equal(model.folder.text, format("%s/snapshots/" COMMIT, repository));
    assert_string_equal(read_file(format("%s/weights", model.folder.text)), "abc");
    assert_string_equal(read_file(format("%s/blobs/" ABC_SHA256, repository)), "abc");
    assert_string_equal(read_file(format("%s/refs/main", repository)), COMMIT);
    const char *requests = read_file(hub.log), *stored = stop_server(storage);
    assert_contains(requests, "Bearer made-up-token");
    assert_null(strstr(stored, "made-up-token"));
    assert_null(strstr(stored, "HEAD")); // which a presigned address may refuse

    assert_ok(get("org/tiny", true, &model, &err) && get("org/tiny", false, &model, &err));
    assert_true(model.is_local);
    assert_string_equal(stop_server(hub), requests);
}

static void a_bad_download_leaves_nothing_valid_and_names_its_cause(void **state)
{
    (void)state;
    const struct {
        Route route;
        const char *cause;
    } cases[] = {
        {{WEIGHTS_PATH, "", .status = 404}, "the hub's org/tiny has no weights"},
        {{WEIGHTS_PATH, "", .status = 401}, "or it is private"},
        {{WEIGHTS_PATH, "", "X-Error-Code: GatedRepo\r\n", .status = 403}, "is gated"},
        {{WEIGHTS_PATH, "", .status = 503}, "answered 503"},
        {{WEIGHTS_PATH, .body = "<html>moved</html>"}, "names no commit"},
        {{WEIGHTS_PATH, "abd", .headers = AT_COMMIT "ETag: W/\"" ABC_SHA256 "\"\r\n"}, "arrived damaged"},
        {{WEIGHTS_PATH, "abd", .headers = SMALL(ABC_GIT_HASH)}, "arrived damaged"},
        {{WEIGHTS_PATH, "abc", .headers = "X-Repo-Commit: ../../elsewhere\r\n"}, "names no commit"},
        {{WEIGHTS_PATH, "", "Location: " WEIGHTS_PATH "\r\n", .status = 302}, "redirects"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        Server hub = start_hub("bad", (Route[]){CONFIG_ROUTE, cases[i].route, {0}});
        GecError err;
        assert_false(get("org/tiny", true, &(GecHubModel){0}, &err));
        assert_contains(err.message, cases[i].cause);
        assert_string_equal(run("cat %s/*", scratch_path("bad/hub/models--org--tiny/blobs")).out, "{}");
        stop_server(hub);
    }
}

static void a_busy_hub_is_asked_again_and_a_cut_download_goes_on(void **state)
{
    (void)state;
    GecError err;
    GecHubModel model;
    for (int serves_ranges = 0; serves_ranges <= 1; serves_ranges++) {
        Server hub =
            start_hub(format("cut-%d", serves_ranges),
                      (Route[]){CONFIG_ROUTE,
                                {WEIGHTS_PATH, "", .status = 429, .n_uses = 1},
                                {WEIGHTS_PATH, "abc", SMALL(ABC_GIT_HASH), .n_withheld = 1, .n_uses = 2},
                                {WEIGHTS_PATH, "", .status = 403, .n_uses = 1},
                                {WEIGHTS_PATH, "abc", SMALL(ABC_GIT_HASH), .serves_ranges = serves_ranges},
                                {0}});
        assert_false(get("org/tiny", true, &model, &err));
        assert_ok(get("org/tiny", true, &model, &err));
        assert_string_equal(read_file(format("%s/weights", model.folder.text)), "abc");
        assert_string_equal(run("find %s -name '*.part'", model.repository.text).out, "");
        const char *requests = stop_server(hub), *retry = strstr(requests, "Range: bytes=2-");
        assert_true(retry && strstr(retry + 1, "Range: bytes=2-"));
    }
}

static void only_the_hubs_own_404_is_remembered(void **state)
{
    (void)state;
    Server hub = start_hub("stray", (Route[]){CONFIG_ROUTE,
                                              WEIGHTS_ROUTE,
                                              {EXTRA_PATH, "", .status = 404, .n_uses = 1},
                                              {EXTRA_PATH, "", .status = 400, .n_uses = 1},
                                              {EXTRA_PATH, "abc", .headers = SMALL(ABC_GIT_HASH)},
                                              {0}});
    GecError err;
    GecHubModel model;
    assert_ok(get("org/tiny", true, &model, &err));
    assert_false(get("org/tiny", true, &model, &err));
    assert_ok(get("org/tiny", true, &model, &err));
    assert_string_equal(read_file(format("%s/extra", model.folder.text)), "abc");
    stop_server(hub);
}

static void a_revision_and_the_stored_token_are_used(void **state)
{
    (void)state;
    Route config = CONFIG_ROUTE;
    config.path = "/org/tiny/resolve/refs%2Fpr%2F3/config.json";
    Server hub = start_hub("login", (Route[]){config,
                                              WEIGHTS_ROUTE,
                                              {"/org/tiny/resolve/v9/config.json", "",
                                               "X-Error-Code: RevisionNotFound\r\n", .status = 404},
                                              {0}});
    unsetenv("HF_TOKEN");
    run("mkdir %1$s && echo stored-token >%1$s/token", scratch_path("login"));
    GecError err;
    GecHubModel model;
    assert_ok(get("org/tiny@refs/pr/3", true, &model, &err));
    assert_string_equal(read_file(format("%s/refs/refs/pr/3", model.repository.text)), COMMIT);
    assert_ok(get("org/tiny@" COMMIT, false, &model, &err) && model.is_local);
    assert_false(get("org/tiny@v9", true, &model, &err));
    assert_contains(err.message, "has no revision v9");
    assert_contains(stop_server(hub), "Bearer stored-token\r\n");
}

static Route route_of(const char *file, const char *body)
{
    const char *hash =
        run("(printf 'blob %zu\\0'; cat %s) | sha1sum | head -c 40", strlen(body), scratch_file("body", body))
            .out;
    return (Route){format("/org/tiny/resolve/" COMMIT "/%s", file), body,
                   .headers = format(AT_COMMIT "ETag: \"%s\"\r\n", hash)};
}

static void a_model_may_have_only_the_newer_tokeniser_and_the_older_weights_in_shards(void **state)
{
    (void)state;
    Server hub = start_hub(
        "shards",
        (Route[]){CONFIG_ROUTE,
                  route_of("tokenizer.json", "{ }"),
                  route_of("pytorch_model.bin.index.json",
                           "{\"weight_map\": {\"a\": \"1.bin\", \"b\": \"2.bin\", \"c\": \"1.bin\"}}"),
                  route_of("1.bin", "one"),
                  route_of("2.bin", "two"),
                  {0}});
    GecError err;
    GecPretrained found;
    assert_ok(gec_pretrained_find_with_wordpiece("org/tiny", true, &found, &err));
    assert_string_equal(run("cd %s && cat 1.bin 2.bin", found.folder.text).out, "onetwo");
    stop_server(hub);
    assert_ok(gec_pretrained_find_with_bpe("org/tiny", false, &found, &err) && found.is_local);
}

static void folders_paths_and_offline_mode_use_no_network(void **state)
{
    (void)state;
    Server hub = start_hub("offline", (Route[]){{0}});
    GecError err;
    GecHubModel model;
    scratch_file("config.json", "{}");
    assert_false(get(scratch_path(""), true, &model, &err));
    assert_contains(err.message, "has no weights");
    scratch_file("weights", "");
    assert_ok(get(scratch_path(""), true, &model, &err));
    assert_string_equal(model.folder.text, scratch_path(""));

    const char *const names[] = {"",    "./gone", "/gone", "a/b/c",    "a/..",   "a/",
                                 "a b", "a/b?c",  "a/b@",  "a/b@../c", "a/b@c?d"};
    for (size_t i = 0; i < GEC_COUNT(names); i++) {
        assert_false(get(names[i], true, &model, &err));
        assert_contains(err.message, "neither a folder nor a hub name");
    }
    const char *const paths[] = {"configs/gone", "confgs/anna", "Sample/anna", "org/essay.txt", "smaple"};
    for (size_t i = 0; i < GEC_COUNT(paths); i++) {
        assert_false(get(paths[i], true, &model, &err));
        assert_contains(err.message, "the hub was not asked");
    }
    assert_contains(run("$GECTRAIN correct tests/seq2seq/format-1.h5 letters/anna").err,
                    "cannot open letters/anna");
    const char *const switches[] = {"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"};
    for (size_t i = 0; i < GEC_COUNT(switches); i++) {
        setenv(switches[i], "1", 1);
        assert_false(get("org/tiny", true, &model, &err));
        assert_contains(err.message, switches[i]);
        unsetenv(switches[i]);
    }
    assert_string_equal(stop_server(hub), "");
}

static void a_dry_run_asks_whether_the_model_could_be_loaded(void **state)
{
    (void)state;
    GecError err;
    Server hub = start_hub(
        "dry", (Route[]){CONFIG_ROUTE, {"/org/gone/resolve/main/config.json", "", .status = 401}, {0}});
    assert_false(gec_pretrained_check_remote("org/tiny", &err));
    assert_contains(err.message, "has no model.safetensors");
    assert_false(gec_pretrained_check_remote("org/gone", &err));
    assert_null(strstr(stop_server(hub), "GET"));
    assert_false(gec_file_exists(scratch_path("dry")));
    assert_ok(gec_pretrained_check_remote("org/tiny", &err)); // which cannot be reached now
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(downloads_once_into_the_hubs_layout),
        cmocka_unit_test(a_bad_download_leaves_nothing_valid_and_names_its_cause),
        cmocka_unit_test(a_busy_hub_is_asked_again_and_a_cut_download_goes_on),
        cmocka_unit_test(only_the_hubs_own_404_is_remembered),
        cmocka_unit_test(a_revision_and_the_stored_token_are_used),
        cmocka_unit_test(a_model_may_have_only_the_newer_tokeniser_and_the_older_weights_in_shards),
        cmocka_unit_test(folders_paths_and_offline_mode_use_no_network),
        cmocka_unit_test(a_dry_run_asks_whether_the_model_could_be_loaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
