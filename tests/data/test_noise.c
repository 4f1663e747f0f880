// Each generator's measured rates match its settings.
#include "support/support.h"

#include <math.h>

#include "data/noise/clean_text.h"
#include "data/noise/neighbours.h"
#include "data/noise/noiser.h"

enum { N_TRIALS = 10000 };

// Within four standard deviations of `chance` in `n_tries`.
static void assert_rate(double count, double n_tries, double chance)
{
    assert_near(count / n_tries, chance, 4 * sqrt(chance * (1 - chance) / n_tries) + 1e-9);
}

static const GecNoiser *noiser_of(GecNoiseSettings settings, GecPairs pairs, const char *sample)
{
    GecError err;
    const GecNoiser *noiser;
    assert_ok(noiser = gec_noiser_new(&settings, pairs, (GecWords){&sample, 1}, test_arena(), &err));
    return noiser;
}

static const char *noisy(const GecNoiser *noiser, int trial, const char *text)
{
    GecError err;
    assert_ok(text = gec_noiser_apply(noiser, gec_random_key(7, trial), text, test_arena(), &err));
    assert_true(gec_utf8_is_text(text, strlen(text)));
    return text;
}

static GecWords words_of(const char *text)
{
    GecError err;
    GecWords words;
    assert_ok(gec_words_split(text, test_arena(), &words, &err));
    return words;
}

static int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

// The new letter is always "я", so the four slips can be told apart.
static void test_spelling(void **state)
{
    (void)state;
    static const char CLEAN[] = "бвгд жзкл мнпр";
    const double rate = 0.005, n_characters = 12.0 * 4 * N_TRIALS;
    const GecNoiser *noiser = noiser_of((GecNoiseSettings){.spelling = rate}, (GecPairs){0}, "яя");
    int n_replaced = 0, n_deleted = 0, n_inserted = 0, n_swapped = 0;
    for (int trial = 0; trial < 4 * N_TRIALS; trial++) {
        const char *text = noisy(noiser, trial, CLEAN);
        int growth = ((int)strlen(text) - (int)strlen(CLEAN)) / 2, n_new = occurrences(text, "я");
        assert_int_equal(occurrences(text, " "), 2);
        n_deleted += GEC_MAX(-growth, 0);
        n_inserted += GEC_MAX(growth, 0);
        n_replaced += n_new - GEC_MAX(growth, 0);
        n_swapped += !growth && !n_new && strcmp(text, CLEAN) != 0;
    }
    assert_rate(n_replaced, n_characters, rate / 4);
    assert_rate(n_deleted, n_characters, rate / 4);
    assert_rate(n_inserted, n_characters, rate / 4);
    assert_rate(n_swapped, n_characters, rate / 4);
}

static void test_text_in_characters_stays_in_characters(void **state)
{
    (void)state;
    static const char CLEAN[] = "我 今 天 很 高 兴 。";
    GecNoiseSettings settings = {
        .shares[GEC_NOISE_CONFUSION] = 1, .spelling = 0.3, .confusion_spelling = 0.3};
    const GecNoiser *noiser = noiser_of(settings, (GecPairs){0}, CLEAN);
    int n_changed = 0;
    for (int trial = 0; trial < 500; trial++) {
        const char *text = noisy(noiser, trial, CLEAN);
        assert_int_equal(strlen(text) + 1, 4 * words_of(text).count);
        n_changed += strcmp(text, CLEAN) != 0;
    }
    assert_true(n_changed > 450);
}

