#include <alight/alight.h>
extern "C" {
#include "train/graph/bridge.h"
}

#define AT_PER_OPERATOR_HEADERS
#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/convolution.h>
#include <ATen/ops/convolution_backward.h>
#include <ATen/ops/elu.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/full.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/leaky_relu.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/silu.h>
#include <ATen/ops/upsample_nearest2d.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/custom_function.h>

#include <atomic>
#include <cstring>
#include <omp.h>
#include <vector>

using at::Tensor;

struct bridge {
    at::Device device = at::kCPU;
    std::vector<Tensor> tensors; /* tensor n is at n - 1 */
    bool recording = false;
    alight_status status = ALIGHT_OK;
    alight_error error = {};
};

namespace
{

constexpr auto channels_last_format = at::MemoryFormat::ChannelsLast;

void fail(bridge *torch, const char *why) noexcept
{
    if (torch->status != ALIGHT_OK) /* a derivative has failed, and that is the cause */
        return;
    const bool memory =
        strstr(why, "bad_alloc") || strstr(why, "out of memory") || strstr(why, "allocate memory");
    torch->status = memory ? ALIGHT_NO_MEMORY : ALIGHT_BAD_INPUT;
    if (memory)
        why = "out of memory; use a smaller batch or picture size";
    (void)snprintf(torch->error.message, sizeof torch->error.message, "libtorch failed: %.*s",
                   static_cast<int>(strcspn(why, "\n")), why);
}

/* Every call into libtorch goes through here, so that no exception reaches C. */
template <typename Work> void attempt(bridge *torch, const Work &work) noexcept
{
    if (torch->status != ALIGHT_OK)
        return;
    try {
        const c10::AutoGradMode mode(torch->recording);
        work();
    } catch (const std::exception &problem) {
        fail(torch, problem.what());
    } catch (...) {
        fail(torch, "no reason given");
    }
}

template <typename Make> bridge_tensor keep(bridge *torch, const Make &make) noexcept
{
    attempt(torch, [&] { torch->tensors.push_back(make()); });
    return torch->status == ALIGHT_OK ? bridge_newest(torch) : BRIDGE_NONE;
}

Tensor get(const bridge *torch, bridge_tensor tensor)
{
    return tensor == BRIDGE_NONE ? Tensor() : torch->tensors.at(tensor - 1);
}

Tensor get_vector(const bridge *torch, bridge_tensor tensor)
{
    return tensor == BRIDGE_NONE ? Tensor() : get(torch, tensor).reshape(-1);
}

at::ScalarType scalar_type(bridge_type type)
{
    return type == BRIDGE_BFLOAT16 ? at::kBFloat16 : at::kFloat;
}

std::array<int64_t, 4> sides_of(bridge_shape shape)
{
    return {shape.samples, shape.channels, shape.height, shape.width};
}

std::array<int64_t, 4> strides_of(bridge_shape shape, bool channels_last)
{
    const int64_t area = shape.height * shape.width;
    if (channels_last)
        return {area * shape.channels, 1, shape.width * shape.channels, shape.channels};
    return {area * shape.channels, area, shape.width, 1};
}

Tensor channels_to_back(const Tensor &x)
{
    return x.permute({0, 2, 3, 1});
}

Tensor channels_to_front(const Tensor &x)
{
    return x.permute({0, 3, 1, 2});
}

Tensor apply(const bridge *torch, const graph_node &node, const bridge_operands &with)
{
    const Tensor x = get(torch, with.sources[0]);
    const Tensor bias = get_vector(torch, with.bias);
    const std::array<int64_t, 2> kernel = {node.kernel, node.kernel},
                                 stride = {node.stride, node.stride},
                                 padding = {node.padding, node.padding};
    switch (node.op) {
    case GRAPH_CONV:
        return at::convolution(x, get(torch, with.weight), bias, stride, padding, {1, 1}, false,
                               {0, 0}, node.groups);
    case GRAPH_LINEAR:
        return channels_to_front(
            at::linear(channels_to_back(x), get(torch, with.weight).flatten(1), bias));
    case GRAPH_BATCH_NORM:
        return at::batch_norm(x, get_vector(torch, with.weight), bias, get_vector(torch, with.mean),
                              get_vector(torch, with.variance), with.batch_figures, node.rate,
                              node.epsilon, true);
    case GRAPH_LAYER_NORM:
        return channels_to_front(at::layer_norm(
            channels_to_back(x), x.size(1), get_vector(torch, with.weight), bias, node.epsilon));
    case GRAPH_MAX_POOL:
        return at::max_pool2d(x, kernel, stride, padding);
    case GRAPH_GLOBAL_AVERAGE:
        return channels_to_front(channels_to_back(x).mean({1, 2}, true));
    case GRAPH_UPSAMPLE:
        return at::upsample_nearest2d(x, {x.size(2) * node.stride, x.size(3) * node.stride});
    case GRAPH_CONCAT: {
        std::vector<Tensor> parts;
        parts.reserve(node.source_count);
        for (int i = 0; i < node.source_count; i++)
            parts.push_back(channels_to_back(get(torch, with.sources[i])));
        return channels_to_front(at::cat(parts, 3));
    }
    case GRAPH_ADD:
        return x.add(get(torch, with.sources[1]));
    case GRAPH_MULTIPLY:
        return x.mul(get(torch, with.sources[1]));
    case GRAPH_FLATTEN:
        return x.reshape({x.size(0), -1, 1, 1});
    case GRAPH_RELU:
        return with.in_place ? x.relu_() : x.relu();
    case GRAPH_LEAKY_RELU:
        return at::leaky_relu(x, node.rate);
    case GRAPH_ELU:
        return at::elu(x);
    case GRAPH_SILU:
        return at::silu(x);
    case GRAPH_GELU:
        return at::gelu(x);
    case GRAPH_SIGMOID:
        return x.sigmoid();
    default:
        throw std::invalid_argument("this op is not the bridge's");
    }
}

auto conv_gradients(const graph_node &node, const Tensor &x, const Tensor &weight,
                    const Tensor &gradient, std::array<bool, 3> wanted)
{
    return at::convolution_backward(gradient, x, weight, weight.size(0), {node.stride, node.stride},
                                    {node.padding, node.padding}, {1, 1}, false, {0, 0},
                                    node.groups, wanted);
}

Tensor sum_of(const std::vector<Tensor> &terms)
{
    const Tensor sum = terms.size() > 2 ? terms[0].to(at::kFloat) : terms[0];
    for (size_t i = 1; i < terms.size(); i++)
        sum.add_(terms[i]);
    return sum.to(terms[0].scalar_type());
}

/* Newton-Schulz steps, which take all but the least singular values to between 0.7 and 1.2 (Jordan
 * and others, 2024). The matrix is no taller than wide. */
Tensor nearly_orthogonal(const Tensor &matrix, at::ScalarType type)
{
    Tensor x = matrix.div(matrix.norm().add(1e-12)).to(type);
    for (int step = 0; step < 5; step++) {
        const Tensor gram = x.mm(x.t());
        x = x.addmm(gram.addmm(gram, gram, -4.775, 2.0315), x, 3.4445);
    }
    return x;
}

template <typename Job> void in_parallel(int count, const Job &job)
{
    std::atomic<int> next = 0;
    at::parallel_for(0, count, 1, [&](int64_t, int64_t) {
        /* oneDNN plans for as many threads as OpenMP promises, and in here would wait for ever for
         * all but one. libtorch sets a new thread's number when it is first asked, so that comes
         * first. The setting ends with the parallel region. */
        if (at::get_num_threads() > 1 && omp_in_parallel())
            omp_set_num_threads(1);
        for (int index = next++; index < count; index = next++)
            job(index);
    });
}

/* What bridge_attach() leaves with autograd. */
struct attachment : torch::CustomClassHolder {
    bridge *owner = nullptr;
    bridge_derivative *derivative = nullptr;
    std::vector<char> context;
    std::vector<int> places; /* among the operands, of those that are there */
    int count = 0;
};

struct attached_op : torch::autograd::Function<attached_op> {
    static Tensor forward(torch::autograd::AutogradContext *record, at::TensorList operands,
                          const Tensor *result, const c10::intrusive_ptr<attachment> &op)
    {
        record->save_for_backward(operands.vec());
        record->saved_data["op"] = at::IValue::make_capsule(op);
        return result->variable_data();
    }

