#include "score/metric.h"

#include "base/choice.h"

#define ADDRESS(name, metric, help) &(metric),
#define NAME(name, metric, help) name,

const GecMetric *const gec_metrics[GEC_N_METRICS] = {GEC_METRICS(ADDRESS)};
static const char *const NAMES[GEC_N_METRICS] = {GEC_METRICS(NAME)};

int gec_metric_index(const GecMetric *metric)
{
    int index = 0;
    while (index + 1 < GEC_N_METRICS && gec_metrics[index] != metric)
        index++;
    return index;
}

const char *gec_metric_name(const GecMetric *metric)
{
    return NAMES[gec_metric_index(metric)];
}

const GecMetric *gec_metric_named(const char *name)
{
    int index = name ? gec_choice_index(GEC_METRIC_CHOICES, name) : -1;
    return index < 0 ? NULL : gec_metrics[index];
}
