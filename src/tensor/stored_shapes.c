#include "tensor/stored_shapes.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "tensor/weights_file.h"

static bool file_could_hold(const char *path, size_t size_bytes, GecError *err)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return gec_fail(err, "cannot open %s: %s", path, strerror(errno));
    return size_bytes <= (size_t)status.st_size ||
           gec_fail(err, "%s is damaged: it is too small for the weights that it describes", path);
}

bool gec_store_holds(const GecStore *store, const GecWeights *weights, GecError *err)
{
    const char *path = gec_store_path(store);
    for (const GecParam *param = gec_weights_first(weights); param; param = param->next) {
        size_t n_rows, n_cols;
        if (!gec_param_stored_shape(store, param, &n_rows, &n_cols, err))
            return false;
        if (n_rows != (size_t)param->master.n_rows || n_cols != (size_t)param->master.n_cols)
            return gec_fail(err, "%s is damaged: %s has the shape [%zu, %zu], but is described as [%d, %d]",
                            path, param->name, n_rows, n_cols, param->master.n_rows, param->master.n_cols);
    }
    return file_could_hold(path, gec_weights_count(weights), err); // a byte each, in int8
}
