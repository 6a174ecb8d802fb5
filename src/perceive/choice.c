#include "perceive/choice.h"

static const double pad_memory_s = 1.0; /* a pad that overflows the picture has no centre in it */
static const double sure_score = 0.6;   /* of a pad that is offered before it is confirmed */
static const double same_point_share = 0.1; /* of the landing radius */
static const double chance_s = 4.0;

static bool has_sheet(const site_choice *choice, const frame_view *view)
{
    return view && choice->serial > 0 && view->map->sheets[choice->slot].serial == choice->serial;
}

vec3 choice_follow(site_choice *choice, const ground_frame *ground)
{
    const frame_view *view = ground->view;
    const vec3 nowhere = {NAN, NAN, NAN};
    if (ground->afresh)
        choice->avoided_count = 0;
    if (has_sheet(choice, view)) {
        const vec3 point_key =
            rigid_apply(view->map->sheets[choice->slot].key_from_sheet, choice->disc.centre);
        choice->point = ground_from_key(ground, point_key);
        return point_key;
    }
    if (ground->afresh || choice->id == 0)
        choice->point = nowhere;
    choice->point.z += ground_lift(ground, choice->point) - choice->lift_m;
    return view && !choice->on_pad ? ground_to_key(ground, choice->point) : nowhere;
}

/* The last that a site needs. */
static void mind_search(const outlook *now, vec3 centre, alight_site *site)
{
    vec3 gap = {NAN, NAN, NAN};
    if (!search_covers(now->search, now->ground, centre, now->limits, -INFINITY, &gap))
        site->missing |= ALIGHT_MISSING_PEOPLE;
    site->unsearched = ground_place(now->ground, gap, 0.0);
    site->cleared = site->missing == 0;
}

static void take_pad(site_choice *choice, const outlook *now, const track *pad,
                     const alight_track *told, alight_site *site)
{
    *site = (alight_site){.id = pad->id,
                          .on_pad = true,
                          .place = told->place,
                          .radius_m = told->radius_m,
                          .slope_deg = pad->relief.slope_deg.value,
                          .slope_sigma_deg = pad->relief.slope_deg.sigma,
                          .missing = pad->confirmed && pad->proof.proven ? 0U : ALIGHT_MISSING_PAD};
    mind_search(now, pad->point, site);
    ground_outline(now->ground, pad->point, now->ground->normal, pad->radius_m, site->outline_px);
    choice_aim_at_pad(choice, pad);
}

static alight_site describe_ground(const outlook *now, const site_offer *offer, vec3 *centre)
{
    const ground_frame *ground = now->ground;
    const sheet *layer = &now->view->map->sheets[offer->slot];
    *centre = ground_from_key(ground, rigid_apply(layer->key_from_sheet, offer->disc.centre));
    const bool hazards =
        now->knows_water && hazards_known(now->hazards, ground, *centre, now->limits->radius_m);
    alight_site site = {.place = ground_place(ground, *centre, layer->drift_sigma * ground->unit_m),
                        .radius_m = offer->radius_m,
                        .slope_deg = offer->slope_deg.value,
                        .slope_sigma_deg = offer->slope_deg.sigma,
                        .missing = (offer->fine ? 0U : ALIGHT_MISSING_RELIEF) |
                                   (hazards ? 0U : ALIGHT_MISSING_HAZARDS)};
    mind_search(now, *centre, &site);
    const mat3 ground_from_sheet =
        mat3_mul(ground->ground_from_now.rotation, view_now_from_sheet(now->view, layer).rotation);
    ground_outline(ground, *centre, mat3_apply(ground_from_sheet, offer->disc.plane), site.radius_m,
                   site.outline_px);
    return site;
}

/* The last choice, else a confirmed one, else the nearest. *why is a veto, if one was met. */
static int find_pad(const site_choice *choice, const outlook *now, const alight_track *pads,
                    const site_request *request, alight_why *why)
{
    const ground_frame *ground = now->ground;
    int best = -1;
    double best_cost = INFINITY;
    for (int i = 0; i < now->pads->count; i++) {
        const track *pad = &now->pads->tracks[i];
        const vec3 seen = rigid_apply(ground->now_from_ground, pad->point);
        const bool at_hand = (pad->shown && pad->score >= sure_score) ||
                             (pad->confirmed && (pads[i].unseen_s < pad_memory_s ||
                                                 lens_sees(&ground->optics, seen, 0.0)));
        if (choice->held ? pad->id != choice->id
                         : !at_hand || site_is_avoided(request, pad->point, now->limits))
            continue;
        const double cost =
            log(vec3_norm(seen)) - 10.0 * (pad->id == choice->id) - 100.0 * pad->confirmed;
        if (pads[i].veto != ALIGHT_WHY_NONE) {
            *why = pads[i].veto;
        } else if (cost < best_cost) {
            best = i;
            best_cost = cost;
        }
    }
    return best;
}

