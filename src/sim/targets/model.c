#include "sim/targets/model.h"

#include "input/files.h"
#include "sim/targets/model_read.h"

typedef struct {
    char up; /* 'y', 'z', or 0 if not given */
    double unit_m;
} model_axes;

static bool read_setting(const char *setting, model_axes *axes)
{
    static const struct {
        const char *text;
        model_axes sets;
    } settings[] = {{"up=y", {'y', 0}},      {"up=z", {'z', 0}},      {"unit=m", {0, 1}},
                    {"unit=cm", {0, 0.01}},  {"unit=mm", {0, 0.001}}, {"unit=in", {0, 0.0254}},
                    {"unit=ft", {0, 0.3048}}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        if (g_ascii_strcasecmp(setting, settings[i].text) != 0)
            continue;
        if (settings[i].sets.up)
            axes->up = settings[i].sets.up;
        else
            axes->unit_m = settings[i].sets.unit_m;
        return true;
    }
    return false;
}

/* Cuts the settings off the end of the path. */
static alight_status read_settings(char *path, model_axes *axes, alight_error *error)
{
    while (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        char *comma = strrchr(path, ',');
        if (!comma || !strchr(comma, '='))
            break;
        *comma = '\0';
        if (!read_setting(g_strstrip(comma + 1), axes))
            return REFUSE(
                error,
                "\"%s\" is not a setting; give up=y, up=z, or unit= with m, cm, mm, in or ft",
                comma + 1);
    }
    return ALIGHT_OK;
}

/* OBJ does not say which way is up. Most programs write y; z is taken where the model rests on
 * z = 0 and not on y = 0, or is a pad that is thin along z. */
static char evident_up(bounds box, object_class kind)
{
    const vec3 size = vec3_sub(box.high, box.low);
    if (kind == CLASS_PAD)
        return size.z < 0.5 * size.y ? 'z' : 'y';
    const double near = 0.02 * vec3_norm(size);
    return fabs(box.low.z) < near && fabs(box.low.y) > near ? 'z' : 'y';
}

static alight_status check_size(vec3 size_m, object_class kind, alight_error *error)
{
    const double longest_m = fmax(size_m.z, fmax(size_m.x, size_m.y));
    const double least_m = kind == CLASS_PAD ? 0.1 : 0.5, most_m = kind == CLASS_PAD ? 30 : 3;
    if (!(longest_m >= least_m && longest_m <= most_m))
        return REFUSE(error,
                      "it measures %.3g m, and a %s is %g to %g m; rescale it, or add its unit to "
                      "the name, as in \",unit=cm\" (m, cm, mm, in or ft)",
                      longest_m, object_class_name(kind), least_m, most_m);
    if (kind == CLASS_PAD && size_m.z > 2 * fmin(size_m.x, size_m.y))
        return REFUSE(error, "this pad stands on its edge; add \",up=z\" or \",up=y\" to the name");
    return ALIGHT_OK;
}

static alight_status load(sim_scene *scene, char *path, target_model *model, alight_error *error)
{
    model_axes axes = {.unit_m = 1};
    if (read_settings(path, &axes, error) != ALIGHT_OK)
        return ALIGHT_BAD_INPUT;
    g_autofree char *lower = g_ascii_strdown(path, -1);
    const bool is_obj = g_str_has_suffix(lower, ".obj");
    if (!is_obj && !g_str_has_suffix(lower, ".gltf") && !g_str_has_suffix(lower, ".glb"))
        return REFUSE(error, "not a .gltf, .glb or .obj file; export the model as one of those");
    g_autoptr(sim_mesh) stored = mesh_new();
    if (model_read(scene, path, is_obj, stored, error) != ALIGHT_OK)
        return ALIGHT_BAD_INPUT;
    if (!axes.up && is_obj)
        axes.up = evident_up(bounds_of(stored), model->kind);

    /* With y up a model faces z, as glTF has it; with z up it faces -y. */
    g_autoptr(sim_mesh) upright = mesh_new();
    upright->frame.rotation = axes.up == 'z' ? (mat3){{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}}
                                             : (mat3){{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}};
    mesh_append(upright, stored, axes.unit_m);
    const bounds box = bounds_of(upright);
    if (check_size(vec3_sub(box.high, box.low), model->kind, error) != ALIGHT_OK)
        return ALIGHT_BAD_INPUT;
    const vec3 centre = bounds_centre(box);
    const double lift_m =
        model->kind == CLASS_PAD ? 0.005 : 0; /* or a sheet would be in the ground */
    model->mesh = mesh_new();
    model->mesh->frame.translation = (vec3){-centre.x, -centre.y, lift_m - box.low.z};
    mesh_append(model->mesh, upright, 1);
    model->name = g_filename_display_basename(path);
    return ALIGHT_OK;
}

alight_status model_load(sim_scene *scene, const char *request, object_class kind,
                         target_model *model, alight_error *error)
{
    g_autofree char *path = g_strdup(request);
    *model = (target_model){.kind = kind};
    return load(scene, path, model, error) == ALIGHT_OK ? ALIGHT_OK : file_blame(path, error);
}

char *model_path(const char *request)
{
    char *path = g_strdup(request);
    read_settings(path, &(model_axes){0}, NULL);
    return path;
}

void model_clear(target_model *model)
{
    g_clear_pointer(&model->mesh, mesh_free);
    g_clear_pointer(&model->name, g_free);
}

const char *model_in_turn(const char *const *requests, long index)
{
    return requests[index % g_strv_length((char **)requests)];
}

double model_reach_m(const target_model *model)
{
    const bounds box = bounds_of(model->mesh);
    return hypot(box.high.x, box.high.y);
}

int model_add(sim_scene *scene, const target_model *model, target_spot spot)
{
    const double top_m = bounds_of(model->mesh).high.z;
    const vec3 centre = {0, 0, model->kind == CLASS_PAD ? top_m : top_m / 2};
    const int object =
        scene_object(scene, (object_label){.kind = model->kind,
                                           .type = model->name,
                                           .has_centre = true,
                                           .centre = rigid_apply(spot_frame(scene, spot), centre)});
    spot_settle(scene, model->mesh, spot, object);
    return object;
}
