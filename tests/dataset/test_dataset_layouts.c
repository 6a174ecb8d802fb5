/* Folders as other tools leave them, and output folders that stay whole and keep to themselves. */
#include "dataset/paths.h"
#include "fixtures.h"
#include "input/make_photo.h"

static const dataset_read_options plain = {0};
static const char middle_half[] = "1 0.5 0.5 0.5 0.5\n";

TEST(ultralytics_layouts)
{
    const char *const layouts[][5] = {
        {"a/data.yaml",
         "path: /nowhere\ntrain: images/fit\nval: [images/check]\nnames: {1: pad, 0: flag}\n",
         "a/images/fit/p.jpg", "a/labels/fit/p.txt", "a/images/check/q.jpg"},
        {"b/data.yaml",
         "train: ../train/images\nval: ../valid/images\nnc: 2\nnames: ['flag', 'pad']\n",
         "b/train/images/p.jpg", "b/train/labels/p.txt", "b/valid/images/q.jpg"},
        {"c/set.yml", "path: ../d\ntrain: images/train\nval: images/val\nnames: [flag, pad]\n",
         "d/images/train/p.jpg", "d/labels/train/p.txt", "d/images/val/q.jpg"}};
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        put_file(layouts[i][0], layouts[i][1]);
        write_site_photo(layouts[i][2], 0, 1, NULL);
        put_file(layouts[i][3], middle_half);
        write_site_photo(layouts[i][4], 0, 1, NULL);
        g_autoptr(dataset) set = must_read(layouts[i][0], plain, NULL);
        assert_int_equal(set->image_count, 2);
        const dataset_image *p = &set->images[set->images[0].box_count == 0];
        const dataset_image *q = &set->images[set->images[0].box_count != 0];
        assert_box(p->boxes, (alight_box){40, 30, 80, 60}, 0);
        assert_string_equal(set->classes[p->boxes->class_index].name, "pad");
        assert_true(p->split == SPLIT_TRAIN && q->split == SPLIT_VAL && q->box_count == 0);
    }
}

TEST(pictures_are_found_as_windows_and_macos_find_them)
{
    write_site_photo("in/images/A.JPG", 0, 1, NULL);
    write_site_photo("in/images/cafe\u0301.jpg", 0, 1, NULL);
    write_site_photo("in/images/TWIN.jpg", 0, 1, NULL);
    write_site_photo("in/images/Twin.jpg", 0, 1, NULL);
    write_site_photo("in/images/B.jpg", 0, 1, NULL);
    write_site_photo("in/b.jpg", 0, 1, NULL);
    write_site_photo("in/images/c_1.jpg", 0, 1, NULL);
    put_file("in/labels.csv",
             "image,k\na.jpg,1\ncaf\u00E9.jpg,1\ntwin.jpg,1\nb.jpg,1\nc-1.jpg,1\n");
    g_autoptr(dataset) set = must_read("in", plain, NULL);
    assert_string_equal(image_named(set, "a.jpg")->path, "in/images/A.JPG");
    assert_string_equal(image_named(set, "caf\u00E9.jpg")->path, "in/images/cafe\u0301.jpg");
    assert_string_equal(image_named(set, "b.jpg")->path, "in/./b.jpg");
    assert_null(image_named(set, "twin.jpg")->path);
    assert_null(image_named(set, "c-1.jpg")->path);
}

TEST(a_label_never_takes_another_ones_picture)
{
    write_site_photo("in/x.jpg", 0, 1, NULL);
    write_site_photo("in/one/x.jpg", 0, 1, NULL);
    write_site_photo("in/two/x.jpg", 0, 1, NULL);
    put_file("in/moved.csv", "image,k\nD:\\old\\one\\x.jpg,1\n/gone/two/x.jpg,1\n");
    g_autoptr(dataset) set = must_read("in/moved.csv", plain, NULL);
    assert_string_equal(set->images[0].path, "in/./one/x.jpg");
    assert_string_equal(set->images[1].path, "in/./two/x.jpg");
    put_file("in/flat.csv", "image,k\n/gone/three/x.jpg,1\n/gone/four/x.jpg,1\n");
    assert_unreadable("in/flat.csv", plain, "in/flat.csv", "both lead to the file x.jpg");
    write_site_photo("in/images/y.jpg", 0, 1, NULL);
    put_file("in/ways.csv", "image,k\n/gone/images/y.jpg,1\n/gone/other/y.jpg,1\n");
    assert_unreadable("in/ways.csv", plain, "in/ways.csv", "both lead to the file y.jpg");
    put_file("in/case.csv", "image,k\nx.jpg,1\nX.jpg,1\n");
    assert_unreadable("in/case.csv", plain, "in/case.csv", "both lead to the file x.jpg");
}

