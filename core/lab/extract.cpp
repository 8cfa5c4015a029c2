#include "core/lab/extract.h"

#include "core/api/names.h"
#include "core/api/opencl.h"
#include "core/base/files.h"
#include "core/base/words.h"
#include "core/data/formats.h"
#include "core/lab/arguments.h"
#include "core/lab/buffer_plan.h"
#include "core/lab/errors.h"
#include "core/lab/experiment/build_options.h"
#include "core/lab/experiment/file.h"
#include "core/lab/launch_memory.h"
#include "core/model/arguments.h"
#include "core/model/describe.h"
#include "core/model/details.h"
#include "core/model/kept_launches.h"
#include "core/model/program_facts.h"
#include "core/model/versions.h"

#include <fmt/core.h>

namespace clscope::lab {
namespace {

using api::ObjectKind;
using model::ObjectId;

/// Other devices may round differently, and fuse what this one did not.
constexpr double replayTolerance = 1e-5;

/// Names in a session become names of files, so only these letters are let through.
std::string fileSafe(std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char letter) { return !std::isalnum(letter) && letter != '_'; }, '_');
    return name;
}

std::optional<data::ElementType> builtInType(std::string name) {
    std::erase(name, '*');
    return name == lowercase(name) ? data::parseElementType(name) : std::nullopt;
}

std::string valueText(const model::KernelParameter& parameter, std::string_view bytes) {
    const std::optional<data::ElementType> type = builtInType(parameter.type);
    if (type && type->bytes() == bytes.size()) {
        const data::Array value{*type, {1}, std::string(bytes)};
        std::vector<std::string> components;
        components.reserve(value.values());
        for (std::size_t index = 0; index < value.values(); ++index)
            components.push_back(data::formatNumber(type->scalar, value[index]));
        return joined(components, ",");
    }
    std::string text = "bytes:";
    for (const char byte : bytes)
        text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    return text;
}

/// Whether a struct is given whole by the values of its fields, as a union is not.
bool isOnlyItsFields(const data::StructType& type) {
    return std::ranges::adjacent_find(type.fields, [](const auto& field, const auto& next) {
               return next.offset < field.offset + field.bytes();
           }) == type.fields.end();
}

class Extraction {
public:
    Extraction(const model::Model& model, const model::CapturedLaunch& captured, const ExtractTarget& target)
        : m_model(model), m_captured(captured), m_command(model[captured.command]),
          m_launch(model[m_command.launch]), m_kernel(model[m_launch.kernel]),
          m_blocks(memoryBlocksOf(model, captured)), m_expected(target.expected) {
        m_experiment.title = m_kernel.name;
        m_experiment.description =
            fmt::format("A launch of {} on {}, captured from: {}", m_kernel.name,
                        deviceOf(model, queueOf(model, m_command.queue).device).text(CL_DEVICE_NAME),
                        shellLine(model.recording.command));
        if (!captured.complete)
            m_experiment.description +=
                ". It never ended, or its output was not kept, so there is nothing to compare with";
        addSource();
        addStep();
    }