    static std::vector<Tensor> backward(torch::autograd::AutogradContext *record,
                                        const std::vector<Tensor> &gradients)
    {
        const auto capsule = record->saved_data["op"].toCapsule();
        const auto &op = dynamic_cast<const attachment &>(*capsule);
        const std::vector<Tensor> saved = record->get_saved_variables();
        const bridge_tensor mark = bridge_newest(op.owner);
        std::vector<bridge_tensor> operands(op.count), found(op.count);
        for (size_t i = 0; i < saved.size(); i++)
            operands[op.places[i]] = keep(op.owner, [&] { return saved[i]; });
        const bridge_tensor gradient =
            keep(op.owner, [&] { return gradients[0].contiguous(channels_last_format); });
        op.derivative(op.owner, op.context.data(), operands.data(), gradient, found.data());
        std::vector<Tensor> results(saved.size() + 2); /* one for each argument of forward() */
        for (size_t i = 0; i < saved.size(); i++)
            results[i] = get(op.owner, found[op.places[i]]);
        bridge_release_after(op.owner, mark);
        return results;
    }
};

} // namespace

int bridge_gpu_count(void)
{
    bridge probe;
    int count = 0;
    attempt(&probe, [&] {
        if (at::hasCUDA())
            count = static_cast<unsigned char>(at::detail::getCUDAHooks().deviceCount());
    });
    return count;
}

