#include "io/torch_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "fuzz.h"

void fuzz(const char *path, char *bytes, size_t size_bytes, GecArena *arena, GecError *err)
{
    (void)bytes;
    GecOpenFile file = {path, open(path, O_RDONLY), size_bytes};
    GecStoredTensors tensors = {0};
    bool ok = gec_torch_file_index(file, arena, &tensors, err);
    require(ok || *err->message);
    for (size_t i = 0; ok && i < tensors.count; i++) {
        const GecStoredTensor *tensor = &tensors.items[i];
        require(tensor->offset <= size_bytes && tensor->size_bytes <= size_bytes - tensor->offset);
        require(tensor->order == GEC_STRIDED || tensor->shape.count <= tensor->size_bytes);
    }
    close(file.descriptor);
}
