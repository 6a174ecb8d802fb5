/* What survives each format, and what is said about the rest. */
#include "dataset/coco_writer.h"
#include "dataset/spelling.h"
#include "fixtures.h"
#include "input/harness.h"

static const dataset_read_options plain = {0};

static const char rich[] =
    "{\"annotations\": ["
    "{\"id\": 9, \"image_id\": 70, \"category_id\": 5, \"bbox\": [10.25, 20, 30.5, 40],"
    " \"slope_deg\": 27.123456789012, \"area\": 600, \"segmentation\": [[1, 2, 3.5, 4, 5, 6]],"
    " \"pose\": \"007\", \"x\": \"a<b&c\", \"parts\": [{\"name\": \"12\"}, {\"n\": [1]}]},"
    "{\"id\": 3, \"image_id\": \"w\", \"category_id\": 2, \"bbox\": [0, 0, 640, 480], \"iscrowd\": "
    "1},"
    "{\"id\": 4, \"image_id\": 70, \"category_id\": 2, \"bbox\": [1, 2, 3, 4], \"difficult\": "
    "true}],"
    "\"info\": {\"year\": 2024}, \"categories\": [{\"id\": 2, \"name\": \"pâd: #1\"},"
    "{\"id\": 8, \"name\": \"unused\"}, {\"id\": 5, \"name\": \"=roof\", \"supercategory\": "
    "\"x\"}],"
    "\"images\": [{\"id\": 70, \"file_name\": \"day 1/a.jpg\", \"width\": 640, \"height\": 480,"
    " \"height_m\": 25.5, \"group\": \"urban-1\", \"split\": \"train\", \"view\": {\"pitch\": -90},"
    " \"stamp\": 1700000000123456789},"
    "{\"id\": \"w\", \"file_name\": \"b.png\", \"width\": 640, \"height\": 480, \"split\": "
    "\"test\"},"
    "{\"id\": 71, \"file_name\": \"empty.jpg\", \"width\": 32, \"height\": 16, \"split\": "
    "\"val\"}]}";

static void assert_fields_kept(dataset_fields before, dataset_fields after)
{
    for (int i = 0; i < before.count; i++) {
        const dataset_field *kept = fields_find(after, before.items[i].name);
        assert_string_equal(kept ? kept->name : "(lost)", before.items[i].name);
        g_autoptr(GString) expected = g_string_new(NULL);
        g_autoptr(GString) found = g_string_new(NULL);
        spell_json(expected, &before.items[i]);
        spell_json(found, kept);
        assert_string_equal(found->str, expected->str);
    }
}

static void assert_round_trip(dataset_format format, double tolerance_px, dataset_notes *notes)
{
    g_autoptr(dataset) before = must_read(put_file("in.json", rich), plain, NULL);
    g_autoptr(dataset) written = must_read("in.json", plain, NULL);
    must_write(written, format, "out", notes);
    g_autoptr(dataset) after = must_read("out", plain, NULL);
    assert_int_equal(after->image_count, 3);
    assert_int_equal(after->class_count, 3);
    for (int i = 0; i < 3; i++) {
        const dataset_image *was = &before->images[i], *is = image_named(after, was->name);
        assert_string_equal(after->classes[i].name, before->classes[i].name);
        assert_true(is->width_px == was->width_px && is->height_px == was->height_px);
        assert_int_equal(is->split, was->split);
        assert_int_equal(g_strcmp0(is->group, was->group), 0);
        assert_fields_kept(was->fields, is->fields);
        assert_int_equal(is->box_count, was->box_count);
        for (int k = 0; k < was->box_count; k++) {
            const dataset_box *box = &was->boxes[k], *again = &is->boxes[k];
            assert_box(again, box->box, tolerance_px);
            assert_int_equal(again->class_index, box->class_index);
            assert_int_equal(again->crowd, box->crowd);
            assert_int_equal(again->difficult,
                             box->difficult || (box->crowd && format == FORMAT_VOC));
            assert_fields_kept(box->fields, again->fields);
        }
    }
}

