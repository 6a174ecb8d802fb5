#include "sim/worlds/builder.h"

ALIGHT_VECTORISED static void paint_weathered(const paint_spots *spots, const void *context,
                                              paint_coats *coats)
{
    (void)context;
    _Alignas(64) float x_m[LANES], y_m[LANES];
    EACH_LANE {
        x_m[i] = spots->position.x[i] + 0.7F * spots->position.z[i];
        y_m[i] = spots->position.y[i] - 0.6F * spots->position.z[i];
    }
    grain_packet noise;
    grain_sample(x_m, y_m, spots->pixel_m, 1, &noise);
    EACH_LANE
        set_coat(
            coats, i,
            (paint_coat){.albedo = rgb_grey(mottle(&(grain){&noise, i}, 0.06F, 0.13F, 0.12F))});
}

/* u runs from the shallow end to the deep one. Ripples throw a net of light on the floor. */
static paint_coat pool_coat(const grain *noise, float u, float v, float pixel_m)
{
    const float net =
        line(band(noise, 0, AT_25CM, AT_12CM), 0.2F, 0.15F + 6 * pixel_m) * visible(0.3F, pixel_m);
    const float wall =
        ramp(min_float(v, 1 - v) + 0.02F * band(noise, 1, AT_50CM, AT_12CM), 0.09F, 0.03F);
    const rgb water = rgb_mix((rgb){0.13F, 0.38F, 0.43F}, (rgb){0.03F, 0.22F, 0.36F}, u);
    return (paint_coat){
        rgb_scale(water, (1 + 0.25F * net) * (1 - 0.3F * wall)),
        0.93F,
        {0.04F * band(noise, 1, AT_50CM, AT_12CM), 0.04F * band(noise, 2, AT_50CM, AT_12CM), 0}};
}

static void paint_pool(const paint_spots *spots, const void *context, paint_coats *coats)
{
    (void)context;
    grain_packet noise;
    grain_sample_rippling(spots->position.x, spots->position.y, spots->pixel_m, 2, spots->time_s,
                          &noise);
    EACH_LANE
        set_coat(coats, i,
                 pool_coat(&(grain){&noise, i}, spots->u[i], spots->v[i], spots->pixel_m[i]));
}

void builder_init(world_builder *builder, sim_scene *scene, sim_world *world,
                  const world_options *options, random_stream stock)
{
    *builder = (world_builder){.scene = scene,
                               .world = world,
                               .roofs = options->roofs,
                               .without_buildings = options->without_buildings,
                               .stock = stock,
                               .mesh = mesh_new()};
    builder->detail = options->nearest_m < 20    ? DETAIL_NEAR
                      : options->nearest_m < 100 ? DETAIL_MIDDLE
                                                 : DETAIL_FAR;
    const material_layer white = {.tint = {1, 1, 1}};
    builder->leaves =
        scene_material(scene, &(sim_material){.layers = {white}, .translucency = 0.35});
    builder->glass = scene_material(scene, &(sim_material){.layers = {white}, .gloss = 0.93});
    builder->lacquer = scene_material(scene, &(sim_material){.layers = {white}, .gloss = 0.8});
    builder->weathered = scene_material(scene, &(sim_material){.paint = paint_weathered});
    builder->pool = scene_material(scene, &(sim_material){.paint = paint_pool});
    builder->vegetation = scene_object(scene, (object_label){.kind = CLASS_VEGETATION});
    builder->vehicles = scene_object(scene, (object_label){.kind = CLASS_VEHICLE});
    builder->clutter = scene_object(scene, (object_label){.kind = CLASS_CLUTTER});
    builder->walls = scene_object(scene, (object_label){.kind = CLASS_BUILDING});
    builder->water = scene_object(scene, (object_label){.kind = CLASS_WATER});
}

rigid builder_stand(const world_builder *builder, vec2 at_m, double turn_rad)
{
    return frame_at((vec3){at_m.x, at_m.y, scene_ground_m(builder->scene, at_m.x, at_m.y)},
                    turn_rad);
}