    std::filesystem::path write(const ExtractTarget& target, const std::vector<std::string>& devices) {
        const std::filesystem::path& folder = target.folder;
        m_experiment.sweep.devices = devices;
        m_experiment.folder = folder;
        m_experiment.file = folder / "experiment.toml";
        m_files[m_experiment.source] = m_experiment.code;
        m_files["experiment.toml"] = formatExperiment(m_experiment);
        for (const auto& [name, content] : m_files)
            if (exists(folder / name))
                throw Error(
                    fmt::format("{} exists already; choose an empty folder", (folder / name).string()));
        for (const auto& [name, content] : m_files) {
            std::error_code reportedByTheWrite;
            create_directories((folder / name).parent_path(), reportedByTheWrite);
            writeFile(folder / name, content, target.allowed);
        }
        return m_experiment.file;
    }

private:
    /// Libraries cache binaries and load them again, so a kernel without a source may have a namesake that
    /// has one.
    twin::Source sourceOfKernel() {
        if (const auto own = sourcesOf(m_model, m_launch.kernelObject); own.size() == 1)
            return own.front();
        for (std::size_t row = m_launch.kernelObject.index(); row-- > 0;) {
            const model::Object& object = m_model[ObjectId(row)];
            const model::Kernel& twin = kernelOf(m_model, ObjectId(row));
            if (object.kind == ObjectKind::Kernel && programOf(m_model, object.parent).source &&
                twin.name == m_kernel.name && twin.parameters.size() == m_kernel.parameters.size()) {
                m_experiment.description +=
                    ". Its program was a binary; the source is that of the latest kernel of the same name";
                return sourcesOf(m_model, ObjectId(row)).front();
            }
        }
        throw Error(
            fmt::format("the program of kernel '{}' came from a binary, IL or a link, so the session has no "
                        "source for it; if the program caches binaries, record it with that cache off",
                        m_kernel.name));
    }

    void addSource() {
        const twin::Source given = sourceOfKernel();
        m_experiment.source = fileSafe(m_kernel.name) + ".cl";
        m_experiment.code = given.text;
        m_experiment.options =
            mapIncludeFolders(given.options, [](const std::string&) { return std::string(); });
        if (m_captured.includes.empty())
            return;
        m_experiment.options = withIncludeFolder(m_experiment.options, "include");
        Pairs renamed; // Included files whose names would lead out of the folder get new names.
        for (const twin::Header& file : m_captured.includes) {
            const bool leaves = file.name.starts_with('/') || file.name.find("..") != std::string::npos;
            if (leaves)
                assign(renamed, file.name, fileSafe(file.name) + ".h");
            m_files["include/" + (leaves ? *valueOf(renamed, file.name) : file.name)] = file.text;
        }
        const auto rename = [&](std::string& text) {
            for (const auto& [from, to] : renamed)
                for (const std::string& spelled : {'"' + from + '"', '<' + from + '>'})
                    for (std::size_t at = text.find(spelled); at != std::string::npos;
                         at = text.find(spelled, at + 1))
                        text.replace(at + 1, from.size(), to);
        };
        rename(m_experiment.code);
        for (auto& [name, text] : m_files)
            rename(text);
    }

    void addStep() {
        const model::Arguments call(m_model, m_command.call);
        const auto sizes = [&](api::Meaning name) {
            return data::formatShape({call.numbers(name).begin(), call.numbers(name).end()}, ",");
        };
        Step step{.kernel = m_kernel.name,
                  .global = sizes(api::Meaning::GlobalSize),
                  .local = sizes(api::Meaning::LocalSize),
                  .offset = sizes(api::Meaning::GlobalOffset)};
        if (step.global.empty()) // clEnqueueTask
            step.global = step.local = "1";
        for (std::size_t index = 0; const model::Binding& binding : bindingsOf(m_model, m_command.launch)) {
            const model::KernelParameter parameter =
                index < m_kernel.parameters.size() ? m_kernel.parameters[index] : model::KernelParameter();
            step.arguments.emplace_back(parameter.name.empty() ? std::to_string(index) : parameter.name,
                                        concerning(model::argumentName(m_kernel, index),
                                                   [&] { return argumentText(parameter, index, binding); }));
            ++index;
        }
        m_experiment.steps.push_back(std::move(step));
    }

