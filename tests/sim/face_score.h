/* Scores the scanner's slopes on the roof faces of one flight.
 *
 * A face is owed an answer once two frames show it with room for a disc 24 pixels wide. Its answer
 * in a frame is the surface that the mask puts on most of it, if that covers half of what is
 * measured there or lies on the face, as the sectors of a cone do. Of those answers the one with
 * the least stated deviation stands. A face without one is a miss. */
#ifndef ALIGHT_SIM_FACE_SCORE_H
#define ALIGHT_SIM_FACE_SCORE_H

#include <alight/alight.h>

#include <glib.h>

typedef struct {
    int wide_frames;
    double widest_px, true_deg;
    double slope_deg, sigma_deg; /* infinite without an answer */
    int frame;                   /* of the answer */
} face_score;

typedef struct {
    int index, width_px, height_px;
    const int32_t *faces;    /* each pixel's face, or -1 */
    const float *slopes_deg; /* each pixel's true slope */
} face_truth;

/* From a face's number to its face_score. */
GHashTable *face_scores_new(void);

void face_scores_add(GHashTable *scores, const face_truth *truth, const alight_scanner *scanner,
                     const alight_result *result);

static inline bool face_is_owed(const face_score *face)
{
    return face->wide_frames >= 2;
}

#endif
