#include "landing.h"

trial_setup landing_small_camera(int case_number, double height_m)
{
    trial_setup setup = tally_setup(case_number, height_m);
    setup.camera = setup.lens = optics_pinhole(320, 240, 70);
    return setup;
}

trial_leg landing_at_rate(trial_leg leg, int frames_per_s)
{
    leg.frames = (int)lround(frames_per_s * leg.seconds);
    return leg;
}

script *landing_low_over_a_held_pad(int case_number)
{
    trial_setup setup = landing_small_camera(case_number, 3);
    setup.start.yaw_deg = 0;
    setup.start.north_m = -1;
    script *play = script_open(tally_ground(&setup, 0), setup);
    play->actors[0] = (actor){"pad", STAY, 1, .score = 0.9};
    assert_true(alight_scanner_hold_site(play->run.scanner,
                                         script_fly(play, script_leg(1, (xyz){2, 0, 0}))->site.id));
    script_fly(play, script_leg(1, (xyz){-1, 0, 0}));
    return play;
}
