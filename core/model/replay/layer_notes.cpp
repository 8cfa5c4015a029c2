#include "core/model/replay/layer_notes.h"

#include "core/api/queries.h"
#include "core/model/accesses.h"
#include "core/model/details.h"
#include "core/model/replay/skip_notes.h"
#include "core/session/notes.h"

namespace clscope::model {
namespace {

using api::ObjectKind;
using session::Word;

using Fact = session::Answers<>::Answer;

std::uint64_t numberIn(const Fact& fact) {
    return api::valueIn<std::uint64_t>(fact.bytes);
}

Kernel kernelFrom(const std::vector<Fact>& facts) {
    Kernel kernel;
    for (const Fact& fact : facts) {
        switch (fact.query()) {
        case CL_KERNEL_FUNCTION_NAME: kernel.name = api::textIn(fact.bytes); break;
        case CL_KERNEL_NUM_ARGS:
            kernel.parameters.resize(std::min(numberIn(fact), Kernel::maxParameters));
            break;
        case CL_KERNEL_WORK_GROUP_SIZE: kernel.maxGroupSize = numberIn(fact); break;
        case CL_KERNEL_LOCAL_MEM_SIZE: kernel.localBytes = numberIn(fact); break;
        case CL_KERNEL_PRIVATE_MEM_SIZE: kernel.privateBytes = numberIn(fact); break;
        case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: kernel.preferredMultiple = numberIn(fact); break;
        case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
            fact.bytes.copy(reinterpret_cast<char*>(&kernel.requiredGroupSize),
                            sizeof kernel.requiredGroupSize);
            break;
        default:
            if (fact.index() < kernel.parameters.size())
                kernel.parameters[fact.index()].learn(fact.query(), fact.bytes);
        }
    }
    return kernel;
}

void describeBuild(Build& build, const std::vector<Fact>& facts) {
    build.log.clear();
    for (const Fact& fact : facts) {
        if (fact.query() == CL_PROGRAM_BUILD_STATUS)
            build.failed |= static_cast<cl_build_status>(numberIn(fact)) == CL_BUILD_ERROR;
        else if (const std::string log = api::textIn(fact.bytes); build.log.find(log) == std::string::npos)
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

/// Whether a violation can be of such a command. None for a kind that this version lacks.
std::optional<bool> suits(Violation::Kind kind, bool isLaunch) {
    switch (kind) {
    case Violation::Kind::OutOfBoundsWrite:
    case Violation::Kind::ChangedDuringLaunch:
    case Violation::Kind::ChangedIfNotByLaunch:
    case Violation::Kind::ReadOnlyWritten: return isLaunch;
    case Violation::Kind::HostMemoryChanged:
    case Violation::Kind::HostMemoryUnmapped:
    case Violation::Kind::ResultTouched:
    case Violation::Kind::WrittenAfterUnmap: return !isLaunch;
    case Violation::Kind::ChangedWithoutMap: return true;
    }
    return {};
}

} // namespace

void addGap(Model& model, Gap gap) {
    constexpr std::size_t mostDetails = 256;
    if (model.gaps.size() >= mostDetails &&
        std::ranges::none_of(model.gaps, [&](const Gap& other) { return other.detail == gap.detail; }))
        gap.detail = "other reasons";
    const auto equal = std::ranges::find_if(
        model.gaps, [&](const Gap& other) { return other.kind == gap.kind && other.detail == gap.detail; });
    if (equal == model.gaps.end())
        model.gaps.push_back(std::move(gap));
    else
        equal->count += gap.count;
}

void addUntracedFunction(Process& process, UntracedFunction function) {
    const auto equal = std::ranges::find(process.untracedFunctions, function.name, &UntracedFunction::name);
    if (equal != process.untracedFunctions.end()) {
        equal->calls += function.calls;
    } else {
        process.untraced.add(function.name);
        process.untracedFunctions.push_back(std::move(function));
    }
}

void applyGap(Model& model, CallId call, session::Words words) {
    const auto [kind, count, detail] = session::fieldsIn<session::Gap>(words);
    addGap(model, {kind, std::string(detail), count, call});
}

void applyName(Model& model, CallReplay& replay, ProcessId process, session::Words words) {
    const auto [address, name] = session::fieldsIn<session::ObjectName>(words);
    for (std::size_t kind = 0; kind < api::objectKindCount; ++kind) {
        const ObjectId id = replay.objects().find(process, address, static_cast<ObjectKind>(kind));
        if (id && model[id].destroyedAt == never) {
            model.objectNames[id] = name;
            return;
        }
    }
}

void applyFacts(Model& model, CallReplay& replay, CallId call, session::Words words) {
    const auto [address, answers] = session::fieldsIn<session::Answers<>>(words);
    const std::vector<Fact>& facts = answers.items;
    if (facts.empty())
        return;
    const ProcessId process = model.processOf(call);
    if (facts.front().query() == session::lookedUpExtensionFact)
        return addUntracedFunction(model.processes[process], {api::textIn(facts.front().bytes), 0, call});

    ObjectLedger& objects = replay.objects();
    const ObjectKind kind = kindAskedBy(facts.front().query());
    const ObjectId id = objects.find(process, address, kind);
    if (!id)
        return;
    const std::uint32_t details = model[id].details;
    if (kind == ObjectKind::Context && details == ~0U) {
        ContextDetails context;
        for (const Word device : session::wordsOf(facts.front().bytes))
            if (const ObjectId found = objects.resolve(process, call, device, ObjectKind::Device))
                if (model[found].kind == ObjectKind::Device)
                    objects.hold(context.devices.emplace_back(found));
        model.objects[id].details = static_cast<std::uint32_t>(model.contexts.append(std::move(context)));
    } else if (kind == ObjectKind::Device && details == ~0U) {
        DeviceDetails device;
        for (const Fact& fact : facts)
            device.answers.emplace(fact.query(), fact.bytes);
        model.objects[id].details = static_cast<std::uint32_t>(model.devices.append(std::move(device)));
    } else if (kind == ObjectKind::Kernel) {
        model.objects[id].details = replay.kernels().intern(kernelFrom(facts)).index();
    } else if (kind == ObjectKind::Program && !programOf(model, id).builds.empty()) {
        describeBuild(model.programs[details].builds.back(), facts);
    } else if (kind == ObjectKind::Buffer) {
        objects.resize(id, numberIn(facts.front()));
        if (facts.back().query() == CL_MEM_DEVICE_ADDRESS_EXT)
            objects.setDeviceAddress(process, id, numberIn(facts.back()));
    }
}

void applyViolation(Model& model, CallReplay& replay, CallId call, session::Words words) {
    const auto note = session::fieldsIn<session::Violation>(words);
    const Word argument = note.argument;
    Violation violation{note.kind};
    violation.bytesBefore = note.bytesBefore;
    violation.bytesAfter = note.bytesAfter;
    violation.beyondGuard = note.beyondGuard;
    violation.offset = note.offset;
    violation.command = replay.commands().byToken(note.token, note.step);
    violation.noticedIn = call;
    const std::optional<bool> fits =
        suits(violation.kind, violation.command && model[violation.command].launch);
    if (!fits)
        return addGap(model, {session::GapKind::LaterVersion, "results of checks", 1});
    if (!violation.command)
        return violation.kind == Violation::Kind::ChangedIfNotByLaunch ? void() : countLateMistake(model);
    const Command& command = model[violation.command];
    if (!command.launch) {
        violation.object = model[command.call].subject;
    } else if (argument < model[command.launch].bindingCount) {
        violation.kernelArgument = static_cast<int>(argument);
        violation.object = bindingsOf(model, command.launch)[argument].object;
    }
    if (violation.object && call && *fits)
        model.violations.push_back(violation);
}

void applySnapshot(Model& model, CallReplay& replay, session::Words words) {
    using session::SnapshotPart;
    const auto [part, token, argument, bytes, text, largeBlob, largeBlobSize] =
        session::fieldsIn<session::Snapshot>(words);
    const CommandId command = replay.commands().byToken(token, part == SnapshotPart::Refusal ? argument : 0);
    if (!command || !model[command].launch)
        return;
    if (model.capturedLaunches.empty() || model.capturedLaunches.back().command != command)
        model.capturedLaunches.push_back({.command = command});
    CapturedLaunch& captured = model.capturedLaunches.back();

    if (part == SnapshotPart::Include) {
        captured.includes.push_back({std::string(bytes), std::string(text)});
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
        StoredBytes& contents = part == SnapshotPart::Before ? snapshot->before : snapshot->after;
        contents.loaded += bytes;
        if (largeBlob)
            contents.largeBlobs.push_back(*largeBlob);
        contents.size += bytes.size() + largeBlobSize;
    }
}

} // namespace clscope::model
