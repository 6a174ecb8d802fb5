#include "input/numbers.h"
#include "input/tags.h"
#include "input/xml.h"

#include <string.h>

/* Keys are "vendor:name" in lower case. A prefix is the writer's choice, so the vendor is found in
 * the namespace's address. */
static void keep(GHashTable *properties, const xmlNs *space, const xmlChar *name, const char *value)
{
    static const struct {
        const char *address, *vendor;
    } vendors[] = {{"drone-dji", "dji"}, {"sensefly.com/sensefly", "sensefly"}};
    if (!space || !space->href || !value)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(vendors); i++)
        if (strstr((const char *)space->href, vendors[i].address)) {
            g_autofree char *key = g_strconcat(vendors[i].vendor, ":", name, NULL);
            g_hash_table_insert(properties, g_ascii_strdown(key, -1), g_strdup(value));
        }
}

static double number(GHashTable *properties, const char *key)
{
    const double value = text_number(g_hash_table_lookup(properties, key));
    return fabs(value) < 1e5 ? value : NAN;
}

/* "date;fx,fy,cx,cy,k1,k2,p1,p2,k3", with k4 to k6 after them in DewarpDataK6. */
static void read_dewarp(const char *text, photo_tags *tags)
{
    if (!text)
        return;
    const char *date_end = strrchr(text, ';');
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    text_numbers(date_end ? date_end + 1 : text, numbers);
    if (numbers->len != 9 && numbers->len != DEWARP_NUMBERS)
        return;
    for (guint i = 0; i < DEWARP_NUMBERS; i++)
        tags->dewarp[i] = i < numbers->len ? g_array_index(numbers, double, i) : 0.0;
}

static void read_dji_lens(GHashTable *properties, photo_tags *tags)
{
    tags->design_focal_px = number(properties, "dji:calibratedfocallength");
    tags->design_centre_x_px = number(properties, "dji:calibratedopticalcenterx");
    tags->design_centre_y_px = number(properties, "dji:calibratedopticalcentery");
    tags->dewarped = number(properties, "dji:dewarpflag") == 1.0;
    read_dewarp(g_hash_table_lookup(properties, "dji:dewarpdata"), tags);
    read_dewarp(g_hash_table_lookup(properties, "dji:dewarpdatak6"), tags);
}

static void read_dji_pose(GHashTable *properties, reading *pose)
{
    double *of = pose->of;
    if (isnan(of[LAT_DEG])) /* some models misspell the longitude; fmax takes the one present */
        reading_set_fix(
            pose, number(properties, "dji:gpslatitude"),
            fmax(number(properties, "dji:gpslongitude"), number(properties, "dji:gpslongtitude")));
    of[RELATIVE_ALT_M] = number(properties, "dji:relativealtitude");
    of[RELATIVE_ALT_SIGMA_M] = BAROMETER_SIGMA_M;

    /* 32 to 49 is a floating solution and 50 a fixed one. The receiver's own deviations leave out
     * the timing of the shutter. */
    const double rtk = number(properties, "dji:rtkflag");
    if (rtk >= 32.0 && rtk <= 50.0) {
        const double least_m = rtk == 50.0 ? 0.05 : 0.4;
        of[HORIZONTAL_SIGMA_M] = fmax(least_m, fmax(number(properties, "dji:rtkstdlat"),
                                                    number(properties, "dji:rtkstdlon")));
        of[ABSOLUTE_ALT_SIGMA_M] = fmax(least_m, number(properties, "dji:rtkstdhgt"));
    } else if (!isnan(rtk)) {
        of[ABSOLUTE_ALT_SIGMA_M] = GPS_ALT_SIGMA_M;
    }
    reading_set_gimbal(pose, (euler_angles){number(properties, "dji:gimbalrolldegree"),
                                            number(properties, "dji:gimbalpitchdegree"),
                                            number(properties, "dji:gimbalyawdegree")});
}

/* Pix4D's Camera:Roll and Camera:Pitch are not read: makers fill them in degrees or radians, from
 * the nadir or the horizon. */
static void read_sensefly_pose(GHashTable *properties, reading *pose)
{
    const euler_angles body = {number(properties, "sensefly:rollangle"),
                               number(properties, "sensefly:pitchangle"),
                               number(properties, "sensefly:heading")};
    if (!(fabs(body.roll_deg) <= 90.0 && fabs(body.pitch_deg) <= 90.0) ||
        (body.roll_deg == 0.0 && body.pitch_deg == 0.0))
        return;
    pose->of[ROLL_DEG] = body.roll_deg;
    pose->of[PITCH_DEG] = body.pitch_deg;
    pose->of[YAW_DEG] = body.yaw_deg;
    pose->of[TILT_SIGMA_DEG] = AIRFRAME_SIGMA_DEG;
    pose->of[YAW_SIGMA_DEG] = 3.0 * AIRFRAME_SIGMA_DEG;
}

void tags_read_xmp(photo_tags *tags, byte_span packet)
{
    enum { MAX_BYTES = 4000000 }; /* an editor's history may follow the camera's fields */
    packet.size = MIN(packet.size, MAX_BYTES);
    xmlDoc *document = packet.size ? xml_parse(packet, XML_PARSE_RECOVER) : NULL;
    if (!document)
        return;
    g_autoptr(GHashTable) properties =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (const xmlNode *node = xmlDocGetRootElement(document); node; node = xml_next(node)) {
        if (node->type != XML_ELEMENT_NODE)
            continue;
        keep(properties, node->ns, node->name, xml_text(node->children));
        for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
            keep(properties, attribute->ns, attribute->name, xml_text(attribute->children));
    }
    xmlFreeDoc(document);

    read_dji_lens(properties, tags);
    read_dji_pose(properties, &tags->pose);
    read_sensefly_pose(properties, &tags->pose);
}
