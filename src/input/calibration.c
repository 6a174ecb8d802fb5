#include "input/calibration.h"

#include "geometry/camera.h"
#include "input/numbers.h"
#include "input/xml.h"
#include "input/yaml_text.h"
#include <string.h>

typedef enum { WIDTH, HEIGHT, SIZE, MATRIX, DISTORTION, FISHEYE, MODEL, FIELD_COUNT } field;

/* The text under each top-level key that matters, or NULL. */
typedef struct {
    GString *text[FIELD_COUNT];
} fields;

/* FIELD_COUNT for a key that does not matter. Case and underscores vary from writer to writer. */
static field field_named(const char *key)
{
    static const char *const names[FIELD_COUNT] = {
        [WIDTH] = " imagewidth width ",
        [HEIGHT] = " imageheight height ",
        [SIZE] = " imagesize resolution cameraresolution ",
        [MATRIX] = " cameramatrix k intrinsicmatrix mtx ",
        [DISTORTION] = " distortioncoefficients distcoeffs distcoeff distortioncoeffs d dist ",
        [FISHEYE] = " fisheyemodel ",
        [MODEL] = " distortionmodel "};
    g_autoptr(GString) word = g_string_new(" ");
    for (; *key; key++)
        if (g_ascii_isalnum(*key))
            g_string_append_c(word, g_ascii_tolower(*key));
    g_string_append_c(word, ' ');
    field found = WIDTH;
    while (found < FIELD_COUNT && !strstr(names[found], word->str))
        found++;
    return found;
}

static void append(fields *found, field which, const char *text)
{
    if (which == FIELD_COUNT)
        return;
    if (!found->text[which])
        found->text[which] = g_string_new(NULL);
    g_string_append_printf(found->text[which], "%s ", text ? text : "");
}

/* A value is a scalar, nested lists of them, or a matrix: a mapping with them under "data". */
static alight_status parse_yaml(char *text, fields *found, alight_error *error)
{
    if (g_str_has_prefix(text, "%YAML")) /* OpenCV's "%YAML:1.0" is not YAML */
        *text = '#';
    if (yaml_text_check(text, error))
        return ALIGHT_BAD_INPUT;
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    field current = FIELD_COUNT;
    int mappings = 0, lists = 0;
    bool at_key = true, in_data = false;
    alight_status status = ALIGHT_OK;
    for (yaml_event_type_t type = YAML_NO_EVENT; type != YAML_STREAM_END_EVENT;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            status =
                REFUSE(error, "line %zu is not YAML (%s); give a ROS or OpenCV calibration file",
                       parser.problem_mark.line + 1, parser.problem);
            break;
        }
        type = event.type;
        const char *scalar = type == YAML_SCALAR_EVENT ? (char *)event.data.scalar.value : NULL;
        const bool is_key = scalar && at_key && lists == 0;
        if (is_key && mappings == 1)
            current = field_named(scalar);
        if (is_key)
            in_data = mappings == 1 || g_ascii_strcasecmp(scalar, "data") == 0;
        if (in_data)
            append(found, current, is_key ? NULL : scalar);
        mappings += (type == YAML_MAPPING_START_EVENT) - (type == YAML_MAPPING_END_EVENT);
        lists += (type == YAML_SEQUENCE_START_EVENT) - (type == YAML_SEQUENCE_END_EVENT);
        at_key = !is_key;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return status;
}

static alight_status parse_xml(const char *text, fields *found, alight_error *error)
{
    xmlDoc *document = xml_parse((byte_span){(const uint8_t *)text, strlen(text)}, 0);
    if (!document)
        return REFUSE(
            error, "is not well-formed XML of up to 256 levels; give the file as OpenCV wrote it");
    for (xmlNode *key = xmlFirstElementChild(xmlDocGetRootElement(document)); key;
         key = xmlNextElementSibling(key)) {
        const xmlNode *value = key;
        for (xmlNode *part = xmlFirstElementChild(key); part; part = xmlNextElementSibling(part))
            if (g_str_equal(part->name, "data"))
                value = part;
        append(found, field_named((const char *)key->name), xml_text(value->children));
    }
    xmlFreeDoc(document);
    return ALIGHT_OK;
}

/* How many numbers a field has; -1 if it is absent, has too many, or has anything else. */
static int numbers_of(const fields *found, field which, double *out, int capacity)
{
    if (!found->text[which])
        return -1;
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    text_numbers(found->text[which]->str, numbers);
    for (int i = 0; i < (int)numbers->len; i++) {
        if (i == capacity || isnan(g_array_index(numbers, double, i)))
            return -1;
        out[i] = g_array_index(numbers, double, i);
    }
    return (int)numbers->len;
}

static bool is_side(double length_px)
{
    return length_px >= 1.0 && length_px <= 1e6 && length_px == floor(length_px);
}

