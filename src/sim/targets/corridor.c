#include "sim/targets/corridor.h"

#include "sim/targets/art.h"
#include "sim/targets/look.h"

static const double half_length_m = 16, bay_m = 4;

typedef struct {
    sim_mesh *mesh;
    random_stream *random;
    double half_width_m, height_m;
    rgb wall, trim, door;
    int plaster, glow;
} hall;

/* Four by four tiles, or blocks of a wall. */
static int tiled_material(sim_scene *scene, random_stream *random, uint32_t colour, double tile_m,
                          double gloss)
{
    cairo_t *art = art_begin(256, colour);
    const double contrast = random_uniform(random, 0.03, 0.2);
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            cairo_set_source_rgba(art, 0, 0, 0, random_uniform(random, 0, contrast));
            art_bar(art, column / 2.0 - 0.75, row / 2.0 - 0.75, 0.25, 0.25);
        }
        cairo_set_source_rgba(art, 0, 0, 0, 2 * contrast);
        art_bar(art, 0, row / 2.0 - 0.99, 1, 0.006);
        art_bar(art, row / 2.0 - 0.99, 0, 0.006, 1);
    }
    sim_material material =
        art_finish(scene, art, (art_wear){.amount = 0.25, .seed = (uint32_t)random_bits(random)});
    material.layers[0].place.size_m = 4 * tile_m;
    material.gloss = gloss;
    return scene_material(scene, &material);
}

/* A box on the wall, in a frame whose x runs along it and whose y points into the corridor. */
static void fix(const hall *room, rgb colour, double along_m, double half_m, double out_m,
                double from_m, double to_m)
{
    room->mesh->colour = colour;
    mesh_box(room->mesh, (vec3){along_m - half_m, 0, from_m},
             (vec3){along_m + half_m, out_m, to_m});
}

static void furnish_bay(const hall *room, double along_m)
{
    const rgb dye = rgb_hex(look_random_dye(room->random));
    along_m += random_uniform(room->random, -0.5, 0.5);
    switch (random_below(room->random, 5)) {
    case 0: /* double doors */
        fix(room, room->trim, along_m, 0.95, 0.04, 0, 2.2);
        for (int leaf = -1; leaf <= 1; leaf += 2) {
            fix(room, room->door, along_m + 0.44 * leaf, 0.425, 0.06, 0.02, 2.12);
            fix(room, rgb_grey(0.03), along_m + 0.3 * leaf, 0.1, 0.07, 1.1, 1.8);
        }
        break;
    case 1: /* a notice board */
        fix(room, rgb_hex(0x8c6c48), along_m, 1, 0.03, 1.1, 2.2);
        for (int sheet = -2; sheet <= 2; sheet++) {
            const double low_m = random_uniform(room->random, 1.2, 1.8);
            fix(room, sheet % 2 ? dye : rgb_grey(0.7), along_m + 0.36 * sheet, 0.12, 0.035, low_m,
                low_m + 0.32);
        }
        break;
    case 2: /* a bench under a window */
        fix(room, room->door, along_m, 0.9, 0.45, 0.4, 0.46);
        fix(room, room->trim, along_m - 0.75, 0.03, 0.42, 0, 0.4);
        fix(room, room->trim, along_m + 0.75, 0.03, 0.42, 0, 0.4);
        for (int pane = -1; pane <= 1; pane++)
            fix(room, rgb_hex(0x3c4854), along_m + 0.75 * pane, 0.34, 0.02, 1.4, 3.2);
        break;
    case 3: /* lockers */
        for (int locker = -2; locker <= 2; locker++)
            fix(room, rgb_mix(dye, rgb_grey(0.2), 0.5), along_m + 0.4 * locker, 0.19, 0.45, 0,
                1.85);
        break;
    default: /* a bin and a fire extinguisher */
        fix(room, dye, along_m, 0.2, 0.4, 0, 0.8);
        fix(room, rgb_hex(0xb01c18), along_m + 0.8, 0.07, 0.15, 0.9, 1.4);
    }
}

