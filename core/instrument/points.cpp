#include "core/instrument/points.h"

#include "core/instrument/builtins.h"
#include "core/instrument/types.h"
#include "core/instrument/variable_facts.h"
#include "core/twin/launch.h"

#include <algorithm>

namespace clscope::instrument {
namespace {

/// Whether each part of a node's value depends only on the same part of this operand.
bool worksPartwise(const Stmt* node, const Stmt* operand) {
    const auto *whole = dyn_cast<Expr>(node), *part = dyn_cast<Expr>(operand);
    if (!whole || !part ||
        whole->getType()->getUnqualifiedDesugaredType() != part->getType()->getUnqualifiedDesugaredType())
        return false;
    if (const auto* call = dyn_cast<CallExpr>(whole)) {
        const std::string name = calledName(call);
        return whole->getType()->isVectorType() && name != "cross" && !name.ends_with("normalize") &&
               !name.starts_with("shuffle");
    }
    return isa<clang::ParenExpr, clang::CastExpr, clang::ConditionalOperator>(whole) ||
           (isa<clang::BinaryOperator, clang::UnaryOperator>(whole) && whole->getType()->isVectorType());
}

} // namespace

Points::Points(Draft& draft) : m_draft(draft), m_survey(draft.survey), m_steps(draft.twin.steps) {
    m_steps.kernelLine = lineAt(m_survey.kernel.getLocation());
    for (const FunctionDecl* function : m_survey.functions) {
        m_steps.functions.push_back(function->getNameAsString());
        std::uint32_t scope = twin::noIndex;
        for (const clang::ParmVarDecl* parameter : function->parameters())
            addVariable(parameter, function, scope);
        addScopes(function->getBody(), scope);
    }
    for (const Stmt* node : m_survey.nodes) {
        if (const VarDecl* named =
                isa<clang::DeclRefExpr>(node) ? instrument::variableOf(cast<Expr>(node)) : nullptr;
            named && !m_variables.contains(named)) {
            std::uint32_t noScope = twin::noIndex;
            addVariable(named, nullptr, noScope);
        }
        bool goesOn = true;
        if (isLoop(node) &&
            (!isa<clang::DoStmt>(node) ||
             !conditionOf(node)->EvaluateAsBooleanCondition(goesOn, m_survey.context) || goesOn)) {
            m_steps.loops.push_back({lineAt(node->getBeginLoc()), loopAround(node)});
            m_loops[node] = m_steps.loops.size() - 1;
        }
    }
}

void Points::addVariable(const VarDecl* variable, const FunctionDecl* function, std::uint32_t& scope) {
    if (!isPlainData(m_survey.context.getBaseElementType(variable->getType())) || variable->getName().empty())
        return;
    twin::TracedVariable traced{describeVariable(*variable, nullptr, m_survey.text)};
    traced.isFollowed = m_draft.origins.isFollowed(variable);
    traced.bytes = traced.isFollowed ? sizeof(std::uint64_t) : bytesOf(m_survey.context, variable->getType());
    traced.function = function ? m_steps.functions.size() - 1 : twin::noIndex;
    traced.outer = scope;
    m_variables[variable] = scope = m_steps.variables.size();
    m_steps.variables.push_back(std::move(traced));
}

void Points::addScopes(const Stmt* node, std::uint32_t& scope) {
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(node))
        for (const clang::Decl* declaration : declarations->decls())
            if (const auto* variable = dyn_cast<VarDecl>(declaration))
                addVariable(variable, m_survey.functionOf(node), scope);
    m_scopes[node] = scope;
    std::uint32_t inner = scope;
    for (const Stmt* part : partsOf(node))
        addScopes(part, isa<clang::CompoundStmt, clang::ForStmt>(node) ? inner : scope);
    if (const auto* loop = dyn_cast<clang::ForStmt>(node); loop && loop->getInit())
        m_scopes[node] = m_scopes[loop->getInit()];
}

std::uint32_t Points::lineAt(clang::SourceLocation place) {
    const twin::Line& line = m_survey.text.lineAt(place);
    const auto [entry, isNew] = m_lines.try_emplace(&line, m_steps.lines.size());
    if (isNew)
        m_steps.lines.push_back(line);
    return entry->second;
}

std::uint32_t Points::loopAround(const Stmt* node) const {
    for (const Stmt* outer; (outer = m_survey.parentOf(node)); node = outer) {
        const auto* counted = dyn_cast<clang::ForStmt>(outer);
        if (m_loops.contains(outer) && !(counted && counted->getInit() == node))
            return m_loops.at(outer);
    }
    return twin::noIndex;
}

