/* Each form of truth and predictions, against figures worked out on paper. */
#include "files.h"

#include <math.h>

/* The surfaces rank hit, false, hit, so their precision is 1 up to a recall of 0.33 and 2/3 up to
 * 0.66. The person is found, but under the threshold. */
static void expect_boxes(json_t *json)
{
    const double of_surfaces = (34 + 33 * 2.0 / 3) / 101;
    expect_figure(json, "map50", (of_surfaces + 1) / 2);
    expect_figure(json, "coco/1", (of_surfaces + 1) / 2);
    expect_figure(json, "precision", 2.0 / 3);
    expect_figure(json, "detection_rate", 0.5);
    expect_figure(json, "best_f1_recall", (2.0 / 3 + 1) / 2);
    expect_figure(json, "by/class/0/map50", of_surfaces);
}

static const char table[] = "image,class,left,top,w,h,score\n"
                            "a.jpg,surface,100,100,100,100,0.9\nc.jpg,surface,5,5,50,50,0.8\n"
                            "b.jpg,surface,200,200,50,50,0.7\nb.jpg,person,300,100,20,40,0.1\n";

static void every_form_gives_the_same_boxes(void **state)
{
    (void)state;
    put_truth();
    put("results.json",
        "\uFEFF[{'image_id':1,'category_id':1,'bbox':[100,100,100,100],'score':0.9},\r\n"
        "{'score':8e-1,'bbox':[5,5,50,50],'more':{'a':[{},{}]},'category_id':'1','image_id':3.0},"
        "{'image_id':2,'category_id':1,'bbox':[200,200,50,50],'score':0.7},"
        "{'image_id':2,'category_id':5,'bbox':[300,100,20,40],'score':0.1}]\r\n");
    put("lines.jsonl",
        "{'frame':0,'source':'a.jpg','objects':[{'class':'surface','box':[100,100,100,100],"
        "'score':0.9},{'class':'kite','box':[1,1,9,9],'score':0.9}]}\n\n"
        "{'source':'b.jpg','objects':[{'class':'Surface','box':[200,200,50,50],'score':0.7},"
        "{'class':'person','box':[300,100,20,40],'score':0.1}]}\n"
        "{'source':'day/c.png','objects':[{'class':'surface','box':[5,5,50,50],'score':0.8}]}\n");
    put("table.csv", table);
    expect_boxes(scores("--truth truth.json --predictions results.json"));
    expect_boxes(scores("--truth truth.json --predictions table.csv"));
    json_t *json = scores("--truth truth.json --predictions lines.jsonl");
    expect_boxes(json);
    expect_text(json_string_value(json_at(json, "notes/0/what")), "kite");
    const char *const formats[] = {"yolo", "voc", "csv"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *convert =
            g_strdup_printf("convert truth.json --to %s --out %s", formats[i], formats[i]);
        assert_int_equal(run(convert)->status, 0);
        expect_boxes(scores("--truth %s --size 640x480 --predictions lines.jsonl", formats[i]));
    }
    expect_figure(scores("--truth truth.json --predictions table.csv --min-score 0.1"), "recall",
                  0.75);
    json = scores("--truth truth.json --predictions lines.jsonl --class person=kite");
    expect_figure(json, "objects", 1);
    expect_figure(json, "false_alarms", 1);
    put("none.json", "[ ]");
    json = scores("--truth truth.json --predictions none.json");
    expect_figure(json, "map50", 0);
    expect_figure(json, "precision", NAN);
}

/* Braces in text make some of the cuts between slices wrong ones. */
static void a_long_list_is_read_whole_wherever_it_is_cut(void **state)
{
    (void)state;
    put_truth();
    const char *const extras[] = {"", ",'more':{}", ",'note':'},{},{},{},{},{},{},{},{},{'"};
    for (size_t i = 0; i < G_N_ELEMENTS(extras); i++) {
        g_autoptr(GString) list = g_string_new("[");
        for (int k = 0; k < 50000; k++)
            g_string_append_printf(
                list, "{'image_id':3,'category_id':1,'bbox':[%d,5,9,9],'score':0.5%s},", k % 600,
                extras[i]);
        put("long.json",
            g_string_append(list, "{'image_id':2,'category_id':5,'bbox':[300,100,20,40],"
                                  "'score':1}]")
                ->str);
        json_t *json = scores("--truth truth.json --predictions long.json --threads 3");
        expect_figure(json, "hits", 1);
        expect_text(json_string_value(json_at(json, "notes/0/what")), " 49900 are left out");
        g_string_replace(list, "'score':1}", "'score':NaN}", 1);
        put("long.json", list->str);
        expect_refusal("--truth truth.json --predictions long.json", 1,
                       "detection 50001: its score");
    }
}

