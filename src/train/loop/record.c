#include "train/loop/record.h"

#include "infer/keys.h"
#include "input/files.h"
#include "run/claim.h"
#include "train/loop/data.h"
#include "train/loop/presets.h"
#include "train/weights/weights.h"

static alight_status refuse_arch(const char *problem, const char *task, alight_error *error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < net_architecture_count; i++)
        if (!task || g_str_equal(task, preset_task(&net_architectures[i])))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   net_architectures[i].name);
    return REFUSE(error, "%s; give --arch one of %s", problem, names->str);
}

static alight_status check_arch(const train_settings *settings, alight_error *error)
{
    const net_architecture *architecture = net_find(settings->arch);
    if (!architecture)
        return refuse_arch("there is no such architecture", settings->task, error);
    g_autofree char *problem = g_strdup_printf("%s is not for --task %s", settings->arch,
                                               settings->task ? settings->task : "");
    if (settings->task && !g_str_equal(settings->task, preset_task(architecture)))
        return refuse_arch(problem, settings->task, error);
    if (settings->camera_angle && architecture->task != ALIGHT_TASK_SLOPE)
        return REFUSE(error, "--camera-angle is for slope networks; leave it out");
    if (settings->crop_padding > 0 && architecture->task != ALIGHT_TASK_SLOPE)
        return REFUSE(error, "--crop-padding is for slope networks; leave it out");
    return ALIGHT_OK;
}

/* Settings that were not typed are zero, and the epochs -1. */
static alight_status read_typed(const train_request *request, train_settings *typed,
                                alight_error *error)
{
    *typed = (train_settings){.epochs = -1};
    return settings_apply(typed, &request->typed, error);
}

static alight_status check_new_run(const train_settings *typed, alight_error *error)
{
    if (!typed->arch && !typed->from)
        return refuse_arch("no architecture given", typed->task, error);
    if (!typed->data)
        return REFUSE(error, "no --data given; see `alight train --help`");
    if (typed->epochs == 0 && typed->minutes == 0)
        return REFUSE(error, "--epochs is 0; give 1 or more, or --minutes");
    return ALIGHT_OK;
}

alight_status train_check_usage(const train_request *request, alight_error *error)
{
    train_settings typed;
    if (read_typed(request, &typed, error) || (typed.arch && check_arch(&typed, error)) ||
        (!request->resume && check_new_run(&typed, error)))
        return ALIGHT_BAD_INPUT;
    if (!request->folder || !*request->folder)
        return REFUSE(error, "no --out folder given; see `alight train --help`");
    if (typed.from && typed.weights)
        return REFUSE(error, "--from and --weights both give the first weights; leave one out");
    if (request->finish && !request->resume)
        return REFUSE(error, "--finish is for a run that has begun; give --resume with it");
    return ALIGHT_OK;
}

static alight_status check_folder_is_free(const train_run *run, alight_error *error)
{
    const char *folder = run->request->folder;
    if (run_has(run, RUN_RECORD) && !run->request->resume)
        return REFUSE(error,
                      "%s: holds a run already, and nothing is overwritten; give --resume to "
                      "go on with it, or --out a new folder",
                      folder);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));)
        if (!g_str_equal(name, CLAIM_UNFINISHED))
            return REFUSE(error,
                          "%s: holds other files, and no training run; give --out a new or "
                          "empty folder",
                          folder);
    return ALIGHT_OK;
}

/* The model's architecture, size and inputs take the preset's place. */
static alight_status inherit(train_run *run, const train_settings *typed, alight_error *error)
{
    if (weights_open_model(typed->from, &run->parent, error))
        return ALIGHT_BAD_INPUT;
    net_options options = {0};
    run->inherited = json_deep_copy(safetensors_all_metadata(run->parent));
    const net_architecture *architecture = net_described(run->inherited, &options);
    if (!architecture)
        return REFUSE(error,
                      "%s: was not made by `alight train`; give --weights for a backbone's "
                      "weights",
                      typed->from);
    if (typed->arch && !g_str_equal(typed->arch, architecture->name))
        return REFUSE(error, "%s: its architecture is %s, not %s; leave --arch out", typed->from,
                      architecture->name, typed->arch);
    g_autofree char *size = g_strdup_printf("%dx%d", options.width_px, options.height_px);
    run->settings = preset_settings(architecture);
    run->settings.weights = NULL;
    run->settings.rate = fmin(run->settings.rate, 1e-3); /* more would undo what it has learnt */
    run->settings.camera_angle = options.camera_angle;
    const char *padding = json_string_value(json_object_get(run->inherited, KEY_CROP_PADDING));
    if (padding && settings_set(&run->settings, "crop-padding", padding, error))
        return file_blame(typed->from, error);
    return settings_set(&run->settings, "size", size, error);
}

