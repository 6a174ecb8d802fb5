#include "evaluate/sweep/gallery.h"

#include "report/page/photo.h"

typedef struct {
    page *sheet;
    const sweep_results *results;
    sweep_camera *camera;
    int model;
} easel;

static int compare_frames(const void *frame, const void *box)
{
    return *(const int *)frame - ((const found_box *)box)->picture;
}

/* The index of the frame's best detection, after which its others follow; past the end if none. */
static guint first_found(const GArray *found, int frame)
{
    const found_box *all = (const found_box *)found->data;
    const found_box *box =
        found->len ? bsearch(&frame, all, found->len, sizeof *all, compare_frames) : NULL;
    while (box && box > all && box[-1].picture == frame)
        box--;
    return box ? (guint)(box - all) : found->len;
}

static bool is_shown(const model_results *own, guint index, int frame)
{
    const found_box *found =
        index < own->found->len ? &g_array_index(own->found, found_box, index) : NULL;
    return found && found->picture == frame && found->score >= own->threshold;
}

static char *view_text(const sweep_results *results, int frame)
{
    static const facet_list all = {ORBIT_AXES,
                                   {ORBIT_CHARACTER, ORBIT_POSE, ORBIT_SUN_DEG, ORBIT_HEIGHT_M,
                                    ORBIT_RADIUS_M, ORBIT_BEARING_DEG}};
    const sweep_shot shot = results->plan->shots[frame];
    g_autofree char *label = facets_label(results->plan, &all, shot.view);
    return g_strdup_printf("Frame %d: %s%s.", frame, label,
                           shot.empty ? ", without the person" : "");
}

static alight_status add_picture(const easel *work, int frame, alight_box focus, const char *title,
                                 alight_error *error)
{
    enum { MAX_SHOWN = 8 };
    const model_results *own = &work->results->models[work->model];
    sweep_picture picture;
    const alight_status status = camera_shoot(work->camera, frame, &picture, error);
    if (status)
        return status;
    photo_box boxes[1 + MAX_SHOWN] = {{picture.person, PHOTO_MISS, NULL}};
    char scores[1 + MAX_SHOWN][8];
    int count = picture.has_person;
    for (guint i = first_found(own->found, frame); is_shown(own, i, frame) && count <= MAX_SHOWN;
         i++) {
        const found_box *found = &g_array_index(own->found, found_box, i);

        const bool is_false = boxes_is_false(own->matches, (int)i);
        if (!is_false)
            boxes[0].role = PHOTO_TRUTH;
        g_snprintf(scores[count], sizeof scores[count], "%.2f", found->score);
        boxes[count] = (photo_box){found->box, is_false ? PHOTO_FALSE : PHOTO_HIT, scores[count]};
        count++;
    }
    g_autofree char *note = view_text(work->results, frame);
    page_photo(work->sheet, &(photo){title, note, picture.image, focus, boxes, count});
    return ALIGHT_OK;
}

static double best_overlap(const model_results *own, const true_box *truth)
{
    double best = 0;
    for (guint i = first_found(own->found, truth->picture); is_shown(own, i, truth->picture); i++)
        best = fmax(
            best, boxes_overlap(&g_array_index(own->found, found_box, i).box, &truth->box, false));
    return best;
}

static alight_status add_miss(const easel *work, int index, alight_error *error)
{
    const model_results *own = &work->results->models[work->model];
    const true_box *truth = &g_array_index(work->results->truths, true_box, index);
    const frame_facts *facts = &work->results->frames[truth->picture];
    const int finder = boxes_finder_of(own->matches, index);
    g_autoptr(GString) title = g_string_new(NULL);
    g_string_printf(title, "%.0f px, %s: ", facts->span_px, region_names[facts->region]);
    const double overlap = best_overlap(own, truth);
    if (finder < 0 && overlap > 0)
        g_string_append_printf(title, "poor box, IoU %.2f", floor(100 * overlap) / 100);
    else if (finder < 0)
        g_string_append(title, "not found");
    else
        g_string_append_printf(title, "scored only %.3f",
                               g_array_index(own->found, found_box, finder).score);
    return add_picture(work, truth->picture, truth->box, title->str, error);
}

static alight_status add_model(const easel *work, const sweep_findings *findings,
                               alight_error *error)
{
    const model_findings *worst = &findings->models[work->model];
    const sweep_score *all = breakdown_at(&findings->splits[BY_NOTHING], work->model, 0);
    const model_results *own = &work->results->models[work->model];
    alight_status status = ALIGHT_OK;
    page_subsection(work->sheet, "%s", own->name);
    if (worst->miss_count == 0)
        page_text(work->sheet, "%s",
                  all->hits == all->people ? "It missed no one."
                                           : "Those that it missed are too small to show.");
    page_begin_grid(work->sheet, 3);
    for (int i = 0; i < worst->miss_count && status == ALIGHT_OK; i++)
        status = add_miss(work, worst->misses[i], error);
    page_end(work->sheet);
    if (worst->false_alarm_count == 0)
        return status;
    page_begin_fold(work->sheet, "Its surest false alarms");
    page_begin_grid(work->sheet, 3);
    for (int i = 0; i < worst->false_alarm_count && status == ALIGHT_OK; i++) {
        const found_box *found = &g_array_index(own->found, found_box, worst->false_alarms[i]);
        g_autofree char *title = g_strdup_printf("False, and scored %.2f", found->score);
        status = add_picture(work, found->picture, found->box, title, error);
    }
    page_end(work->sheet);
    page_end(work->sheet);
    return status;
}

alight_status gallery_add(page *sheet, const sweep_findings *findings, sweep_camera *camera,
                          alight_error *error)
{
    alight_status status = ALIGHT_OK;
    page_section(sheet, "Worst misses");
    page_text(sheet,
              "The largest people that each model missed at its threshold, with no more than "
              "one for a pose and region.");
    for (int model = 0; model < findings->results->model_count && status == ALIGHT_OK; model++)
        status = add_model(&(easel){sheet, findings->results, camera, model}, findings, error);
    return status;
}
