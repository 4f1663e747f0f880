#include "text/chinese_words.h"

#include "support/support.h"

static void the_sources_words_are_carried_through_edits(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"我 喜欢 猫 。", "我喜欢猫。", "我 喜欢 猫 。"},
        {"我 喜欢 猫 。", "我 喜 爱 猫 。", "我 喜爱 猫 。"},
        {"我 喜欢 猫 。", "我非常喜欢猫。", "我 非常 喜欢 猫 。"},
        {"我 很 喜欢 猫 。", "我喜欢猫", "我 喜欢 猫"},
        {"未成年年 的 书", "未成年的书", "未成年 的 书"},
        {"好 我 去", "好，所以我去", "好 ， 所以 我 去"},
        {"我喜欢猫", "我 很 喜 欢 猫 。", "我很喜欢猫。"},
        {"生 名 很 重要", "生命很重要", "生命 很 重要"},
        {"昨天 我们 大家 都 去 了", "我们大家都昨天去了", "我们 大家 都 昨天 去 了"},
        {"我 去", "", ""},
        {"", "去 了", "去了"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        GecError err;
        const char *line = gec_segment_like(cases[i][0], cases[i][1], test_arena(), &err);
        assert_ok(line);
        assert_string_equal(line, cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_sources_words_are_carried_through_edits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
