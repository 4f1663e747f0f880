#include "support/support.h"

#include <math.h>

#include "report/report.h"

// With ' for ", to spare the escapes.
static json_t *parse(const char *text)
{
    char *copy = format("%s", text);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *value = json_loads(copy, 0, NULL);
    assert_non_null(value);
    return value;
}

static const char RESULTS[] =
    "{'name':'demo','version':'0.1.0','device':'cpu','seconds':7300,'weights_digest':'feed',"
    "'corpora':[{'path':'wi/train.m2','role':'train','used':true,'sentences':34308,'digest':'ab12'},"
    "  {'path':'nucle.m2','role':'train','used':false},{'path':'nucle.m2','role':'ged','used':false},"
    "  {'path':'dev.m2','role':'dev','used':true,'sentences':4384,'digest':'0123456789abcdef'}],"
    "'stages':[{'name':'mlm','seconds':60,'updates':90},{'name':'train','seconds':4000,'updates':1200}],"
    "'mlm':{'dev_loss_before':3.5,'dev_loss':2.25},"
    "'ged':{'tp':30,'fp':10,'fn':30,'precision':0.75,'recall':0.5,'f':0.6818},"
    "'train':{'parameters':1234567,'pairs':900,'epochs':4,'best_epoch':3,'dev_loss':1.5},"
    "'sweep':{'metric':'errant','gold':'dev.m2','gold_digest':'0123456789abcdef','sentences':4384,'points':["
    "  "
    "{'lambda':0.5,'precision':0.6,'recall':0.1,'f':0.3},{'lambda':1,'precision':0.5,'recall':0.2,'f':0.3846}"
    ","
    "  {'lambda':2.5,'precision':0.3,'recall':0.4,'f':0.3158}],"
    "  'chosen':{'precision':0.5,'balance':1,'recall':2.5},'types':{'DET':{'tp':1,'fn':3,'f':0.5}}},"
    "'sets':[{'metric':'m2','split':'test','gold':'my test.m2',"
    "  'balance':{'lambda':1,'precision':0.4,'recall':0.4,'f':0.4,'interval':[0.3,0.5],'output':'o'}}],"
    "'models':['a.h5','é b.h5'],"
    "'timing':{'sentences':2,'device':'cpu','rows':[{'batch':1,'setting':'plain','seconds':2},"
    "  {'batch':1,'setting':'precision','seconds':2.1}]},"
    "'analysis':{'baseline':{'name':'plain','types':{'DET':{'f':0.375}}},'hidden_states':{'words':['the'],"
    "  'before':{'points':[[1,2,0,true],[-1,-2,0,false]]},'after':{'points':[[0,0,0,true]]}}},"
    "'examples':[{'source':'She go to to school','reference':'She goes to school .',"
    "  'precision':'She go to to school','plain':'She goes to to school','balance':'She goes to to "
    "school','recall':'She goes to to "
    "school'}],"
    "'config':{'decode':{'beam':5},'train':{'lr':3e-5},'eval':{'enabled':false,'metric':'m2'}}}";

// Releases its arguments.
static char *page_of(json_t *results, json_t *log)
{
    GecError err;
    GecResults typed;
    assert_ok(gec_results_parse(results, test_arena(), &typed, &err) &&
              gec_report_write(scratch_path("report.html"), &typed, log, &err));
    json_decref(results);
    json_decref(log);
    return read_file(scratch_path("report.html"));
}

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void scores_come_with_their_method(void **state)
{
    (void)state;
    const char *page = page_of(parse(RESULTS), NULL);
    assert_contains(page, ">38.46</b> ERRANT");
    assert_contains(
        page,
        "--lambda 1 --min-confidence 0 --beam 5 |\ngectrain score --metric errant \\\n  --gold dev.m2 -<");
    assert_contains(page, "4,384 sentences · gold digest 0123456789ab<");
    assert_contains(page, ">40.00</b> M2");
    assert_contains(page, "my test.m2 · test set");
    assert_contains(page, "Ensemble of 2");
    assert_contains(page, "correct a.h5 \\\n  &#39;é b.h5&#39;");
    assert_contains(page, "2.10 <span class='note'>(+5%)");
    assert_contains(page, "50.00<td class='n'>37.50<td class='n'>+12.50");
    assert_contains(page, "--gold &#39;my test.m2&#39;");
    assert_contains(page, "rather than spaCy's");
    assert_contains(page, "went without <code>nucle.m2</code>.");
    assert_contains(page, "1,234,567 parameters");
    assert_contains(page, "<dt>lr<dd>3e-05");
    assert_int_equal(count_of(page, "[eval]"), 0);
}

static void examples_are_word_diffs(void **state)
{
    (void)state;
    const char *page = page_of(parse(RESULTS), NULL);
    assert_contains(page,
                    "<span>She</span> <del>go to</del> <ins>goes</ins> <span>to school</span> <ins>.</ins>");
    assert_contains(page, "<dt>precision</dt><dd><span>She go to to school</span>");
    assert_contains(page,
                    "<dt>balance, plain, recall</dt><dd><span>She</span> <del>go</del> <ins>goes</ins>");
}