    std::string argumentText(const model::KernelParameter& parameter, std::size_t index,
                             const model::Binding& binding) {
        if (!binding.setBy)
            throw Error("it was never set");
        const model::Arguments set(m_model, binding.setBy);
        if (binding.object && m_model[binding.object].kind == ObjectKind::Sampler)
            return std::apply(describeSampler, samplerSettingsOf(m_model, binding.object));
        if (binding.object)
            return memoryArgument(
                parameter, parameter.name.empty() ? fmt::format("arg{}", index) : fileSafe(parameter.name),
                binding.object, set);
        if (parameter.addressSpace == CL_KERNEL_ARG_ADDRESS_GLOBAL ||
            parameter.addressSpace == CL_KERNEL_ARG_ADDRESS_CONSTANT)
            return "null";
        if (set.isNull(api::Meaning::ArgumentValue))
            return fmt::format("local:{}", set.number(api::Meaning::ArgumentSize));
        if (set.bytes(api::Meaning::ArgumentValue).size() != set.number(api::Meaning::ArgumentSize))
            throw Error("the session does not hold all of its bytes");
        if (const auto type = parameterTypeOf(m_model, m_launch.kernelObject, index);
            type && type->isStruct() && isOnlyItsFields(type->layout))
            return describeBindings(m_model, m_command.launch)[index].value;
        return valueText(parameter, set.bytes(api::Meaning::ArgumentValue));
    }

    /// Arguments that share memory share a buffer, whole or as sub-buffers of it.
    std::string memoryArgument(const model::KernelParameter& parameter, const std::string& wish,
                               ObjectId object, const model::Arguments& set) {
        const model::Object& memory = m_model[object];
        if (memory.kind == ObjectKind::Pipe)
            throw Error("the lab has no pipes");
        const model::Placement placement = placementOf(m_model, object);
        const auto block = std::ranges::find_if(m_blocks, [&](const MemoryBlock& one) {
            return one.root == placement.root && placement.offset - one.offset < one.before.size();
        });
        if (block == m_blocks.end())
            throw Error("the session does not hold its contents");
        if (memory.kind == ObjectKind::Image && block->object != object)
            throw Error("the lab has no images over buffers");
        const std::uint64_t origin = memory.kind == ObjectKind::Svm
                                         ? set.number(api::Meaning::ArgumentValue) - memory.address
                                         : placement.offset - block->offset;
        const bool whole = block->object == object && origin == 0;

        const auto [known, isNew] = m_roots.try_emplace(
            &*block, m_experiment.unusedName(whole ? wish : wish + "_parent"), parameter.type);
        const auto& [rootName, rootType] = known->second;
        if (isNew)
            addBuffer(rootName, parameter, *block);
        m_experiment.buffer(rootName)->reinterpret |= rootType != parameter.type;
        if (whole)
            return rootName;
        const std::uint64_t bytes = memory.kind == ObjectKind::Svm ? memory.size - origin : memory.size;
        const std::optional<data::ElementType> type = scalarsOf(parameter, bytes);
        const data::ElementType shown = type.value_or(data::ElementType{data::Scalar::UChar});
        m_experiment.buffers.push_back({.name = m_experiment.unusedName(wish),
                                        .type = shown.name(),
                                        .shape = std::to_string(bytes / shown.bytes()),
                                        .reinterpret = !type,
                                        .parent = rootName,
                                        .origin = origin});
        return m_experiment.buffers.back().name;
    }

    static std::optional<data::ElementType> scalarsOf(const model::KernelParameter& parameter,
                                                      std::uint64_t bytes) {
        const std::optional<data::ElementType> type = builtInType(parameter.type);
        if (type && bytes % type->bytes() == 0 && type->width != 3)
            return type;
        return type && type->width != 3 && bytes % bytesOf(type->scalar) == 0
                   ? std::optional(data::ElementType{type->scalar})
                   : std::nullopt;
    }