TEST(yolo_labels_pair_in_any_letter_case)
{
    write_site_photo("in/images/img.jpg", 0, 1, NULL);
    put_file("in/labels/IMG.txt", middle_half);
    g_autoptr(dataset) set = must_read("in", plain, NULL);
    assert_int_equal(set->image_count, 1);
    assert_box(set->images[0].boxes, (alight_box){40, 30, 80, 60}, 0);
}

TEST(shares_may_reach_past_the_edge)
{
    write_site_photo("in/p.jpg", 0, 1, NULL);
    put_file("in/labels.csv", "image,xmin,ymin,xmax,ymax\np.jpg,0.5,0.5,1.0025,1\n");
    g_autoptr(dataset) set = must_read("in", plain, NULL);
    assert_box(set->images[0].boxes, (alight_box){80, 60, 80.4, 60}, 1e-9);
}

TEST(a_run_that_was_stopped_says_so)
{
    put_file("in/run.json", "{}");
    put_file("in/.alight-unfinished/0.json", "{}");
    assert_unreadable("in", plain, "in", "is unfinished");
}

TEST(settings_and_tables_as_people_type_them)
{
    write_site_photo("a/images/p.jpg", 0, 1, NULL);
    put_file("a/labels/p.txt", middle_half);
    put_file("a/data.yaml", "Train: images\nNames: [flag, pad]\n");
    g_autoptr(dataset) set = must_read("a", plain, NULL);
    assert_string_equal(set->classes[1].name, "pad");
    put_file("a/data.yaml", "names:\n\t0: flag\n");
    assert_unreadable("a", plain, "a/data.yaml", "line 2 is indented with a tab");
    put_file("b.csv", "image,x,y,w,h,origin\np.jpg,1,2,3,4,middle\n");
    assert_unreadable("b.csv", plain, "b.csv", "origin is \"middle\"");
}

TEST(darknet_lists_and_pictures_in_another_folder)
{
    put_file("a/voc.names", "flag\npad\n");
    put_file("a/train.txt", "/home/me/a/JPEGImages/p.jpg\n");
    put_file("a/valid.txt", "C:\\a\\JPEGImages\\q.jpg\r\n");
    put_file("a/labels/p.txt", middle_half);
    write_site_photo("a/JPEGImages/p.jpg", 0, 1, NULL);
    write_site_photo("a/JPEGImages/q.jpg", 0, 1, NULL);
    g_autoptr(dataset) set = must_read("a", plain, NULL);
    assert_int_equal(set->image_count, 2);
    assert_box(image_named(set, "p.jpg")->boxes, (alight_box){40, 30, 80, 60}, 0);
    assert_true(set->images[0].split == SPLIT_TRAIN && set->images[1].split == SPLIT_VAL);
    put_file("a/other/p.txt", middle_half);
    assert_unreadable("a", plain, "other/p.txt", "label one picture");
}

TEST(a_folder_called_train_does_not_change_a_split)
{
    put_file("a.csv",
             "image,left,top,w,h,split\ntrain/a.jpg,1,1,2,2,val\nval/a.jpg,1,1,2,2,train\n");
    const dataset_read_options sized = {.width_px = 9, .height_px = 9};
    for (dataset_format format = FORMAT_COCO; format < FORMAT_COUNT; format++) {
        g_autoptr(dataset) set = must_read("a.csv", sized, NULL);
        must_write(set, format, format_name(format), NULL);
        g_autoptr(dataset) again = must_read(format_name(format), sized, NULL);
        assert_int_equal(image_named(again, "train/a.jpg")->split, SPLIT_VAL);
    }
}