static void scans_lines_give_slopes_and_heights(void **state)
{
    (void)state;
    put_truth();
    put("scan.jsonl",
        "{'source':'a.jpg','height_m':22,'height_sigma_m':1.5,'objects':[],'surfaces':["
        "{'box':[110,100,100,100],'slope_deg':50},"
        "{'box':[101,100,100,100],'slope_deg':11,'slope_sigma_deg':0.25},"
        "{'box':[450,300,100,100],'slope_deg':30}]}\n"
        "{'source':'b.jpg','height_m':null,'surfaces':[{'box':[200,200,50,50],'slope_deg':42}]}\n");
    json_t *json = scores("--truth truth.json --predictions scan.jsonl");
    expect_figure(json, "by/class/0/hits", 2);
    expect_figure(json, "slope/unanswered", 1);
    expect_figure(json, "slope/within_5_deg", 2.0 / 3);
    expect_figure(json, "slope/within_1_deg", 1.0 / 3);
    expect_figure(json, "slope/mae_deg", 2);
    expect_figure(json, "slope/within_2_sigma", 0);
    expect_word(json, "height/against", "clearance_m");
    expect_figure(json, "height/unanswered", 2);
    expect_figure(json, "height/relative_error", 0.1);
    expect_text(json_string_value(json_at(json, "notes/0/what")), "leave out 1 of the 3");
}

static void tables_give_slopes_and_heights(void **state)
{
    (void)state;
    put_truth();
    put("slopes.csv",
        "image_name,x,y,w,h,angle\na.jpg,150,150,100,100,14\nb.jpg,225,225,50,50,45\n");
    json_t *json = scores("--truth truth.json --predictions slopes.csv --origin centre");
    expect_figure(json, "slope/mae_deg", 2);
    assert_null(json_at(json, "coco"));
    put("labels.csv", "image,height_m,adjusted_height_m\na.jpg,10,100\nb.jpg,10,200\n");
    put("heights.csv",
        "Heights\r\n\r\nImage;Adjusted height (m);Sigma (m)\r\na.jpg;102,5;2\r\nb;195;2\r\n");
    json = scores("--truth labels.csv --predictions heights.csv");
    expect_word(json, "height/against", "adjusted_height_m");
    assert_null(json_at(json, "notes/0"));
    expect_figure(json, "height/mae_m", 3.75);
    expect_figure(json, "height/r2", 1 - (2.5 * 2.5 + 25) / 5000);
    expect_figure(json, "height/within_2_sigma", 0.5);
}

static void figures_are_split_by_any_field(void **state)
{
    (void)state;
    put_truth();
    put("table.csv", table);
    json_t *json = scores("--truth truth.json --predictions table.csv --by World,angle "
                          "--by height:20,40,type --by world+slope");
    expect_word(json, "by/world/0/value", "farm");
    expect_word(json, "by/world/2/value", "unknown");
    expect_figure(json, "by/world/2/false_alarms", 1);
    expect_figure(json, "by/world/2/map50", NAN);
    expect_word(json, "by/pitch_deg/0/value", "60");
    expect_figure(json, "by/pitch_deg/0/precision", 0.5);
    expect_word(json, "by/height_m/0/value", "under 20");
    expect_word(json, "by/height_m/1/value", "20 to 40");
    expect_word(json, "by/height_m/2/value", "40 and over");
    expect_figure(json, "by/type/0/recall", 1);
    expect_figure(json, "by/type/0/precision", NAN);
    expect_figure(json, "by/type/1/recall", 0);
    expect_word(json, "by/world+slope_deg/2/value", "town, 10");

    g_autoptr(GString) truth = g_string_new("image,height_m\n");
    g_autoptr(GString) given = g_string_new("image,height_m\n");
    for (int i = 105; i < 400; i++) {
        g_string_append_printf(truth, "%d.jpg,%d\n", i, i);
        g_string_append_printf(given, "%d.jpg,%g\n", i, i * (i < 350 ? 1.01 : 1.2));
    }
    put("high.csv", truth->str);
    put("given.csv", given->str);
    json = scores("--truth high.csv --predictions given.csv --by height");
    expect_word(json, "height/by/height_m/1/value", "150 to 200");
    expect_figure(json, "height/by/height_m/1/count", 50);
    expect_text(json_string_value(json_at(json, "sentence")),
                "but 20 % where height is 350 m and over");
}