bool Points::isStep(const Stmt* node) const {
    const Stmt* parent = m_survey.parentOf(node);
    if (!parent)
        return false;
    if (const auto* loop = dyn_cast<clang::ForStmt>(node))
        return llvm::isa_and_nonnull<clang::DeclStmt>(loop->getInit());
    if (!m_survey.standsAlone(node))
        return isa<Expr>(node) && !isa<Expr, clang::DeclStmt, clang::ReturnStmt, clang::CaseStmt>(parent) &&
               (!isLoop(parent) || repeats(parent));
    if (isa<clang::DeclStmt>(node))
        return !partsOf(node).empty();
    return isa<Expr, clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt, clang::GotoStmt,
               clang::AsmStmt>(node);
}

std::uint32_t Points::of(const Stmt* node, Kind kind, const void* key) {
    const auto [entry, isNew] = m_points.try_emplace({node, kind, key}, m_steps.points.size());
    if (!isNew)
        return entry->second;
    if (entry->second > twin::Event::place.largest())
        throw Unsupported("it has more than 262,143 statements and accesses");
    const FunctionDecl* function = m_survey.functionOf(node);
    const auto* expression = dyn_cast<Expr>(node);
    const bool isOfHeader = !m_survey.parentOf(node);
    m_steps.points.push_back(
        {.kind = kind,
         .line =
             lineAt(isOfHeader                              ? function->getLocation()
                    : expression && kind != Kind::Statement ? expression->IgnoreParenImpCasts()->getExprLoc()
                                                            : node->getBeginLoc()),
         .function = static_cast<std::uint32_t>(std::ranges::find(m_survey.functions, function) -
                                                m_survey.functions.begin()),
         .loop = loopAround(node),
         .scope = m_scopes.at(node)});
    if (kind == Kind::Call || kind == Kind::Argument)
        return entry->second; // Nothing may come between these.
    const Stmt* step = node;
    while (!isStep(step) && m_survey.parentOf(step))
        step = m_survey.parentOf(step);
    const std::uint32_t statement = of(step, m_survey.parentOf(step) ? Kind::Statement : Kind::Entry);
    m_steps.points[entry->second].statement = statement;
    m_steps.points[entry->second].isInLoopHead =
        repeats(m_survey.parentOf(step)) && !m_survey.standsAlone(step);
    return entry->second;
}

std::optional<std::uint32_t> Points::variableOf(const VarDecl* variable) const {
    const auto found = m_variables.find(variable);
    return found == m_variables.end() ? std::nullopt : std::optional(found->second);
}

void Points::setType(std::uint32_t point, QualType type) {
    const auto [entry, isNew] = m_types.try_emplace(type.getTypePtr(), m_steps.types.size());
    if (isNew)
        m_steps.types.push_back(describeType(m_survey.context, m_survey.context.getBaseElementType(type)));
    m_steps.points[point].type = entry->second;
    m_steps.points[point].bytes = m_steps.points[point].valueBytes = bytesOf(m_survey.context, type);
}

std::optional<twin::Input> Points::namedPartOf(const Expr* place) const {
    const clang::ASTContext& context = m_survey.context;
    place = place->IgnoreParens();
    std::optional<twin::Input> part;
    std::uint64_t offset = 0, bytes = bytesOf(context, place->getType());
    if (isa<clang::DeclRefExpr>(place)) {
        const VarDecl* named = instrument::variableOf(place);
        const std::optional<std::uint32_t> index =
            named && isPrivate(named) ? variableOf(named) : std::nullopt;
        if (!index)
            return {};
        part = {.variable = *index};
        bytes = m_steps.variables[*index].bytes;
    } else if (const Expr* vector = vectorOf(place)) {
        while (const Expr* outer = vector->getType()->isPointerType() ? nullptr : vectorOf(vector))
            vector = outer;
        part = vector->getType()->isPointerType() ? std::nullopt : namedPartOf(vector);
        const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(place);
        if (!part || !swizzle)
            return part;
        const auto [low, high] = std::ranges::minmax(componentsOf(swizzle));
        const std::uint64_t each =
            bytesOf(context, vector->getType()->castAs<clang::VectorType>()->getElementType());
        offset = low * each;
        bytes = (high - low + 1) * each;
    } else if (const auto* member = dyn_cast<clang::MemberExpr>(place); member && !member->isArrow()) {
        part = namedPartOf(member->getBase());
        offset = context.getFieldOffset(member->getMemberDecl()) / 8;
    } else if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(place)) {
        const Expr* array = subscript->getBase()->IgnoreParenImpCasts();
        Expr::EvalResult index;
        if (!array->getType()->isArrayType() || !subscript->getIdx()->EvaluateAsInt(index, context))
            return {};
        part = namedPartOf(array);
        offset = index.Val.getInt().getExtValue() * bytes;
        if (part && offset >= part->bytes)
            return {};
    }
    if (part)
        part = {.variable = part->variable,
                .offset = static_cast<std::uint32_t>(part->offset + offset),
                .bytes = static_cast<std::uint32_t>(bytes)};
    return part;
}

