#include "sim/landing/setting.h"

#include "sim/targets/person.h"

void setting_build_land(landing_setting *setting, world_options options)
{
    options.name = setting->request->world ? setting->request->world : options.name;
    options.nearest_m = 25; /* leaves are most of a frame's cost, and are seldom near */
    random_stream own = random_fork(&setting->random, 0);
    setting->set.land = world_build(setting->world->scene, &options, &own, NULL);
}

void setting_add_bystander(landing_setting *setting, vec2 around_m, double least_m, double most_m)
{
    landing_world *world = setting->world;
    const person_look look = look_random(&setting->random);
    const person_pose pose = pose_random(&setting->random);
    target_spot spot;
    for (int tries = 0; tries < 50 && world->person_count < LANDING_MAX_PEOPLE; tries++) {
        const vec2 at_m = vec2_add(around_m, setting_around(&setting->random, least_m, most_m));
        if (stage_scatter(&setting->set, &setting->random, at_m, 0,
                          pose.kind == POSE_PRONE ? 1.25 : 0.45, &spot)) {
            world->people[world->person_count++] =
                (landing_person){landing_swap_axes(spot_frame(world->scene, spot).translation),
                                 person_add(world->scene, &look, pose, spot)};
            return;
        }
    }
}