TEST(labelimg_yolo_follows_exif_orientation_and_keeps_outlines)
{
    put_file("a/classes.txt", "flag\r\npad\r\n\r\n");
    put_file("a/p.txt", "0 0.5 0.5 0.5 0.5 0.9\n\n1 0.1 0.1 0.5 0.1 0.5 0.6\n");
    write_jpeg("a/p.JPG", (photo){.orientation = 6});
    g_autoptr(dataset) set = must_read("a", plain, NULL);
    const dataset_image *image = image_named(set, "p.JPG");
    assert_true(image->width_px == 120 && image->height_px == 160 && set->class_count == 2);
    assert_box(&image->boxes[0], (alight_box){30, 40, 60, 80}, 0);
    assert_near(fields_number(image->boxes[0].fields, "score"), 0.9, 0);
    assert_box(&image->boxes[1], (alight_box){12, 16, 48, 80}, 0);
    assert_string_equal(fields_find(image->boxes[1].fields, "segmentation")->text,
                        "[[12,16,60,16,60,96]]");
}

TEST(bad_yolo_is_refused)
{
    const dataset_read_options sized = {.width_px = 100, .height_px = 100};
    put_file("a/classes.txt", "flag\npad\n");
    const char *const cases[][2] = {{"0 50 50 20 20", "from 0 to 1"},
                                    {"2 .5 .5 .1 .1", "class 2"},
                                    {"0 0,5 0,5 0,1 0,1", "decimal commas"},
                                    {"\n0 .5 .5 .1", "line 2"},
                                    {"pad .5 .5 .1 .1", "class"},
                                    {"0 .5 .5 nan .1", "from 0 to 1"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        put_file("a/p.txt", cases[i][0]);
        assert_unreadable("a", sized, "p.txt", cases[i][1]);
    }
    put_file("a/p.txt", middle_half);
    assert_unreadable("a", plain, "p.txt", "--size WxH");
    put_file("a/p.xml", "<annotation/>");
    assert_unreadable("a", sized, "p.xml", "--from");
    put_file("a/more/classes.txt", "pad\nflag\n");
    assert_unreadable("a", (dataset_read_options){.format = FORMAT_YOLO}, "classes.txt", "differ");
}

TEST(labelimg_voc_pairs_by_name_and_pictures_are_copied)
{
    put_file("a/new.xml",
             "<annotation verified=\"yes\"><filename>old.png</filename><size><width>0</width>"
             "<height>0</height></size><object><name>1</name><bndbox><xmin>1</xmin><ymin>2</ymin>"
             "<xmax>11.5</xmax><ymax>22</ymax></bndbox></object></annotation>");
    write_jpeg("a/new.jpg", (photo){0});
    g_autoptr(dataset) set = must_read("a", plain, NULL);
    assert_int_equal(image_named(set, "new.jpg")->width_px, 160);
    assert_box(set->images[0].boxes, (alight_box){1, 2, 10.5, 20}, 0);
    assert_string_equal(set->classes[0].name, "1");
    for (dataset_format format = FORMAT_COCO; format < FORMAT_COUNT; format++) {
        must_write(set, format, format_name(format), NULL);
        g_autoptr(dataset) again = must_read(format_name(format), plain, NULL);
        const char *path = image_named(again, "new.jpg")->path;
        assert_true(path && g_str_has_prefix(path, format_name(format)));
        g_autoptr(GMappedFile) original = g_mapped_file_new("a/new.jpg", FALSE, NULL);
        g_autoptr(GMappedFile) copy = g_mapped_file_new(path, FALSE, NULL);
        assert_int_equal(g_mapped_file_get_length(copy), g_mapped_file_get_length(original));
        assert_memory_equal(g_mapped_file_get_contents(copy), g_mapped_file_get_contents(original),
                            g_mapped_file_get_length(original));
    }
}

TEST(names_stay_inside_the_output_and_apart)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *absolute = g_build_filename(here, "x.jpg", NULL);
    g_autofree char *endless = g_strnfill(1000, 'n');
    const char *const names[] = {
        "../../x.jpg",   absolute,      "..\\..\\x.jpg", "C:\\d\\x.jpg",
        "x.png",         "X.jpg",       "x-2.jpg",       "..",
        ".hid/a\nb.jpg", "classes.jpg", "M\xFCller.jpg", "images/images/a.jpg",
        endless};
    write_jpeg("p.jpg", (photo){0});
    for (dataset_format format = FORMAT_COCO; format < FORMAT_COUNT; format++) {
        g_autoptr(dataset) set = dataset_create();
        dataset_class_named(set, "c");
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            dataset_add_image(
                set, &(dataset_image){
                         .name = names[i], .path = "p.jpg", .width_px = 160, .height_px = 120});
            dataset_add_box(set, (int)i, &(dataset_box){.box = {(double)i, 0, 5, 5}});
        }
        dataset_finish(set);
        g_autofree char *out = g_build_filename("deep/deeper", format_name(format), "out", NULL);
        must_write(set, format, out, NULL);
        g_autoptr(dataset) again = must_read(out, plain, NULL);
        assert_int_equal(again->image_count, G_N_ELEMENTS(names));
        for (int i = 0; i < set->image_count; i++)
            assert_box(image_named(again, set->images[i].name)->boxes, (alight_box){i, 0, 5, 5}, 0);
    }
    g_autoptr(GPtrArray) files = path_list_tree(".", NULL);
    for (guint i = 0; i < files->len; i++)
        if (!g_str_equal(files->pdata[i], "p.jpg"))
            assert_contains(files->pdata[i], "/out/");
}