static void test_direct_noise(void **state)
{
    (void)state;
    GecNoiseSettings settings = {
        .shares[GEC_NOISE_DIRECT] = 1, .direct_mask = 0.5, .direct_delete = 0.1, .direct_insert = 0.15};
    const GecNoiser *noiser = noiser_of(settings, (GecPairs){0}, "xx xx xx yy");
    int n_masked = 0, n_kept = 0, n_frequent = 0, n_rare = 0;
    for (int trial = 0; trial < N_TRIALS; trial++) {
        const char *text = noisy(noiser, trial, "w w w w w w w w w w");
        n_masked += occurrences(text, GEC_MASK_WORD);
        n_kept += occurrences(text, "w");
        n_frequent += occurrences(text, "xx");
        n_rare += occurrences(text, "yy");
    }
    assert_rate(n_masked, 10 * N_TRIALS, 0.5);
    assert_rate(n_kept, 10 * N_TRIALS, 0.4);
    assert_rate(n_frequent, 10 * N_TRIALS, 0.15 * 0.75);
    assert_rate(n_rare, 10 * N_TRIALS, 0.15 * 0.25);

    settings = (GecNoiseSettings){.shares[GEC_NOISE_DIRECT] = 1, .direct_delete = 1};
    assert_string_equal(noisy(noiser_of(settings, (GecPairs){0}, "a"), 0, "all gone"), "all gone");
}

// Of the known words, only "bet" is near "bat"; the numbers mark places.
static void test_confusion(void **state)
{
    (void)state;
    GecNoiseSettings settings = {.shares[GEC_NOISE_CONFUSION] = 1, .confusion_rate = 0.1};
    const GecNoiser *noiser = noiser_of(settings, (GecPairs){0}, "bet");
    int n_replaced = 0, n_deleted = 0, n_inserted = 0, n_swapped = 0;
    for (int trial = 0; trial < N_TRIALS; trial++) { // one word of the ten is picked
        const char *text = noisy(noiser, trial, "bat1 bat2 bat3 bat4 bat5 bat6 bat7 bat8 bat9 bat0");
        size_t n_words = words_of(text).count;
        n_replaced += n_words == 10 && strstr(text, "bet");
        n_swapped += n_words == 10 && !strstr(text, "bet");
        n_deleted += n_words == 9;
        n_inserted += n_words == 11;
    }
    assert_rate(n_replaced, N_TRIALS, 0.7);
    assert_rate(n_deleted, N_TRIALS, 0.1);
    assert_rate(n_inserted, N_TRIALS, 0.1);
    assert_rate(n_swapped, N_TRIALS, 0.1);

    // N(0.15, 0.2), clamped to [0, 1], has a mean of 0.1762; 0.8 of the picks lose the word.
    settings =
        (GecNoiseSettings){.shares[GEC_NOISE_CONFUSION] = 1, .confusion_rate = 0.15, .confusion_spread = 0.2};
    noiser = noiser_of(settings, (GecPairs){0}, "bet");
    int n_kept = 0;
    for (int trial = 0; trial < N_TRIALS; trial++)
        n_kept += occurrences(noisy(noiser, trial, "bat bat bat bat bat bat bat bat bat bat"), "bat");
    assert_near(1 - n_kept / (10.0 * N_TRIALS), 0.8 * 0.1762, 0.006);

    settings = (GecNoiseSettings){.shares[GEC_NOISE_CONFUSION] = 1, .confusion_spelling = 0.1};
    noiser = noiser_of(settings, (GecPairs){0}, "xyz");
    int n_misspelt = 0;
    for (int trial = 0; trial < N_TRIALS; trial++)
        n_misspelt += strcmp(noisy(noiser, trial, "word 12 ."), "word 12 .") != 0 &&
                      strstr(noisy(noiser, trial, "word 12 ."), " 12 .");
    assert_rate(n_misspelt, N_TRIALS, 0.1);
}

