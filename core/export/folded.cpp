#include "core/export/formats.h"
#include "core/export/text_file.h"

#include <fmt/core.h>

/// One line for each stack: its functions from the outermost, between semicolons, then a space and its cost.
namespace clscope::exports {

namespace {

std::string foldedNameOf(const query::CallNode& node) {
    std::string name = node.place.empty() ? node.name : fmt::format("{} ({})", node.name, node.place);
    std::ranges::replace_if(name, [](unsigned char letter) { return letter == ';' || letter < ' '; }, '_');
    return name;
}

} // namespace

void writeFolded(Export& job, const std::filesystem::path& path) {
    const query::CallTree tree =
        buildCallTree(job.model, query::costsByStack(job.model, job.scope.range, job.scope.filter),
                      query::Direction::TopDown);
    TextFile file(path);
    job.expect(tree.size());
    for (const query::CallNode& leaf : tree) {
        job.advance();
        if (!leaf.children.empty() || leaf.costs[job.cost] == 0)
            continue;
        std::string line = fmt::format("{} {}\n", foldedNameOf(leaf), leaf.costs[job.cost]);
        for (std::uint32_t caller = leaf.parent; caller != 0; caller = tree[caller].parent)
            line.insert(0, foldedNameOf(tree[caller]) + ';');
        file.write(line);
    }
    file.commit();
}

} // namespace clscope::exports