static bool stop_halfway(double share, G_GNUC_UNUSED long done)
{
    return share < 0.5;
}

static void assert_leaves_nothing(dataset_progress *progress, const char *folder, const char *cause)
{
    g_autoptr(dataset) set = must_read("in/a.csv", plain, NULL);
    dataset_notes notes = {0};
    staging stage;
    alight_error error;
    assert_int_equal(staging_begin(&stage, folder, progress, &error), ALIGHT_OK);
    const alight_status status = dataset_write(set, FORMAT_VOC, true, &stage, &notes, &error);
    assert_int_not_equal(staging_end(&stage, status, &error), ALIGHT_OK);
    assert_contains(error.message, cause);
    notes_clear(&notes);
    g_autoptr(GDir) listing = g_dir_open("room", 0, NULL);
    assert_null(g_dir_read_name(listing));
}

TEST(a_failed_or_stopped_run_leaves_nothing)
{
    put_file("in/a.csv", "image,image_width,image_height\na.jpg,9,9\n../private.jpg,9,9\n");
    put_file("private.jpg", "a file that only has a picture's name");
    assert_leaves_nothing(stop_halfway, "room/out", "stopped");
    assert_leaves_nothing(NULL, "room/out/", "not a picture");
    assert_leaves_nothing(NULL, "room", "not a picture");
}

TEST(only_an_empty_folder_is_written_into)
{
    g_autoptr(dataset) set = must_read(put_file("a.csv", "image,n\na.jpg,1\n"), plain, NULL);
    assert_int_equal(g_mkdir_with_parents("out", 0777), 0);
    must_write(set, FORMAT_CSV, "out", NULL);
    g_autoptr(GDir) listing = g_dir_open("out", 0, NULL);
    assert_string_equal(g_dir_read_name(listing), "labels.csv");
    assert_null(g_dir_read_name(listing));
    for (const char *const *taken = (const char *[]){"out", "a.csv", "a.csv/", NULL}; *taken;
         taken++) {
        staging stage;
        alight_error error;
        assert_int_equal(staging_end(&stage, staging_begin(&stage, *taken, NULL, &error), &error),
                         ALIGHT_BAD_INPUT);
        assert_contains(error.message, "nothing is overwritten");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(ultralytics_layouts),
        SCRATCH_TEST(pictures_are_found_as_windows_and_macos_find_them),
        SCRATCH_TEST(a_label_never_takes_another_ones_picture),
        SCRATCH_TEST(yolo_labels_pair_in_any_letter_case),
        SCRATCH_TEST(shares_may_reach_past_the_edge),
        SCRATCH_TEST(a_run_that_was_stopped_says_so),
        SCRATCH_TEST(settings_and_tables_as_people_type_them),
        SCRATCH_TEST(darknet_lists_and_pictures_in_another_folder),
        SCRATCH_TEST(a_folder_called_train_does_not_change_a_split),
        SCRATCH_TEST(labelimg_yolo_follows_exif_orientation_and_keeps_outlines),
        SCRATCH_TEST(bad_yolo_is_refused),
        SCRATCH_TEST(labelimg_voc_pairs_by_name_and_pictures_are_copied),
        SCRATCH_TEST(names_stay_inside_the_output_and_apart),
        SCRATCH_TEST(a_failed_or_stopped_run_leaves_nothing),
        SCRATCH_TEST(only_an_empty_folder_is_written_into),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
