#include "sim/targets/body.h"

/* Along a limb: 0 at its root, 1 at the joint and 2 at its end. */
static const section arm_shape[] = {
    {-0.17, 0.002, 0.002, 0.002}, {-0.12, 0.032, 0.036, 0.036}, {0, 0.049, 0.055, 0.055},
    {0.2, 0.049, 0.053, 0.054},   {0.55, 0.042, 0.049, 0.048},  {1, 0.038, 0.036, 0.038},
    {1.25, 0.04, 0.042, 0.04},    {1.7, 0.027, 0.031, 0.03},    {2, 0.02, 0.027, 0.026}};
static const section leg_shape[] = {
    {-0.2, 0.002, 0.002, 0.002}, {-0.13, 0.05, 0.055, 0.07},  {0, 0.076, 0.08, 0.095},
    {0.25, 0.084, 0.088, 0.088}, {0.6, 0.071, 0.077, 0.07},   {1, 0.052, 0.056, 0.052},
    {1.3, 0.054, 0.047, 0.069},  {1.75, 0.034, 0.035, 0.039}, {2, 0.03, 0.036, 0.036}};
enum { SHAPE_SECTIONS = G_N_ELEMENTS(arm_shape) };

typedef struct {
    const section *shape;
    double girth;
    fabric cloth;
    double covered;  /* how far along the cloth goes */
    double loose_m;  /* its gap from the skin */
    double narrow_m; /* and its least radius */
} limb_cover;

static vec3 bone_point(const limb *bones, double along)
{
    return vec3_step(bones->joint, vec3_sub(along < 1 ? bones->root : bones->end, bones->joint),
                     fabs(along - 1));
}

/* x is the limb's front and z points back up it. The corner at the joint is rounded. */
static rigid limb_frame(const limb *bones, double along)
{
    const double round = 0.16, t = fmin(fmax((along - 1 + round) / (2 * round), 0), 1);
    const vec3 before = vec3_sub(bone_point(bones, 1 - round), bones->joint);
    const vec3 after = vec3_sub(bone_point(bones, 1 + round), bones->joint);
    const vec3 up = vec3_unit(vec3_step(vec3_scale(before, 1 - t), after, -t));
    const vec3 centre =
        fabs(along - 1) < round
            ? vec3_step(vec3_step(bones->joint, before, square(1 - t)), after, t * t)
            : bone_point(bones, along);
    return (rigid){mat3_transpose(mat3_from_rows(vec3_cross(bones->hinge, up), bones->hinge, up)),
                   centre};
}

static section covered_section(const limb_cover *cover, double along)
{
    const section bare = section_at(cover->shape, SHAPE_SECTIONS, along);
    const double girth = blend(cover->girth, 1, 0.35 * fmax(along, 0));
    const double worn = along < cover->covered ? ease(along, cover->shape[0].at, 0.1) : 0;
    const double least_m = along > 0.3 ? worn * cover->narrow_m : 0, gap_m = worn * cover->loose_m;
    return (section){0, fmax(bare.side * girth + gap_m, 0.92 * least_m),
                     fmax(bare.front * girth + gap_m, least_m),
                     fmax(bare.back * girth + gap_m, least_m)};
}

