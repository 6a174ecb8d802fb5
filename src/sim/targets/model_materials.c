#include "input/still.h"
#include "sim/targets/model_read.h"

#include <assimp/GltfMaterial.h>
#include <assimp/material.h>
#include <assimp/scene.h>
#include <png.h>

enum { KEPT_SIDE_PX = 1024, MAX_SIDE_PX = 8192 };

/* Not read as a photo is: a texture may be one pixel wide, and has holes. */
static sim_texture *png_texture(byte_span file, alight_error *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, file.data, file.size)) {
        still_damaged("PNG", image.message, error);
        return NULL;
    }
    if (MAX(image.width, image.height) > MAX_SIDE_PX) {
        REFUSE(error, "it is over %d pixels on a side; shrink it", MAX_SIDE_PX);
        png_image_free(&image);
        return NULL;
    }
    image.format = PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    const size_t stride_bytes = 4 * (size_t)image.width;
    g_autofree uint8_t *pixels = g_malloc(stride_bytes * image.height);
    if (png_image_finish_read(&image, NULL, pixels, 0, NULL))
        return texture_from_srgb(pixels, (int)image.width, (int)image.height, stride_bytes, 4,
                                 KEPT_SIDE_PX);
    still_damaged("PNG", image.message, error);
    return NULL;
}

static bool is_png(byte_span file)
{
    return file.size >= 8 && png_sig_cmp(file.data, 0, 8) == 0;
}

static bool is_jpeg(byte_span file)
{
    return file.size >= 2 && file.data[0] == 0xff && file.data[1] == 0xd8;
}

static sim_texture *decode(byte_span file, alight_error *error)
{
    if (is_png(file))
        return png_texture(file, error);
    picture decoded = {0};
    sim_texture *texture = NULL;
    const alight_image *image = &decoded.colour.image;
    if (!is_jpeg(file))
        REFUSE(error, "not a PNG or JPEG file; save it as one");
    else if (still_jpeg_decode(file, true, &decoded, error) == ALIGHT_OK)
        texture = texture_from_srgb(image->pixels, image->width_px, image->height_px,
                                    image->stride_bytes, 3, KEPT_SIDE_PX);
    picture_clear(&decoded);
    return texture;
}

/* As written, or failing that beside the model: exporters often keep another machine's path. */
static char *linked_path(const model_source *source, const char *link)
{

    g_autofree char *name = source->is_obj ? NULL : g_uri_unescape_string(link, NULL);
    if (!name)
        name = g_strdelimit(g_strdup(link), "\\", '/');
    g_autofree char *written = g_canonicalize_filename(name, source->folder);
    if (g_file_test(written, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&written);
    g_autofree char *base = g_path_get_basename(name);
    return g_build_filename(source->folder, base, NULL);
}

static alight_status read_texture(sim_scene *scene, const model_source *source, const char *link,
                                  sim_material *material, alight_error *error)
{
    const unsigned long index = link[0] == '*' ? strtoul(link + 1, NULL, 10) : ULONG_MAX;
    const bool embedded = index < source->file->mNumTextures;
    alight_error cause;
    byte_span bytes = {0};
    g_autoptr(GMappedFile) mapped = NULL;
    if (embedded) { /* a whole file, whose length Assimp gives as the width */
        const struct aiTexture *stored = source->file->mTextures[index];
        bytes = (byte_span){(const uint8_t *)stored->pcData, stored->mWidth};
    } else {
        g_autofree char *path = linked_path(source, link);
        mapped = file_map(path, MODEL_MAX_MEGABYTES, &bytes, &cause);
    }
    sim_texture *texture = embedded || mapped ? decode(bytes, &cause) : NULL;
    if (!texture)
        return REFUSE(error, "texture %s: %s", link + embedded, cause.message);
    material->layers[0].image = scene_own_texture(scene, texture);
    material->cutout = is_png(bytes) && texture->mean.alpha < 0.999F;
    return ALIGHT_OK;
}

static float tint_level(float level)
{
    return fminf(fmaxf(level, 0.005F), 1); /* a tint of all 0 would mean white */
}

alight_status model_read_material(sim_scene *scene, const model_source *source, unsigned index,
                                  int *number, alight_error *error)
{
    const struct aiMaterial *stored = source->file->mMaterials[index];
    sim_material material = {0};
    struct aiString text;
    if (aiGetMaterialString(stored, AI_MATKEY_TEXTURE_DIFFUSE(0), &text) == aiReturn_SUCCESS &&
        read_texture(scene, source, text.data, &material, error) != ALIGHT_OK)
        return ALIGHT_BAD_INPUT;
    if (aiGetMaterialString(stored, AI_MATKEY_GLTF_ALPHAMODE, &text) == aiReturn_SUCCESS &&
        g_str_equal(text.data, "OPAQUE"))
        material.cutout = false;
    /* glTF's colour multiplies its texture; OBJ exporters leave a grey beside theirs. */
    struct aiColor4D colour = {1, 1, 1, 1};
    if (!source->is_obj || !material.layers[0].image)
        aiGetMaterialColor(stored, AI_MATKEY_COLOR_DIFFUSE, &colour);
    material.layers[0].tint =
        (rgb){tint_level(colour.r), tint_level(colour.g), tint_level(colour.b)};
    *number = scene_material(scene, &material);
    return ALIGHT_OK;
}
