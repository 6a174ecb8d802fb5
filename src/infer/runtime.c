#include "infer/runtime.h"

#include "base/status.h"
#include "base/text.h"
#include "infer/builtin.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

alight_status runtime_check(const runtime *ort, OrtStatus *result, const char *doing,
                            alight_error *error)
{
    if (!result)
        return ALIGHT_OK;
    const char *cause = ort->api->GetErrorMessage(result);
    const char *after_path = strstr(cause, " failed:");
    if (after_path && strncmp(cause, "Load model from ", 16) == 0)
        cause = after_path + strlen(" failed:");
    const OrtErrorCode code = ort->api->GetErrorCode(result);
    if (strstr(cause, "_TRT"))
        alight_fail(error, ALIGHT_BAD_INPUT,
                    "uses an operator that only TensorRT has; export it again without one (for "
                    "YOLOv7: --grid, or --grid --end2end --max-wh 640)");
    else if (code == ORT_INVALID_PROTOBUF || code == ORT_NO_MODEL ||
             strstr(cause, "does not have a graph"))
        alight_fail(error, ALIGHT_BAD_INPUT,
                    "is not an ONNX file, or is cut short; export or copy the model again");
    else
        alight_fail(error, ALIGHT_BAD_INPUT, "ONNX Runtime cannot %s: %.*s", doing,
                    (int)strcspn(cause, "\n"), cause);
    ort->api->ReleaseStatus(result);
    return ALIGHT_BAD_INPUT;
}

/* Names the files that people give in place of ONNX. */
static alight_status check_file(const char *path, alight_error *error)
{
    static const char *const known[][2] = {
        {"PK\3\4", "a PyTorch checkpoint or another ZIP archive; export the model to ONNX"},
        {"\x80\2", "a PyTorch checkpoint; export the model to ONNX"},
        {"\x89HDF", "a Keras file; export the model to ONNX"},
        {"version https:", "a Git LFS pointer; fetch the model with git lfs pull"},
    };
    struct stat about = {0};
    if (stat(path, &about) == 0 && (!S_ISREG(about.st_mode) || about.st_size == 0))
        return alight_fail(error, ALIGHT_BAD_INPUT, "is %s; give an ONNX file",
                           S_ISREG(about.st_mode)   ? "empty"
                           : S_ISDIR(about.st_mode) ? "a folder"
                                                    : "not a plain file");
    if (about.st_size > INT32_MAX) /* protobuf's own limit */
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "the file has %lld MB; give one of at most 2147 MB",
                           (long long)about.st_size / 1000000);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return alight_fail(error, ALIGHT_IO_ERROR, "cannot be opened: %s", strerror(errno));
    char start[16] = {0};
    const size_t length = fread(start, 1, sizeof start, file);
    (void)fclose(file);
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (length >= strlen(known[i][0]) && memcmp(start, known[i][0], strlen(known[i][0])) == 0)
            return alight_fail(error, ALIGHT_BAD_INPUT, "is not an ONNX file but %s", known[i][1]);
    return ALIGHT_OK;
}

static OrtStatus *append_provider(const OrtApi *api, OrtSessionOptions *options, const char *name)
{
    OrtStatus *result = NULL;
    const bool tensorrt = strcmp(name, "TensorrtExecutionProvider") == 0;
    if (tensorrt) {
        OrtTensorRTProviderOptionsV2 *settings = NULL;
        result = api->CreateTensorRTProviderOptions(&settings);
        if (!result)
            result = api->SessionOptionsAppendExecutionProvider_TensorRT_V2(options, settings);
        api->ReleaseTensorRTProviderOptions(settings);
    }
    if (tensorrt || strcmp(name, "CUDAExecutionProvider") == 0) { /* takes what TensorRT leaves */
        OrtCUDAProviderOptionsV2 *settings = NULL;
        if (!result)
            result = api->CreateCUDAProviderOptions(&settings);
        if (!result)
            result = api->SessionOptionsAppendExecutionProvider_CUDA_V2(options, settings);
        if (settings)
            api->ReleaseCUDAProviderOptions(settings);
    } else if (strcmp(name, "CPUExecutionProvider") != 0) {
        result = api->SessionOptionsAppendExecutionProvider(options, name, NULL, NULL, 0);
    }
    return result;
}

