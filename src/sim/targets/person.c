#include "sim/targets/person.h"

#include "sim/targets/body.h"

const char *pose_name(pose_kind kind)
{
    static const char *const names[POSE_KINDS] = {
        "standing", "squatting", "prone",    "walking",  "sitting", "seated", "supine",
        "on side",  "bending",   "kneeling", "reaching", "running", "cycling"};
    return names[kind];
}

person_pose pose_random(random_stream *random)
{
    static const pose_kind kinds[] = {POSE_STANDING, POSE_STANDING,  POSE_WALKING,
                                      POSE_WALKING,  POSE_SQUATTING, POSE_PRONE};
    person_pose pose = {.kind = kinds[random_below(random, G_N_ELEMENTS(kinds))]};
    pose.seed = random_bits(random);
    pose.strides = random_uniform(random, 0, 1);
    return pose;
}

sim_mesh *person_mesh(const person_look *look, person_pose pose)
{
    const skeleton bones = skeleton_pose(look, pose);
    g_autoptr(sim_mesh) parts = mesh_new();
    const body figure = {parts, look, &bones};
    body_add_trunk(&figure);
    body_add_limbs(&figure);
    body_add_head(&figure);
    sim_mesh *mesh = mesh_new();
    mesh_append(mesh, parts, skeleton_scale(look));
    return mesh;
}

int person_add(sim_scene *scene, const person_look *look, person_pose pose, target_spot spot)
{
    return person_add_coarse(scene, look, pose, spot, 0);
}

int person_add_coarse(sim_scene *scene, const person_look *look, person_pose pose, target_spot spot,
                      double detail_m)
{
    g_autoptr(sim_mesh) mesh = person_mesh(look, pose);
    if (detail_m > 0)
        mesh_coarsen(mesh, detail_m);
    const vec3 centre = rigid_apply(spot_frame(scene, spot), bounds_centre(bounds_of(mesh)));
    const int object = scene_object(scene, (object_label){.kind = CLASS_PERSON,
                                                          .pose = pose_name(pose.kind),
                                                          .character = look->name,
                                                          .has_centre = true,
                                                          .centre = centre});
    spot_settle(scene, mesh, spot, object);
    return object;
}