    void addBuffer(const std::string& name, const model::KernelParameter& parameter,
                   const MemoryBlock& block) {
        const model::Object& memory = m_model[block.object ? block.object : block.root];
        BufferSpec spec;
        std::optional<data::ElementType> type = scalarsOf(parameter, block.before.size());
        data::Shape shape{type ? block.before.size() / type->bytes() : 0};
        if (const model::VersionId version =
                block.object ? versionBefore(m_model, m_captured.command, block.object) : model::VersionId();
            version && type)
            if (const model::Interpretation shown = interpretationOf(m_model, version);
                shown.type.element == *type && !shown.type.isStruct())
                shape = shown.shape;
        if (memory.kind == ObjectKind::Image) {
            const model::ImageDetails& image = imageOf(m_model, block.object);
            const std::optional<BufferSpec> format =
                describeImageFormat(image.channelOrder, image.channelType);
            if (!format || (image.type != CL_MEM_OBJECT_IMAGE2D && image.type != CL_MEM_OBJECT_IMAGE3D))
                throw Error(fmt::format("the lab has no image like it ({}, {}, {})",
                                        api::constantName(image.type), api::constantName(image.channelOrder),
                                        api::constantName(image.channelType)));
            spec = *format;
            type = data::parseElementType(spec.type);
            shape.assign(image.extent.rbegin() + (image.type == CL_MEM_OBJECT_IMAGE2D ? 1 : 0),
                         image.extent.rend());
        } else if (!type && block.before.size() % sizeof(cl_uint) != 0) {
            spec = {.type = "uchar", .reinterpret = true};
        }
        // Without a built-in type the bytes stay raw, and take the type that the build reveals.
        const auto addData = [&](const std::string& stem, const std::string& bytes) {
            const std::string file = stem + (type ? ".npy" : ".bin");
            m_files[file] = type ? data::encodeNpy({*type, shape, bytes}) : bytes;
            return '@' + file;
        };
        spec.name = name;
        spec.fill = addData(name, block.before);
        if (type && memory.kind != ObjectKind::Image)
            spec.type = type->name();
        if (memory.flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY))
            spec.flags = {memory.flags & CL_MEM_READ_ONLY ? "read_only" : "write_only"};
        spec.refill = true;
        const auto other = m_expected.find(parameter.name);
        const bool isReplaced = other != m_expected.end() && other->second.size() == block.before.size();
        if (m_captured.complete || isReplaced) {
            const std::string& after = isReplaced ? other->second : block.after;
            spec.expect = after == block.before ? spec.fill : addData(name + ".expected", after);
            spec.tolerance.relative = replayTolerance;
        }
        m_experiment.buffers.push_back(std::move(spec));
    }

    const model::Model& m_model;
    const model::CapturedLaunch& m_captured;
    const model::Command& m_command;
    const model::Launch& m_launch;
    const model::Kernel& m_kernel;
    std::vector<MemoryBlock> m_blocks;
    const std::map<std::string, std::string>& m_expected;
    Experiment m_experiment;
    std::map<std::string, std::string> m_files;
    std::map<const MemoryBlock*, std::pair<std::string, std::string>>
        m_roots; ///< With their names and parameter types.
};

} // namespace

std::filesystem::path extractLaunch(const model::Model& model, const ExtractTarget& target) {
    const auto& launches = model.capturedLaunches;
    if (launches.empty())
        throw Error(model.recording.captureLaunch.empty()
                        ? "the session holds no captured launch; record it with --capture-launch KERNEL[:NTH]"
                        : fmt::format("the session holds no captured launch: the program never got to '{}'",
                                      model.recording.captureLaunch));
    const auto kept = std::ranges::find(launches, "", &model::CapturedLaunch::refusal);
    if (kept == launches.end())
        throw Error("the launch was not captured: " + launches[0].refusal);
    if (!kept->command || !model[kept->command].launch || !model[model[kept->command].launch].kernel)
        throw Error("the session does not say which kernel the captured launch ran");
    return extractLaunch(model, kept->command, target);
}

std::filesystem::path extractLaunch(const model::Model& model, model::CommandId launch,
                                    const ExtractTarget& target, const std::vector<std::string>& devices) {
    const std::optional<model::CapturedLaunch> kept = keptLaunchOf(model, launch);
    if (!kept)
        throw Error("the session does not hold that launch's inputs; record it with --capture-launch, or "
                    "with --contents and a budget that is large enough");
    if (!kept->refusal.empty())
        throw Error("the launch was not captured: " + kept->refusal);
    return Extraction(model, *kept, target).write(target, devices);
}

} // namespace clscope::lab