static alight_status choose_provider(const runtime *ort, OrtSessionOptions *options,
                                     const char *wanted, alight_error *error)
{
    char **names = NULL;
    int count = 0, found = -1;
    alight_status status = runtime_check(ort, ort->api->GetAvailableProviders(&names, &count),
                                         "list its providers", error);
    if (status != ALIGHT_OK)
        return status;
    short_text offered = {0};
    for (int i = 0; i < count; i++) {
        const char *suffix = strstr(names[i], "ExecutionProvider");
        char name[32] = {0};
        for (size_t c = 0; c + 1 < sizeof name && names[i][c] && names[i] + c != suffix; c++)
            name[c] = (char)tolower((unsigned char)names[i][c]);
        if (strcmp(name, "azure") == 0) /* it calls a service, and runs nothing here */
            continue;
        if (strcasecmp(wanted, name) == 0 || strcasecmp(wanted, names[i]) == 0)
            found = i;
        text_add(&offered, "%s%s", offered.length ? ", " : "", name);
    }
    status = found >= 0 ? runtime_check(ort, append_provider(ort->api, options, names[found]),
                                        "start that provider", error)
                        : alight_fail(error, ALIGHT_BAD_INPUT,
                                      "this ONNX Runtime has no provider \"%s\", only: %s; choose "
                                      "one of those, or install a build that has it",
                                      wanted, offered.bytes);
    ort->api->ReleaseStatus(ort->api->ReleaseAvailableProviders(names, count));
    return status;
}

/* From 1.29, some builds report to their makers as they start, before the call that forbids it can
 * be made. Only this variable stops that. It is set at load time, when no thread reads the
 * environment yet. */
__attribute__((constructor)) static void forbid_telemetry(void)
{
    (void)setenv("ORT_DISABLE_TELEMETRY", "1", 0);
}

static void log_nothing(void *context, OrtLoggingLevel severity, const char *category,
                        const char *name, const char *place, const char *message)
{
    (void)context, (void)severity, (void)category, (void)name, (void)place, (void)message;
}

/* The runtime's cpuinfo loses 32 bytes once, as it learns the processor's caches. */
static OrtStatus *create_environment(runtime *ort)
{
#ifdef __SANITIZE_ADDRESS__
    __lsan_disable();
#endif
    OrtStatus *result = ort->api->CreateEnvWithCustomLogger(
        log_nothing, NULL, ORT_LOGGING_LEVEL_FATAL, "alight", &ort->environment);
#ifdef __SANITIZE_ADDRESS__
    __lsan_enable();
#endif
    return result;
}

static OrtStatus *create_session(runtime *ort, const char *path, const OrtSessionOptions *options)
{
    size_t size_bytes = 0;
    const void *bytes = builtin_file(path, &size_bytes);
    if (!bytes)
        return ort->api->CreateSession(ort->environment, path, options, &ort->session);
    return ort->api->CreateSessionFromArray(ort->environment, bytes, size_bytes, options,
                                            &ort->session);
}

alight_status runtime_start(runtime *ort, const char *path, const char *provider, int threads,
                            alight_error *error)
{
    alight_status status = builtin_file(path, &(size_t){0}) ? ALIGHT_OK : check_file(path, error);
    if (status != ALIGHT_OK)
        return status;
    const OrtApi *api = ort->api = OrtGetApiBase()->GetApi(ORT_API_VERSION);
    if (!api)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "ONNX Runtime %s is older than the one that Alight was built with; "
                           "install 1.%d or later",
                           OrtGetApiBase()->GetVersionString(), ORT_API_VERSION);
    OrtSessionOptions *options = NULL;
    OrtStatus *result = create_environment(ort);
    if (!result)
        result = api->DisableTelemetryEvents(ort->environment);
    if (!result)
        result = api->CreateSessionOptions(&options);
    if (!result)
        result = api->SetIntraOpNumThreads(options, threads);
    if (!result) /* between runs, the cores are for the rest of the frame */
        result = api->AddSessionConfigEntry(options, "session.force_spinning_stop", "1");
    if (!result && !provider) /* that fusion takes every SiLU layer out of its blocked layout */
        result = api->AddSessionConfigEntry(options, "optimization.disable_specified_optimizers",
                                            "QuickGeluFusion");
    status = runtime_check(ort, result, "start", error);
    if (status == ALIGHT_OK && provider)
        status = choose_provider(ort, options, provider, error);
    if (status == ALIGHT_OK)
        status = runtime_check(ort, create_session(ort, path, options), "load it", error);
    api->ReleaseSessionOptions(options);
    return status;
}

void runtime_stop(runtime *ort)
{
    if (ort->session)
        ort->api->ReleaseSession(ort->session);
    if (ort->environment)
        ort->api->ReleaseEnv(ort->environment);
    *ort = (runtime){0};
}
