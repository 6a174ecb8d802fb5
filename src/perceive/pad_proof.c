/* From afar, a model's word is all there is. Close up a pad must show an H, or else a model that
 * can tell must be sure of it. An H that shows sooner confirms a pad that the model doubts. */
#include "perceive/pad_proof.h"

#include "perceive/pad_letter.h"

static const double sure_score = 0.8;
static const double memory_s = 1.0, glimpse_px = 20.0;
static const double refuting_px = 1.5 * ALIGHT_CLOSE_PAD_PX; /* a worn H may need this many */
static const double proving_belief = 0.4, refuting_belief = 0.1;

enum { LASTING_LOOKS = 3 }; /* an H that was seen so often stays one, under any shadow */

static void look_closely(pad_proof *proof, const sighting *found, const level_view *view,
                         const ground_frame *ground)
{
    const alight_camera *camera = &view->optics->camera;
    const alight_box box = found->object.box;
    const double zoom = (double)view->picture->width_px / camera->width_px;
    const double span_px = fmax(box.width_px, box.height_px) * zoom;
    const bool like_h =
        span_px >= glimpse_px && pad_letter_is_h(view, patch_of_sighting(view, found));
    proof->h_glimpses += like_h;
    if (span_px < ALIGHT_CLOSE_PAD_PX)
        return;
    const bool convincing = like_h || (!found->needs_letter && found->object.score >= sure_score);
    /* One that is cut off or foreshortened may fail for that. */
    if (!convincing && (sighting_is_cut(found, camera) ||
                        fmin(box.width_px, box.height_px) * zoom < ALIGHT_CLOSE_PAD_PX))
        return;
    proof->h_looks += like_h;
    proof->looks++;
    proof->looked_s += span_px >= refuting_px ? fmin(ground->step_s, 0.5 * memory_s) : 0.0;
    proof->belief += (convincing - proof->belief) *
                     fmax(1.0 / proof->looks, fmin(ground->step_s / memory_s, 0.5));
    proof->proven =
        proof->h_looks >= LASTING_LOOKS || (proof->looks >= 2 && proof->belief >= proving_belief);
    proof->refuted =
        !proof->proven && proof->looked_s >= memory_s && proof->belief < refuting_belief;
}

void pad_proof_update(track_book *pads, const level_view *view, const ground_frame *ground)
{
    for (track *pad = pads->tracks; pad < pads->tracks + pads->count; pad++) {
        if (pad->shown && pad->proof.h_looks < LASTING_LOOKS)
            look_closely(&pad->proof, pad->shown, view, ground);
        pad->confirmed |= pad->proof.h_glimpses >= LASTING_LOOKS;
    }
}
