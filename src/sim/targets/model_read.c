#include "sim/targets/model_read.h"

#include "input/files.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <jansson.h>

typedef struct aiMatrix4x4 matrix;

static matrix file_from_node(const struct aiNode *node)
{
    matrix total = node->mTransformation;
    for (node = node->mParent; node; node = node->mParent) {
        matrix outer = node->mTransformation;
        aiMultiplyMatrix4(&outer, &total);
        total = outer;
    }
    return total;
}

typedef struct {
    vec3 position, normal;
    double weight;
} moved_vertex;

static void move_vertex(const struct aiMesh *part, unsigned index, const matrix *by, double weight,
                        moved_vertex *sum)
{
    const mat3 linear = {
        {{by->a1, by->a2, by->a3}, {by->b1, by->b2, by->b3}, {by->c1, by->c2, by->c3}}};
    const struct aiVector3D at = part->mVertices[index];
    const rigid move = {linear, {by->a4, by->b4, by->c4}};
    sum->position = vec3_step(sum->position, rigid_apply(move, (vec3){at.x, at.y, at.z}), weight);
    sum->weight += weight;
    if (part->mNormals) {
        const struct aiVector3D normal = part->mNormals[index];
        sum->normal = vec3_step(
            sum->normal,
            mat3_apply(mat3_transpose(mat3_inverse(linear)), (vec3){normal.x, normal.y, normal.z}),
            weight);
    }
}

/* A skinned mesh takes the pose in which its skeleton was saved. The caller frees the result. */
static GArray *posed_vertices(const struct aiMesh *part, const struct aiNode *node)
{
    GArray *posed =
        g_array_set_size(g_array_new(FALSE, TRUE, sizeof(moved_vertex)), part->mNumVertices);
    moved_vertex *vertices = &g_array_index(posed, moved_vertex, 0);
    for (unsigned b = 0; b < part->mNumBones; b++) {
        const struct aiBone *bone = part->mBones[b];
        if (!bone->mNode)
            continue;
        matrix by = file_from_node(bone->mNode);
        aiMultiplyMatrix4(&by, &bone->mOffsetMatrix);
        for (unsigned w = 0; w < bone->mNumWeights; w++) {
            const struct aiVertexWeight pull = bone->mWeights[w];
            move_vertex(part, pull.mVertexId, &by, pull.mWeight, &vertices[pull.mVertexId]);
        }
    }
    const matrix by = file_from_node(node);
    for (unsigned i = 0; i < part->mNumVertices; i++)
        if (vertices[i].weight == 0)
            move_vertex(part, i, &by, 1, &vertices[i]);
    return posed;
}

static alight_status add_part(const struct aiMesh *part, const struct aiNode *node, sim_mesh *mesh,
                              alight_error *error)
{
    if (mesh->faces->len + part->mNumFaces > MODEL_MAX_TRIANGLES ||
        mesh->points->len + part->mNumVertices > 3 * MODEL_MAX_TRIANGLES)
        return REFUSE(error, "it has more than %d triangles; simplify it", MODEL_MAX_TRIANGLES);
    g_autoptr(GArray) posed = posed_vertices(part, node);
    const moved_vertex *vertices = &g_array_index(posed, moved_vertex, 0);
    const int first = (int)mesh->points->len;
    for (unsigned i = 0; i < part->mNumVertices; i++) {
        const vec3 position = vec3_scale(vertices[i].position, 1 / vertices[i].weight);
        const struct aiVector3D uv =
            part->mTextureCoords[0] ? part->mTextureCoords[0][i] : (struct aiVector3D){0};
        const struct aiColor4D tint =
            part->mColors[0] ? part->mColors[0][i] : (struct aiColor4D){1, 1, 1, 1};
        if (!(vec3_norm(position) + fabsf(uv.x) + fabsf(uv.y) + fabsf(tint.r + tint.g + tint.b) <
              1e7))
            return REFUSE(error,
                          "a vertex is not a number, or is far out of range; export it again");
        const vec3 normal = vec3_unit(vertices[i].normal);
        mesh->colour = (rgb){tint.r, tint.g, tint.b};
        /* Assimp's v runs up the picture, for glTF too. */
        mesh_vertex(mesh, position, isfinite(vec3_norm(normal)) ? normal : (vec3){0, 0, 0},
                    (vec2){uv.x, 1 - uv.y});
    }
    for (unsigned i = 0; i < part->mNumFaces; i++) {
        const unsigned *corners = part->mFaces[i].mIndices;
        mesh_triangle(mesh, first + (int)corners[0], first + (int)corners[1],
                      first + (int)corners[2]);
    }
    return ALIGHT_OK;
}

