/* `alight convert` and `alight label`, as a user runs them. */
#include "cli/program.h"
#include "fixtures.h"

#include <arpa/inet.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TEST(name) static void name(G_GNUC_UNUSED void **state)
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

TEST(wrong_usage_gets_one_line)
{
    const char *const cases[][2] = {
        {"convert a --to coco", "--out"},
        {"convert a --out o --to kitti", "--to"},
        {"convert a b --out o --to coco", "more than one"},
        {"convert a --out o --to coco --size 640", "--size"},
        {"convert a --out o --to coco --origin middle", "--origin"},
        {"convert a --out o --to coco --split 70/20", "--split"},
        {"convert a --out o --to coco --seed 1", "need --split"},
        {"label a --out o", "--dem"},
        {"label a --out o --dem d --zooms 0.5,2", "--zooms"},
        {"label a --out o --dem d --rotations 30,30", "different"},
        {"label a --out o --dem d --takeoff 47", "--takeoff"},
        {"label a --out o --dem d --takeoff 47,9 --altitude-offset 1", "one of them"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const outcome *ran = run(cases[i][0]);
        expect_text(ran->err, cases[i][1]);
        assert_int_equal(count_lines(ran->err), 1);
        assert_int_equal(ran->status, 2);
    }
}

TEST(the_manuals_have_every_option)
{
    assert_true(options_in_manual("convert --help", ALIGHT_DOCS "/datasets.md") >= 16);
    assert_true(options_in_manual("label --help", ALIGHT_DOCS "/label.md") >= 16);
}

TEST(convert_reports_losses_and_never_overwrites)
{
    put_file("a.csv",
             "image_name,x,y,w,h,angle,\x1b[2J\na.jpg,50,50,20,10,35,1\nb.jpg,50,50,20,10,5,1\n");
    const outcome *ran =
        run("convert a.csv --origin centre --size 100x100 --to yolo --out o --split 50/50");
    assert_int_equal(ran->status, 0);
    expect_text(ran->out, "1 train, 1 val");
    expect_text(ran->out, "2  the box field \"slope_deg\"");
    assert_null(strchr(ran->out, '\x1b'));
    ran = run("convert o --size 100x100 --to coco --out p --json");
    json_auto_t *summary = json_loads(ran->out, 0, NULL);
    assert_true(number_at(summary, "boxes") == 2 &&
                json_is_array(json_object_get(summary, "lost")));
    g_autofree char *before = fingerprint("p");
    assert_int_equal(run("convert o --size 9x9 --to coco --out p")->status, 1);
    g_autofree char *after = fingerprint("p");
    assert_string_equal(after, before);
}

TEST(a_full_disk_leaves_nothing)
{
    write_site_photo("in/a.jpg", 0, 480, NULL);
    write_level_dem("dem.tif", 400);
    put_file("a.csv", "image,left,top,w,h\nin/a.jpg,1,2,3,4\n");
    const char *const commands[] = {"convert a.csv --to coco --labels-only --out room/o",
                                    "convert a.csv --to voc --out room/o",
                                    "label in --dem dem.tif --out room/o"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        const outcome *ran = finish(start(commands[i], (surroundings){.limit_bytes = 150}));
        expect_text(ran->err, "cannot be written");
        assert_int_equal(ran->status, 1);
        g_autoptr(GDir) room = g_dir_open("room", 0, NULL);
        assert_null(g_dir_read_name(room));
    }
}

TEST(label_leaves_originals_alone_at_any_thread_count)
{
    write_site_photo("in/a.jpg", 0, 480, NULL);
    write_site_photo("in/b.jpg", 1, 400, NULL);
    write_level_dem("dem.tif", 400);
    g_autofree char *before = fingerprint("in");
    const outcome *ran =
        run("label in --dem dem.tif --preset paper --size 32 --threads 5 --out many --json");
    assert_int_equal(ran->status, 1);
    expect_text(ran->err, "in/b.jpg: would be 0.0 m");
    json_auto_t *summary = json_loads(ran->out, 0, NULL);
    assert_true(number_at(summary, "labelled") == 1 && number_at(summary, "images") == 156);
    assert_int_equal(json_array_size(json_object_get(summary, "refused")), 1);
    assert_int_equal(
        run("label in/a.jpg --dem dem.tif --preset paper --size 32 --threads 1 --out one")->status,
        0);
    g_autofree char *many = fingerprint("many/images"), *one = fingerprint("one/images"),
                    *after = fingerprint("in");
    assert_string_equal(many, one);
    assert_string_equal(after, before);
}

TEST(an_elevation_model_reaches_a_server_only_when_allowed)
{
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, size) != 0 ||
        listen(listener, 8) != 0 || getsockname(listener, (struct sockaddr *)&address, &size) != 0)
        abort();
    g_setenv("no_proxy", "*", TRUE);
    g_setenv("GDAL_HTTP_TIMEOUT", "1", TRUE);
    g_autofree char *vrt = g_strdup_printf(
        "<VRTDataset rasterXSize='2' "
        "rasterYSize='2'><SRS>EPSG:4326</SRS><GeoTransform>8,1,0,48,0,-1</GeoTransform>"
        "<VRTRasterBand dataType='Float32' band='1'><SimpleSource><SourceFilename>"
        "/vsicurl/http://127.0.0.1:%d/a.tif?key=secret</SourceFilename></SimpleSource></"
        "VRTRasterBand></VRTDataset>",
        ntohs(address.sin_port));
    put_file("dem.vrt", vrt);
    write_site_photo("a.jpg", 0, 480, NULL);
    const outcome *ran = run("label a.jpg --dem dem.vrt --out o");
    struct pollfd caller = {.fd = listener, .events = POLLIN};
    assert_int_equal(poll(&caller, 1, 0), 0);
    expect_text(ran->err, "not on this computer");
    assert_null(strstr(ran->err, "secret"));
    assert_int_equal(ran->status, 1);

    GSubprocess *child =
        start("label a.jpg --dem dem.vrt --out o --allow-network", (surroundings){0});
    const int calls = poll(&caller, 1, 60000);
    close(listener);
    assert_null(strstr(finish(child)->err, "secret"));
    assert_int_equal(calls, 1);
}

/* From here on this thread and its children are told what an emulator tells them. */
static void *start_without_seccomp(void *arguments)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_prctl, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PR_SET_SECCOMP, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EINVAL),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
    prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER,
          &(struct sock_fprog){G_N_ELEMENTS(steps), steps});
    return start(arguments, (surroundings){0});
}

static const outcome *run_without_seccomp(const char *arguments)
{
    return finish(g_thread_join(g_thread_new("start", start_without_seccomp, (void *)arguments)));
}

TEST(a_system_without_seccomp_labels_when_told_to)
{
    write_site_photo("a.jpg", 0, 480, NULL);
    write_level_dem("dem.tif", 400);
    const outcome *ran = run_without_seccomp("label a.jpg --dem dem.tif --out o");
    expect_text(ran->err, "give --allow-network");
    assert_int_equal(ran->status, 1);
    ran = run_without_seccomp("label a.jpg --dem dem.tif --out o --allow-network");
    assert_int_equal(ran->status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(wrong_usage_gets_one_line),
        SCRATCH_TEST(the_manuals_have_every_option),
        SCRATCH_TEST(convert_reports_losses_and_never_overwrites),
        SCRATCH_TEST(a_full_disk_leaves_nothing),
        SCRATCH_TEST(label_leaves_originals_alone_at_any_thread_count),
        SCRATCH_TEST(an_elevation_model_reaches_a_server_only_when_allowed),
        SCRATCH_TEST(a_system_without_seccomp_labels_when_told_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
