#include "train/loop/schedule.h"

#include <glib.h>
#include <math.h>

double schedule_rate(const train_settings *settings, double done, double stride)
{
    if (done < settings->warmup)
        return settings->rate * fmin((done + stride) / settings->warmup, 1);
    if (g_str_equal(settings->schedule, "constant"))
        return settings->rate;
    const double fallen = (done - settings->warmup) / (1 - settings->warmup);
    const double height =
        g_str_equal(settings->schedule, "linear") ? 1 - fallen : (1 + cos(M_PI * fallen)) / 2;
    return settings->rate * (settings->final_rate + (1 - settings->final_rate) * height);
}

double schedule_average(const train_settings *settings, int64_t step)
{
    return fmin(settings->average, (double)(step - 1) / (double)(step + 9));
}

void budget_pace(time_budget *budget, int64_t step, double step_s)
{
    /* The first steps choose kernels and allocate, and so say little. */
    enum { WARM_STEPS = 2, REMEMBERED_STEPS = 20 };
    if (step <= WARM_STEPS)
        return;
    budget->pace_s += (step_s - budget->pace_s) / (double)MIN(step - WARM_STEPS, REMEMBERED_STEPS);
    if (budget->first_pace_s == 0 && step >= WARM_STEPS + REMEMBERED_STEPS / 2)
        budget->first_pace_s = budget->pace_s;
}

double budget_reserve_s(const time_budget *budget)
{
    const double margin = 1.15, most_slowing = 4;
    const double slowing = budget->first_pace_s > 0 ? budget->pace_s / budget->first_pace_s : 1;
    return margin * (budget->delivery_s * CLAMP(slowing, 1, most_slowing) + budget->validation_s +
                     budget->checkpoint_s);
}

void budget_spend(time_budget *budget, double spent_s, double limit_s)
{
    const double passed_s = spent_s - budget->spent_s;
    const double left_s = limit_s - budget_reserve_s(budget) - spent_s;
    budget->spent_s = spent_s;
    if (limit_s <= 0)
        return;
    if (left_s > budget->pace_s)
        budget->share += (1 - budget->share) * passed_s / (passed_s + left_s);
    else
        budget->share = 1;
}