TEST(coco_is_read_in_any_order)
{
    g_autoptr(dataset) set = must_read(put_file("in.json", rich), plain, NULL);
    const dataset_image *image = image_named(set, "day 1/a.jpg");
    assert_int_equal(image->box_count, 2);
    assert_box(&image->boxes[0], (alight_box){10.25, 20, 30.5, 40}, 0);
    assert_string_equal(set->classes[image->boxes[0].class_index].name, "=roof");
    assert_near(fields_number(image->boxes[0].fields, "slope_deg"), 27.123456789012, 0);
    assert_true(image->boxes[1].difficult && image_named(set, "b.png")->boxes[0].crowd);
    assert_string_equal(image->group, "urban-1");
}

TEST(coco_loses_nothing)
{
    dataset_notes notes = {0};
    assert_round_trip(FORMAT_COCO, 0, &notes);
    assert_int_equal(note_count(&notes, "field"), 0);
    notes_clear(&notes);
    json_auto_t *top = json_load_file("out/train.json", JSON_REJECT_DUPLICATES, NULL);
    int year = 0, class_id = 0, image_id = 0;
    assert_int_equal(json_unpack(top, "{s{si} s[{si si}] s[{}!]}", "info", "year", &year,
                                 "annotations", "category_id", &class_id, "image_id", &image_id,
                                 "images"),
                     0);
    assert_true(year == 2024 && class_id == 5 && image_id == 70);
}

TEST(voc_and_csv_keep_every_field_of_pictures_and_boxes)
{
    dataset_notes notes = {0};
    assert_round_trip(FORMAT_VOC, 0.5, &notes);
    assert_int_equal(note_count(&notes, "fractions of a pixel"), 1);
    assert_int_equal(note_count(&notes, "class field \"supercategory\""), 1);
    assert_int_equal(note_count(&notes, "field \"info\""), 1);
    notes_clear(&notes);
    assert_int_equal(rename("out", "voc"), 0);
    assert_round_trip(FORMAT_CSV, 0, NULL);
    g_autofree char *table = file_contents("out/labels.csv");
    assert_true(g_str_has_prefix(table, "image_name,x,y,w,h,angle,"));
}

TEST(yolo_says_what_it_cannot_hold)
{
    for (dataset_format format = FORMAT_YOLO; format <= FORMAT_DARKNET; format++) {
        g_autoptr(dataset) before = must_read(put_file("in.json", rich), plain, NULL);
        dataset_notes notes = {0};
        must_write(before, format, format_name(format), &notes);
        const char *const lost[] = {"crowd",    "difficult", "slope_deg",
                                    "height_m", "group of",  "segmentation"};
        for (size_t i = 0; i < G_N_ELEMENTS(lost); i++)
            assert_int_equal(note_count(&notes, lost[i]), 1);
        notes_clear(&notes);
        g_autoptr(dataset) after =
            must_read(format_name(format), (dataset_read_options){.sizes_from = before}, NULL);
        assert_int_equal(after->box_count, 2);
        assert_string_equal(after->classes[0].name, "pâd: #1");
        assert_box(image_named(after, "day 1/a.jpg")->boxes, (alight_box){10.25, 20, 30.5, 40}, 0);
        assert_int_equal(image_named(after, "b.png")->split, SPLIT_TEST);
        assert_int_equal(image_named(after, "empty.jpg")->split, SPLIT_VAL);
    }
    g_autofree char *lines = file_contents("yolo/labels/train/day 1/a.txt");
    const double expected[] = {2, 25.5 / 640, 40.0 / 480, 30.5 / 640, 40.0 / 480};
    char *rest = lines;
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_near(g_ascii_strtod(rest, &rest), expected[i], 1e-7);
}