static void add_limb(const body *figure, const limb *bones, const limb_cover *cover)
{
    enum { SIDES = 14, RINGS = 42 };
    sim_mesh *mesh = figure->mesh;
    const rgb skin = rgb_hex(figure->look->skin);
    const double bone_m = vec3_norm(vec3_sub(bones->joint, bones->root));
    const int first = (int)mesh->points->len;
    for (int ring = 0; ring < RINGS; ring++) {
        const double along = blend(cover->shape[0].at, 2, ring / (RINGS - 1.0));
        const section cut = covered_section(cover, along);
        const double creased = fmax(bulge(along, 1, 0.4), bulge(along, 2, 0.4));
        mesh->frame = limb_frame(bones, along);
        for (int i = 0; i < SIDES; i++) {
            const double angle_rad = ring_angle_rad(i, SIDES);
            const vec3 at = section_point(cut, angle_rad, 0);
            if (along < cover->covered) {
                const fabric_point weave =
                    fabric_at(&cover->cloth, angle_rad, 0.06, along * bone_m, creased);
                ring_vertex(mesh, vec3_scale(at, 1 + 0.12 * weave.fold * ease(along, -0.1, 0.5)),
                            weave.colour);
            } else {
                ring_vertex(mesh, at,
                            rgb_scale(skin, 0.6 + 0.4 * ease(along - cover->covered, 0, 0.15)));
            }
        }
    }
    rings_join(mesh, first, SIDES);
}

static void add_hand(const body *figure, int side)
{
    g_autoptr(sim_mesh) mesh = mesh_new();
    const double inward = -side_sign(side);
    mesh->colour = rgb_hex(figure->look->skin);
    mesh_ellipsoid(mesh, (vec3){0, 0, -0.045}, (vec3){0.042, 0.02, 0.065}, 10);
    for (int finger = 0; finger < 4; finger++) {
        const double x_m = 0.018 * (finger - 1.5), tip_m = 0.17 - 0.5 * fabs(x_m - 0.005);
        const vec3 knuckle = {1.1 * x_m, 0.008 * inward, -0.125};
        mesh_tube(mesh, (vec3){x_m, 0, -0.07}, knuckle, 0.012, 0.01, 5);
        mesh_tube(mesh, knuckle, (vec3){1.1 * x_m, 0.03 * inward, -tip_m}, 0.01, 0.008, 5);
    }
    mesh_tube(mesh, (vec3){0.022, 0, -0.025}, (vec3){0.055, 0.02 * inward, -0.1}, 0.016, 0.009, 5);
    figure->mesh->frame = limb_frame(&figure->bones->arms[side], 1.94);
    figure->mesh->colour = rgb_grey(1);
    mesh_append(figure->mesh, mesh, 1 - 0.1 * figure->look->feminine);
}

static void add_shoe(const body *figure, int side)
{
    /* Up from the sole, which is the second section. */
    static const section shoe[] = {
        {0, 0.002, 0.002, 0.002},     {0, 0.04, SOLE_TOE_M, -SOLE_HEEL_M},
        {0.018, 0.045, 0.192, 0.066}, {0.04, 0.043, 0.175, 0.064},
        {0.062, 0.039, 0.105, 0.06},  {0.1, 0.038, 0.055, 0.05},
        {0.105, 0.002, 0.002, 0.002}};
    rigid frame = {figure->bones->feet[side], figure->bones->legs[side].end};
    frame.translation = rigid_apply(frame, (vec3){0, 0, -SOLE_DOWN_M});
    figure->mesh->frame = frame;
    rings_solid(figure->mesh, shoe, G_N_ELEMENTS(shoe), 0.2, rgb_hex(figure->look->shoes));
}

