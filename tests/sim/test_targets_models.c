/* Users' glTF and OBJ targets. Each is a board 0.6 m wide and 1.8 m tall, whose picture, seen from
 * the front, has red at the top left, green at the top right and blue below. */
#include "sim/targets/model.h"
#include "sim/targets_rig.h"

#include <cairo.h>
#include <glib/gstdio.h>
#include <unistd.h>

static void write_file(const char *path, const char *text)
{
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void write_picture(const char *path, bool with_hole)
{
    uint32_t pixels[8][8];
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++)
            pixels[y][x] = y >= 4 ? (with_hole ? 0 : 0xff0000ff) : x < 4 ? 0xffff0000 : 0xff00ff00;
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data((uint8_t *)pixels, CAIRO_FORMAT_ARGB32, 8, 8, 32);
    assert_int_equal(cairo_surface_write_to_png(surface, path), CAIRO_STATUS_SUCCESS);
    cairo_surface_destroy(surface);
}

static void write_obj(const char *path, const char *corners, const char *texture)
{
    g_autofree char *library =
        g_strdup_printf("newmtl front\r\nKd 0.1 0.1 0.1\r\nmap_Kd %s\r\n", texture);
    g_autofree char *text = g_strdup_printf("mtllib the look.mtl\r\n%svt 0 0\nvt 1 0\nvt 1 1\nvt 0 "
                                            "1\nusemtl front\nf 1/1 2/2 3/3 4/4\n",
                                            corners);
    write_file("the look.mtl", library);
    write_file(path, text);
}

static const char y_up[] = "v -0.3 0 0\nv 0.3 0 0\nv 0.3 1.8 0\nv -0.3 1.8 0\n";
static const char z_up_cm[] = "v 70 0 0\nv 130 0 0\nv 130 0 180\nv 70 0 180\n";
static const char z_up_deep[] = "v -0.3 -0.1 0\nv 0.3 -0.1 0\nv 0.3 0.1 1.8\nv -0.3 0.1 1.8\n";

static const struct {
    float positions[4][3], uv[4][2], weights[4][4];
    uint8_t joints[4][4], corners[8];
    float unbind[4][4];
} data = {{{-30, 0, 0}, {30, 0, 0}, {30, 180, 0}, {-30, 180, 0}},
          {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
          {{1}, {1}, {1}, {1}},
          {{0}},
          {0, 1, 2, 0, 2, 3},
          {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}};

/* Stored in centimetres under a node that scales it, or under a bone that does. */
static char *gltf_text(const char *image, bool skinned, bool binary)
{
    g_autofree char *coded = g_base64_encode((const guchar *)&data, sizeof data);
    g_autofree char *uri =
        g_strdup_printf(",'uri':'data:application/octet-stream;base64,%s'", coded);
    char *text = g_strdup_printf(
        "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':%s}],"
        "'nodes':[{'name':'bone','scale':[0.01,0.01,0.01],'translation':[4,5,6]%s},{'name':'board',"
        "'mesh':0%s}],%s"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1%s},'indices':4,'"
        "material':0}]}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}],"
        "'textures':[{'source':0}],'images':[{'uri':'%s'}],"
        "'buffers':[{'byteLength':232%s}],"
        "'bufferViews':[{'buffer':0,'byteLength':232}],'accessors':["
        "{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3','min':[-30,0,0],'max':[30,"
        "180,0]},"
        "{'bufferView':0,'byteOffset':48,'componentType':5126,'count':4,'type':'VEC2'},"
        "{'bufferView':0,'byteOffset':80,'componentType':5126,'count':4,'type':'VEC4'},"
        "{'bufferView':0,'byteOffset':144,'componentType':5121,'count':4,'type':'VEC4'},"
        "{'bufferView':0,'byteOffset':160,'componentType':5121,'count':6,'type':'SCALAR'},"
        "{'bufferView':0,'byteOffset':168,'componentType':5126,'count':1,'type':'MAT4'}]}",
        skinned ? "[0,1]" : "[0]", skinned ? "" : ",'children':[1]", skinned ? ",'skin':0" : "",
        skinned ? "'skins':[{'joints':[0],'inverseBindMatrices':5}]," : "",
        skinned ? ",'WEIGHTS_0':2,'JOINTS_0':3" : "", image, binary ? "" : uri);
    return g_strdelimit(text, "'", '"');
}