TEST(text_stays_text_in_a_spreadsheet_and_reads_back_whole)
{
    const char *const texts[][2] = {
        {"=1+1", ",'=1+1,"},     {"+SUM(A1)", ",'+SUM(A1),"},
        {"-x", ",'-x,"},         {"@a", ",'@a,"},
        {"\t=1", ",\"'\t=1\","}, {" =1", ",\"' =1\","},
        {"'=1", ",''=1,"},       {"'tis", ",'tis,"},
        {"007", ",'007,"},       {"1-2", ",'1-2,"},
        {"1e5", ",'1e5,"},       {"TRUE", ",'TRUE,"},
        {"[1]", ",'[1],"},       {"a,\"b\"\nc ", ",\"a,\"\"b\"\"\nc \","},
        {"a;b", ",\"a;b\","},    {"1,5", ",\"'1,5\","}};
    g_autoptr(dataset) set = dataset_create();
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        const dataset_field field = field_text("=note", texts[i][0]);
        g_autofree char *name = g_strdup_printf("-%zu.jpg", i);
        dataset_add_image(set, &(dataset_image){.name = name, .fields = {&field, 1}});
    }
    must_write(set, FORMAT_CSV, "out", NULL);
    g_autofree char *table = file_contents("out/labels.csv");
    assert_contains(table, "image,'=note,image_width,image_height\n'-0.jpg,");
    g_autoptr(dataset) again = must_read("out", plain, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        assert_contains(table, texts[i][1]);
        assert_string_equal(again->images[i].name, set->images[i].name);
        assert_fields_kept(set->images[i].fields, again->images[i].fields);
    }
}

TEST(a_csv_origin_is_never_guessed)
{
    put_file("a.csv", "image_name,x,y,w,h,angle\na.jpg,100,50,20,10,35\n");
    assert_unreadable("a.csv", plain, "a.csv", "--origin");
    g_autoptr(dataset) corner =
        must_read("a.csv", (dataset_read_options){.origin = ORIGIN_CORNER}, NULL);
    g_autoptr(dataset) centre =
        must_read("a.csv", (dataset_read_options){.origin = ORIGIN_CENTRE}, NULL);
    assert_box(corner->images[0].boxes, (alight_box){100, 50, 20, 10}, 0);
    assert_box(centre->images[0].boxes, (alight_box){90, 45, 20, 10}, 0);
    assert_near(fields_number(centre->images[0].boxes->fields, "slope_deg"), 35, 0);
    assert_string_equal(centre->classes[0].name, "surface");
    must_write(centre, FORMAT_CSV, "out", NULL);
    assert_unreadable("out", (dataset_read_options){.origin = ORIGIN_CENTRE}, "labels.csv",
                      "otherwise");
}

TEST(tables_are_read_as_people_save_them)
{
    const char *const tables[] = {
        "\uFEFFRoofs\r\n\r\nImage Name;X min;Y min;W;H;Angle "
        "(deg)\r\na.jpg;90,5;45;20;10;35,0\r\n;;;;;\r\n",
        "filename\twidth\theight\tclass\txmin\tymin\txmax\tymax\tslope\na.jpg\t200\t100\tr\t90."
        "5\t45\t110.5\t55\t35",
        "angle,cy,cx,h,w,image\n35,50,100.5,10,20,\"a.jpg\"\n",
        "image,cx,cy,w,h,angle,image_width,image_height\na.jpg,0.5025,0.5,0.1,0.1,35,200,100\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autoptr(dataset) set = must_read(put_file("a.csv", tables[i]), plain, NULL);
        assert_true(set->image_count == 1 && set->box_count == 1);
        assert_box(image_named(set, "a.jpg")->boxes, (alight_box){90.5, 45, 20, 10}, 1e-9);
        assert_near(fields_number(set->images[0].boxes->fields, "slope_deg"), 35, 0);
    }
}

#define COCO_WITH(box)                                                                             \
    "{\"images\":[{\"id\":1,\"file_name\":\"a\"}],\"categories\":[{\"id\":1,\"name\":\"c\"}],"     \
    "\"annotations\":[{" box "}]}"

