#include "backend/cpu/packed.h"

#include "backend/reference/reference.h"
#include "backend/rotation.h"

// Where a row's words lie.
typedef struct {
    void *first;
    size_t step; // in words
} Words;

static Words find_row(const GecCpu *cpu, GecMatrix packed, int row)
{
    bool is_int8 = packed.dtype == GEC_PREPACKED_INT8;
    int panel_rows = is_int8 ? cpu->int8_panel_rows : cpu->f32_panel_rows, place = row % panel_rows;
    size_t n_words = is_int8 ? divide_up(packed.n_cols, GEC_WORD_BYTES) : packed.n_cols;
    if (!is_int8 && row - place + panel_rows > packed.n_rows)
        return (Words){(float *)packed.data + row * n_words, 1};
    return (Words){(float *)packed.data + (row - place) * n_words + place, panel_rows};
}

static uint8_t *byte_at(Words words, size_t col)
{
    return (uint8_t *)words.first + col / GEC_WORD_BYTES * words.step * GEC_WORD_BYTES + col % GEC_WORD_BYTES;
}

void gec_cpu_unpack_int8(GecDevice *device, GecMatrix packed, GecInt8Rows *out)
{
    const GecCpu *cpu = (GecCpu *)device;
    int8_t *values = out->values;
    out->is_unrotated = *gec_cpu_int8_is_unrotated(packed);
    for (int i = 0; i < packed.n_rows; i++) {
        Words words = find_row(cpu, packed, i);
        for (int j = 0; j < packed.n_cols; j++)
            *values++ = (int8_t)(*byte_at(words, j) - cpu->int8_offset);
        out->scales[i] = gec_cpu_int8_scales(packed, cpu->int8_panel_rows)[i];
    }
}

void gec_cpu_read_packed_row(GecDevice *device, GecMatrix packed, int row, float *values)
{
    const GecCpu *cpu = (GecCpu *)device;
    Words words = find_row(cpu, packed, row);
    if (packed.dtype == GEC_PREPACKED_F32) {
        for (int j = 0; j < packed.n_cols; j++)
            values[j] = ((float *)words.first)[j * words.step];
        return;
    }
    float scale = gec_cpu_int8_scales(packed, cpu->int8_panel_rows)[row];
    for (int j = 0; j < packed.n_cols; j++)
        values[j] = scale * (float)(int8_t)(*byte_at(words, j) - cpu->int8_offset);
    if (!*gec_cpu_int8_is_unrotated(packed))
        gec_rotate_blocks(values, packed.n_cols, values);
}

void gec_cpu_write_packed_row(GecDevice *device, GecMatrix packed, int row, const float *values)
{
    const GecCpu *cpu = (GecCpu *)device;
    Words words = find_row(cpu, packed, row);
    if (packed.dtype == GEC_PREPACKED_F32) {
        for (int j = 0; j < packed.n_cols; j++)
            ((float *)words.first)[j * words.step] = values[j];
        return;
    }
    if (!*gec_cpu_int8_is_unrotated(packed)) {
        gec_rotate_blocks(values, packed.n_cols, cpu->scratch);
        values = cpu->scratch;
    }
    int8_t *quantised = (int8_t *)(cpu->scratch + packed.n_cols);
    gec_cpu_int8_scales(packed, cpu->int8_panel_rows)[row] =
        gec_reference_quantise(values, packed.n_cols, quantised);
    for (int j = 0; j < packed.n_cols; j++)
        *byte_at(words, j) = quantised[j] + cpu->int8_offset;
}