/* Each ring is stretched around both legs, and the last ones close the hem. */
static void add_skirt(const body *figure, const limb_cover *legs)
{
    enum { SIDES = 40, RINGS = 20 };
    const skeleton *bones = figure->bones;
    sim_mesh *mesh = figure->mesh;
    const double hem = figure->look->legs == LEGS_SKIRT ? 1.05 : 1.65;
    const int first = (int)mesh->points->len;
    mesh->frame = rigid_identity();
    for (int ring = 0; ring < RINGS; ring++) {
        const double open = ring < RINGS - 2 ? 1 : 0.9 * (RINGS - 1 - ring);
        const double along = blend(-0.3, hem, fmin(ring / (RINGS - 3.0), 1)),
                     free = ease(along, -0.2, 0.4);
        const rigid left = limb_frame(&bones->legs[0], fmax(along, 0));
        const rigid right = limb_frame(&bones->legs[1], fmax(along, 0));
        const vec3 spine = mat3_apply(bones->pelvis.rotation, (vec3){0, 0, 1});
        const vec3 thighs = vec3_add(mat3_apply(left.rotation, (vec3){0, 0, 1}),
                                     mat3_apply(right.rotation, (vec3){0, 0, 1}));
        const vec3 up = vec3_unit(vec3_step(vec3_scale(spine, 1 - free), thighs, free / 2));
        const vec3 ahead =
            vec3_unit(vec3_cross(mat3_apply(bones->pelvis.rotation, (vec3){0, 1, 0}), up));
        const vec3 across = vec3_cross(up, ahead),
                   half = vec3_scale(vec3_sub(left.translation, right.translation), 0.5);
        const vec3 centre =
            vec3_step(vec3_add(right.translation, half), spine, -0.42 * fmin(along, 0));
        const double radius_m = legs->girth * blend(0.07, 0.108, ease(along, -0.4, 0.1));
        for (int i = 0; i < SIDES; i++) {
            const double angle_rad = ring_angle_rad(i, SIDES);
            const vec3 out = vec3_step(vec3_scale(ahead, cos(angle_rad)), across, sin(angle_rad));
            const fabric_point weave = fabric_at(&legs->cloth, angle_rad, 0.17, 0.42 * along, 0);
            const double pleat = free * sin(9 * angle_rad + 2 * weave.fold);
            const double toward = tanh(2.5 * vec3_dot(out, vec3_unit(half)));
            const double out_m = radius_m + 0.026 * square(cos(angle_rad)) + 0.009 * pleat;
            vec3 at = vec3_step(vec3_step(centre, half, open * toward), out, open * out_m);
            at.z = fmax(at.z, 0.01); /* it spreads on the ground */
            ring_vertex(mesh, at, rgb_scale(weave.colour, 1 + 0.12 * pleat));
        }
    }
    rings_join(mesh, first, SIDES);
}

void body_add_limbs(const body *figure)
{
    static const double sleeves[] = {[TOP_TSHIRT] = 0.58, [TOP_SLEEVELESS] = -1, [TOP_SHIRT] = 1.45,
                                     [TOP_JACKET] = 1.96, [TOP_HOODIE] = 1.96,   [TOP_VEST] = 0.62};
    static const double trousers[] = {
        [LEGS_TROUSERS] = 2.1, [LEGS_SHORTS] = 0.72, [LEGS_SKIRT] = 1, [LEGS_LONG_SKIRT] = 1.4};
    const person_look *look = figure->look;
    const cloth sleeve = look->top == TOP_VEST ? (cloth){.colour = look->under} : look->top_cloth;
    const double baggy = look->legs >= LEGS_SKIRT ? 0 : 1 - 0.7 * look->feminine;
    limb_cover arm = {arm_shape,
                      look->girth * (1 - 0.13 * look->feminine),
                      fabric_cut(sleeve, look->seed + 20),
                      sleeves[look->top],
                      sleeves[look->top] > 1.5 ? 0.012 : 0.006,
                      0.04};
    limb_cover leg = {leg_shape,
                      pow(look->girth, 0.8),
                      fabric_cut(look->legs_cloth, look->seed + 30),
                      trousers[look->legs],
                      0.002 + 0.005 * baggy,
                      (look->legs == LEGS_SHORTS ? 0.055 : 0.035) + 0.027 * baggy};
    for (int side = 0; side < 2; side++) {
        add_limb(figure, &figure->bones->arms[side], &arm);
        add_limb(figure, &figure->bones->legs[side], &leg);
        add_hand(figure, side);
        add_shoe(figure, side);
        arm.cloth.seed += 5;
        leg.cloth.seed += 5;
    }
    if (look->legs >= LEGS_SKIRT)
        add_skirt(figure, &leg);
}