bridge *bridge_create(int gpu, int threads)
{
    auto *torch = new (std::nothrow) bridge;
    if (!torch)
        return nullptr;
    attempt(torch, [&] {
        at::set_num_threads(threads);
        if (gpu < 0)
            return;
        torch->device = at::Device(at::kCUDA, static_cast<at::DeviceIndex>(gpu));
        at::globalContext().lazyInitDevice(at::kCUDA);
        at::globalContext().setDeterministicCuDNN(true);
        at::globalContext().setAllowTF32CuDNN(false); /* or float32 would keep 11 bits */
    });
    return torch;
}

void bridge_destroy(bridge *torch)
{
    delete torch;
}

alight_status bridge_status(bridge *torch, alight_error *error)
{
    if (torch->status != ALIGHT_OK && error)
        *error = torch->error;
    return std::exchange(torch->status, ALIGHT_OK);
}

bool bridge_has_bfloat16(bridge *torch)
{
    bool has = false;
    attempt(torch, [&] {
        if (torch->device.is_cuda()) { /* true from Ampere on, and needs no CUDA header */
            const at::DeviceGuard on_device(torch->device);
            has = at::detail::getCUDAHooks().supportsBFloat16ConvolutionWithCuDNNv8();
        }
#ifdef __x86_64__
        else
            has = at::hasMKLDNN() && __builtin_cpu_supports("avx512bf16");
#endif
    });
    return has;
}

void bridge_record(bridge *torch, bool record)
{
    torch->recording = record;
}

bridge_tensor bridge_newest(const bridge *torch)
{
    return static_cast<bridge_tensor>(torch->tensors.size());
}

void bridge_release(bridge *torch, bridge_tensor tensor)
{
    if (tensor != BRIDGE_NONE)
        torch->tensors[tensor - 1].reset();
}

void bridge_release_after(bridge *torch, bridge_tensor tensor)
{
    torch->tensors.erase(torch->tensors.begin() + tensor, torch->tensors.end());
}

bridge_tensor bridge_zeros(bridge *torch, size_t count)
{
    return keep(torch, [&] { return at::zeros(static_cast<int64_t>(count), torch->device); });
}

bridge_tensor bridge_view(bridge *torch, bridge_tensor flat, size_t offset, bridge_shape shape)
{
    return keep(torch, [&] {
        /* Detached, or autograd would take a change to one part for a change to all. */
        return get(torch, flat)
            .as_strided(sides_of(shape), strides_of(shape, true), static_cast<int64_t>(offset))
            .variable_data();
    });
}

