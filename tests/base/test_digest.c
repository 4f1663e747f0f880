#include "support/support.h"

#include "base/digest.h"

static GecDigest digest_of_texts(const char *first, const char *second)
{
    GecError err;
    GecHasher *hasher = gec_hasher_new(&err);
    assert_ok(hasher);
    gec_hasher_add_text(hasher, first);
    gec_hasher_add_text(hasher, second);
    return gec_hasher_finish(hasher);
}

static void pieces_add_up_to_the_standards_example(void **state)
{
    (void)state;
    GecError err;
    GecHasher *hasher = gec_hasher_new(&err);
    assert_ok(hasher);
    gec_hasher_add(hasher, "a", 1);
    gec_hasher_add(hasher, "bc", 2);
    GecDigest digest = gec_hasher_finish(hasher);
    assert_string_equal(digest.hex, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

static void texts_do_not_run_together(void **state)
{
    (void)state;
    GecDigest one = digest_of_texts("ab", "c"), other = digest_of_texts("a", "bc");
    assert_string_not_equal(one.hex, other.hex);
}

static void a_file_of_many_blocks_matches_sha256sum(void **state)
{
    (void)state;
    GecError err;
    GecDigest digest;
    const char *path = scratch_path("numbers");
    Outcome expected = run("seq 50000 | tee %s | sha256sum | head -c 64", path);
    assert_ok(gec_digest_file(path, &digest, &err));
    assert_string_equal(digest.hex, expected.out);

    assert_false(gec_digest_file(scratch_path("absent"), &digest, &err));
    assert_contains(err.message, "absent: No such file");
    assert_false(gec_digest_file(scratch_path(""), &digest, &err));
    assert_contains(err.message, "Is a directory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_add_up_to_the_standards_example),
        cmocka_unit_test(texts_do_not_run_together),
        cmocka_unit_test(a_file_of_many_blocks_matches_sha256sum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
