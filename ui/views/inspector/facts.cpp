#include "core/api/names.h"
#include "core/api/opencl.h"
#include "core/model/describe.h"
#include "core/model/details.h"
#include "ui/state/text.h"
#include "ui/views/inspector/pages.h"
#include "ui/widgets/links.h"
#include "ui/widgets/rich_text.h"

namespace clscope::ui {
using namespace model;

namespace {

QString fact(const char* label, const std::string& plain) {
    return html::row(label, html::text(plain));
}

QString flagsFact(const char* label, api::Type type, std::uint64_t flags) {
    return html::row(label,
                     flags == 0 ? "none" : html::text(api::flagNames(type, flags)).replace(" | ", "<br>"));
}

QString memoryFacts(const Model& model, ObjectId id) {
    const Object& object = model[id];
    QString rows = fact("Size", formatBytes(object.size) +
                                    (object.size < 1024 ? "" : " (" + counted(object.size, "byte") + ")")) +
                   flagsFact("Flags", api::Type::MemFlags, object.flags) +
                   fact("Touched", object.touched ? "yes" : "no, so the driver may not have allocated it");
    if (object.parent)
        rows += fact("Offset", counted(placementOf(model, id).offset, "byte"));
    if (object.kind == api::ObjectKind::Image) {
        const ImageDetails& image = imageOf(model, id);
        rows += fact("Type", api::constantName(image.type)) +
                fact("Format",
                     api::constantName(image.channelOrder) + ", " + api::constantName(image.channelType)) +
                fact("Pixels", formatCount(image.extent[0]) + " × " + formatCount(image.extent[1]) + " × " +
                                   formatCount(image.extent[2]));
    }
    return rows;
}

QString deviceFacts(const DeviceDetails& device) {
    const auto bytes = [&](std::uint32_t query) {
        return device.knows(query) ? formatBytes(device.number(query)) : "";
    };
    return fact("Name", device.text(CL_DEVICE_NAME)) + fact("Version", device.text(CL_DEVICE_VERSION)) +
           fact("Global memory", bytes(CL_DEVICE_GLOBAL_MEM_SIZE)) +
           fact("Largest buffer", bytes(CL_DEVICE_MAX_MEM_ALLOC_SIZE)) +
           fact("Local memory", bytes(CL_DEVICE_LOCAL_MEM_SIZE));
}

QString factsOfKind(const Model& model, ObjectId id) {
    using enum api::ObjectKind;
    const Object& object = model[id];
    if (api::isMemory(object.kind))
        return memoryFacts(model, id);
    QString rows;
    switch (object.kind) {
    case Device: return deviceFacts(deviceOf(model, id));
    case Context:
        for (const ObjectId device : contextOf(model, id).devices)
            rows += html::row("Device", html::object(model, device));
        return rows;
    case Queue:
        return html::row("Device", html::object(model, queueOf(model, id).device)) +
               flagsFact("Properties", api::Type::QueueFlags, object.flags);
    case CommandBuffer: return recordedCommandRows(model, id);
    case Kernel: return factsOf(kernelOf(model, id));
    case Event: {
        const CommandId command = commandOf(model, id);
        return command ? html::row("Command", html::anchor(linkTo(model[command].call),
                                                           html::text(nameOf(model, command))))
                       : rows;
    }
    default: return rows;
    }
}

} // namespace

QString recordedCommandRows(const Model& model, ObjectId commandBuffer) {
    constexpr std::size_t shown = 50;
    const std::vector<RecordedCommand>& commands = commandBufferOf(model, commandBuffer).commands;
    QString rows;
    for (std::size_t step = 0; step < std::min(commands.size(), shown); ++step) {
        const auto& [call, launch, queue] = commands[step];
        const std::string_view name =
            launch ? model[model[launch].kernel].name : api::kindName(model[call].signature().effect.command);
        rows += html::row(QString("Command %1").arg(step + 1), html::anchor(linkTo(call), html::text(name)));
    }
    return commands.size() > shown ? rows + fact("", "and " + formatCount(commands.size() - shown) + " more")
                                   : rows;
}

QString factsOf(const Model& model, ObjectId id) {
    const Process& process = model[model.processOf(id)];
    return (model[id].origin == model::Origin::Unknown ? QString() : factsOfKind(model, id)) +
           html::row("Handle", "0x" + QString::number(model[id].address, 16)) +
           fact("Process", model.processes.size() > 1
                               ? std::to_string(process.systemId) + " (" + process.command + ")"
                               : "");
}

QString factsOf(const model::Kernel& kernel) {
    const auto& required = kernel.requiredGroupSize;
    return fact("Own local memory", formatBytes(kernel.localBytes)) +
           fact("Private memory", formatBytes(kernel.privateBytes)) +
           fact("Largest group", formatCount(kernel.maxGroupSize)) +
           fact("Preferred multiple", formatCount(kernel.preferredMultiple)) +
           fact("Required group", required[0] == 0
                                      ? ""
                                      : formatCount(required[0]) + " × " + formatCount(required[1]) + " × " +
                                            formatCount(required[2]));
}

} // namespace clscope::ui
