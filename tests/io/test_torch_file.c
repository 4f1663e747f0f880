#include "base/random.h"
#include "io/tensor_files.h"
#include "support/support.h"

#include <stdio.h>

static const char *const FILES[] = {"tests/io/torch/zip.bin", "tests/io/torch/protocol-4.bin",
                                    "tests/io/torch/legacy.bin"};

static void every_format_gives_pytorchs_values(void **state)
{
    (void)state;
    GecError err;
    float values[12];
    for (size_t f = 0; f < GEC_COUNT(FILES); f++) {
        GecTensorFiles *files = gec_tensor_files_open(FILES[f], &err);
        assert_ok(files);
        const char *const plain[] = {"a", "half", "brain", "parameter"};
        for (size_t n = 0; n < GEC_COUNT(plain); n++) {
            assert_ok(gec_tensor_files_read(files, plain[n], values, 3, 4, &err));
            for (int i = 0; i < 12; i++)
                assert_true(values[i] == i);
        }
        assert_ok(gec_tensor_files_read(files, "b", values, 4, 3, &err));
        assert_memory_equal(values, ((float[]){0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11}), sizeof values);
        assert_ok(gec_tensor_files_read(files, "row", values, 1, 4, &err));
        assert_true(values[0] == 8 && values[3] == 11);
        assert_false(gec_tensor_files_read(files, "gaps", values, 3, 2, &err));
        assert_contains(err.message, "a view with gaps");
        assert_false(gec_tensor_files_have(files, "step"));
        gec_tensor_files_close(files);
    }
}

static void a_program_is_refused_by_name(void **state)
{
    (void)state;
    GecError err;
    assert_null(gec_tensor_files_open("tests/io/torch/program.bin", &err));
    assert_contains(err.message, "would run __builtin__.print");
    assert_null(gec_tensor_files_open(
        scratch_file("pointer.bin", "version https://git-lfs.github.com/spec/v1\n"), &err));
    assert_contains(err.message, "git lfs pull");
}

static void damage_gives_an_error_or_tensors_within_the_file(void **state)
{
    (void)state;
    GecRandom random = {.key = 5};
    const char *path = scratch_path("damaged.bin");
    for (int round = 0; round < 3000; round++) {
        uint8_t bytes[8192];
        FILE *stream = fopen(FILES[round % GEC_COUNT(FILES)], "rb");
        size_t size_bytes = fread(bytes, 1, sizeof bytes, stream);
        fclose(stream);
        bool is_cut = round % 10 == 0;
        size_bytes = is_cut ? gec_draw_below(&random, size_bytes - 100) : size_bytes;
        for (int i = 0; !is_cut && i < 2; i++)
            bytes[gec_draw_below(&random, 1200)] = gec_draw_below(&random, 256);
        fwrite(bytes, 1, size_bytes, stream = fopen(path, "wb"));
        fclose(stream);
        GecError err = {0};
        GecTensorShape shape;
        GecTensorFiles *files = gec_tensor_files_open(path, &err);
        assert_true(files ? !is_cut : *err.message);
        if (files && gec_tensor_files_shape(files, "a", &shape, &err))
            assert_true(shape.count < size_bytes);
        gec_tensor_files_close(files);
    }
}

static void shards_are_read_from_their_own_folder_alone(void **state)
{
    (void)state;
    GecError err;
    run("mkdir %1$s && cp tests/io/torch/zip.bin %1$s/1.bin && cp tests/parity/bert/logits.safetensors %1$s",
        scratch_path("shards"));
    scratch_file("shards/pytorch_model.bin.index.json",
                 "{\"weight_map\": {\"a\": \"1.bin\", \"logits\": \"logits.safetensors\"}}");
    GecTensorFiles *files = gec_tensor_files_open(scratch_path("shards"), &err);
    assert_ok(files && gec_tensor_files_read(files, "a", (float[12]){0}, 3, 4, &err) &&
              gec_tensor_files_have(files, "logits"));
    gec_tensor_files_close(files);
    scratch_file("shards/pytorch_model.bin.index.json", "{\"weight_map\": {\"a\": \"../shards/1.bin\"}}");
    assert_null(gec_tensor_files_open(scratch_path("shards"), &err));
    assert_contains(err.message, "in its own folder");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_pytorchs_values),
        cmocka_unit_test(a_program_is_refused_by_name),
        cmocka_unit_test(damage_gives_an_error_or_tensors_within_the_file),
        cmocka_unit_test(shards_are_read_from_their_own_folder_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
