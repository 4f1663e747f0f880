#include "support/support.h"

#include "train/schedule.h"

static void test_inverse_sqrt(void **state)
{
    (void)state;
    GecSchedule schedule = {GEC_SCHEDULE_INVERSE_SQRT, .lr = 5e-4, .warmup = 4000};
    assert_near(gec_learning_rate(&schedule, (GecPlateau){0}, 1000, 0), 1.25e-4, 1e-12);
    assert_near(gec_learning_rate(&schedule, (GecPlateau){0}, 4000, 0), 5e-4, 1e-12);
    assert_near(gec_learning_rate(&schedule, (GecPlateau){0}, 16000, 0), 2.5e-4, 1e-12);
    schedule.warmup = 0;
    assert_near(gec_learning_rate(&schedule, (GecPlateau){0}, 0, 0), 5e-4, 1e-12);
}

static void test_polynomial(void **state)
{
    (void)state;
    GecSchedule schedule = {GEC_SCHEDULE_POLYNOMIAL, .lr = 1, .warmup = 10};
    assert_near(gec_learning_rate(&schedule, (GecPlateau){0}, 5, 110), 0.5, 1e-12);
    assert_near(gec_learning_rate(&schedule, (GecPlateau){0}, 10, 110), 1, 1e-12);
    assert_near(gec_learning_rate(&schedule, (GecPlateau){0}, 85, 110), 0.25, 1e-12);
}

static void test_plateau_cuts_ten_times_from_the_papers_rate(void **state)
{
    (void)state;
    GecSchedule schedule = {GEC_SCHEDULE_PLATEAU, .lr = 3e-5, .warmup = 4000, .shrink = 0.7, .min_lr = 1e-6};
    GecPlateau plateau = {0};
    gec_plateau_observe(&plateau, 3);
    gec_plateau_observe(&plateau, 2);
    assert_near(gec_learning_rate(&schedule, plateau, 0, 0), 3e-5, 1e-15);
    gec_plateau_observe(&plateau, 1.9999); // better, but not by enough
    assert_near(gec_learning_rate(&schedule, plateau, 0, 0), 2.1e-5, 1e-15);
    gec_plateau_observe(&plateau, 1.9997); // enough, against 2
    assert_int_equal(plateau.n_cuts, 1);
    while (!gec_schedule_has_ended(&schedule, plateau))
        gec_plateau_observe(&plateau, 5);
    assert_int_equal(plateau.n_cuts, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_inverse_sqrt), cmocka_unit_test(test_polynomial),
                                       cmocka_unit_test(test_plateau_cuts_ten_times_from_the_papers_rate)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
