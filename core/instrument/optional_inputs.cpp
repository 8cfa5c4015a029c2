#include "core/instrument/optional_inputs.h"

#include "core/instrument/flow.h"

namespace clscope::instrument {

std::vector<bool> findOptionalInputs(const Survey& survey, const Origins& origins) {
    std::map<const VarDecl*, Flow::Nodes> reads;
    std::vector<const Stmt*> stores;
    const auto addRead = [&reads](const Stmt* node, const Origins::Set& objects) {
        if (objects.size() == 1)
            reads[*objects.begin()].insert(node);
    };
    for (const Access& access : survey.accesses) {
        if (access.reads)
            addRead(access.operation, origins.of(access));
        if (access.writes && origins.spaceReachedBy(access) == twin::Space::Global)
            stores.push_back(access.operation);
    }
    for (const Stmt* node : survey.nodes) {
        if (builtinOf(node) == Builtin::ImageRead && cast<CallExpr>(node)->getNumArgs() > 0)
            addRead(node, origins.ofPointer(cast<CallExpr>(node)->getArg(0)));
        else if (builtinOf(node) == Builtin::ImageWrite)
            stores.push_back(node);
    }

    const Flow flow(survey);
    std::vector<bool> isOptional;
    for (const clang::ParmVarDecl* parameter : survey.kernel.parameters()) {
        const auto found = reads.find(parameter);
        if (found == reads.end()) {
            isOptional.push_back(true);
            continue;
        }
        const auto isRead = [&found](const Stmt* node) { return found->second.contains(node); };
        const Flow::Nodes reached = flow.after({survey.kernel.getBody()}, isRead);
        std::vector<const Stmt*> early = stores;
        std::erase_if(early, [&](const Stmt* store) { return !reached.contains(store) || isRead(store); });
        isOptional.push_back((stores.empty() ? reached : flow.after(early, isRead)).contains(nullptr));
    }
    return isOptional;
}

} // namespace clscope::instrument