bool Points::isRecorded(const Access& read) const {
    if (!read.place)
        return true;
    // A constant must stay one, since the size of an array may depend on it.
    if (read.operation->isEvaluatable(m_survey.context))
        return false;
    if (!namedPartOf(read.place))
        return true;
    for (const Stmt *node = read.operation, *user; isa<Expr>(user = m_survey.parentOf(node)); node = user)
        if (const Expr* condition = conditionOf(user); condition && condition != node)
            return !read.writes && !cast<Expr>(user)->isEvaluatable(m_survey.context);
    return false;
}

void Points::gather(const Stmt* node, bool isPartwise, std::vector<twin::Input>& inputs) {
    const auto add = [&](twin::Input input) {
        input.isPartwise = isPartwise;
        if (std::ranges::find(inputs, input) == inputs.end())
            inputs.push_back(input);
    };
    if (calleeOf(node))
        return add({of(node, Kind::Resumption)});
    const Builtin builtin = builtinOf(node);
    if (builtin == Builtin::ImageRead)
        return add({of(node, Kind::Read)});
    if (const std::vector<Access> accesses = accessesOf(node);
        !accesses.empty() && builtin != Builtin::SecondResult) {
        const Access& access = accesses.front();
        isPartwise &= !access.place || !vectorOf(access.place);
        if (!access.place)
            return add({of(node, Kind::Read, access.pointer)});
        if (access.writes)
            return add({of(node, Kind::Write)});
        if (m_draft.origins.stepOfPlace(access.place).kind != Provenance::Kind::Unnamed) {
            if (isRecorded(access))
                add({of(node, Kind::Read)});
            else if (const std::optional<twin::Input> part = namedPartOf(access.place))
                add(*part);
            return;
        }
    }
    if (const auto* comma = dyn_cast<clang::BinaryOperator>(node); comma && comma->isCommaOp())
        return gather(comma->getRHS(), isPartwise, inputs);
    for (const Stmt* part : partsOf(node))
        gather(part, isPartwise && worksPartwise(node, part), inputs);
}

void Points::addInputs(std::uint32_t point, const Expr* value, bool isPartwise) {
    std::vector<twin::Input> inputs = m_steps.points[point].inputs;
    gather(value, isPartwise, inputs);
    m_steps.points[point].inputs = std::move(inputs);
}

void Points::addOldValue(std::uint32_t point, const Access& access) {
    twin::Input old = isRecorded(access) ? twin::Input{of(access.operation, Kind::Read, access.pointer)}
                                         : namedPartOf(access.place).value();
    old.isPartwise = access.place && access.place->getType()->isVectorType() && !vectorOf(access.place);
    m_steps.points[point].inputs.push_back(old);
}

void Points::addAddressInputs(std::uint32_t point, const Expr* place) {
    std::vector<twin::Input> inputs = m_steps.points[point].addressInputs;
    gather(place, false, inputs);
    // The name of an array, as in `in[i]`, explains nothing.
    std::erase_if(inputs, [this](const twin::Input& input) {
        return std::ranges::any_of(m_survey.kernel.parameters(), [&](const clang::ParmVarDecl* parameter) {
            return parameter->getType()->isPointerType() && variableOf(parameter) == input.variable &&
                   m_survey.usageOf(parameter).changes.empty();
        });
    });
    m_steps.points[point].addressInputs = std::move(inputs);
}

void Points::conclude() {
    for (const auto& [variable, index] : m_variables)
        if (!isa<clang::ParmVarDecl>(variable) || !variable->getType()->isPointerType())
            m_steps.variables[index].object = m_draft.sites.knownObjectOf(variable).value_or(twin::noIndex);
}

} // namespace clscope::instrument