static void add_wall(const hall *room, vec3 foot, double turn_rad, double half_m)
{
    sim_mesh *mesh = room->mesh;
    mesh->frame = frame_at(foot, turn_rad);
    mesh->material = room->plaster;
    mesh->colour = room->wall;
    mesh_quad(mesh, (vec3){-half_m, 0, 0}, (vec3){half_m, 0, 0}, (vec3){half_m, 0, room->height_m},
              (vec3){-half_m, 0, room->height_m});
    mesh->material = 0;
    fix(room, room->trim, 0, half_m, 0.02, 0, 0.15);
    const int bays = (int)(2 * half_m / bay_m);
    for (int bay = 0; bay < bays; bay++) {
        const double along_m = (bay - (bays - 1) / 2.0) * bay_m;
        fix(room, rgb_scale(room->wall, 0.5), along_m - bay_m / 2, 0.22, 0.35, 0, room->height_m);
        furnish_bay(room, along_m);
    }
}

static void add_ceiling(sim_scene *scene, const hall *room)
{
    sim_mesh *mesh = room->mesh;
    const double top_m = room->height_m, half_m = room->half_width_m;
    const rgb tone =
        rgb_mix((rgb){1, 0.85F, 0.65F}, (rgb){0.9F, 1, 1}, random_uniform(room->random, 0, 1));
    mesh->frame = rigid_identity();
    mesh->colour = rgb_grey(0.45);
    mesh_box(mesh, (vec3){-half_m, -half_length_m, top_m},
             (vec3){half_m, half_length_m, top_m + 0.2});
    for (int bay = -4; bay < 4; bay++) {
        const double y_m = bay * bay_m;
        mesh->material = 0;
        mesh_box(mesh, (vec3){-half_m, y_m - 0.2, top_m - 0.3}, (vec3){half_m, y_m + 0.2, top_m});
        if (bay % 2 == 0 || bay == 3)
            continue;
        mesh->material = room->glow;
        mesh_box(mesh, (vec3){-0.6, y_m + 1.85, top_m - 0.005}, (vec3){0.6, y_m + 2.15, top_m});
        scene_add_lamp(scene, (sim_lamp){{0, y_m + 2, top_m - 0.35},
                                         rgb_scale(tone, random_uniform(room->random, 0.5, 1.2))});
    }
}

void corridor_build(sim_scene *scene, random_stream *random)
{
    static const uint32_t floors[] = {0x8c8880, 0x6c6a68, 0xa09480, 0x7c5c48, 0x60686c};
    static const uint32_t walls[] = {0xe8e4d8, 0xd8ccb0, 0xc4c8c8, 0xb8c4b0, 0xb07c60};
    static const uint32_t doors[] = {0x6c4828, 0x3c4c64, 0x8c8c88, 0x7c2c24};
    g_autoptr(sim_mesh) mesh = mesh_new();
    hall room = {.mesh = mesh, .random = random};
    room.half_width_m = CORRIDOR_FREE_X_M + random_uniform(random, 0.5, 1.5);
    room.height_m = CORRIDOR_FREE_Z_M + random_uniform(random, 0.5, 1.2);
    room.wall = rgb_hex(walls[random_below(random, G_N_ELEMENTS(walls))]);
    room.door = rgb_hex(doors[random_below(random, G_N_ELEMENTS(doors))]);
    room.trim = rgb_grey(random_uniform(random, 0.03, 0.2));
    room.plaster = tiled_material(scene, random, 0xe0e0e0, random_uniform(random, 0.4, 1.5), 0);
    room.glow = scene_material(scene, &(sim_material){.emission = rgb_grey(1)});
    scene_describe(scene, "corridor", CORRIDOR_FREE_X_M);

    const uint32_t colour = floors[random_below(random, G_N_ELEMENTS(floors))];
    mesh->material = tiled_material(scene, random, colour, random_uniform(random, 0.3, 0.9), 0.35);
    mesh->object = scene_object(scene, (object_label){.kind = CLASS_GROUND});
    const double x_m = room.half_width_m, y_m = half_length_m;
    mesh_quad(mesh, (vec3){-x_m, -y_m, 0}, (vec3){x_m, -y_m, 0}, (vec3){x_m, y_m, 0},
              (vec3){-x_m, y_m, 0});
    mesh->object = scene_object(scene, (object_label){.kind = CLASS_BUILDING});
    for (int sign = -1; sign <= 1; sign += 2) {
        add_wall(&room, (vec3){sign * x_m, 0, 0}, sign * M_PI / 2, y_m);
        add_wall(&room, (vec3){0, sign * y_m, 0}, sign > 0 ? M_PI : 0, x_m);
    }
    add_ceiling(scene, &room);
    scene_add(scene, mesh, 0);
}

void corridor_light(sim_shot *shot)
{
    shot->light = (sim_light){.visibility_m = INFINITY, .indoor_light = 0.03};
    shot->sensor.exposure_ev -= 0.7;
}
