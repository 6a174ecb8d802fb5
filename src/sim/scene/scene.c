#include "sim/scene/parts.h"

const char *object_class_name(object_class kind)
{
    static const char *const names[CLASS_COUNT] = {"sky",        "surface", "person",   "pad",
                                                   "flag",       "ground",  "road",     "water",
                                                   "vegetation", "vehicle", "building", "clutter"};
    return names[kind];
}

static void free_model(void *data)
{
    scene_model_data *model = data;
    if (model->tracer)
        rtcReleaseScene(model->tracer);
    mesh_free(model->mesh);
    g_free(model->gradients);
    g_free(model);
}

static void free_texture(void *texture)
{
    texture_free(texture);
}

typedef struct {
    void *data;
    GDestroyNotify destroy;
} kept_data;

sim_scene *scene_new(texture_store *store)
{
    sim_scene *scene = g_new(sim_scene, 1);
    *scene = (sim_scene){.store = store,
                         .strings = g_string_chunk_new(256),
                         .name = "world",
                         .radius_m = 100,
                         .kept = g_array_new(FALSE, FALSE, sizeof(kept_data)),
                         .models = g_ptr_array_new_with_free_func(free_model),
                         .materials = g_array_new(FALSE, FALSE, sizeof(sim_material)),
                         .labels = g_array_new(FALSE, FALSE, sizeof(object_label)),
                         .lamps = g_array_new(FALSE, FALSE, sizeof(sim_lamp)),
                         .placements = g_array_new(FALSE, FALSE, sizeof(scene_placement)),
                         .corners = g_array_new(FALSE, FALSE, sizeof(object_corner)),
                         .sides = g_array_new(FALSE, FALSE, sizeof(guint[2])),
                         .ground_lines = g_array_new(FALSE, FALSE, sizeof(double))};
    scene_material(scene, &(sim_material){.layers = {{.tint = rgb_grey(1)}}});
    scene_object(scene, (object_label){.kind = CLASS_SKY});
    const int unnamed = scene_object(scene, (object_label){.kind = CLASS_CLUTTER});
    g_autoptr(sim_mesh) empty = mesh_new();
    for (int i = 0; i < FIXED_MODELS; i++)
        scene_place(scene, scene_model(scene, empty), rigid_identity(), 1, rgb_grey(1), unnamed);
    return scene;
}

void scene_free(sim_scene *scene)
{
    if (!scene)
        return;
    if (scene->tracer)
        rtcReleaseScene(scene->tracer);
    g_ptr_array_unref(scene->models);
    if (scene->device)
        rtcReleaseDevice(scene->device);
    g_string_chunk_free(scene->strings);
    for (guint i = scene->kept->len; i-- > 0;) {
        const kept_data *kept = &g_array_index(scene->kept, kept_data, i);
        kept->destroy(kept->data);
    }
    g_array_unref(scene->kept);
    g_array_unref(scene->materials);
    g_array_unref(scene->labels);
    g_array_unref(scene->lamps);
    g_array_unref(scene->corners);
    g_array_unref(scene->sides);
    g_array_unref(scene->placements);
    g_array_unref(scene->ground_lines);
    g_free(scene);
}

static const char *keep(sim_scene *scene, const char *text)
{
    return text ? g_string_chunk_insert_const(scene->strings, text) : NULL;
}

void scene_describe(sim_scene *scene, const char *name, double radius_m)
{
    scene->name = keep(scene, name);
    scene->radius_m = radius_m;
}

void scene_describe_ground(sim_scene *scene, ground_reader *read, const void *context)
{
    scene->read_ground = read;
    scene->ground_context = context;
}

ground_shows scene_ground_shows(const sim_scene *scene, vec2 at_m)
{
    return scene->read_ground ? scene->read_ground(at_m, scene->ground_context) : SHOWS_OPEN_GROUND;
}

const sim_texture *scene_shared_texture(sim_scene *scene, texture_maker *make, int variant)
{
    return texture_store_get(scene->store, make, variant);
}