TEST(bad_labels_are_refused_by_file_and_place)
{
    const char *const cases[][3] = {
        {"a.csv", "image,left,top,w,h\na.jpg,1,2,3,4\nb.jpg,1,2,-3,4\n", "line 3: the box is -3"},
        {"a.csv", "image,left,top,w,h\na.jpg,\"1,234\",2,3,4\n", "thousands"},
        {"a.csv", "image;left;top;w;h\na.jpg;1,5;1.234;3;4\n", "thousands"},
        {"a.csv", "image,left,top,w,h,angle\na.jpg,1,2,3,4,steep\n", "angle is \"steep\""},
        {"a.csv", "image,left,top,w,h\na.jpg,1,5,2,3,4\n", "no heading"},
        {"a.csv", "image,left,top,w,h\na.jpg,1,2\n", "w is \"\""},
        {"a.csv", "image,left,top,w,h\na.jpg,1,2,3,4\nthe end\n", "neither a box"},
        {"a.csv", "image,left,top,w,h,n\na.jpg,1,2,3,4,\"x\nb.jpg,1,2,3,4,y\n", "never closed"},
        {"a.csv", "image,left,top,w\n", "only some"},
        {"a.csv", "image,left,top,w,h,angle,slope\n", "mean the same"},
        {"a.csv", "image,height_m\na.jpg,1\na.jpg,2\n", "differs"},
        {"a.csv", "a.jpg,1,2,3,4,5\n", "no header"},
        {"a.csv", "image,n\nM\xFCller.jpg,1\n", "UTF-8"},
        {"a.json", "[{\"image_id\":1}]", "detections"},
        {"a.json", "{\"images\":\n[{\"id\":1,", "line 2"},
        {"a.json", "{\"images\":[{\"id\":1,\"file_name\":\"a\"},{\"id\":1,\"file_name\":\"b\"}]}",
         "twice"},
        {"a.json", COCO_WITH("\"image_id\":2,\"category_id\":1,\"bbox\":[1,2,3,4]"),
         "image_id (2)"},
        {"a.json", COCO_WITH("\"image_id\":1,\"category_id\":1,\"bbox\":[1,2,3]"), "annotation 1"},
        {"a.json", COCO_WITH("\"image_id\":1,\"category_id\":1,\"bbox\":[1,2,3,1e300]"),
         "four numbers"},
        {"a.xml", "<annotation><object><name>a</name></object></annotation>",
         "object 1: has no bndbox"},
        {"a.xml", "<annotation>\n<object>", "line 2"},
        {"a.xml", "<!DOCTYPE a [<!ENTITY e \"x\">]><annotation>&e;</annotation>", "entities"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_unreadable(put_file(cases[i][0], cases[i][1]), plain, cases[i][0], cases[i][2]);
}

static char *as_coco(const char *path, const char *folder)
{
    g_autoptr(dataset) set = must_read(path, plain, NULL);
    must_write(set, FORMAT_COCO, folder, NULL);
    g_autofree char *written = g_build_filename(folder, "annotations.json", NULL);
    return file_contents(written);
}

/* Q goes around each number. */
#define COCO_NUMBERS(Q)                                                                            \
    "{\"images\":[{\"id\":1,\"file_name\":\"a.jpg\",\"width\":" Q "64" Q ",\"height\":" Q "48" Q   \
    ",\"height_m\":" Q "25.5" Q "}],\"categories\":[{\"id\":2,\"name\":\"c\"}],\"annotations\":["  \
    "{\"image_id\":" Q "1" Q ",\"category_id\":" Q "2" Q ",\"bbox\":[" Q "1.5" Q ",2,3," Q "4" Q   \
    "],\"area\":" Q "11" Q ",\"score\":" Q "0.5" Q ",\"iscrowd\":" Q "1" Q ",\"slope_deg\":" Q     \
    "30" Q "}]}"

TEST(coco_numbers_may_be_written_as_text)
{
    g_autofree char *clean = as_coco(put_file("a.json", COCO_NUMBERS("")), "a");
    g_autofree char *quoted = as_coco(put_file("b.json", COCO_NUMBERS("\"")), "b");
    assert_contains(clean, "\"bbox\":[1.5,2,3,4],\"iscrowd\":1,\"area\":11,\"score\":0.5");
    assert_string_equal(quoted, clean);
}

TEST(an_area_in_coco_is_always_a_number)
{
    put_file("a.csv", "image,left,top,w,h,area,image_width,image_height\n"
                      "a.jpg,1,2,3,4,north field,64,48\n");
    g_autofree char *coco = as_coco("a.csv", "a");
    assert_contains(coco, "\"area\":12,\"original_area\":\"north field\"");
}

TEST(numbers_read_back_exactly)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 20000; i++) {
        const double any = g_rand_double_range(dice, -1, 1) * pow(10, i % 20 - 8);
        const double number = i % 3 ? round(any * 1000) / 1000 : any;
        spell_number(g_string_truncate(text, 0), number);
        assert_near(g_ascii_strtod(text->str, NULL), number, 0);
    }
    spell_number(g_string_truncate(text, 0), 1200);
    assert_string_equal(text->str, "1200");
}

