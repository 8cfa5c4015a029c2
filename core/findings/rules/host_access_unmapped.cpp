#include "core/findings/inspection.h"
#include "core/model/arguments.h"

namespace clscope::findings {
namespace {

void describeChangeWithoutMap(const Model& model, const model::Violation& violation, Finding& finding) {
    const CommandId command = violation.command;
    finding.object =
        model[command].launch ? violation.object : model::Arguments(model, command).object(Meaning::Source);
    finding.message = fmt::format(
        "{} uses {}, whose CL_MEM_USE_HOST_PTR memory the host changed with no map, near byte {}.",
        capitalized(actorOf(model, command)),
        reachedObject(model, command, finding.object, violation.kernelArgument),
        formatCount(violation.offset));
    finding.advice =
        "A device with memory of its own keeps a copy, and never sees the change. Map the buffer, "
        "write through the mapping and unmap it, or send the change with clEnqueueWriteBuffer.";
    relateCreation(model, finding.object, finding.related);
}

void describeWriteAfterUnmap(const Model& model, const model::Violation& violation, Finding& finding) {
    finding.message = fmt::format("The host wrote through the mapped pointer of {} after this {}.",
                                  nameOf(model, violation.object), functionOf(model, finding.call));
    finding.advice =
        "The pointer ends with the unmap, and a device with memory of its own never sees the write. "
        "Finish writing before the unmap, or map again.";
    if (const auto mapping = model.unmappings.find(violation.command); mapping != model.unmappings.end())
        finding.related.push_back({"mapped here", model[model.mappings[mapping->second].map].call});
    finding.related.push_back({"written before this call", violation.noticedIn});
}

} // namespace

void findUnmappedHostAccesses(Inspection& inspection) {
    using Kind = model::Violation::Kind;
    for (const model::Violation& violation : inspection.model.violations) {
        if (violation.kind != Kind::ChangedWithoutMap && violation.kind != Kind::WrittenAfterUnmap)
            continue;
        Finding* finding = inspection.add(Rule::HostAccessUnmapped, Severity::Warning, violation.command,
                                          violation.kernelArgument);
        if (finding && violation.kind == Kind::ChangedWithoutMap)
            describeChangeWithoutMap(inspection.model, violation, *finding);
        else if (finding)
            describeWriteAfterUnmap(inspection.model, violation, *finding);
    }
}

} // namespace clscope::findings
