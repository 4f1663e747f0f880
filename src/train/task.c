#include "train/task.h"

#include "data/batches.h"

bool gec_epoch_order_init(GecEpochOrder *order, size_t count, uint64_t seed, GecArena *arena, GecError *err)
{
    *order = (GecEpochOrder){
        .seed = seed, .items = GEC_NEW(arena, size_t, count, err), .count = count, .epoch = -1};
    return order->items;
}

size_t gec_epoch_order_at(GecEpochOrder *order, int epoch, size_t position)
{
    if (order->epoch != epoch)
        gec_epoch_order(order->seed, epoch, order->items, order->count);
    order->epoch = epoch;
    return order->items[position];
}