const sim_texture *scene_own_texture(sim_scene *scene, sim_texture *texture)
{
    return scene_keep(scene, texture, free_texture);
}

void *scene_keep(sim_scene *scene, void *data, GDestroyNotify destroy)
{
    const kept_data kept = {data, destroy};
    g_array_append_val(scene->kept, kept);
    return data;
}

static double or_else(double value, double otherwise)
{
    return value != 0 ? value : otherwise;
}

static void fill_place(texture_place *place)
{
    place->turn_cos = (float)cos(place->turn_rad);
    place->turn_sin = (float)sin(place->turn_rad);
    place->size_m = or_else(place->size_m, 1);
    place->size_v_m = or_else(place->size_v_m, place->size_m);
}

/* The defaults are filled in, so a stored layer is in use if its opacity is not 0. */
int scene_material(sim_scene *scene, const sim_material *material)
{
    sim_material filled = *material;
    bool ended = false;
    for (int i = 0; i < MATERIAL_MAX_LAYERS; i++) {
        material_layer *layer = &filled.layers[i];
        const bool tinted = rgb_luminance(layer->tint) > 0;
        ended = ended || !(tinted || layer->image);
        layer->tint = tinted ? layer->tint : rgb_grey(1);
        layer->opacity = ended ? 0 : or_else(layer->opacity, 1);
        layer->mask.noise_size_m = or_else(layer->mask.noise_size_m, 1);
        fill_place(&layer->place);
        fill_place(&layer->mask.place);
    }
    filled.cutout = filled.cutout && filled.layers[0].image;
    g_array_append_val(scene->materials, filled);
    return (int)scene->materials->len - 1;
}

int scene_object(sim_scene *scene, object_label label)
{
    label.type = keep(scene, label.type);
    label.material = keep(scene, label.material);
    label.pose = keep(scene, label.pose);
    label.character = keep(scene, label.character);
    g_array_append_val(scene->labels, label);
    return (int)scene->labels->len - 1;
}

bool scene_has_cutouts(const sim_scene *scene, const sim_mesh *mesh)
{
    for (guint i = 0; i < mesh->faces->len; i++)
        if (scene_material_at(scene, mesh_face_at(mesh, i)->material)->cutout)
            return true;
    return false;
}

void scene_add(sim_scene *scene, const sim_mesh *mesh, int object)
{
    const int model = scene_has_cutouts(scene, mesh) ? MODEL_CUTOUT : MODEL_SOLID;
    sim_mesh *fixed = scene_model_at(scene, model)->mesh;
    fixed->object = object;
    mesh_append(fixed, mesh, 1);
}

int scene_model(sim_scene *scene, const sim_mesh *mesh)
{
    scene_model_data *model = g_new(scene_model_data, 1);
    *model = (scene_model_data){.scene = scene, .mesh = mesh_new()};
    mesh_append(model->mesh, mesh, 1);
    g_ptr_array_add(scene->models, model);
    return (int)scene->models->len - 1;
}

void scene_place(sim_scene *scene, int model, rigid world_from_model, double scale, rgb tint,
                 int object)
{
    const scene_placement placement = {model,
                                       object ? object : scene_placement_at(scene, 0)->object,
                                       world_from_model, scale, tint};
    g_array_append_val(scene->placements, placement);
}

int scene_place_mover(sim_scene *scene, int model, rigid world_from_model, int object)
{
    scene->has_movers = true;
    scene_place(scene, model, world_from_model, 1, rgb_grey(1), object);
    return (int)scene->placements->len - 1;
}

void scene_add_lamp(sim_scene *scene, sim_lamp lamp)
{
    g_array_append_val(scene->lamps, lamp);
}

const char *scene_name(const sim_scene *scene)
{
    return scene->name;
}

double scene_radius_m(const sim_scene *scene)
{
    return scene->radius_m;
}

int scene_object_count(const sim_scene *scene)
{
    return (int)scene->labels->len;
}

const object_label *scene_label(const sim_scene *scene, int object)
{
    return &g_array_index(scene->labels, object_label, object);
}
