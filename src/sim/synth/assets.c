#include "sim/synth/assets.h"

#include "dataset/paths.h"
#include "input/calibration.h"
#include "input/still.h"
#include "sim/targets/model.h"

/* Together they take at most 360 MB. */
enum { MAX_PHOTOS = 1024, MANY_PHOTOS = 64 };

static alight_status digest_file(GChecksum *digest, const char *path, alight_error *error)
{
    byte_span bytes;
    g_autoptr(GMappedFile) file = file_map(path, 1000, &bytes, error);
    if (!file)
        return file_blame(path, error);
    g_checksum_update(digest, bytes.data, (gssize)bytes.size);
    return ALIGHT_OK;
}

static alight_status load_photos(GPtrArray *photos, const char *folder, GChecksum *digest,
                                 alight_error *error)
{
    g_autoptr(GPtrArray) names = path_list_tree(folder, error);
    if (!names)
        return ALIGHT_BAD_INPUT;
    for (guint i = names->len; i-- > 0;)
        if (!still_has_extension(names->pdata[i]))
            g_ptr_array_remove_index(names, i);
    if (names->len == 0 || names->len > MAX_PHOTOS)
        return REFUSE(error,
                      "%s: holds %u photos; give --textures a folder of 1 to %d JPEG, PNG or "
                      "TIFF files",
                      folder, names->len, MAX_PHOTOS);
    const int side = names->len <= MANY_PHOTOS ? 1024 : names->len <= 4 * MANY_PHOTOS ? 512 : 256;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        sim_texture *photo =
            digest_file(digest, path, error) ? NULL : texture_load(path, side, error);
        if (!photo)
            return ALIGHT_BAD_INPUT;
        g_ptr_array_add(photos, photo);
    }
    return ALIGHT_OK;
}

static alight_status load_camera(synth_assets *assets, synth_options *options, bool size_given,
                                 alight_error *error)
{
    alight_camera calibration;
    if (calibration_read(options->camera_path, &calibration, error))
        return ALIGHT_BAD_INPUT;
    if (!size_given) {
        options->width_px = calibration.width_px;
        options->height_px = calibration.height_px;
    }
    if (max_int(options->width_px, options->height_px) > SYNTH_MAX_SIDE_PX)
        return REFUSE(error, "%s: its picture is over %d pixels long; give a smaller --size",
                      options->camera_path, SYNTH_MAX_SIDE_PX);
    if (calibration_fit(&calibration, options->width_px, options->height_px, &assets->camera,
                        error))
        return file_blame(options->camera_path, error);
    return ALIGHT_OK;
}

alight_status assets_load(synth_assets *assets, synth_options *options, bool size_given,
                          alight_error *error)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    assets->photos = g_ptr_array_new();
    if (options->photo_folder && load_photos(assets->photos, options->photo_folder, digest, error))
        return ALIGHT_BAD_INPUT;
    for (const char *const *model = options->models; model && *model; model++) {
        g_autofree char *path = model_path(*model), *request = g_path_get_basename(*model);
        g_checksum_update(digest, (const guchar *)request, -1);
        if (digest_file(digest, path, error))
            return ALIGHT_BAD_INPUT;
    }
    if (options->camera_path && (load_camera(assets, options, size_given, error) ||
                                 digest_file(digest, options->camera_path, error)))
        return ALIGHT_BAD_INPUT;
    assets->digest = g_strdup(g_checksum_get_string(digest));
    return ALIGHT_OK;
}

void assets_clear(synth_assets *assets)
{
    if (assets->photos) {
        for (guint i = 0; i < assets->photos->len; i++)
            texture_free(assets->photos->pdata[i]);
        g_ptr_array_unref(assets->photos);
    }
    g_free(assets->digest);
    *assets = (synth_assets){0};
}
