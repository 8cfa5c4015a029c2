#include "core/model/replay/content_notes.h"

#include "core/model/accesses.h"
#include "core/model/details.h"
#include "core/model/versions.h"
#include "core/session/kernel_notes.h"

namespace clscope::model {
namespace {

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
    Record record;
    session::readFields(reader, record);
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

    std::optional<session::Sample> sample;
    if (reader.left() >= session::Sample().size())
        session::readFields(reader, sample);
    if (record.flags & Record::HasRests)
        session::readFields(reader, version.rests);

    if (const VersionId known =
            record.flags & Record::IsRepeat ? versionBefore(model, command, object) : VersionId();
        known && model[known].statistics.hash == version.statistics.hash &&
        model[known].scalar == version.scalar)
        return;
    Contents& contents = model.contents;
    const VersionId id(contents.versions.size());
    contents.versions.append(version);
    if (sample)
        contents.samples[id] = *sample;
    for (std::vector<VersionId>* history :
         {&contents.histories[object], &contents.roots[placementOf(model, object).root].versions})
        history->insert(std::ranges::upper_bound(*history, momentOf(version), {},
                                                 [&](VersionId one) { return momentOf(model[one]); }),
                        id);
}

void notePossibleWrites(Model& model, CommandId last) {
    for (CommandId id = firstCommandOf(model, model[last].call); id <= last; id = CommandId(id.index() + 1)) {
        for (const MemoryAccess& access : accessesOf(model, id)) {
            if (!api::writes(access.access))
                continue;
            std::vector<PossibleWrite>& writes = model.contents.roots[access.root].writes;
            writes.insert(std::ranges::upper_bound(writes, id, {}, &PossibleWrite::command),
                          {id, access.object});
        }
    }
}

void applyChosenLaunch(Model& model, CallReplay& replay, CallId call, session::Words words) {
    auto chosen = session::fieldsIn<session::ChosenLaunch>(words);
    if (const CommandId own = call ? model.commandOf(call) : CommandId(); own && model[own].skipped)
        replay.commands().nameSkipped(chosen.token, own);
    const CommandId command = replay.commands().byToken(chosen.token, chosen.step);
    if (command && model[command].launch && chosen.number != 0)
        model.capturedLaunches.push_back(
            {.command = command, .number = chosen.number, .refusal = std::move(chosen.refusal)});
}

void applyContentBytes(Model& model, session::Words words) {
    const auto piece = session::fieldsIn<session::ContentPiece>(words);
    StoredBytes& stored = model.contents.bytes[piece.hash];
    // Another process may send the same bytes again, and under --max-size so may the same one.
    if (piece.offset == 0)
        stored = {};
    if (piece.offset != stored.size)
        return;
    stored.largeBlobs.push_back(piece.blob);
    stored.size += piece.size;
}

void applyProgramFacts(Model& model, CallReplay& replay, ProcessId process, session::Words words) {
    auto note = session::fieldsIn<session::ProgramFacts>(words);
    const ObjectId program = replay.objects().find(process, note.program, api::ObjectKind::Program);
    ProgramFacts answer{programOf(model, program).builds.size(),
                        replay.objects().find(process, note.device, api::ObjectKind::Device),
                        std::move(note.facts), std::move(note.units.items)};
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
