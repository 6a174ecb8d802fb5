/* Starting ONNX Runtime on a file, and its errors in plain words. */
#ifndef ALIGHT_INFER_RUNTIME_H
#define ALIGHT_INFER_RUNTIME_H

#include <alight/alight.h>
#include <onnxruntime_c_api.h>

typedef struct {
    const OrtApi *api;
    OrtEnv *environment;
    OrtSession *session;
} runtime;

/* Call runtime_stop whether or not it succeeds. */
alight_status runtime_start(runtime *ort, const char *path, const char *provider, int threads,
                            alight_error *error);
void runtime_stop(runtime *ort);

/* Takes a result of the runtime's, which is NULL for success. `doing` follows "cannot". */
alight_status runtime_check(const runtime *ort, OrtStatus *result, const char *doing,
                            alight_error *error);

#endif