/* With no measured ground at a held point: its sheet was contradicted, or has expired. */
static alight_why why_held_fails(const site_choice *choice, const outlook *now, alight_why why)
{
    if (isnan(choice->point.x) || choice->on_pad)
        return ALIGHT_WHY_LOST;
    if (why != ALIGHT_WHY_NO_GROUND)
        return why;
    return has_sheet(choice, now->view) &&
                   view_trusts(now->view, &now->view->map->sheets[choice->slot])
               ? ALIGHT_WHY_OBSTACLE
               : ALIGHT_WHY_NO_PARALLAX;
}

/* A held point is first given its chance, and is not moved under a camera that is close. */
static double allowed_slack_m(site_choice *choice, const outlook *now)
{
    const double away_m = vec3_norm(vec3_sub(choice->point, ground_eye(now->ground)));
    const double fine_m = now->ground->optics.camera.fx_px * now->limits->max_obstacle_m /
                          (FINE_CELLS_PER_OBSTACLE * MESH_PITCH_PX);
    choice->near_s = choice->held && away_m < fine_m ? choice->near_s + now->ground->step_s : 0.0;
    return !choice->was_fine && choice->near_s > chance_s && away_m > 2.0 * now->limits->radius_m
               ? choice->slack_m
               : 0.0;
}

alight_why choice_make(site_choice *choice, const outlook *now, const alight_track *pads,
                       alight_why why_no_ground, int *last_id, alight_site *site)
{
    const site_request request = {choice->on_pad ? (vec3){NAN, NAN, NAN} : choice->point,
                                  choice->held, allowed_slack_m(choice, now), choice->avoided,
                                  min_int((int)choice->avoided_count, MAX_AVOIDED)};
    alight_why veto = ALIGHT_WHY_NONE;
    const int index = find_pad(choice, now, pads, &request, &veto);
    const track *pad = index < 0 ? NULL : &now->pads->tracks[index];
    site_offer offer = {.why = ALIGHT_WHY_NO_GROUND};
    vec3 centre = {0};
    if (now->view && !now->limits->pads_only && !(pad && pad->confirmed) &&
        !(choice->held && choice->on_pad))
        offer = site_find(now, &request);
    if (offer.why == ALIGHT_WHY_NONE)
        *site = describe_ground(now, &offer, &centre);

    /* A passing false pad must not draw the site away. Among photos there may be no second look. */
    if (pad && (offer.why != ALIGHT_WHY_NONE || !(now->ground->video || site->cleared))) {
        take_pad(choice, now, pad, &pads[index], site);
        return ALIGHT_WHY_NONE;
    }
    if (offer.why != ALIGHT_WHY_NONE) {
        const alight_why why = offer.why == ALIGHT_WHY_NO_GROUND ? why_no_ground : offer.why;
        if (veto != ALIGHT_WHY_NONE)
            return veto;
        return choice->held ? why_held_fails(choice, now, why) : why;
    }
    if (!(ground_distance(centre, request.last_centre) <
          same_point_share * now->limits->radius_m) &&
        !choice->held)
        choice->id = ++*last_id;
    /* A vehicle of half the landing radius then stays in the air over the first disc, and the
     * way from the old point lies in the new one. */
    if (!choice->held)
        choice->slack_m = fmin(offer.radius_m - 0.5 * now->limits->radius_m, now->limits->radius_m);
    choice->was_fine = offer.fine || (choice->held && choice->was_fine);
    site->id = choice->id;
    choice->on_pad = false;
    choice->point = centre;
    choice->lift_m = ground_lift(now->ground, centre);
    choice->slot = offer.slot;
    choice->serial = now->view->map->sheets[offer.slot].serial;
    choice->disc = offer.disc;
    return ALIGHT_WHY_NONE;
}

void choice_aim_at_pad(site_choice *choice, const track *pad)
{
    choice->id = pad->id;
    choice->on_pad = true;
    choice->point = pad->point;
    choice->lift_m = pad->lift_m;
    choice->serial = 0;
}

void choice_release(site_choice *choice, bool avoid)
{
    if (choice->held && avoid)
        choice->avoided[choice->avoided_count++ % MAX_AVOIDED] = choice->point;
    choice->held = false;
}