static alight_status settle_new(train_run *run, alight_error *error)
{
    const train_request *request = run->request;
    train_settings typed;
    if (check_folder_is_free(run, error) || read_typed(request, &typed, error))
        return ALIGHT_BAD_INPUT;
    if (request->resume && (request->finish || check_new_run(&typed, NULL)))
        return REFUSE(error, "%s: holds no run to resume; give --out a run's folder",
                      request->folder);
    if (request->resume)
        run_note(run, "%s holds no run yet, so one begins.", request->folder);
    if (!typed.from)
        run->settings = preset_settings(net_find(typed.arch));
    else if (inherit(run, &typed, error))
        return ALIGHT_BAD_INPUT;
    if (typed.minutes > 0)
        run->settings.epochs = 0;
    return settings_apply(&run->settings, &request->typed, error);
}

static alight_status read_record(train_run *run, alight_error *error)
{
    json_t *settings = NULL, *inherited = NULL;
    int threads = 0;
    if (file_check_version("a training run",
                           json_number_value(json_object_get(run->record, "train_format")),
                           RUN_FORMAT, error))
        return ALIGHT_BAD_INPUT;
    if (json_unpack(run->record, "{si so so}", "threads", &threads, "settings", &settings,
                    "inherited", &inherited) != 0)
        return REFUSE(error, "is damaged; put back a copy that was not changed");
    if (settings_from_json(settings, &run->settings, error))
        return ALIGHT_BAD_INPUT;
    /* Every setting that has a preset must be there. */
    const net_architecture *architecture = run->settings.arch ? net_find(run->settings.arch) : NULL;
    const train_settings *has = &run->settings;
    if (!architecture || json_object_size(settings) != SETTING_COUNT || threads < 1 || !has->data ||
        !has->task || !has->size || !has->optimiser || !has->schedule || !has->precision ||
        !has->device || !has->batch)
        return REFUSE(error,
                      "lacks some of the run's settings; put back a copy that was not changed");
    run->inherited = json_is_object(inherited) ? json_incref(inherited) : NULL;
    run->threads = MIN(threads, (int)g_get_num_processors() * 4);
    return ALIGHT_OK;
}

static alight_status settle_resumed(train_run *run, alight_error *error)
{
    g_autofree char *path = run_path(run, RUN_RECORD);
    run->record = claim_load_json(run->request->folder, RUN_RECORD);
    if (read_record(run, error))
        return file_blame(path, error);
    const train_settings begun = run->settings;
    if (settings_apply(&run->settings, &run->request->typed, error) ||
        settings_require_same(&begun, &run->settings, error))
        return file_blame(run->request->folder, error);
    if (run_has(run, RUN_CHECKPOINT))
        return ALIGHT_OK;
    if (run->request->finish)
        return REFUSE(error,
                      "%s: has no checkpoint, so there is no model to export; leave --finish "
                      "out",
                      run->request->folder);
    return begun.from ? weights_open_model(begun.from, &run->parent, error) : ALIGHT_OK;
}

alight_status record_settle(train_run *run, alight_error *error)
{
    run->threads = MAX((int)g_get_num_processors() / run->ranks->local_count, 1);
    const bool resumes = run->request->resume && run_has(run, RUN_RECORD);
    if ((resumes ? settle_resumed(run, error) : settle_new(run, error)) ||
        check_arch(&run->settings, error))
        return ALIGHT_BAD_INPUT;
    run->architecture = net_find(run->settings.arch);
    run->threads = run->request->threads ? run->request->threads : run->threads;
    if (run->settings.batch < run->ranks->count)
        return REFUSE(error, "a batch of %d cannot be shared by %d ranks; give a larger --batch",
                      run->settings.batch, run->ranks->count);
    return ALIGHT_OK;
}

alight_status record_data(train_run *run, alight_error *error)
{
    g_autofree char *digest = data_digest(run->set, run->threads);
    if (!run->record)
        run->record =
            json_pack("{ss si so ss si sO?}", "alight", alight_version(), "train_format",
                      RUN_FORMAT, "settings", settings_json(&run->settings), "data_sha256", digest,
                      "threads", run->threads, "inherited", run->inherited);
    if (g_strcmp0(json_string_value(json_object_get(run->record, "data_sha256")), digest) != 0)
        return REFUSE(error,
                      "%s: its pictures or labels are not those that the run began with; give "
                      "that --data, or start a new run in another folder",
                      run->settings.data);
    json_auto_t *essence = json_copy(run->record);
    json_object_del(essence, "threads"); /* which ranks on unlike machines need not share */
    g_autofree char *text = json_dumps(essence, JSON_SORT_KEYS);
    run->identity = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return ALIGHT_OK;
}
