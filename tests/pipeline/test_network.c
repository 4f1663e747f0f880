// What a whole run sends to the network, which here is the test's own server, and what it keeps of it.
#include <sys/stat.h>

#include "base/digest.h"
#include "support/pretrained.h"
#include "support/runs.h"
#include "support/server.h"

#define COMMIT "0123456789abcdef0123456789abcdef01234567"
#define TOKEN "made-up-token"

// With no environment but these variables, so that no program can be found, and no cache.
static Outcome run_bare(const char *variables, const char *command)
{
    return run("env -i PATH=/nonexistent HOME=%s %s %s", scratch_path("home"), variables, command);
}

static void the_quickstart_and_errant_need_no_network_and_no_other_program(void **state)
{
    (void)state;
    Server server = start_server((Route[]){{0}});
    const char *variables = format("HF_ENDPOINT=%s all_proxy=%s", server.address, server.address);
    assert_int_equal(run_bare(variables, toy_command("alone", "")).status, 0);
    const char *output = scratch_file("output.txt", run("$GECTRAIN convert sample/dev.m2 --to target").out);
    Outcome scored =
        run_bare(variables, format("$GECTRAIN score --metric errant --gold sample/dev.m2 --json %s", output));
    assert_true(json_number_value(json_at(parse_json(scored.out), "f")) > 0.9);
    assert_string_equal(stop_server(server), "");
}

static Server serve_bert(int status)
{
    static const char *const FILES[] = {"config.json", "vocab.txt", "tokenizer_config.json",
                                        "model.safetensors"};
    const char *folder = tiny_bert_folder(format("bert-%d", status));
    Route routes[2 * GEC_COUNT(FILES) + 1] = {{0}};
    for (size_t i = 0; i < 2 * GEC_COUNT(FILES); i++) {
        const char *path = format("%s/%s", folder, FILES[i / 2]);
        GecError err;
        GecDigest digest;
        assert_ok(gec_digest_file(path, &digest, &err));
        struct stat file;
        assert_int_equal(stat(path, &file), 0);
        routes[i] =
            (Route){format("/org/tiny/resolve/%s/%s", i % 2 ? COMMIT : "main", FILES[i / 2]), read_file(path),
                    format("X-Repo-Commit: " COMMIT "\r\nETag: \"%s\"\r\n", digest.hex), status,
                    .size_bytes = file.st_size};
    }
    return start_server(routes);
}

static void a_hub_token_goes_into_no_message_log_or_model(void **state)
{
    (void)state;
    const char *command = toy_command("hub", "bert.model=org/tiny");
    for (int status = 401; status >= 200; status -= 201) { // refused, and then let in
        Server hub = serve_bert(status);
        Outcome outcome = run_bare(format("HF_ENDPOINT=%s HF_TOKEN=" TOKEN, hub.address), command);
        assert_contains(stop_server(hub), "Bearer " TOKEN);
        assert_contains(outcome.err, status == 200 ? "train: done" : "401");
        assert_null(strstr(format("%s%s", outcome.out, outcome.err), TOKEN));
    }
    assert_int_equal(run("grep -rq org/tiny %s", scratch_path("hub/model.h5")).status, 0);
    assert_int_equal(run("grep -r " TOKEN " %s %s", scratch_path("hub"), scratch_path("home")).status, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quickstart_and_errant_need_no_network_and_no_other_program),
        cmocka_unit_test(a_hub_token_goes_into_no_message_log_or_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
