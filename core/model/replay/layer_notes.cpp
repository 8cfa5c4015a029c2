#include "core/model/replay/layer_notes.h"

#include "core/api/opencl.h"
#include "core/model/accesses.h"
#include "core/model/details.h"

namespace clscope::model {
namespace {

using api::ObjectKind;
using session::Word;

struct Fact {
    std::uint32_t query;
    std::uint32_t index;
    std::string_view answer;

    std::uint64_t number() const {
        std::uint64_t value = 0;
        answer.copy(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }
    std::string text() const { return std::string(answer.substr(0, answer.find('\0'))); }
};

void describeParameter(KernelParameter& parameter, const Fact& fact) {
    switch (fact.query) {
    case CL_KERNEL_ARG_NAME: parameter.name = fact.text(); break;
    case CL_KERNEL_ARG_TYPE_NAME: parameter.type = fact.text(); break;
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        parameter.addressSpace = static_cast<std::uint32_t>(fact.number());
        break;
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: parameter.access = static_cast<std::uint32_t>(fact.number()); break;
    case CL_KERNEL_ARG_TYPE_QUALIFIER: parameter.typeQualifiers = fact.number(); break;
    default: break;
    }
}

Kernel kernelFrom(const std::vector<Fact>& facts) {
    Kernel kernel;
    for (const Fact& fact : facts) {
        switch (fact.query) {
        case CL_KERNEL_FUNCTION_NAME: kernel.name = fact.text(); break;
        case CL_KERNEL_NUM_ARGS:
            kernel.parameters.resize(std::min(fact.number(), Kernel::maxParameters));
            break;
        case CL_KERNEL_WORK_GROUP_SIZE: kernel.maxGroupSize = fact.number(); break;
        case CL_KERNEL_LOCAL_MEM_SIZE: kernel.localBytes = fact.number(); break;
        case CL_KERNEL_PRIVATE_MEM_SIZE: kernel.privateBytes = fact.number(); break;
        case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: kernel.preferredMultiple = fact.number(); break;
        case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
            fact.answer.copy(reinterpret_cast<char*>(&kernel.requiredGroupSize),
                             sizeof kernel.requiredGroupSize);
            break;
        default:
            if (fact.index < kernel.parameters.size())
                describeParameter(kernel.parameters[fact.index], fact);
        }
    }
    return kernel;
}

void describeBuild(Build& build, const std::vector<Fact>& facts) {
    build.log.clear();
    for (const Fact& fact : facts) {
        if (fact.query == CL_PROGRAM_BUILD_STATUS)
            build.failed |= static_cast<cl_build_status>(fact.number()) == CL_BUILD_ERROR;
        else if (const std::string log = fact.text(); build.log.find(log) == std::string::npos)
            build.log += (build.log.empty() ? "" : "\n") + log;
    }
}

/// The first query tells what kind of object a record is about.
ObjectKind kindAskedBy(std::uint32_t query) {
    switch (query) {
    case CL_CONTEXT_DEVICES: return ObjectKind::Context;
    case CL_MEM_SIZE: return ObjectKind::Buffer;
    case CL_PROGRAM_BUILD_STATUS: return ObjectKind::Program;
    case CL_KERNEL_FUNCTION_NAME: return ObjectKind::Kernel;
    case CL_DEVICE_NAME: return ObjectKind::Device;
    default: return ObjectKind::Platform;
    }
}

} // namespace

void applyFacts(Model& model, CallReplay& replay, CallId call, session::Words words) {
    session::WordReader reader(words);
    const Word address = reader.next();
    std::vector<Fact> facts;
    while (!reader.atEnd()) {
        const Word key = reader.next();
        facts.push_back(
            {static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(key >> 32), reader.blob()});
    }
    if (facts.empty())
        return;
    const ProcessId process = model.processOf(call);
    if (facts.front().query == session::untracedExtensionFact) {
        std::vector<std::string>& names = model.processes[process].untracedExtensions;
        if (std::ranges::find(names, facts.front().text()) == names.end())
            names.push_back(facts.front().text());
        return;
    }

    ObjectLedger& objects = replay.objects();
    const ObjectKind kind = kindAskedBy(facts.front().query);
    const ObjectId id = objects.find(process, address, kind);
    if (!id)
        return;
    const std::uint32_t details = model[id].details;
    if (kind == ObjectKind::Context && details == ~0U) {
        ContextDetails context;
        for (const Word device : session::wordsOf(facts.front().answer))
            if (const ObjectId found = objects.resolve(process, call, device, ObjectKind::Device))
                if (model[found].kind == ObjectKind::Device)
                    objects.hold(context.devices.emplace_back(found));
        model.objects[id].details = static_cast<std::uint32_t>(model.contexts.append(std::move(context)));
    } else if (kind == ObjectKind::Device && details == ~0U) {
        DeviceDetails device;
        for (const Fact& fact : facts)
            device.answers.emplace(fact.query, fact.answer);
        model.objects[id].details = static_cast<std::uint32_t>(model.devices.append(std::move(device)));
    } else if (kind == ObjectKind::Kernel) {
        model.objects[id].details = replay.kernels().intern(kernelFrom(facts)).index();
    } else if (kind == ObjectKind::Program && !programOf(model, id).builds.empty()) {
        describeBuild(model.programs[details].builds.back(), facts);
    } else if (kind == ObjectKind::Buffer) {
        objects.resize(id, facts.front().number());
    }
}

void applyViolation(Model& model, CallReplay& replay, session::Words words) {
    session::WordReader reader(words);
    const Word kind = reader.next();
    Violation violation{static_cast<Violation::Kind>(kind), replay.commands().byToken(reader.next())};
    if (!violation.command || kind > static_cast<Word>(Violation::Kind::HostMemoryUnmapped))
        return;
    const Command& command = model[violation.command];
    const Word argument = reader.next();
    if (!command.launch) {
        violation.object = model[command.call].subject;
    } else if (argument < model[command.launch].bindingCount) {
        violation.kernelArgument = static_cast<int>(argument);
        violation.object = bindingsOf(model, command.launch)[argument].object;
    }
    violation.bytesBefore = reader.next();
    violation.bytesAfter = reader.next();
    violation.beyondGuard = reader.next() != 0;
    violation.offset = reader.next();
    const bool aboutLaunch = violation.kind <= Violation::Kind::ReadOnlyWritten;
    if (violation.object && aboutLaunch == static_cast<bool>(command.launch))
        model.violations.push_back(violation);
}

void applySnapshot(Model& model, CallReplay& replay, session::Words words) {
    using session::SnapshotPart;
    session::WordReader reader(words);
    const auto part = static_cast<SnapshotPart>(reader.next());
    const CommandId command = replay.commands().byToken(reader.next());
    const Word argument = reader.next();
    const std::string_view bytes = reader.blob();
    if (!command || !model[command].launch)
        return;
    if (model.capturedLaunches.empty() || model.capturedLaunches.back().command != command)
        model.capturedLaunches.push_back({.command = command});
    CapturedLaunch& captured = model.capturedLaunches.back();

    if (part == SnapshotPart::Include) {
        captured.includes.push_back({std::string(bytes), std::string(reader.blob())});
    } else if (part == SnapshotPart::Refusal) {
        captured.refusal = bytes;
    } else if (part == SnapshotPart::Complete) {
        captured.complete = true;
    } else if (const auto bindings = bindingsOf(model, model[command].launch); argument < bindings.size()) {
        const ObjectId root = placementOf(model, bindings[argument].object).root;
        auto snapshot = std::ranges::find(captured.snapshots, root, &Snapshot::object);
        if (!root)
            return;
        if (snapshot == captured.snapshots.end())
            snapshot = captured.snapshots.insert(snapshot, {.object = root});
        (part == SnapshotPart::Before ? snapshot->before : snapshot->after) += bytes;
    }
}

} // namespace clscope::model
