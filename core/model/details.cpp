#include "core/model/details.h"

#include "core/base/error.h"
#include "core/session/reader.h"

namespace clscope::model {
namespace {

using api::ObjectKind;

template <typename Row, typename Index>
const Row& detailsIn(const Column<Row, Index>& column, const Model& model, ObjectId id, ObjectKind kind) {
    static const Row none{};
    const bool known = id && model[id].kind == kind && model[id].details < column.size();
    return known ? column[Index(model[id].details)] : none;
}

} // namespace

std::vector<std::uint64_t> DeviceDetails::numbers(std::uint32_t query) const {
    const auto found = answers.find(query);
    if (found == answers.end())
        return {};
    std::vector<std::uint64_t> values(session::wordsFor(found->second.size()));
    found->second.copy(reinterpret_cast<char*>(values.data()), found->second.size());
    return values;
}

std::uint64_t DeviceDetails::number(std::uint32_t query) const {
    const std::vector<std::uint64_t> values = numbers(query);
    return values.empty() ? 0 : values.front();
}

std::string DeviceDetails::text(std::uint32_t query) const {
    const auto found = answers.find(query);
    return found == answers.end() ? "" : found->second.substr(0, found->second.find('\0'));
}

const DeviceDetails& deviceOf(const Model& model, ObjectId device) {
    return detailsIn(model.devices, model, device, ObjectKind::Device);
}

const ContextDetails& contextOf(const Model& model, ObjectId context) {
    return detailsIn(model.contexts, model, context, ObjectKind::Context);
}

const QueueDetails& queueOf(const Model& model, ObjectId queue) {
    return detailsIn(model.queues, model, queue, ObjectKind::Queue);
}

const ImageDetails& imageOf(const Model& model, ObjectId image) {
    return detailsIn(model.images, model, image, ObjectKind::Image);
}

const ProgramDetails& programOf(const Model& model, ObjectId program) {
    return detailsIn(model.programs, model, program, ObjectKind::Program);
}

const Kernel& kernelOf(const Model& model, ObjectId kernel) {
    return detailsIn(model.kernels, model, kernel, ObjectKind::Kernel);
}

const CommandBufferDetails& commandBufferOf(const Model& model, ObjectId commandBuffer) {
    return detailsIn(model.commandBuffers, model, commandBuffer, ObjectKind::CommandBuffer);
}

CommandId firstCommandOf(const Model& model, CallId call) {
    return CommandId(model.commands.partitionPoint([call](const Command& row) { return row.call < call; }));
}

CallId definitionOf(const Model& model, CommandId command) {
    const CallId call = model[command].call;
    if (!model[command].recorded)
        return call;
    const std::size_t step = command.index() - firstCommandOf(model, call).index();
    return commandBufferOf(model, model[call].subject).commands[step].call;
}

LaunchId launchOf(const Model& model, CallId call) {
    if (const auto recorded = model.recordedLaunches.find(call); recorded != model.recordedLaunches.end())
        return recorded->second;
    const CommandId command = model.commandOf(call);
    return command ? model[command].launch : LaunchId();
}

std::string StoredBytes::read(const Model& model) const {
    return read(*model.largeBlobs);
}

std::string StoredBytes::read(const session::LargeBlobs& file) const {
    std::string bytes = loaded;
    for (const std::uint64_t blob : largeBlobs)
        bytes += file.read(blob);
    if (bytes.size() != size)
        throw Error("these contents have been dropped from the session, to keep within --max-size");
    return bytes;
}

CommandId commandOf(const Model& model, ObjectId event) {
    return event && model[event].kind == ObjectKind::Event ? CommandId(model[event].details) : CommandId();
}

Placement placementOf(const Model& model, ObjectId memory) {
    Placement placement{memory};
    for (; placement.root && model[placement.root].parent; placement.root = model[placement.root].parent)
        placement.offset += detailsIn(model.subBufferOffsets, model, placement.root, ObjectKind::Buffer);
    return placement;
}

std::vector<Binding> bindingsOf(const Model& model, LaunchId launch) {
    std::vector<Binding> bindings(launch ? model[launch].bindingCount : 0);
    for (std::size_t i = 0; i < bindings.size(); ++i)
        bindings[i] = model.bindings[model[launch].firstBinding + i];
    return bindings;
}

} // namespace clscope::model
