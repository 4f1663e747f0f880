#include "train/selection.h"

#include "base/files.h"
#include "tensor/weights_file.h"

const GecStoreFormat gec_checkpoint_format = {"checkpoint", 1};

static bool find_snapshot(GecPath *path, const char *stem, int number, GecError *err)
{
    return number ? gec_path_format(path, err, "%s.best-%d.h5", stem, number)
                  : gec_path_format(path, err, "%s.best.h5", stem);
}

bool gec_snapshot_save(const char *stem, int number, const GecWeights *weights, GecError *err)
{
    GecPath path;
    GecStoreWriter *writer = find_snapshot(&path, stem, number, err)
                                 ? gec_store_create(path.text, gec_checkpoint_format, err)
                                 : NULL;
    return gec_store_finish(writer, writer && gec_weights_put(writer, weights, err), err);
}

bool gec_snapshots_load_mean(const char *stem, int count, GecWeights *weights, GecError *err)
{
    GecStore *stores[GEC_MAX_AVERAGED] = {0};
    GecPath path;
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = find_snapshot(&path, stem, i, err) &&
             (stores[i] = gec_store_open(path.text, gec_checkpoint_format, err));
    ok = ok && gec_weights_get_mean((const GecStore *const *)stores, count, weights, err);
    for (int i = 0; i < count; i++)
        gec_store_close(stores[i]);
    return ok;
}

// From the last, so that a kill leaves no gap in their numbers.
static bool remove_from(const char *stem, int number, GecError *err)
{
    GecPath path;
    return find_snapshot(&path, stem, number, err) &&
           (!gec_file_exists(path.text) ||
            (remove_from(stem, number + 1, err) && gec_file_remove(path.text, err)));
}

bool gec_snapshots_remove(const char *stem, GecError *err)
{
    return remove_from(stem, 0, err);
}
