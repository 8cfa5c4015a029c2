#include "core/lab/launch.h"

#include "core/base/words.h"
#include "core/lab/arguments.h"
#include "core/lab/errors.h"

#include <fmt/core.h>

#include <algorithm>

namespace clscope::lab {

PreparedLaunch::PreparedLaunch(const Experiment& experiment, const Step& step, protocol::ProgramId programId,
                               const Program& program, Buffers& buffers)
    : m_buffers(buffers) {
    const KernelSignature& kernel = kernelOf(program, step);
    checkArgumentNames(step, kernel);
    m_maxGroupSize = kernel.maxGroupSize;
    const Scope scope = scopeOf(experiment, step, program);
    m_request = {
        programId, kernel.name, {}, workSizeOf(step, scope, experiment.options, kernel, buffers.device())};
    if (!step.flops.empty())
        m_flops = concerning("flops", [&] { return flopsOf(step.flops, scope); });
    if (!step.bytesMoved.empty())
        m_bytesMoved = concerning("bytes_moved", [&] { return scope.countOf(step.bytesMoved, 0); });

    std::uint64_t localBytes = kernel.localBytes;
    for (std::size_t index = 0; const Parameter& parameter : kernel.parameters) {
        const std::string& text = *argumentFor(step, kernel, index++);
        data::Notes notes;
        m_request.arguments.push_back(
            concerning(fmt::format("parameter '{}' ({})", parameter.name, parameter.declaredType()), [&] {
                return parameter.takesBuffer()
                           ? bindBuffer(parameter, text)
                           : plainArgument(parameter, text,
                                           {scope, m_request.size.local, experiment.folder, notes});
            }));
        buffers.note(fmt::format("parameter '{}'", parameter.name), notes);
        localBytes += m_request.arguments.back().localBytes;
    }
    if (localBytes > buffers.device().localBytes)
        throw Error(fmt::format("it needs {} of local memory, and the device has {}",
                                counted(localBytes, "byte"), formatCount(buffers.device().localBytes)));
    if (m_bytesMoved == 0)
        for (const auto& [buffer, written] : m_written)
            m_bytesMoved += buffer->bytes;
}

protocol::Argument PreparedLaunch::bindBuffer(const Parameter& parameter, const std::string& name) {
    if (isNullPointer(parameter, name))
        return {protocol::Argument::Kind::Memory};
    if (name.find_first_of(":./") != std::string::npos && !m_buffers.status().find(name))
        throw Error(excerpt(name) +
                    " is no buffer; write @FILE, zeros:N, iota:N, random:N or a buffer's name");
    Buffers::Buffer& buffer = m_buffers.named(name);
    if (buffer.plan.isImage() ? buffer.plan.parameter->imageAxes() != parameter.imageAxes()
                              : parameter.isImage())
        throw Error(fmt::format("'{}' is {}", name,
                                buffer.plan.isImage() ? "an " + buffer.plan.parameter->typeName()
                                                      : "a buffer, not an image"));
    if (parameter.element && parameter.element->scalar != buffer.type.scalar && !buffer.plan.spec.reinterpret)
        throw Error(fmt::format("buffer '{}' holds {}; to pass its bytes as they are, set reinterpret = true",
                                name, buffer.type.name()));
    if (parameter.kind() == Parameter::Kind::Constant && buffer.bytes > m_buffers.device().constantBytes)
        throw Error(fmt::format("buffer '{}' has {}, and the device's largest constant buffer is {}", name,
                                formatBytes(buffer.bytes), formatBytes(m_buffers.device().constantBytes)));
    m_written[&buffer] |= parameter.isWritable();
    return {.kind = protocol::Argument::Kind::Memory, .buffer = buffer.id};
}

/// The kernel's own limit on work-groups only explains a refusal, since rusticl runs groups far over it.
protocol::LaunchTime PreparedLaunch::send(Worker& worker) const {
    try {
        return worker.call(m_request);
    } catch (const Failure&) {
        const std::uint64_t group = data::productOf(m_request.size.local);
        if (!worker.alive() || group <= m_maxGroupSize)
            throw;
        throw Error(fmt::format("its work-groups have {} items, and this kernel can have {} on this device",
                                group, m_maxGroupSize));
    }
}

Measurement PreparedLaunch::launch(Worker& worker, bool toBeRepeated, bool toBeCompared, bool checksInside) {
    m_request.checksInside = checksInside;
    for (const auto& [buffer, written] : m_written) {
        if (written && toBeCompared)
            m_buffers.poisonIfUnfilled(*buffer);
        if (written && toBeRepeated && (buffer->contents || buffer->stale))
            m_request.restored.push_back(buffer->id);
    }
    const protocol::LaunchTime time = send(worker);
    for (const auto& [buffer, written] : m_written) {
        m_buffers.noteUse(*buffer, written);
        buffer->output |= written;
    }
    return {{time.duration}, false, time.onHostClock, m_bytesMoved, m_flops};
}

Measurement PreparedLaunch::repeat(Worker& worker, const Measure& measure) const {
    Measurement measurement{.repeated = true, .bytes = m_bytesMoved, .flops = m_flops};
    for (std::uint64_t round = 0; round < measure.warmup + measure.repeat; ++round) {
        const protocol::LaunchTime time = worker.call(protocol::Repeat{});
        measurement.onHostClock = time.onHostClock;
        if (round >= measure.warmup)
            measurement.times.push_back(time.duration);
    }
    std::ranges::sort(measurement.times);
    return measurement;
}

} // namespace clscope::lab