TEST(the_streaming_writer_reports_a_full_disk)
{
    char room[100];
    FILE *stream = fmemopen(room, sizeof room, "w");
    assert_non_null(stream);
    coco_writer *writer = coco_writer_begin(stream, ".", NULL, 0, (dataset_fields){0});
    for (int i = 0; i < 10; i++)
        coco_writer_add(writer, &(dataset_image){.name = "a.jpg"});
    assert_false(coco_writer_end(writer));
    (void)fclose(stream);
}

/* Each box of one has its own twin in the other. */
static void assert_same_boxes(const dataset *one, const dataset *other)
{
    assert_true(one->image_count == 100 && other->image_count == 100);
    assert_true(one->box_count == 273 && other->box_count == 273);
    for (int i = 0; i < one->image_count; i++) {
        const dataset_image *image = &one->images[i], *twin = image_named(other, image->name);
        uint64_t taken = 0;
        for (int k = 0; k < image->box_count; k++)
            for (int j = 0; j < twin->box_count; j++) {
                const alight_box a = image->boxes[k].box, b = twin->boxes[j].box;
                const double apart_px =
                    fmax(fmax(fabs(a.x_px - b.x_px), fabs(a.y_px - b.y_px)),
                         fmax(fabs(a.width_px - b.width_px), fabs(a.height_px - b.height_px)));
                if (apart_px <= 0.01 &&
                    g_str_equal(one->classes[image->boxes[k].class_index].name,
                                other->classes[twin->boxes[j].class_index].name))
                    taken |= UINT64_C(1) << j;
            }
        assert_int_equal(taken, (UINT64_C(1) << image->box_count) - 1);
    }
}

TEST(real_annotations_agree_in_all_three_formats)
{
    g_autofree char *coco_path = shared_path("annotations/coco_format_v1");
    g_autofree char *voc_path = shared_path("annotations/pascalvoc_format");
    g_autofree char *yolo_path = shared_path("annotations/yolo_format");
    g_autoptr(dataset) coco = must_read(coco_path, plain, NULL);
    g_autoptr(dataset) voc = must_read(voc_path, plain, NULL);
    g_autoptr(dataset) yolo = must_read(yolo_path, (dataset_read_options){.sizes_from = voc}, NULL);
    assert_same_boxes(coco, voc);
    assert_same_boxes(coco, yolo);
    for (dataset_format format = FORMAT_COCO; format < FORMAT_COUNT; format++) {
        must_write(voc, format, format_name(format), NULL);
        g_autoptr(dataset) again =
            must_read(format_name(format), (dataset_read_options){.sizes_from = voc}, NULL);
        assert_same_boxes(coco, again);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(coco_is_read_in_any_order),
        SCRATCH_TEST(coco_loses_nothing),
        SCRATCH_TEST(voc_and_csv_keep_every_field_of_pictures_and_boxes),
        SCRATCH_TEST(yolo_says_what_it_cannot_hold),
        SCRATCH_TEST(text_stays_text_in_a_spreadsheet_and_reads_back_whole),
        SCRATCH_TEST(a_csv_origin_is_never_guessed),
        SCRATCH_TEST(tables_are_read_as_people_save_them),
        SCRATCH_TEST(bad_labels_are_refused_by_file_and_place),
        SCRATCH_TEST(coco_numbers_may_be_written_as_text),
        SCRATCH_TEST(an_area_in_coco_is_always_a_number),
        SCRATCH_TEST(numbers_read_back_exactly),
        SCRATCH_TEST(the_streaming_writer_reports_a_full_disk),
        SCRATCH_TEST(real_annotations_agree_in_all_three_formats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