static alight_status read_pinhole(const fields *found, alight_camera *camera, alight_error *error)
{
    double k[9] = {0}, size[2] = {0};
    if (numbers_of(found, MATRIX, k, 9) != 9)
        return REFUSE(error, "has no camera_matrix of 9 finite numbers; give a ROS or OpenCV "
                             "calibration file");
    if (k[3] != 0.0 || k[6] != 0.0 || k[7] != 0.0 || k[8] != 1.0 || fabs(k[1]) > 1e-3 * fabs(k[0]))
        return REFUSE(error, "camera_matrix is skewed or transposed; write it as "
                             "[fx, 0, cx, 0, fy, cy, 0, 0, 1]");
    const bool sized =
        (numbers_of(found, WIDTH, size, 1) == 1 && numbers_of(found, HEIGHT, size + 1, 1) == 1) ||
        numbers_of(found, SIZE, size, 2) == 2;
    if (!sized || !is_side(size[0]) || !is_side(size[1]))
        return REFUSE(error, "does not say which picture size it is for; give image_width and "
                             "image_height once each, in whole pixels");
    *camera = (alight_camera){.width_px = (int)size[0],
                              .height_px = (int)size[1],
                              .fx_px = k[0],
                              .fy_px = k[4],
                              .cx_px = k[2],
                              .cy_px = k[5],
                              .calibrated = true};
    return ALIGHT_OK;
}

static alight_status read_distortion(const fields *found, alight_camera *camera,
                                     alight_error *error)
{
    static const char *const radial[] = {"plumb_bob", "rational_polynomial", "radtan", "", NULL};
    static const char *const fisheye[] = {"equidistant", "fisheye", NULL};
    g_autofree char *model =
        g_strstrip(g_ascii_strdown(found->text[MODEL] ? found->text[MODEL]->str : "", -1));
    if (!g_strv_contains(radial, model) && !g_strv_contains(fisheye, model))
        return REFUSE(error,
                      "distortion_model is \"%.40s\"; calibrate as plumb_bob, rational_polynomial "
                      "or equidistant",
                      model);
    double k[14] = {0}, flag = 0.0;
    const bool flagged = numbers_of(found, FISHEYE, &flag, 1) == 1;
    const bool is_fisheye = flag != 0.0 || g_strv_contains(fisheye, model);
    const int count = numbers_of(found, DISTORTION, k, 14);
    if (count != 0 && count != 4 && count != 5 && count != 8 && count != 12 && count != 14)
        return REFUSE(error,
                      "has no distortion_coefficients of 4, 5 or 8 finite numbers; add them, "
                      "as zeros if the lens has none");
    if (count == 4 && !*model && !flagged && (k[0] != 0 || k[1] != 0 || k[2] != 0 || k[3] != 0))
        return REFUSE(error, "four distortion coefficients fit two lens models; add "
                             "distortion_model: plumb_bob, or equidistant for a fisheye");
    const int used = is_fisheye ? 4 : 8;
    for (int i = used; i < count; i++)
        if (k[i] != 0.0)
            return REFUSE(error, "has %d distortion coefficients; calibrate with at most %d", count,
                          used);
    camera->lens_model = is_fisheye ? ALIGHT_LENS_FISHEYE : ALIGHT_LENS_RADIAL_TANGENTIAL;
    memcpy(camera->distortion, k, sizeof camera->distortion);
    return ALIGHT_OK;
}

alight_status calibration_read(const char *path, alight_camera *camera, alight_error *error)
{
    g_autofree char *text = file_text(path, 16, error);
    if (!text)
        return file_blame(path, error);
    fields found = {0};
    char *start = text + strspn(text, " \t\n");
    const bool refused =
        (*start == '<' ? parse_xml(start, &found, error)
                       : parse_yaml(*start == '%' ? start : text, &found, error)) ||
        read_pinhole(&found, camera, error) || read_distortion(&found, camera, error) ||
        camera_check(camera, error);
    for (int i = 0; i < FIELD_COUNT; i++)
        if (found.text[i])
            g_string_free(found.text[i], TRUE);
    return refused ? file_blame(path, error) : ALIGHT_OK;
}

alight_status calibration_fit(const alight_camera *calibration, int width_px, int height_px,
                              alight_camera *camera, alight_error *error)
{
    if (!camera_same_aspect(calibration->width_px, calibration->height_px, width_px, height_px))
        return REFUSE(error,
                      "is %dx%d, but the calibration is for %dx%d, another aspect ratio; calibrate "
                      "the camera in this mode, or give --fov DEG instead",
                      width_px, height_px, calibration->width_px, calibration->height_px);
    *camera = camera_resized(calibration, width_px, height_px);
    return ALIGHT_OK;
}