bridge_tensor bridge_crop(bridge *torch, bridge_tensor tensor, bridge_window window)
{
    return keep(torch, [&] {
        const auto end = [&](int64_t first, int64_t count) {
            return first + (count - 1) * window.step + 1;
        };
        return get(torch, tensor)
            .slice(2, window.top, end(window.top, window.height), window.step)
            .slice(3, window.left, end(window.left, window.width), window.step);
    });
}

bridge_tensor bridge_borrow(bridge *torch, const float *values, bridge_shape shape,
                            bool channels_last)
{
    return keep(torch, [&] {
        return at::from_blob(const_cast<float *>(values), sides_of(shape),
                             strides_of(shape, channels_last));
    });
}

bridge_tensor bridge_stage(bridge *torch, bridge_shape shape, bridge_type type)
{
    return keep(torch, [&] {
        const auto options = at::dtype(scalar_type(type)).pinned_memory(torch->device.is_cuda());
        return at::empty(sides_of(shape), options, channels_last_format);
    });
}

void *bridge_data(bridge *torch, bridge_tensor tensor)
{
    void *data = nullptr;
    if (tensor != BRIDGE_NONE)
        attempt(torch, [&] { data = get(torch, tensor).data_ptr(); });
    return data;
}

void bridge_copy(bridge *torch, bridge_tensor to, bridge_tensor from)
{
    attempt(torch, [&] { get(torch, to).copy_(get(torch, from).detach()); });
}

bridge_tensor bridge_convert(bridge *torch, bridge_tensor from, bridge_type type)
{
    return keep(torch, [&] {
        return get(torch, from)
            .to(torch->device, scalar_type(type))
            .contiguous(channels_last_format);
    });
}

void bridge_track(bridge *torch, bridge_tensor tensor)
{
    attempt(torch, [&] {
        torch->tensors.at(tensor - 1) = get(torch, tensor).variable_data().requires_grad_();
    });
}

bool bridge_is_tracked(bridge *torch, bridge_tensor tensor)
{
    bool tracked = false;
    attempt(torch, [&] { tracked = get(torch, tensor).requires_grad(); });
    return tracked;
}

bridge_tensor bridge_apply(bridge *torch, const graph_node *node, const bridge_operands *operands)
{
    return keep(torch, [&] { return apply(torch, *node, *operands); });
}

void bridge_conv_gradients(bridge *torch, const graph_node *node, bridge_tensor source,
                           bridge_tensor weight, bridge_tensor gradient, const bool wanted[3],
                           int shares, bridge_tensor found[3])
{
    Tensor by_source, by_weight, by_bias;
    attempt(torch, [&] {
        const Tensor x = get(torch, source), w = get(torch, weight), dy = get(torch, gradient);
        if (shares == 1) {
            std::tie(by_source, by_weight, by_bias) =
                conv_gradients(*node, x, w, dy, {wanted[0], wanted[1], wanted[2]});
            return;
        }
        if (wanted[0])
            by_source = std::get<0>(conv_gradients(*node, x, w, dy, {true, false, false}));
        if (!wanted[1] && !wanted[2])
            return;
        const std::vector<Tensor> xs = x.tensor_split(shares), dys = dy.tensor_split(shares);
        std::vector<Tensor> weights(shares), biases(shares);
        in_parallel(shares, [&](int i) {
            const c10::AutoGradMode mode(false);
            std::tie(std::ignore, weights[i], biases[i]) =
                conv_gradients(*node, xs[i], w, dys[i], {false, true, wanted[2]});
        });
        by_weight = sum_of(weights);
        by_bias = wanted[2] ? sum_of(biases) : Tensor();
    });
    if (wanted[0])
        found[0] = keep(torch, [&] { return by_source; });
    if (wanted[1])
        found[1] = keep(torch, [&] { return by_weight; });
    if (wanted[2])
        found[2] = keep(torch, [&] { return by_bias.view({1, -1, 1, 1}); });
}

bridge_tensor bridge_attach(bridge *torch, bridge_tensor result, const bridge_tensor *operands,
                            int count, bridge_derivative *derivative, const void *context,
                            size_t context_size)
{
    return keep(torch, [&] {
        const auto op = c10::make_intrusive<attachment>();
        op->owner = torch;
        op->derivative = derivative;
        op->context.resize(context_size);
        memcpy(op->context.data(), context, context_size);
        op->count = count;
        std::vector<Tensor> present;
        for (int i = 0; i < count; i++) {
            if (operands[i] != BRIDGE_NONE) {
                op->places.push_back(i);
                present.push_back(get(torch, operands[i]));
            }
        }
        const Tensor value = get(torch, result);
        return attached_op::apply(at::TensorList(present), &value, op);
    });
}