static void huge_examples_lose_no_word(void **state)
{
    (void)state;
    char *words = format("%6000s", "");
    for (size_t i = 1; i < 6000; i += 2)
        words[i] = '@';
    const char *page =
        page_of(parse(format("{'examples':[{'source':'a b%s d','balance':'a c%s e'}]}", words, words)), NULL);
    assert_contains(page, "<span>a</span> <del>b @");
    assert_int_equal(count_of(page, " @"), 6000);
}

static json_t *with_every_text(json_t *value, const char *text)
{
    if (json_is_string(value))
        json_string_set(value, text);
    const char *key;
    json_t *child;
    json_object_foreach (value, key, child)
        with_every_text(child, text);
    for (size_t i = 0; i < json_array_size(value); i++)
        with_every_text(json_array_get(value, i), text);
    return value;
}

static void text_stays_text(void **state)
{
    (void)state;
    json_t *results = with_every_text(parse(RESULTS), "<script>'&\x1b\xc2\x9b");
    json_object_set_new(results, "config", parse("{'<script>':{'<script>':'<script>'}}"));
    const char *page = page_of(results, NULL);
    assert_int_equal(count_of(page, "<script"), 0);
    assert_contains(page, "<h1>&#60;script&#62;&#39;&#38;��</h1>");
    assert_int_equal(count_of(page, "\x1b") + count_of(page, "\xc2\x9b"), 0);
    assert_contains(page, "--gold &#39;&#60;script&#62;&#39;\\&#39;&#39;&#38;��&#39;");
}

static void assert_sound(const char *page)
{
    assert_contains(page, "</html>");
    assert_int_equal(count_of(page, "nan") + count_of(page, "inf") + count_of(page, "(null)"), 0);
    assert_int_equal(count_of(page, "<div"), count_of(page, "</div>"));
}

static void drop_each_key(json_t *results, json_t *part)
{
    for (size_t i = 0; i < json_array_size(part); i++)
        drop_each_key(results, json_array_get(part, i));
    json_t *copy = json_copy(part), *child;
    const char *key;
    json_object_foreach (copy, key, child) {
        json_object_del(part, key);
        assert_sound(page_of(json_incref(results), NULL));
        json_object_set(part, key, child);
        drop_each_key(results, child);
    }
    json_decref(copy);
}

static void any_key_may_be_absent(void **state)
{
    (void)state;
    json_t *results = parse(RESULTS);
    drop_each_key(results, results);
    json_decref(results);
    assert_sound(page_of(json_object(), parse("[{'stage':'ged','update':1,'loss':2},{'stage':'mlm'},7]")));
    assert_sound(page_of(json_object(), parse("[{'stage':'ged','update':0,'dev_loss':1e30}]")));
}

static void long_logs_are_thinned(void **state)
{
    (void)state;
    json_t *log = json_array();
    for (int update = 1; update <= 200000; update++)
        json_array_append_new(
            log, json_pack("{ss si sf}", "stage", "train", "update", update, "loss", 1 + 5 / sqrt(update)));
    const char *page = page_of(json_object(), log);
    assert_int_equal(count_of(page, "<svg"), 1);
    assert_contains(page, ">200000</text>");
    assert_in_range(strlen(page), 5000, 20000);
}

static void repeated_updates_replace_the_lost_ones(void **state)
{
    (void)state;
    const char *page = page_of(json_object(), parse("[{'stage':'train','update':1,'dev_loss':3},"
                                                    "{'stage':'train','update':2,'dev_loss':9},"
                                                    "{'stage':'train','update':2,'dev_loss':2}]"));
    assert_int_equal(count_of(page, "<circle"), 2);
    assert_contains(page, "dev 2 at 2");
}

static void lambda_plot_stands_alone(void **state)
{
    (void)state;
    GecError err;
    json_t *results = parse(RESULTS);
    GecResults typed;
    assert_ok(gec_results_parse(results, test_arena(), &typed, &err));
    const GecSweepResult *sweep = typed.sweep;
    assert_ok(gec_report_write_lambda_plot(scratch_path("lambda.svg"), sweep, &err));
    const char *svg = read_file(scratch_path("lambda.svg"));
    assert_ptr_equal(strstr(svg, "<svg xmlns="), svg);
    assert_contains(svg, "balance 1.00");
    // λ from 0.4 to 2.6 spans x from 56 to 836, and scores from 10 to 60 span y from 354 up to 85.
    assert_contains(svg, "points='91.5,85.0 268.7,138.8 800.5,246.4 '");

    assert_false(gec_report_write_lambda_plot(scratch_path("absent/lambda.svg"), sweep, &err));
    assert_contains(err.message, "absent/lambda.svg");
    json_decref(results);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_come_with_their_method),
        cmocka_unit_test(examples_are_word_diffs),
        cmocka_unit_test(huge_examples_lose_no_word),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(any_key_may_be_absent),
        cmocka_unit_test(long_logs_are_thinned),
        cmocka_unit_test(repeated_updates_replace_the_lost_ones),
        cmocka_unit_test(lambda_plot_stands_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
