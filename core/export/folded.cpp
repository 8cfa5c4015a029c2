#include "core/export/formats.h"
#include "core/export/text_file.h"
#include "core/query/tracing_cost.h"

#include <fmt/core.h>

/// One line for each stack: its functions from the outermost, between semicolons, then a space and its cost.
namespace clscope::exports {

namespace {

std::string foldable(std::string name) {
    std::ranges::replace_if(name, [](unsigned char letter) { return letter == ';' || letter < ' '; }, '_');
    return name;
}

std::string foldedNameOf(const query::CallNode& node) {
    return foldable(node.place.empty() ? node.name : fmt::format("{} ({})", node.name, node.place));
}

void addFoldedStacks(Export& job, TextFile& file) {
    const query::CallTree tree =
        buildCallTree(job.model, query::costsByStack(job.model, job.scope.range, job.scope.filter),
                      query::Direction::TopDown);
    // The format has no comments, so an outermost frame says it.
    const session::Recording& recording = job.model.recording;
    const std::string options = query::instrumentingOptions(recording);
    const bool isInstrumented = job.cost == query::Cost::DeviceTime
                                    ? recording.checkKernels
                                    : job.cost == query::Cost::HostWaiting && !options.empty();
    const std::string roots = (job.member ? foldable(job.member->label) + ';' : "") +
                              (isInstrumented ? "[instrumented by " + options + "];" : "");
    job.expect(tree.size());
    for (const query::CallNode& leaf : tree) {
        job.advance();
        if (!leaf.children.empty() || leaf.costs[job.cost] == 0)
            continue;
        std::string line = fmt::format("{} {}\n", foldedNameOf(leaf), leaf.costs[job.cost]);
        for (std::uint32_t caller = leaf.parent; caller != 0; caller = tree[caller].parent)
            line.insert(0, foldedNameOf(tree[caller]) + ';');
        file.write(roots + line);
    }
}

} // namespace

void writeFolded(const Sessions& sessions, const Target& target) {
    TextFile file(target.path, target.allowed);
    sessions.forEach([&](Export& job) { addFoldedStacks(job, file); });
    file.commit();
}

} // namespace clscope::exports
