/* Where the camera must be to see what the scanner needs. Heights are above the site. */
#ifndef ALIGHT_GUIDE_VANTAGE_H
#define ALIGHT_GUIDE_VANTAGE_H

#include "guide/memory.h"

#define VANTAGE_OVER_HEADS_M 6.0
#define VANTAGE_TILT_DEG 45.0 /* of a tilting camera that looks around */

/* Of one that looks for a flag: the picture then reaches to the horizon. */
double vantage_far_tilt_deg(const alight_guide *guide);

/* Whether people are searched for by turning on the spot, and not from high above. */
bool vantage_turns(const alight_guide *guide);

/* The height nearest to the one given from which people around the site can be ruled out. */
double vantage_survey_m(const alight_guide *guide, double height_m);

/* How far from the site a camera that looks down must go to show all of that ground, and more_m
 * beyond, as long as the site stays in view. */
double vantage_survey_orbit_m(const alight_guide *guide, double more_m);

/* The highest from which small obstacles show. */
double vantage_relief_m(const alight_guide *guide);

/* The lowest look at a pad that is not proven. */
double vantage_pad_m(const alight_guide *guide);

/* From the site to where the vehicle comes down on it: straight above, unless the camera is fixed
 * and looks ahead. */
vec2 vantage_glide_m(const alight_guide *guide, double height_m);

/* From the vehicle to that place. */
vec2 vantage_error_m(const alight_guide *guide);

/* How far from the site's axis the vehicle may stray below the level that it travels at. */
double vantage_room_m(const alight_guide *guide);

/* How far from its way down the vehicle may be, and still sink. */
double vantage_funnel_m(const alight_guide *guide);

/* How far short of the flag the ground at its foot is in the middle of the picture. */
double vantage_flag_m(const alight_guide *guide);

#endif
