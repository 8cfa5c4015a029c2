#include "core/findings/inspection.h"
#include "core/model/arguments.h"

namespace clscope::findings {
namespace {

/// "elements 128 to 8,191", "50 elements in 50 runs, from element 1 to 99"
std::string describePart(const model::UnwrittenRead& read) {
    const std::uint64_t size = read.elementBytes, first = read.first / size, last = read.end / size - 1;
    const char* noun = size == 1 ? "byte" : "element";
    if (read.runs > 1)
        return fmt::format("{} in {} runs, from {} {} to {}", counted(read.bytes / size, noun),
                           formatCount(read.runs), noun, formatCount(first), formatCount(last));
    return first == last ? fmt::format("{} {}", noun, formatCount(first))
                         : fmt::format("{}s {} to {}", noun, formatCount(first), formatCount(last));
}

/// Whether the results end where the work-items do, with the same number of elements for each.
bool endsWithLaunch(const Model& model, const model::UnwrittenRead& read, const api::Region& region) {
    const std::uint64_t items = read.writer ? model[model[read.writer].launch].workItems : 0;
    const std::uint64_t written = read.first / read.elementBytes;
    return read.runs == 1 && read.end + read.elementBytes > region.end() && items != 0 && written != 0 &&
           written % items == 0;
}

} // namespace

void findUnwrittenResults(Inspection& inspection) {
    const Model& model = inspection.model;
    for (const model::UnwrittenRead& read : model.unwrittenReads) {
        const CallId call = model[read.command].call;
        if (inspection.claimed(call))
            continue;
        const model::Arguments arguments(model, call);
        const api::Region region =
            api::regionOf(arguments, api::sourceEnd, [](Meaning) { return api::ImageShape(); });
        const bool lacksItems = endsWithLaunch(model, read, region);
        // Rows and buffers are often padded, and borders left alone.
        const bool mayBeMeant = read.isScattered || (!lacksItems && read.bytes < region.bytes() / 4);
        Finding* finding = inspection.add(
            Rule::UninitializedRead, mayBeMeant ? Severity::Note : Severity::Warning, call,
            read.writer ? static_cast<int>(model[model[read.writer].launch].kernel.index()) : -1);
        if (!finding)
            continue;
        const ObjectId buffer = model[call].subject;
        finding->message =
            fmt::format("{} takes {} of {} to the host, but {} of them were never written: {} left out {}.",
                        functionOf(model, call), counted(region.bytes(), "byte"), nameOf(model, buffer),
                        formatCount(read.bytes), read.writer ? actorOf(model, read.writer) : "the kernels",
                        describePart(read));
        finding->advice = read.isScattered ? "The kernel's data decides where it writes. Nothing is wrong if "
                                             "the host knows which results there are."
                          : lacksItems
                              ? fmt::format("The launch had {} for {}. Look for a global size that is too "
                                            "small, or that counts groups.",
                                            counted(model[model[read.writer].launch].workItems, "work-item"),
                                            counted(read.end / read.elementBytes, "element"))
                              : "Look at the kernel's index, and at the conditions around its store.";
        finding->advice += " If the host has no use for the rest, read less, or fill the buffer first.";
        finding->object = buffer;
        if (read.writer)
            finding->related.push_back(
                {fmt::format("launched here, with the buffer as {}",
                             argumentOf(model, model[model[read.writer].launch].kernelObject, read.argument)),
                 model[read.writer].call});
        relateCreation(model, buffer, finding->related);
    }
}

} // namespace clscope::findings