static alight_status add_nodes(const struct aiScene *file, const int *materials, sim_mesh *mesh,
                               alight_error *error)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    g_ptr_array_add(nodes, file->mRootNode);
    for (guint next = 0; next < nodes->len; next++) {
        const struct aiNode *node = nodes->pdata[next];
        for (unsigned i = 0; i < node->mNumChildren; i++)
            g_ptr_array_add(nodes, node->mChildren[i]);
        for (unsigned i = 0; i < node->mNumMeshes; i++) {
            const struct aiMesh *part = file->mMeshes[node->mMeshes[i]];
            mesh->material = materials[part->mMaterialIndex];
            if (part->mPrimitiveTypes & aiPrimitiveType_TRIANGLE &&
                add_part(part, node, mesh, error) != ALIGHT_OK)
                return ALIGHT_BAD_INPUT;
        }
    }
    return mesh->faces->len ? ALIGHT_OK : REFUSE(error, "it has no faces; export it as a mesh");
}

/* Assimp paints a model grey, and says nothing, when its material library is missing. */
static alight_status check_library(const char *path, const char *folder, byte_span text,
                                   alight_error *error)
{
    const char *start = (const char *)text.data,
               *line = g_strstr_len(start, (gssize)text.size, "mtllib ");
    if (!line || (line > start && line[-1] != '\n'))
        return ALIGHT_OK;
    g_autofree char *name = g_strndup(line + 7, MIN(text.size - (size_t)(line + 7 - start), 1024));
    name[strcspn(name, "\r\n")] = '\0';

    g_autofree char *library =
        g_build_filename(folder, g_strdelimit(g_strstrip(name), "\\", '/'), NULL);
    g_autofree char *namesake = g_strdup_printf("%.*smtl", (int)strlen(path) - 3, path);
    if (g_file_test(library, G_FILE_TEST_IS_REGULAR) ||
        g_file_test(namesake, G_FILE_TEST_IS_REGULAR))
        return ALIGHT_OK;
    return REFUSE(error, "its materials, %s, are missing; put that file beside it", name);
}

/* glTF lets a skin leave these out, and Assimp 6.0 then crashes. */
static alight_status check_skins(byte_span file, alight_error *error)
{
    const size_t start = file.size > 20 && memcmp(file.data, "glTF", 4) == 0 ? 20 : 0;
    json_auto_t *root = json_loadb((const char *)file.data + start, file.size - start,
                                   JSON_DISABLE_EOF_CHECK, NULL);
    const json_t *skins = json_object_get(root, "skins");
    for (size_t i = 0; i < json_array_size(skins); i++)
        if (!json_object_get(json_array_get(skins, i), "inverseBindMatrices"))
            return REFUSE(error, "a skin has no inverseBindMatrices; export it without its rig");
    return ALIGHT_OK;
}

static const struct aiScene *import(const char *path, alight_error *error)
{
    static GMutex last_error; /* Assimp keeps one message for all threads */
    g_autoptr(GMutexLocker) held G_GNUC_UNUSED = g_mutex_locker_new(&last_error);
    const struct aiScene *file = aiImportFile(
        path, aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType |
                  aiProcess_PopulateArmatureData | aiProcess_TransformUVCoords);
    if (!file)
        REFUSE(error, "cannot be read as a model (%s); export it again, uncompressed",
               aiGetErrorString());
    return file;
}

alight_status model_read(sim_scene *scene, const char *path, bool is_obj, sim_mesh *mesh,
                         alight_error *error)
{
    g_autofree char *relative = g_path_get_dirname(path);
    g_autofree char *folder = g_canonicalize_filename(relative, NULL);
    byte_span bytes;
    g_autoptr(GMappedFile) mapped = file_map(path, MODEL_MAX_MEGABYTES, &bytes, error);
    if (!mapped || (is_obj ? check_library(path, folder, bytes, error)
                           : check_skins(bytes, error)) != ALIGHT_OK)
        return ALIGHT_BAD_INPUT;
    const struct aiScene *file = import(path, error);
    if (!file)
        return ALIGHT_BAD_INPUT;
    int materials[MODEL_MAX_MATERIALS + 1]; /* Assimp adds a default one */
    alight_status status =
        file->mNumMaterials > G_N_ELEMENTS(materials)
            ? REFUSE(error, "it has more than %d materials; merge some", MODEL_MAX_MATERIALS)
            : ALIGHT_OK;
    for (unsigned i = 0; status == ALIGHT_OK && i < file->mNumMaterials; i++)
        status = model_read_material(scene, &(model_source){file, folder, is_obj}, i, &materials[i],
                                     error);
    if (status == ALIGHT_OK)
        status = add_nodes(file, materials, mesh, error);
    aiReleaseImport(file);
    return status;
}
