#include "core/debug/loaded_launch.h"

#include "core/data/struct_comparison.h"
#include "core/twin/launch.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ranges>

namespace clscope::debug {
namespace {

template <typename Value>
lab::protocol::Argument valueArgument(const Value& value) {
    return {.kind = lab::protocol::Argument::Kind::Bytes,
            .bytes = {reinterpret_cast<const char*>(&value), sizeof value}};
}

/// Zero for whole numbers, which are never rounded.
data::Number greatestMagnitudeOf(const data::StructType::Field& field, std::uint64_t stride,
                                 std::string_view bytes) {
    data::Number greatest = 0;
    const std::uint64_t each = bytesOf(field.type.scalar);
    for (std::uint64_t start = field.offset;
         isFloating(field.type.scalar) && start + field.bytes() <= bytes.size(); start += stride)
        for (std::uint64_t at = 0; at < field.bytes(); at += each)
            if (const data::Number value = data::load(field.type.scalar, &bytes[start + at]);
                std::isfinite(value) && at % field.type.bytes() < each * field.type.width)
                greatest = std::max(greatest, std::abs(value));
    return greatest;
}

} // namespace

std::optional<std::uint64_t> firstDifferingByte(const KeptLaunch::Memory& memory, std::string_view one,
                                                std::string_view other, std::string_view unless,
                                                bool allowsRounding) {
    const model::ValueType& type = memory.shown.type;
    const std::vector<data::StructType::Field> fields =
        type.isStruct() ? comparedFieldsOf(type.layout)
                        : std::vector{data::StructType::Field{.type = type.element}};
    const std::uint64_t size = std::min(one.size(), other.size());
    std::vector<data::Number> slack(fields.size());
    for (std::size_t i = 0; allowsRounding && i < fields.size(); ++i)
        slack[i] = roundingTolerance * greatestMagnitudeOf(fields[i], type.bytes(), other);
    for (std::uint64_t at = 0; at < size; ++at) {
        if (one[at] == other[at] || (!unless.empty() && one[at] == unless[at]))
            continue;
        for (const data::StructType::Field& field : fields) {
            const std::uint64_t inside = at % type.bytes() - field.offset, each = bytesOf(field.type.scalar),
                                start = at - inside % each;
            if (inside >= field.bytes() || inside % field.type.bytes() >= each * field.type.width)
                continue;
            if (start + each > size)
                return start;
            const data::Number first = data::load(field.type.scalar, &one[start]),
                               second = data::load(field.type.scalar, &other[start]);
            if (!(std::isnan(first) && std::isnan(second)) &&
                !(std::abs(first - second) < slack[&field - fields.data()]))
                return start;
        }
    }
    return std::nullopt;
}

LoadedLaunch::LoadedLaunch(std::shared_ptr<const KeptLaunch> launch, std::shared_ptr<ReplayDevice> device)
    : m_launch(std::move(launch)), m_device(std::move(device)) {}

LoadedLaunch::~LoadedLaunch() {
    try {
        unload();
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): a lost worker has no buffers.
    }
}

void LoadedLaunch::unload() {
    const std::vector<lab::protocol::BufferId> buffers = std::exchange(m_buffers, {});
    if (std::exchange(m_worker, 0) != m_device->workerNumber() || m_device->workerNumber() == 0)
        return;
    for (const lab::protocol::BufferId buffer : buffers | std::views::reverse)
        m_device->worker().call(lab::protocol::Forget{buffer});
}

void LoadedLaunch::expect(std::vector<std::string> outputs) {
    m_expected = std::move(outputs);
    unload();
}

std::string_view LoadedLaunch::expectedIn(std::size_t memory) const {
    if (m_expected)
        return m_expected->empty() ? std::string_view() : (*m_expected)[memory];
    return m_launch->hasOutput ? m_launch->memories[memory].after : std::string_view();
}