static int edit_distance(const char *a, const char *b)
{
    int cells[8][8] = {0}, n_a = (int)strlen(a), n_b = (int)strlen(b);
    for (int i = 0; i <= n_a; i++)
        for (int j = 0; j <= n_b; j++)
            cells[i][j] = !i || !j ? i + j
                                   : GEC_MIN(cells[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                                             1 + GEC_MIN(cells[i - 1][j], cells[i][j - 1]));
    return cells[n_a][n_b];
}

static void test_confusion_sets_equal_a_full_search(void **state)
{
    (void)state;
    enum { N_WORDS = 1500 };
    GecError err;
    GecRandom random = {.key = 1};
    const char *words[N_WORDS];
    for (int i = 0; i < N_WORDS; i++) {
        char *word = format("%*s", 1 + (int)gec_draw_below(&random, 7), "");
        for (words[i] = word; *word; word++)
            *word = (char)('a' + gec_draw_below(&random, 6));
    }
    GecInventory inventory;
    const GecNeighbours *neighbours;
    assert_ok(gec_inventory_take((GecWords){words + 100, N_WORDS - 100}, test_arena(), &inventory, &err));
    assert_ok(neighbours = gec_neighbours_index(inventory.words, test_arena(), &err));
    for (int i = 0; i < 200; i++) {
        const char *found[GEC_MAX_NEIGHBOURS];
        size_t n_found = gec_neighbours_find(neighbours, words[i], found), count = 0;
        for (int distance = 1; distance <= 2; distance++)
            for (size_t rank = 0; rank < inventory.words.count && count < GEC_MAX_NEIGHBOURS; rank++)
                if (edit_distance(words[i], inventory.words.items[rank]) == distance) {
                    assert_true(count < n_found);
                    assert_string_equal(found[count++], inventory.words.items[rank]);
                }
        assert_int_equal(count, n_found);
    }
}

static GecPairs learner_pairs(void)
{
    static const struct {
        int count;
        const char *source, *target;
    } ROWS[] = {
        {4, "he go", "he goes"},     {2, "he going", "he goes"},    {14, "he goes", "he goes"},
        {2, "see cat", "see a cat"}, {6, "see a cat", "see a cat"}, {3, "at to home", "at home"},
        {2, "at home", "at home"},   {2, "car red", "red car"},     {1, "wonce", "once"},
        {2, "so now", "so"},         {2, "w x y z", "p q r s"},
    };
    GecError err;
    GecPairs pairs = {0};
    for (size_t i = 0; i < GEC_COUNT(ROWS); i++)
        for (int n = 0; n < ROWS[i].count; n++) {
            GecPair *pair;
            assert_ok(pair = GEC_PUSH(test_arena(), &pairs, &err));
            *pair = (GecPair){.source = ROWS[i].source, .target = ROWS[i].target};
        }
    return pairs;
}

static void test_edit_table(void **state)
{
    (void)state;
    const double at_end = 2.0 / 40; // "now" was added at the end of two sentences
    const struct {
        const char *clean, *error;
        double scale, chance;
    } cases[] = {
        {"it goes on", "it go on", 1, 0.2},
        {"it goes on", "it going on", 1, 0.1},
        {"it goes on", "it go on", 2, 0.4},
        {"it goes on", "it go on", 10, 4.0 / 6},
        {"in a box", "in box", 1, 0.25},
        {"went home", "went to home", 1, 0.6},
        {"my red car is", "my car red is", 1, 1},
        {"once", "wonce", 1, 0},
        {"p q r s", "w x y z", 1, 0},
        {"yes", "yes now", 1, at_end},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        GecNoiseSettings settings = {.shares[GEC_NOISE_EDIT_TABLE] = 1, .edit_scale = cases[i].scale};
        const GecNoiser *noiser = noiser_of(settings, learner_pairs(), "a");
        assert_int_equal(gec_noiser_count_rules(noiser), 6);
        int count = 0;
        for (int trial = 0; trial < N_TRIALS; trial++)
            count += occurrences(noisy(noiser, trial, cases[i].clean), cases[i].error);
        assert_rate(count, N_TRIALS, cases[i].chance);
    }
}

static void test_shares(void **state)
{
    (void)state;
    GecNoiseSettings settings = {.shares = {5, 0, 3, 2}, .edit_scale = 1, .direct_mask = 1};
    const GecNoiser *noiser = noiser_of(settings, learner_pairs(), "a");
    int n_edited = 0, n_masked = 0, n_left = 0;
    for (int trial = 0; trial < N_TRIALS; trial++) {
        const char *text = noisy(noiser, trial, "red car");
        n_edited += occurrences(text, "car red");
        n_masked += text[0] == '<';
        n_left += gec_noiser_pick(noiser, gec_random_key(7, trial)) == GEC_NOISE_BACK_TRANSLATION &&
                  strcmp(text, "red car") == 0;
    }
    assert_rate(n_edited, N_TRIALS, 0.5);
    assert_rate(n_masked, N_TRIALS, 0.3);
    assert_rate(n_left, N_TRIALS, 0.2);
}

static void test_files_are_interleaved_in_proportion(void **state)
{
    (void)state;
    GecError err;
    GecCleanFile files[] = {{.path = scratch_file("a.txt", "a\nb\n\nc\r\nd\n \ne\nf")},
                            {.path = scratch_file("b.txt", "\xEF\xBB\xBF"
                                                           "1\n2\n")}};
    assert_ok(gec_clean_file_survey(&files[0], NULL, &err) && gec_clean_file_survey(&files[1], NULL, &err));
    GecCleanFiles text = {{files, 2, 2}, 8};
    GecCleanReader *reader;
    GecWords lines;
    assert_ok(reader = gec_clean_reader_open(&text, &err));
    assert_ok(gec_clean_reader_read(reader, 8, test_arena(), &lines, &err));
    assert_string_equal(gec_words_join(lines, test_arena(), &err), "a b 1 c d e 2 f");
    gec_clean_reader_close(reader);

    scratch_file("b.txt", "1\n");
    assert_ok(reader = gec_clean_reader_open(&text, &err));
    assert_false(gec_clean_reader_skip(reader, 8, &err));
    assert_contains(err.message, "b.txt has become shorter");
    gec_clean_reader_close(reader);
}

static void test_word_forms(void **state)
{
    (void)state;
    static GecPair rows[] = {
        {.source = "la casa blanco", .target = "la casa blanca"},
        {.source = "la mesa rojo", .target = "la mesa roja"},
        {.source = "un pais", .target = "un país"},
        {.source = "la pelicula", .target = "la película"},
        {.source = "un articulo", .target = "un artículo"},
        {.source = "dos perro y dos perro", .target = "dos perros y dos perros"},
    };
    const struct {
        const char *clean, *error;
        double scale, chance;
    } cases[] = {
        {"es bonita .", "es bonito .", 1, 2.0 / 5},
        {"es bonita .", "es bonito .", 0.5, 1.0 / 5},
        {"el índice .", "el indice .", 1, 0},
        {"el título .", "el titulo .", 0.5, 0.5},
        {"la una .", "la uno .", 1, 0},
        {"los gatos .", "los gato .", 1, 0},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        const GecNoiser *noiser = noiser_of((GecNoiseSettings){.form_scale = cases[i].scale},
                                            (GecPairs){rows, GEC_COUNT(rows), GEC_COUNT(rows)}, "a");
        int count = 0;
        for (int trial = 0; trial < N_TRIALS; trial++)
            count += occurrences(noisy(noiser, trial, cases[i].clean), cases[i].error);
        assert_rate(count, N_TRIALS, cases[i].chance);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_spelling),
        cmocka_unit_test(test_text_in_characters_stays_in_characters),
        cmocka_unit_test(test_direct_noise),
        cmocka_unit_test(test_confusion),
        cmocka_unit_test(test_confusion_sets_equal_a_full_search),
        cmocka_unit_test(test_edit_table),
        cmocka_unit_test(test_shares),
        cmocka_unit_test(test_files_are_interleaved_in_proportion),
        cmocka_unit_test(test_word_forms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
