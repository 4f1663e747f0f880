#include "io/tensor_files.h"

#include <math.h>
#include <stdio.h>

#include "support/support.h"

// Sixteen bytes, which a sample holds three times: two F32 values, or the F16 or BF16 ones that the tests
// name.
static const uint16_t DATA[] = {0x0000, 0x3FC0, 0x0000, 0xC000, 0x3C00, 0x8001, 0x7BFF, 0x7C00};

static GecTensorFiles *open_sample(const char *header, GecError *err)
{
    const char *path = scratch_path("model.safetensors");
    FILE *stream = fopen(path, "w");
    fwrite(&(uint64_t){strlen(header)}, sizeof(uint64_t), 1, stream);
    fputs(header, stream);
    for (int i = 0; i < 3; i++)
        fwrite(DATA, sizeof DATA, 1, stream);
    fclose(stream);
    return gec_tensor_files_open(path, err);
}

static const char *entry(const char *name, const char *dtype, const char *shape, const char *offsets)
{
    return format("\"%s\":{\"dtype\":\"%s\",\"shape\":[%s],\"data_offsets\":[%s]}", name, dtype, shape,
                  offsets);
}

static void each_float_type_reads_as_f32(void **state)
{
    (void)state;
    GecError err;
    GecTensorFiles *file = open_sample(
        format("{\"__metadata__\":{\"format\":\"pt\"},%s,%s,%s,%s,%s}", entry("single", "F32", "2", "0,8"),
               entry("half", "F16", "2,2", "8,16"), entry("brain", "BF16", "4", "16,24"),
               entry("ids", "I64", "1,2", "32,48"), entry("short", "F32", "4", "24,32")),
        &err);
    assert_ok(file);
    float values[4];
    assert_ok(gec_tensor_files_read(file, "single", values, 1, 2, &err));
    assert_memory_equal(values, ((float[]){1.5f, -2}), 2 * sizeof(float));
    assert_ok(gec_tensor_files_read(file, "half", values, 2, 2, &err));
    assert_memory_equal(values, ((float[]){1, -0x1p-24f, 65504, INFINITY}), sizeof values);
    assert_ok(gec_tensor_files_read(file, "brain", values, 1, 4, &err));
    assert_memory_equal(values, ((float[]){0, 1.5f, 0, -2}), sizeof values);

    GecTensorShape shape;
    assert_ok(gec_tensor_files_shape(file, "half", &shape, &err));
    assert_true(shape.rank == 2 && shape.dims[1] == 2 && shape.count == 4);
    assert_true(gec_tensor_files_have(file, "ids") && !gec_tensor_files_have(file, "__metadata__"));
    assert_false(gec_tensor_files_read(file, "ids", values, 1, 2, &err));
    assert_contains(err.message, "is I64");
    assert_false(gec_tensor_files_read(file, "half", values, 1, 4, &err));
    assert_contains(err.message, "[2, 2], but [1, 4]");
    assert_false(gec_tensor_files_read(file, "short", values, 1, 4, &err));
    assert_contains(err.message, "does not fit its shape");
    assert_false(gec_tensor_files_read(file, "absent", values, 1, 4, &err));
    assert_contains(err.message, "no tensor named 'absent'");
    gec_tensor_files_close(file);
}

static void a_bad_header_fails_at_once(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"13", "0,52", "cut short"},      {"1000000", "0,8", "does not fit"},
        {"2", "8,0", "makes no sense"},   {"2", "-8,0", "makes no sense"},
        {"-2", "0,8", "makes no sense"},  {"4294967296,4294967296", "0,0", "makes no sense"},
        {"2", "0,", "not a JSON object"},
    };
    GecError err;
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        assert_null(open_sample(format("{%s}", entry("w", "F32", cases[i][0], cases[i][1])), &err));
        assert_contains(err.message, cases[i][2]);
    }
    assert_null(
        open_sample(format("{%s,%s}", entry("a", "F32", "8", "0,32"), entry("b", "F32", "8", "0,32")), &err));
    assert_contains(err.message, "overlap");
    assert_null(open_sample(format("{%*s}", 4 << 20, ""), &err));
    assert_contains(err.message, "limit of 4 MiB");
    assert_null(gec_tensor_files_open(scratch_file("pointer", "version 1\noid sha256:1d8b\n"), &err));
    assert_contains(err.message, "git lfs pull");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_float_type_reads_as_f32),
        cmocka_unit_test(a_bad_header_fails_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