static void a_file_is_scored_on_the_splits_that_it_speaks_of(void **state)
{
    (void)state;
    put("split.csv", "image,height_m,split\na.jpg,10,train\nb.jpg,20,test\nc.jpg,30,test\n");
    put("given.csv", "image,height_m\nb.jpg,21\n");
    json_t *json = scores("--truth split.csv --predictions given.csv");
    expect_word(json, "split", "test");
    expect_figure(json, "height/unanswered", 1);
    expect_figure(scores("--truth split.csv --predictions given.csv --split all"),
                  "height/unanswered", 2);
    expect_refusal("--truth split.csv --predictions given.csv --split val", 1,
                   "no pictures in that split");
}

#define LINE(source, kind)                                                                         \
    "{'source':'" source "','objects':[{'class':'" kind "','box':[10,10,50,50],'score':1}]}\n"

static void a_class_listed_twice_is_the_one_with_boxes(void **state)
{
    (void)state;
    put("twice.json", "{'images':[{'id':0,'file_name':'a.jpg'}],'categories':[{'id':0,'name':"
                      "'people'},{'id':1,'name':'people'},{'id':2,'name':'People'}],"
                      "'annotations':[{'image_id':0,'category_id':1,'bbox':[10,10,50,50]}]}");
    put("p.jsonl", LINE("a.jpg", "people"));
    expect_figure(scores("--truth twice.json --predictions p.jsonl"), "map50", 1);
    assert_int_equal(g_mkdir_with_parents("detected", 0777), 0);
    put("detected/predictions.jsonl", LINE("a.jpg", "people"));
    expect_figure(scores("--truth twice.json --predictions detected"), "map50", 1);
    put("p.jsonl", LINE("a.jpg", "People"));
    expect_figure(scores("--truth twice.json --predictions p.jsonl --class people"), "map50", 1);
}

static void classes_can_trade_names(void **state)
{
    (void)state;
    put("two.csv", "image,class,left,top,w,h\na.jpg,0,10,10,50,50\nb.jpg,1,10,10,50,50\n");
    put("p.jsonl", LINE("a.jpg", "1") LINE("b.jpg", "0"));
    json_t *json = scores("--truth two.csv --predictions p.jsonl");
    expect_figure(json, "hits", 0);
    expect_text(json_string_value(json_at(json, "notes/0/what")), "classes look mixed up");
    json = scores("--truth two.csv --predictions p.jsonl --class 0=1 --class 1=0");
    expect_figure(json, "hits", 2);
    assert_null(json_at(json, "notes/0"));
}

static void coco_needs_only_ids(void **state)
{
    (void)state;
    put("bare.json", "{'images':[{'id':4}],'categories':[{'id':7}],"
                     "'annotations':[{'image_id':4,'category_id':7,'bbox':[10,10,50,50]}]}");
    put("p.json", "[{'image_id':4,'category_id':7,'bbox':[10,10,50,50],'score':1,'source':'x'}]");
    json_t *json = scores("--truth bare.json --predictions p.json --out bare");
    expect_figure(json, "map50", 1);
    expect_word(json, "by/class/0/value", "7");
}

static void pictures_of_one_name_are_told_apart(void **state)
{
    (void)state;
    put("twins.csv", "image,class,left,top,w,h,split\ntrain/\u00e9.jpg,pad,90,90,50,50,train\n"
                     "val/\u00e9.jpg,pad,10,10,50,50,val\n");
    put("p.jsonl", LINE("e\u0301.jpg", "pad"));
    expect_refusal("--truth twins.csv --predictions p.jsonl", 1, "--split");
    expect_figure(scores("--truth twins.csv --predictions p.jsonl --split val"), "map50", 1);
    put("p.json", "[" LINE("/data/val/\u00e9.jpg", "pad") "," LINE("train/\u00e9.jpg", "pad") "]");
    expect_figure(scores("--truth twins.csv --predictions p.json --split val"), "precision", 1);
    json_t *json = scores("--truth twins.csv --predictions p.json");
    expect_figure(json, "precision", 0.5);
    expect_text(json_string_value(json_at(json, "notes/0/what")), "train split is scored too");
}

static void the_manual_has_every_option(void **state)
{
    (void)state;
    assert_true(options_in_manual("eval --help", ALIGHT_DOCS "/eval.md") >= 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_same_boxes),
        cmocka_unit_test(a_long_list_is_read_whole_wherever_it_is_cut),
        cmocka_unit_test(scans_lines_give_slopes_and_heights),
        cmocka_unit_test(tables_give_slopes_and_heights),
        cmocka_unit_test(figures_are_split_by_any_field),
        cmocka_unit_test(a_file_is_scored_on_the_splits_that_it_speaks_of),
        cmocka_unit_test(a_class_listed_twice_is_the_one_with_boxes),
        cmocka_unit_test(classes_can_trade_names),
        cmocka_unit_test(coco_needs_only_ids),
        cmocka_unit_test(pictures_of_one_name_are_told_apart),
        cmocka_unit_test(the_manual_has_every_option)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
