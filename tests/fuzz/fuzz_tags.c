/* An XMP packet on one line, and then an EXIF block. Accepted is what gives a lens. */
#include "input/tags.h"
#include "readings.h"

alight_status fuzz_one(byte_span input, alight_error *error)
{
    const char *xmp = fuzz_take_line(&input);
    photo_tags tags = tags_unknown();
    tags_read_exif(&tags, input);
    tags_read_xmp(&tags, fuzz_text(xmp));
    REQUIRE(tags.orientation >= 0 && tags.orientation <= 8);
    flight_frame flight = flight_begin();
    require_usable(&flight, &tags.pose);
    alight_camera camera;
    return tags_camera(&tags, 4000, 3000, &camera, error);
}
