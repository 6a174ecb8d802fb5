/* Bad input gets one line that names the cause, and leaves nothing behind. */
#include "files.h"

#define RESULT(image, kind, box)                                                                   \
    "{'image_id':" #image ",'category_id':" #kind ",'bbox':" box ",'score':0.5}"
#define TWICE(text) text "," text

static void bad_predictions_are_refused(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"p.json", "[" RESULT(9, 1, "[1,2,3,4]") "]", "p.json: detection 1: its image_id (9)"},
        {"p.json", "[" RESULT(1, 0, "[1,2,3,4]") "]", "category_id (0)"},
        {"p.json", "[" RESULT(1, 1, "[1,2,3,4]") "," RESULT(1, 1, "[NaN,2,3,4]") "]",
         "detection 2: the box [nan,"},
        {"p.json", "[" RESULT(1, 1, "[1,null,3,4]") "]", "NaN"},
        {"p.json", "[" RESULT(1, 1, "[1,2,1e999,4]") "]", "endless"},
        {"p.json", "[" RESULT(1, 1, "[1,2,-3,4]") "]", "negative size"},
        {"p.json", "[" RESULT(1, 1, "[1,2,3,4,5]") "]", "four numbers"},
        {"p.json", "[" RESULT(1, 1, "[400,300,500,400]") "]", "corners"},
        {"p.json", "[" RESULT(1, 1, "[0.1,0.2,0.1,0.2]") "]", "shares of the picture"},
        {"p.json", "[" TWICE(TWICE(TWICE(RESULT(1, 1, "[150,150,100,100]")))) "]", "centred"},
        {"p.json", "[{'image_id':1,'category_id':1,'score':1}]", "classifier"},
        {"p.json", "[{'image_id':1,'category_id':1,'bbox':[1,2,3,4]}]", "its score"},
        {"p.json", "[" RESULT(1, 1, "[1,2,3,4]") ",\n{'ima", "line 2: is cut short"},
        {"p.json", "[" RESULT(1, 1, "[1,2,3,4]") "][]", "not JSON"},
        {"p.json", "", "empty"},
        {"p.json", "{'a':1}", "no \"source\""},
        {"p.jsonl", "{'source':'a.jpg'}", "has no objects"},
        {"p.jsonl", "{'source':'a.jpg'}\n{'source':'z.jpg'}", "line 2: the picture \"z.jpg\""},
        {"p.jsonl", "{'source':'a.jpg'}\n{'source':'a.jpg'}", "second time"},
        {"p.jsonl", "{'source':'a.jpg','objects':[]}\n{'source':'b.jpg','obj", "cut short"},
        {"p.jsonl", "{'source':'a.jpg','height_m':'high'}", "no number"},
        {"p.jsonl", "{'source':'a.jpg','objects':[{'class':'kite','box':[1,2,3,4],'score':1}]}",
         "none of its classes (kite)"},
        {"p.csv", "image,height_m,sigma\na.jpg,5,-1\n", "deviation"},
        {"p.csv", "image,height_m\na.jpg,5\na.jpg,6\n", "differs"},
        {"p.csv", "image,slope_deg\na.jpg,5\n", "give each its box"},
        {"p.csv", "image,colour\na.jpg,red\n", "nothing to score"}};
    put_truth();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        put(cases[i][0], cases[i][1]);
        g_autofree char *arguments =
            g_strconcat("--truth truth.json --out out --predictions ", cases[i][0], NULL);
        expect_refusal(arguments, 1, cases[i][2]);
    }
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    for (const char *name = NULL; (name = g_dir_read_name(folder));)
        assert_false(g_str_has_prefix(name, "out"));
}

static void truth_that_does_not_fit_is_refused(void **state)
{
    (void)state;
    put_truth();
    put("p.json", "[" RESULT(1, 1, "[1,2,3,4]") "]");
    put("empty.json", "{'images':[{'id':1,'file_name':'a'}],'categories':[{'id':1,'name':'c'}],"
                      "'annotations':[]}");
    expect_refusal("--truth empty.json --predictions p.json", 1, "the truth is empty");
    expect_refusal("--truth p.json --predictions truth.json", 1, "is a list, as detections are");
    put("twins.csv", "image,height_m\nx/a.jpg,1\ny/a.jpg,2\n");
    put("p.csv", "image,height_m\na.jpg,1\n");
    expect_refusal("--truth twins.csv --predictions p.csv", 1, "several pictures called");
    expect_refusal("--truth twins.csv --predictions p.json", 1, "COCO's ids");
    expect_refusal("--truth truth.json --predictions p.json --by weather", 1, "world, pitch_deg");
    expect_refusal("--truth truth.json --predictions p.json --by height:9,3", 1, "rising edges");
    expect_refusal("--truth truth.json --predictions p.json --class cat", 1, "surface, person");
    expect_refusal("--truth truth.json --predictions p.json --out .", 1, "nothing is overwritten");
    expect_refusal("--truth truth.json --model p.json", 1, "ONNX");
    put("shares.csv", "image,class,xmin,ymin,xmax,ymax\na.jpg,person,0.1,0.2,0.3,0.4\n");
    expect_refusal("--truth shares.csv --predictions p.csv", 1, "give --images DIR or --size WxH");
}

static void wrong_usage_is_told_apart(void **state)
{
    (void)state;
    expect_refusal("--predictions p.json", 2, "--truth");
    expect_refusal("--truth t", 1, "t: cannot be read"); /* the built-in model needs no option */
    expect_refusal("--truth t --predictions p --model m", 2, "either");
    expect_refusal("--truth t p.json", 2, "without its option");
    expect_refusal("--truth t --predictions p --split 80/20", 2, "train, val, test or all");
    expect_refusal("--truth t --predictions p --tile 640", 2, "--model");
    expect_refusal("--truth t --predictions p --min-score high", 2, "--min-score");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(bad_predictions_are_refused),
                                       cmocka_unit_test(truth_that_does_not_fit_is_refused),
                                       cmocka_unit_test(wrong_usage_is_told_apart)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
