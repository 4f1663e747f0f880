#include "io/tensor_files.h"

#include "fuzz.h"

void fuzz(const char *path, char *bytes, size_t size_bytes, GecArena *arena, GecError *err)
{
    (void)bytes;
    GecTensorFiles *file = gec_tensor_files_open(path, err);
    require(file || *err->message);
    for (const char *name = "ab"; file && *name; name++) {
        GecTensorShape shape;
        const char key[] = {*name, '\0'};
        if (!gec_tensor_files_shape(file, key, &shape, err))
            continue;
        require(shape.count <= size_bytes);
        size_t rows = shape.rank > 1 ? shape.dims[0] : 1, cols = shape.rank ? shape.dims[shape.rank - 1] : 1;
        gec_tensor_files_read(file, key, GEC_NEW(arena, float, shape.count, err), rows, cols, err);
    }
    gec_tensor_files_close(file);
}