rigid builder_rest(const world_builder *builder, vec2 at_m, double turn_rad)
{
    rigid frame = builder_stand(builder, at_m, turn_rad);
    const vec3 ahead = builder_stand(builder, frame_point(frame, 1, 0), 0).translation;
    const vec3 left = builder_stand(builder, frame_point(frame, 0, 1), 0).translation;
    const vec3 x = vec3_unit(vec3_sub(ahead, frame.translation));
    const vec3 z = vec3_unit(vec3_cross(x, vec3_sub(left, frame.translation)));
    frame.rotation = mat3_transpose(mat3_from_rows(x, vec3_cross(z, x), z));
    return frame;
}

bool builder_may_use(const world_builder *builder, vec2 at_m, double radius_m)
{
    const sim_land *land = &builder->world->land;
    const double distance_m = vec2_distance(at_m, (vec2){0, 0});
    return distance_m < land->radius_m &&
           (land->clearing_m <= 0 || distance_m > land->clearing_m + radius_m) &&
           (isinf(land->water_m) ||
            scene_ground_m(builder->scene, at_m.x, at_m.y) > land->water_m + 0.45);
}

bool builder_has_room(const world_builder *builder, vec2 at_m, double radius_m)
{
    if (!builder_may_use(builder, at_m, radius_m))
        return false;
    const land_layout *layout = &builder->world->land.layout;
    const plan_point point = layout_to_plan(layout, at_m);
    const land_block block = layout_block_at(layout, point);
    return layout_road_at(layout, &block, point).outside_m > radius_m &&
           isinf(plots_top_m(&builder->world->solids, at_m, radius_m));
}

void builder_occupy(world_builder *builder, plot outline, double top_m)
{
    outline.top_m = (float)top_m;
    plots_add(&builder->world->solids, outline);
}

void builder_paint(world_builder *builder, plot outline, plot_cover cover, random_stream *random)
{
    outline.cover = cover;
    outline.bits = (uint32_t)random_bits(random);
    plots_add(&builder->world->land.plots, outline);
}

void builder_pen(world_builder *builder, int object, int material, rgb colour)
{
    builder->mesh->object = object;
    builder->mesh->material = material;
    builder->mesh->colour = colour;
}

int builder_finish(world_builder *builder, cladding kind, bool has_windows, random_stream *random)
{
    static const uint32_t plasters[] = {0xd8d3c6, 0xcfc0a0, 0xc9c9c7, 0xc4a486, 0xb4bcbf, 0xdedbd2};
    const int variant = random_below(random, FINISH_VARIANTS);
    int *material = &builder->finishes[has_windows][kind][variant];
    if (*material)
        return *material;
    random_stream own =
        random_fork(&builder->stock, 1000 + (uint64_t)(material - &builder->finishes[0][0][0]));
    surface_finish finish = finish_draw(&own, kind);
    finish.has_windows = has_windows;
    const sim_land *land = &builder->world->land;
    if (has_windows && kind == CLAD_CONCRETE) {
        finish.colour = rgb_hex(PICK(&own, plasters));
        finish.age /= 2;
    } else if (!has_windows && land->photo_count > 0 && variant % 2) {
        finish.photo = land->photos[random_below(&own, land->photo_count)];
    }
    *material = finish_material(builder->scene, finish);
    return *material;
}

stock_model builder_stock(world_builder *builder, const sim_mesh *mesh)
{
    double widest = 0, height_m = 0;
    for (guint i = 0; i < mesh->points->len; i++) {
        const float *at = g_array_index(mesh->points, mesh_point, i).position;
        widest = MAX(widest, square(at[0]) + square(at[1]));
        height_m = MAX(height_m, at[2]);
    }
    return (stock_model){true, scene_model(builder->scene, mesh), sqrt(widest), height_m};
}

void builder_place(world_builder *builder, const stock_model *stock, rigid frame, double scale,
                   rgb tint, int object)
{
    scene_place(builder->scene, stock->model, frame, scale, tint, object);
    const double lean = sqrt(fmax(1 - square(frame.rotation.m[2][2]), 0));
    builder_occupy(
        builder,
        plot_disc(frame_point(frame, 0, 0), scale * (stock->radius_m + lean * stock->height_m)),
        frame.translation.z + scale * (stock->height_m + lean * stock->radius_m));
}
