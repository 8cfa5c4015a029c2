#include "core/instrument/flow.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnonnull" // As in clang.h.
#include <clang/Analysis/Analyses/Dominators.h>
#pragma GCC diagnostic pop

namespace clscope::instrument {

/// A search that returns from a function to the call that entered it. Only from the function that it began in
/// does it return to every caller.
class Flow::Walk {
public:
    Walk(const Flow& flow, Direction direction, const Test& stops, bool followsCalls)
        : m_flow(flow), m_direction(direction), m_stops(stops), m_followsCalls(followsCalls) {}

    Nodes found;

    /// Whether it reaches the far end of the function.
    bool from(std::vector<std::size_t> open, bool mayReturn) {
        bool reachesEnd = false;
        while (!open.empty()) {
            const std::size_t index = open.back();
            open.pop_back();
            if (!m_seen.insert(2 * index + mayReturn).second)
                continue;
            const Vertex& vertex = m_flow.m_vertices[index];
            if (vertex.node && !passes(vertex.node))
                continue;
            addNext(index, open);
            const FunctionDecl* function = m_flow.m_owners[vertex.block];
            if (index != m_flow.m_functions.at(function).ends[1 - m_direction])
                continue;
            reachesEnd = true;
            if (mayReturn && function == &m_flow.m_survey.kernel)
                found.insert(nullptr);
            for (const CallExpr* call : m_flow.m_survey.callersOf(function))
                if (mayReturn && notes(call))
                    addNext(m_flow.vertexOf(call), open);
        }
        return reachesEnd;
    }

    void addNext(std::size_t vertex, std::vector<std::size_t>& open) const {
        std::ranges::copy(m_flow.m_vertices[vertex].edges[m_direction], std::back_inserter(open));
    }

private:
    bool notes(const Stmt* node) {
        found.insert(node);
        return !m_stops || !m_stops(node);
    }

    bool passes(const Stmt* node) {
        if (const FunctionDecl* callee = m_followsCalls ? calleeOf(node) : nullptr) {
            if (!m_passable.contains(callee))
                m_passable[callee] = from({m_flow.m_functions.at(callee).ends[m_direction]}, false);
            if (!m_passable[callee])
                return false;
        }
        return notes(node);
    }

    const Flow& m_flow;
    Direction m_direction;
    const Test& m_stops;
    bool m_followsCalls;
    std::unordered_set<std::size_t> m_seen;
    std::map<const FunctionDecl*, bool> m_passable;
};

Flow::Flow(const Survey& survey) : m_survey(survey) {
    for (const FunctionDecl* function : survey.functions)
        add(*function);
}

void Flow::add(const FunctionDecl& function) {
    clang::CFG::BuildOptions options;
    options.setAllAlwaysAdd().PruneTriviallyFalseEdges = false;
    const std::unique_ptr<clang::CFG> graph =
        clang::CFG::buildCFG(&function, function.getBody(), &m_survey.context, options);
    if (!graph)
        throw Unsupported(
            fmt::format("Clang can't follow the control flow of '{}'", function.getNameAsString()));
    const std::size_t firstBlock = m_deciders.size();
    m_deciders.resize(firstBlock + graph->getNumBlockIDs());
    m_owners.resize(m_deciders.size(), &function);
    const auto link = [this](std::size_t first, std::size_t second) {
        m_vertices[first].edges[Forwards].push_back(second);
        m_vertices[second].edges[Backwards].push_back(first);
    };

    std::map<const clang::CFGBlock*, std::pair<std::size_t, std::size_t>> spans;
    for (const clang::CFGBlock* block : *graph) {
        const std::size_t first = m_vertices.size(), number = firstBlock + block->getBlockID();
        m_vertices.push_back({.block = number});
        for (const clang::CFGElement& element : *block) {
            const auto statement = element.getAs<clang::CFGStmt>();
            if (!statement)
                continue;
            const auto* declaration = dyn_cast<clang::DeclStmt>(statement->getStmt());
            if (declaration && declaration->isSingleDecl())
                m_vertexOf[dyn_cast<VarDecl>(declaration->getSingleDecl())] = m_vertices.size();
            m_vertexOf[statement->getStmt()] = m_vertices.size();
            m_vertices.push_back({.node = statement->getStmt(), .block = number});
            link(m_vertices.size() - 2, m_vertices.size() - 1);
        }
        spans[block] = {first, m_vertices.size() - 1};
    }
    m_functions[&function].ends = {spans[&graph->getEntry()].first, spans[&graph->getExit()].second};

    const auto conditionEnding = [](const clang::CFGBlock* block) {
        return block->getTerminatorCondition() ? block->getLastCondition() : nullptr;
    };
    clang::ControlDependencyCalculator dependencies(graph.get());
    for (clang::CFGBlock* block : *graph) {
        for (const clang::CFGBlock* decider : dependencies.getControlDependencies(block))
            if (const Expr* condition = conditionEnding(decider))
                m_deciders[firstBlock + block->getBlockID()].push_back(condition);
        bool isFirst = true;
        for (const clang::CFGBlock::AdjacentBlock& edge : block->succs()) {
            const clang::CFGBlock* next = edge.isReachable() ? edge : edge.getPossiblyUnreachableBlock();
            const bool isTrue = std::exchange(isFirst, false), isLast = &edge == &*block->succ_rbegin();
            if (!next)
                continue;
            link(spans[block].second, spans[next].first);
            if (const Expr* condition = conditionEnding(block))
                m_ways[condition].push_back(
                    {spans[next].first, isTrue,
                     isLast ? nullptr : dyn_cast_or_null<clang::CaseStmt>(next->getLabel())});
        }
    }
}

/// Parentheses and jumps are no vertices. A `return` is, and the others have what lies around them.
std::size_t Flow::vertexOf(const Stmt* node) const {
    const FunctionDecl* function = m_survey.functionOf(node);
    for (; node; node = m_survey.parentOf(node))
        if (const auto found = m_vertexOf.find(node); found != m_vertexOf.end())
            return found->second;
    return m_functions.at(function).ends[Forwards];
}

Flow::Nodes Flow::from(const std::vector<const Stmt*>& starts, Direction direction, const Test& stops) const {
    Walk walk(*this, direction, stops, true);
    std::vector<std::size_t> open;
    for (const Stmt* start : starts)
        walk.addNext(vertexOf(start), open);
    walk.from(open, true);
    return std::move(walk.found);
}

Flow::Nodes Flow::after(const std::vector<const Stmt*>& starts, const Test& stops) const {
    return from(starts, Forwards, stops);
}

Flow::Nodes Flow::before(const std::vector<const Stmt*>& starts, const Test& stops) const {
    return from(starts, Backwards, stops);
}

Flow::Nodes Flow::after(const Way& way, const Test& stops) const {
    Walk walk(*this, Forwards, stops, true);
    walk.from({way.vertex}, true);
    return std::move(walk.found);
}

Flow::Nodes Flow::afterDeclaration(const VarDecl* variable, const Test& stops) const {
    Walk walk(*this, Forwards, stops, false);
    if (const auto found = m_vertexOf.find(variable); found != m_vertexOf.end())
        walk.from({found->second}, false);
    return std::move(walk.found);
}

const std::vector<const Expr*>& Flow::decidersOf(const Stmt* node) const {
    return m_deciders[m_vertices[vertexOf(node)].block];
}

} // namespace clscope::instrument
