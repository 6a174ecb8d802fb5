#include "fuzz.h"
#include "mission/replay.h"

static void on_event(G_GNUC_UNUSED void *context, const json_t *event)
{
    REQUIRE(json_is_string(json_object_get(event, "event")));
}

alight_status fuzz_one(byte_span input, alight_error *error)
{
    replay_result result;
    const alight_status status =
        replay_log(fuzz_put("a.jsonl", input), on_event, NULL, &result, error);
    REQUIRE(status || (result.steps > 0 && result.differing_steps <= result.steps));
    json_decref(result.differences);
    return status;
}
