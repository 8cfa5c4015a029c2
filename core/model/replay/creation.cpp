#include "core/model/replay/creation.h"

#include "core/api/meanings.h"
#include "core/model/details.h"

namespace clscope::model {

Object objectCreatedBy(Model& model, OpenCall& call, std::uint64_t address) {
    using enum api::ObjectKind;
    const Arguments& arguments = call.arguments;
    const api::Creation creation = api::creationOf(arguments);
    const ObjectId original = arguments.object(Meaning::Original),
                   context = arguments.object(Meaning::Context);
    Object object{.address = address,
                  .size = creation.size,
                  .createdBy = call.id,
                  .parent = original ? model[original].parent : arguments.object(creation.parent),
                  .flags = static_cast<std::uint32_t>(creation.flags),
                  .kind = creation.kind,
                  .reachedUnseen = creation.reachedUnseen};
    if (context && model[context].kind == Context)
        object.context = context;
    else if (call.subject)
        object.context = model[call.subject].context;
    if (object.parent && api::isMemory(object.kind))
        object.flags =
            static_cast<std::uint32_t>(api::withInheritedFlags(object.flags, model[object.parent].flags));

    const auto addDetails = [&object](auto& column, auto row) {
        object.details = static_cast<std::uint32_t>(column.append(std::move(row)));
    };
    if (object.kind == Queue) {
        addDetails(model.queues, QueueDetails{arguments.object(Meaning::Device), {}});
    } else if (object.kind == Buffer && object.parent) {
        addDetails(model.subBufferOffsets, creation.origin);
    } else if (object.kind == Image) {
        addDetails(model.images, creation.image);
    } else if (object.kind == Program) {
        const bool hasSource = arguments.has(Meaning::Sources);
        addDetails(
            model.programs,
            ProgramDetails{hasSource ? &*model.sources.insert(std::move(call.source)).first : nullptr, {}});
    } else if (object.kind == CommandBuffer) {
        addDetails(model.commandBuffers, CommandBufferDetails{arguments.objects(Meaning::Queues), {}, {}});
    }
    return object;
}

bool startsTouched(const Object& object) {
    return object.ownsMemory() && (object.flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0;
}

} // namespace clscope::model