void LoadedLaunch::load() {
    lab::Worker& worker = m_device->worker();
    if (m_worker == m_device->workerNumber())
        return;
    m_buffers.clear();
    m_request = {};
    for (const KeptLaunch::Memory& memory : m_launch->memories) {
        m_buffers.push_back(m_device->create(memory.creation, memory.before));
        if (!memory.mayChange)
            continue;
        worker.call(lab::protocol::Keep{m_buffers.back()}, expectedIn(m_buffers.size() - 1));
        m_request.restored.push_back(m_buffers.back());
    }
    for (const KeptLaunch::Argument& argument : m_launch->arguments) {
        lab::protocol::Argument& value = m_request.arguments.emplace_back(argument.value);
        value.buffer = argument.memory ? m_buffers[*argument.memory] : 0;
        if (!argument.memory || argument.offset == 0)
            continue;
        if (argument.offset % m_device->limits().alignmentBytes != 0)
            throw Error(fmt::format("'{}' points {} bytes into its memory, and {} can't be given that",
                                    argument.name, argument.offset, m_device->limits().name));
        value.buffer = m_buffers.emplace_back(m_device->create(
            {.bytes = argument.bytes, .parent = value.buffer, .offset = argument.offset}, {}));
    }
    m_worker = m_device->workerNumber();
}

lab::protocol::Argument LoadedLaunch::addedArgument(const twin::AddedArgument& added) {
    using Kind = twin::AddedArgument::Kind;
    using twin::Extent;
    if (added.kind == Kind::Setup)
        return valueArgument(twin::Setup{.report = twin::firstReport, .mode = twin::Setup::Beside});
    if (added.kind != Kind::Extent)
        return {.kind = lab::protocol::Argument::Kind::Memory,
                .buffer = added.kind == Kind::State ? m_device->state()
                          : added.kind == Kind::Log ? m_device->log()
                                                    : 0};
    const KeptLaunch::Argument& argument = m_launch->arguments.at(added.parameter);
    if (argument.value.kind == lab::protocol::Argument::Kind::Sampler)
        return valueArgument(Extent::isNormalized.holding(argument.value.sampler[0]) |
                             Extent::isUnclamped.holding(argument.value.sampler[1] == CL_ADDRESS_NONE));
    const bool isImage = argument.memory && !m_launch->memories[*argument.memory].creation.extent.empty();
    return valueArgument(Extent::bytes.holding(
        isImage ? m_launch->memories[*argument.memory].creation.extent[0] : argument.bytes));
}

LoadedLaunch::Outcome LoadedLaunch::run(ReplayDevice::Build& build, const lab::protocol::WorkSize& size,
                                        Comparison comparison, double seconds) {
    load();
    lab::protocol::Replay request{m_request, comparison};
    request.launch.program = m_device->programOf(build);
    request.launch.kernel = build.kernel;
    request.launch.size = size;
    for (const twin::AddedArgument& added : build.twin.added)
        request.launch.arguments.push_back(addedArgument(added));

    lab::Worker& worker = m_device->worker();
    worker.setTimeout(seconds);
    const auto start = std::chrono::steady_clock::now();
    lab::protocol::Replayed replayed;
    try {
        replayed = worker.call(request);
    } catch (const lab::WorkerLost& loss) {
        if (std::chrono::steady_clock::now() - start >= std::chrono::duration<double>(seconds))
            throw TookTooLong(loss.what());
        throw;
    }

    const bool isKnown =
        comparison != Comparison::None && (m_expected ? !m_expected->empty() : m_launch->hasOutput);
    Outcome outcome{isKnown ? Verdict::Identical : Verdict::Unknown, replayed.duration};
    for (const lab::protocol::BufferId buffer : replayed.unexpected) {
        const std::size_t index = std::ranges::find(m_buffers, buffer) - m_buffers.begin();
        const KeptLaunch::Memory& memory = m_launch->memories.at(index);
        const std::string output = fetch(index);
        const auto differs = [&](bool allowsRounding) {
            return firstDifferingByte(memory, output, expectedIn(index),
                                      comparison == Comparison::OfPart ? memory.before : std::string_view(),
                                      allowsRounding);
        };
        if (outcome.verdict != Verdict::Differs && differs(false))
            outcome.verdict = differs(true) ? Verdict::Differs : Verdict::Rounded;
    }
    return outcome;
}

std::string LoadedLaunch::fetch(std::size_t memory) {
    lab::Worker& worker = m_device->worker();
    worker.call(lab::protocol::Operate{m_buffers.at(memory), lab::protocol::Operation::Read});
    return worker.takePayload();
}

std::vector<std::string> LoadedLaunch::outputs() {
    std::vector<std::string> all;
    for (const KeptLaunch::Memory& memory : m_launch->memories)
        all.push_back(memory.mayChange ? fetch(all.size()) : "");
    return all;
}

} // namespace clscope::debug
