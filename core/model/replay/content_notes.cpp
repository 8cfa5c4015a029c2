#include "core/model/replay/content_notes.h"

#include "core/model/accesses.h"
#include "core/model/details.h"
#include "core/session/fields.h"

namespace clscope::model {
namespace {

template <typename Plain>
Plain takePlain(session::WordReader& reader) {
    std::array<session::Word, sizeof(Plain) / sizeof(session::Word)> words{};
    for (session::Word& word : words)
        word = reader.next();
    return std::bit_cast<Plain>(words);
}

/// The object at that address, among those that the command or its command buffer uses.
ObjectId objectIn(const Model& model, CommandId command, std::uint64_t address) {
    if (model[command].launch)
        for (const Binding& binding : bindingsOf(model, model[command].launch))
            if (binding.object && model[binding.object].address == address)
                return binding.object;
    for (CommandId id = firstCommandOf(model, model[command].call); id <= command;
         id = CommandId(id.index() + 1))
        for (const MemoryAccess& access : accessesOf(model, id))
            if (model[access.object].address == address)
                return access.object;
    return {};
}

} // namespace

void applyContents(Model& model, CallReplay& replay, session::Words words) {
    using Record = session::ContentsRecord;
    session::WordReader reader(words);
    const auto record = takePlain<Record>(reader);
    const CommandId command = replay.commands().byToken(record.token, record.step);
    const ObjectId object = command ? objectIn(model, command, record.address) : ObjectId();
    if (!object)
        return;
    Version version{.command = command,
                    .object = object,
                    .isInput = (record.flags & Record::IsInput) != 0,
                    .isPart = (record.flags & Record::IsPart) != 0,
                    .isKnown = (record.flags & Record::IsUnknown) == 0,
                    .offset = record.offset,
                    .size = record.size,
                    .statistics = record.statistics};
    if (model[command].launch && record.argument <= model[model[command].launch].bindingCount)
        version.argument = static_cast<int>(record.argument) - 1;
    if (record.scalar - 1 < api::scalarCount)
        version.scalar = static_cast<api::Scalar>(record.scalar - 1);

    Contents& contents = model.contents;
    const VersionId id(contents.versions.size());
    contents.versions.append(version);
    if (!reader.atEnd())
        contents.samples[id] = takePlain<session::Sample>(reader);
    std::vector<VersionId>& history = contents.histories[object];
    const auto order = [&](VersionId one) {
        return std::pair(contents.versions[one].command, !contents.versions[one].isInput);
    };
    history.insert(std::ranges::upper_bound(history, order(id), {}, order), id);
}

void applyContentBytes(Model& model, session::Words words) {
    session::WordReader reader(words);
    StoredBytes& stored = model.contents.bytes[reader.next()];
    // A piece at any other offset repeats bytes that another process has already stored.
    if (reader.next() != stored.size)
        return;
    stored.largeBlobs.push_back(reader.next());
    stored.size += reader.next();
}

void applyProgramFacts(Model& model, CallReplay& replay, ProcessId process, session::Words words) {
    session::WordReader reader(words);
    const ObjectId program = replay.objects().find(process, reader.next(), api::ObjectKind::Program);
    ProgramFacts answer{programOf(model, program).builds.size(),
                        replay.objects().find(process, reader.next(), api::ObjectKind::Device)};
    session::readFields(reader, answer.facts);
    if (program)
        model.programFacts[program].push_back(std::move(answer));
}

void applyProgramPart(Model& model, CallReplay& replay, ProcessId process, session::Words words) {
    session::WordReader reader(words);
    const auto part = static_cast<session::ProgramPart>(reader.next());
    const ObjectId kernel = replay.objects().find(process, reader.next(), api::ObjectKind::Kernel);
    if (!kernel)
        return;
    const ObjectId program = model[kernel].parent;
    std::vector<ProgramFacts>& answers = model.programFacts[program];
    if (const std::size_t builds = programOf(model, program).builds.size();
        answers.empty() || answers.back().buildsBefore != builds)
        answers.push_back({builds});
    twin::Facts& facts = answers.back().facts;
    if (part == session::ProgramPart::Include) {
        facts.includes.push_back({std::string(reader.blob()), std::string(reader.blob())});
    } else if (const session::Word index = reader.next();
               part == session::ProgramPart::ParameterType && index < Kernel::maxParameters) {
        const std::string& name = kernelOf(model, kernel).name;
        if (!facts.kernel(name))
            facts.kernels.push_back({name, "its session is of format 2.0"});
        auto& parameters = std::ranges::find(facts.kernels, name, &twin::KernelFacts::name)->parameters;
        parameters.resize(std::max<std::size_t>(parameters.size(), index + 1));
        twin::Type& type = parameters[index].type;
        type = {.bytes = reader.next()};
        type.name = reader.blob();
        while (!reader.atEnd()) {
            const session::Word offset = reader.next(), count = reader.next();
            type.members.push_back({std::string(reader.blob()), std::string(reader.blob()), offset, count});
        }
    }
}

} // namespace clscope::model
