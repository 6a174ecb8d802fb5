/* COCO results, frames or a table, held against one truth. */
#include "evaluate/eval/predictions.h"
#include "fuzz.h"

static const char labels[] =
    "{\"categories\":[{\"id\":1,\"name\":\"surface\"},{\"id\":2,\"name\":\"person\"}],"
    "\"images\":[{\"id\":1,\"file_name\":\"a.jpg\",\"width\":640,\"height\":480,\"height_m\":20},"
    "{\"id\":\"b\",\"file_name\":\"b.jpg\",\"width\":640,\"height\":480,\"height_m\":30}],"
    "\"annotations\":[{\"image_id\":1,\"category_id\":1,\"bbox\":[10,20,30,40],\"slope_deg\":5},"
    "{\"image_id\":\"b\",\"category_id\":2,\"bbox\":[100,200,10,20]}]}";

alight_status fuzz_one(byte_span input, alight_error *error)
{
    const dataset_read_options options = {.without_pictures = true, .for_scoring = true};
    ground_truth truth;
    dataset_notes notes = {0};
    REQUIRE(truth_read(fuzz_put("truth.json", fuzz_text(labels)), options, NULL, &truth, &notes,
                       error) == ALIGHT_OK);
    answer_set answers = answers_create(&truth);
    const alight_status status =
        predictions_read(fuzz_put("said", input), &truth, &options, 1, &answers, &notes, error);
    for (int i = 0; status == ALIGHT_OK && i < answers.found_count; i++) {
        const found_box *found = &answers.found[i];
        REQUIRE(found->picture >= 0 && found->picture < truth.set->image_count);
        REQUIRE(found->class_index >= 0 && found->class_index < truth.set->class_count);
        REQUIRE(isfinite(found->score) && found->box.width_px >= 0 && found->box.height_px >= 0);
    }
    answers_clear(&answers);
    truth_clear(&truth);
    notes_clear(&notes);
    return status;
}