static void write_glb(const char *path, const char *json)
{
    const uint32_t length = ((uint32_t)strlen(json) + 3) / 4 * 4;
    const uint32_t header[] = {0x46546c67, 2, 28 + length + sizeof data, length, 0x4e4f534a};
    g_autoptr(GString) file = g_string_new_len((const char *)header, sizeof header);
    g_string_append_printf(file, "%-*s", (int)length, json);
    const uint32_t chunk[] = {sizeof data, 0x004e4942};
    g_string_append_len(file, (const char *)chunk, sizeof chunk);
    g_string_append_len(file, (const char *)&data, sizeof data);
    assert_true(g_file_set_contents(path, file->str, (gssize)file->len, NULL));
}

/* Seen from in front at 100 pixels a metre. */
static void assert_board(const char *request, int height_px)
{
    g_auto(rig) set = rig_new();
    g_auto(target_model) model = {0};
    alight_error error;
    if (model_load(set.scene, request, CLASS_PERSON, &model, &error) != ALIGHT_OK)
        fail_msg("%s", error.message);
    const int object = model_add(set.scene, &model, (target_spot){0});
    const sim_film *film = rig_view(&set, (vec3){0, 0, 1}, 2, 270, 0);
    const rig_mask mask = rig_measure(film, object);
    assert_close(mask.left, 70, 1);
    assert_close(mask.right, 130, 1);
    assert_close(mask.top, 20, 1);
    const rgb left = rig_light(film, 85, 65), right = rig_light(film, 115, 65),
              low = rig_light(film, 100, 155);
    assert_true(left.r > 0.2 && left.r > 4 * (left.g + left.b));
    assert_true(right.g > 0.2 && right.g > 4 * (right.r + right.b));
    assert_close(mask.area, 60 * height_px, 300);
    assert_true(height_px < 180 || low.b > 4 * (low.r + low.g));
}

static void assert_refused(const char *request, object_class kind, const char *file,
                           const char *cause)
{
    g_auto(rig) set = rig_new();
    target_model model;
    alight_error error;
    assert_int_equal(model_load(set.scene, request, kind, &model, &error), ALIGHT_BAD_INPUT);
    if (!g_str_has_prefix(error.message, file) || !strstr(error.message, cause) ||
        !strchr(error.message, ';') || strchr(error.message, '\n'))
        fail_msg("expected %s and \"%s\" in: %s", file, cause, error.message);
}

static void obj_comes_upright_and_to_scale(G_GNUC_UNUSED void **state)
{
    write_picture("skin.png", false);
    write_obj("a,b=c.OBJ", y_up, "skin.png");
    assert_board("a,b=c.OBJ", 180);
    write_obj("board.obj", z_up_cm, "C:\\Users\\someone\\skin.png");
    assert_board("board.obj,up=z, Unit=cm", 180);
    assert_refused("board.obj", CLASS_PERSON, "board.obj", "measures 180 m");
    write_obj("board.obj", z_up_deep, "skin.png");
    assert_board("board.obj", 180);
    write_picture("skin.png", true);
    assert_board("board.obj", 90);
}

static void gltf_follows_its_nodes_bones_and_textures(G_GNUC_UNUSED void **state)
{
    write_picture("my skin.png", false);
    g_autofree char *linked = gltf_text("my%20skin.png", false, false), *png = NULL;
    write_file("board.gltf", linked);
    assert_board("board.gltf", 180);

    gsize size;
    assert_true(g_file_get_contents("my skin.png", &png, &size, NULL));
    g_autofree char *coded = g_base64_encode((const guchar *)png, size);
    g_autofree char *uri = g_strconcat("data:image/png;base64,", coded, NULL);
    g_autofree char *embedded = gltf_text(uri, true, true);
    write_glb("board.glb", embedded);
    assert_board("board.glb", 180);
}