void bridge_parallel(bridge *torch, int count, void (*job)(void *context, int index), void *context)
{
    attempt(torch, [&] { in_parallel(count, [&](int index) { job(context, index); }); });
}

void bridge_backward(bridge *torch, const bridge_pair *outputs, int output_count,
                     const bridge_pair *tracked, int tracked_count, bool add)
{
    attempt(torch, [&] {
        std::vector<Tensor> roots, seeds, leaves, found(tracked_count);
        for (int i = 0; i < output_count; i++) {
            if (get(torch, outputs[i].value).requires_grad()) {
                roots.push_back(get(torch, outputs[i].value));
                seeds.push_back(get(torch, outputs[i].gradient));
            }
        }
        leaves.reserve(tracked_count);
        for (int i = 0; i < tracked_count; i++)
            leaves.push_back(get(torch, tracked[i].value));
        if (!roots.empty())
            found = torch::autograd::grad(roots, leaves, seeds, false, false, true);
        for (int i = 0; i < tracked_count; i++) {
            const Tensor sum = get(torch, tracked[i].gradient);
            if (found[i].defined())
                add ? sum.add_(found[i]) : sum.copy_(found[i]);
            else if (!add)
                sum.zero_();
        }
    });
}

void bridge_clear(bridge *torch, bridge_tensor tensor)
{
    attempt(torch, [&] { get(torch, tensor).zero_(); });
}

void bridge_scale(bridge *torch, bridge_tensor tensor, double factor)
{
    attempt(torch, [&] { get(torch, tensor).mul_(factor); });
}

double bridge_sum_of_squares(bridge *torch, bridge_tensor flat)
{
    double sum = 0;
    attempt(torch, [&] { sum = get(torch, flat).dot(get(torch, flat)).item<double>(); });
    return sum;
}

void bridge_blend(bridge *torch, bridge_tensor to, bridge_tensor from, double keep)
{
    attempt(torch, [&] { get(torch, to).lerp_(get(torch, from), 1 - keep); });
}

void bridge_adam(bridge *torch, bridge_pair weights, bridge_tensor first, bridge_tensor second,
                 const engine_update *update, double shrink)
{
    attempt(torch, [&] {
        const auto scalar = [&](double value) {
            return at::full({}, value, at::dtype(at::kFloat).device(torch->device));
        };
        const auto step = update->optimiser == ENGINE_ADAM ? at::_ops::_fused_adam_::call
                                                           : at::_ops::_fused_adamw_::call;
        step(get_vector(torch, weights.value), get_vector(torch, weights.gradient),
             get_vector(torch, first), get_vector(torch, second), {},
             scalar(static_cast<double>(update->number)), update->rate, update->beta1,
             update->beta2, update->weight_decay, update->epsilon, false, false,
             shrink == 1 ? std::nullopt : std::optional(scalar(shrink)), std::nullopt);
    });
}

void bridge_muon(bridge *torch, bridge_pair weights, bridge_tensor momentum,
                 const engine_update *update, double shrink, bridge_type type)
{
    attempt(torch, [&] {
        const auto matrix = [&](bridge_tensor tensor) {
            const Tensor rows = channels_to_back(get(torch, tensor)).flatten(1);
            return rows.size(0) > rows.size(1) ? rows.t() : rows;
        };
        const Tensor gradient = matrix(weights.gradient).div_(shrink);
        const Tensor mean = matrix(momentum).lerp_(gradient, 1 - update->beta1);
        const Tensor step =
            nearly_orthogonal(gradient.lerp_(mean, update->beta1), scalar_type(type));
        /* As long as AdamW's usual step, so that one rate serves both (Liu and others, 2025). */
        const double length = 0.2 * sqrt(static_cast<double>(step.size(1)));
        matrix(weights.value)
            .mul_(1 - update->rate * update->weight_decay)
            .sub_(step, update->rate * length);
    });
}