static void recipes_use_the_model_as_their_target(G_GNUC_UNUSED void **state)
{
    write_picture("skin.png", false);
    write_obj("board.obj", y_up, "skin.png");
    const char *const models[] = {"board.obj", NULL};
    const struct {
        const sim_recipe *recipe;
        const char *preset;
        object_class kind;
        double centre_m;
    } uses[] = {{&recipe_people, "orbit", CLASS_PERSON, 0.9},
                {&recipe_people, "varied", CLASS_PERSON, 0.9},
                {&recipe_pads, "varied", CLASS_PAD, 0.005},
                {&recipe_pads, "pad-test", CLASS_PAD, 0.005}};
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++) {
        g_auto(rig) set = rig_new();
        set.options.models = models;
        set.options.world = i == 0 ? NULL : "corridor";
        rig_build(&set, uses[i].recipe, rig_preset(uses[i].recipe, uses[i].preset), 1);
        const object_label *label = scene_label(set.scene, rig_find(&set, uses[i].kind));
        assert_string_equal(label->type, "board.obj");
        assert_close(label->centre.z, uses[i].centre_m, 1e-6);
    }
}

static void bad_files_get_a_cause_and_a_fix(G_GNUC_UNUSED void **state)
{
    assert_refused("gone.obj", CLASS_PERSON, "gone.obj", "o such file");
    assert_refused("man.fbx", CLASS_PERSON, "man.fbx", "not a .gltf, .glb or .obj");
    assert_refused("man.obj,unit=yards", CLASS_PERSON, "man.obj",
                   "\"unit=yards\" is not a setting");
    write_file("cut.gltf", "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{");
    assert_refused("cut.gltf", CLASS_PERSON, "cut.gltf", "cannot be read as a model");
    g_autofree char *unbound = gltf_text("skin.png", true, true);
    strstr(unbound, "inverseBind")[0] = 'x';
    write_glb("unbound.glb", unbound);
    assert_refused("unbound.glb", CLASS_PERSON, "unbound.glb", "inverseBindMatrices");
    write_file("wire.obj", "v 0 0 0\nv 0 1.8 0\nv 1 1 0\nl 1 2\nl 2 3\n");
    assert_refused("wire.obj", CLASS_PERSON, "wire.obj", "no faces");
    write_file("index.obj", "v 0 0 0\nv 0 1.8 0\nv 1 1 0\nf 1 2 9\n");
    assert_refused("index.obj", CLASS_PERSON, "index.obj", "cannot be read as a model");
    write_file("nan.obj", "v 0 0 0\nv 0 nan 0\nv 1 1 0\nf 1 2 3\n");
    assert_refused("nan.obj", CLASS_PERSON, "nan.obj", "not a number");

    write_obj("board.obj", y_up, "lost.png");
    assert_refused("board.obj", CLASS_PERSON, "board.obj", "texture lost.png");
    write_file("lost.png", "not a picture");
    assert_refused("board.obj", CLASS_PERSON, "board.obj", "not a PNG or JPEG");
    write_picture("lost.png", false);
    assert_refused("board.obj,up=y", CLASS_PAD, "board.obj", "stands on its edge");
    assert_int_equal(g_remove("the look.mtl"), 0);
    assert_refused("board.obj", CLASS_PERSON, "board.obj", "the look.mtl, are missing");

    assert_int_equal(truncate("board.obj", (MODEL_MAX_MEGABYTES + 20L) * 1000 * 1000), 0);
    assert_refused("board.obj", CLASS_PERSON, "board.obj", "200 MB");
}

static int enter_scratch(void **state)
{
    *state = g_dir_make_tmp("alight-models-XXXXXX", NULL);
    return !*state || g_chdir(*state);
}

static int leave_scratch(void **state)
{
    g_autofree char *path = *state;
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    int failed = 0;
    for (const char *name; (name = g_dir_read_name(folder));)
        failed |= g_remove(name);
    return failed || g_chdir("/") || g_rmdir(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(obj_comes_upright_and_to_scale),
        cmocka_unit_test(gltf_follows_its_nodes_bones_and_textures),
        cmocka_unit_test(recipes_use_the_model_as_their_target),
        cmocka_unit_test(bad_files_get_a_cause_and_a_fix),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
