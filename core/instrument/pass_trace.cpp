#include "core/instrument/builtins.h"
#include "core/instrument/embedded.h"
#include "core/instrument/sought_stores.h"
#include "core/instrument/trace_pass.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"

#include <fmt/format.h>

#include <algorithm>

namespace clscope::instrument {

TracePass::TracePass(Draft& shared) : Pass(shared), m_points(shared), m_products(shared) {
    m_hasLoosePointers = std::ranges::any_of(draft.survey.accesses, [this](const Access& access) {
        return draft.origins.of(access).contains(nullptr);
    });
}

std::uint32_t TracePass::reserveSlots(std::uint32_t point) {
    twin::Steps& steps = draft.twin.steps;
    twin::Point& described = m_points[point];
    if (described.slot == twin::noIndex) {
        described.slot = steps.pastWords;
        steps.pastWords += described.slotCount * described.words();
        steps.longestRecord = std::max(steps.longestRecord, described.words());
    }
    return described.slot;
}

Code TracePass::step(std::uint32_t point, const Code& call) {
    return fmt::format("_cs_step(_cs, {}, {}, {}); ", point, call, reserveSlots(point));
}

Code TracePass::record(std::uint32_t point, const Contents& contents) {
    const Code slot = std::to_string(reserveSlots(point)), to = draft.newName();
    const twin::Point& described = m_points[point];
    Code code = fmt::format(
        "{{ _cs_Record {} = _cs_note(_cs, {}, {}{}, {}, {}); ", to, contents.isSought, point,
        contents.head.empty() ? "" : " | " + contents.head, described.words(),
        contents.slot.empty() ? slot : fmt::format("{} + {} * {}", slot, contents.slot, described.words()));
    std::vector<Code> words;
    if (!contents.value.empty() && (contents.type->isRecordType() || contents.type->isArrayType())) {
        code += fmt::format("_cs_copyOut({}, (const __private uchar*)&{}, {}); ", to, contents.value,
                            described.valueBytes);
    } else if (!contents.value.empty()) {
        code += fmt::format("const __typeof__(((void)0, {1})) {0}_value = {1}; ", to, contents.value);
        words = wordsOf(draft.survey.context, to + "_value", contents.type, described.lanes);
        words.resize(described.valueWords(), "0");
    }
    words.insert(words.end(), contents.moreWords.begin(), contents.moreWords.end());
    for (std::size_t i = 0; i < words.size(); ++i)
        code += fmt::format("{}[{}] = {}; ", to, i, words[i]);
    return code + "} ";
}

bool TracePass::isResumedAfter(const Stmt* node) const {
    const QualType type = calleeOf(node) ? cast<Expr>(node)->getType() : QualType();
    return !type.isNull() && (type->isVoidType() || isPlainData(type)) &&
           !draft.survey.isStatement(cast<Expr>(node));
}

bool TracePass::isReturned(const Stmt* node) const {
    if (!llvm::isa_and_nonnull<clang::ReturnStmt>(draft.survey.parentOf(node)))
        return false;
    const QualType type = cast<Expr>(node)->getType();
    return isPlainData(type) && !type->isPointerType();
}

bool TracePass::wants(Hook hook, const Stmt* node) {
    const Survey& survey = draft.survey;
    const Stmt* parent = survey.parentOf(node);
    switch (hook) {
    case Hook::Variable: {
        const Access access = accessesOf(node).front();
        const VarDecl* variable = wholeVariableOf(access.place);
        return isPrivate(variable) && m_points.variableOf(variable) &&
               (access.writes || m_points.isRecorded(access));
    }
    case Hook::Value: return isResumedAfter(node) || isReturned(node) || m_products.wants(node);
    case Hook::Condition: return !isa<Expr>(parent) && node == conditionOf(parent) && m_points.isStep(node);
    case Hook::Builtin:
        return builtinOf(node) == Builtin::ImageRead || builtinOf(node) == Builtin::ImageWrite ||
               builtinOf(node) == Builtin::Copy;
    case Hook::Entry:
        return !parent || (isa<Expr>(node) && !survey.standsAlone(node) && m_points.isStep(node));
    case Hook::Statement:
        return survey.standsAlone(node) && (m_points.isStep(node) || m_points.repeats(node) ||
                                            m_points.repeats(loopOfBody(survey, node)));
    default: return false;
    }
}

Code TracePass::onEntry(const Stmt* node) {
    if (draft.survey.parentOf(node))
        return step(m_points.of(node, Kind::Statement));
    const FunctionDecl* function = draft.survey.functionOf(node);
    Code code = step(m_points.of(node, Kind::Entry), function == &draft.survey.kernel ? "0" : "_cs_call");
    for (const clang::ParmVarDecl* parameter : function->parameters()) {
        if (!m_points.variableOf(parameter))
            continue;
        const std::uint32_t point = m_points.of(node, Kind::Write, parameter);
        m_points[point].parameter = parameter->getFunctionScopeIndex();
        code += m_products.afterFirstValue(parameter);
        code += recordVariable(point, parameter) + recordAddress(node, parameter);
    }
    return code;
}

Probes TracePass::onStatement(const Stmt* statement) {
    Probes around;
    if (const Stmt* loop = loopOfBody(draft.survey, statement); m_points.repeats(loop)) {
        const std::uint32_t point = m_points.of(statement, Kind::Round);
        m_points.setType(point, draft.survey.context.UnsignedIntTy);
        around.before = record(point, {.value = "++" + draft.localFor(m_rounds[loop], "uint"),
                                       .type = draft.survey.context.UnsignedIntTy});
    }
    if (m_points.isStep(statement))
        around.before += step(m_points.of(statement, Kind::Statement));
    if (m_points.repeats(statement))
        around.before += draft.localFor(m_rounds[statement], "uint") + " = 0; ";
    if (const auto* assembly = dyn_cast<clang::GCCAsmStmt>(statement))
        for (const Expr* output : assembly->outputs())
            if (const VarDecl* variable = wholeVariableOf(output);
                variable && isPrivate(variable) && m_points.variableOf(variable))
                around.after += recordVariable(m_points.of(statement, Kind::Write, variable), variable);
    return around;
}

Code TracePass::onCondition(const Expr* condition, const Code& value) {
    const std::uint32_t point = m_points.of(condition, Kind::Decision);
    const QualType type =
        draft.survey.isSwitchedOn(condition) ? condition->getType() : draft.survey.context.BoolTy;
    m_points.setType(point, type);
    m_points.addInputs(point, condition, false);
    return record(point, {.value = value, .type = type});
}

Code TracePass::onValue(const Expr* expression, const Code& value) {
    Code code;
    if (isResumedAfter(expression))
        code += step(m_points.of(expression, Kind::Resumption)) +
                m_products.afterCall(cast<CallExpr>(expression));
    if (m_products.wants(expression))
        code += m_products.onValue(expression, value);
    if (isReturned(expression)) {
        const std::uint32_t point = m_points.of(expression, Kind::Result);
        m_points.setType(point, expression->getType());
        m_points.addInputs(point, expression);
        code += m_products.atReturn(expression, value);
        code +=
            record(point, {.value = m_products.shadowOf(expression, value), .type = expression->getType()});
    }
    return code;
}

Code TracePass::recordVariable(std::uint32_t point, const VarDecl* variable) {
    const QualType type = variable->getType();
    m_points[point].variable = m_points.variableOf(variable).value();
    m_points.setType(point, type);
    if (!draft.origins.isFollowed(variable))
        return record(point, {.value = m_products.shadowOf(variable), .type = type});

    m_points[point].bytes = m_points[point].valueBytes = sizeof(std::uint64_t);
    // A parameter of the kernel that is never used has no bounds.
    const bool isAsGiven = m_points[point].parameter != twin::noIndex && m_points[point].function == 0;
    return record(point,
                  {.moreWords = {isAsGiven ? fmt::format("_CS_TO_OBJECT({})", draft.sites.objectOf(variable))
                                           : fmt::format("_cs_headOf(0, {}, {})", draft.companionOf(variable),
                                                         addressOf(variable->getNameAsString(),
                                                                   spaceOf(type->getPointeeType())))}});
}

Code TracePass::recordAddress(const Stmt* node, const VarDecl* variable) {
    if (!m_hasLoosePointers || !(draft.survey.usageOf(variable).addressTaken ||
                                 variable->getType()->isArrayType() || variable->getType()->isRecordType()))
        return {};
    const std::uint32_t point = m_points.of(node, Kind::Address, variable);
    m_points[point].variable = m_points.variableOf(variable).value();
    return record(point,
                  {.head = fmt::format("_cs_headOf(0, _cs_unknown(0), {})",
                                       addressOf("&" + variable->getNameAsString(), twin::Space::Private))});
}

void TracePass::onDeclaration(DeclarationEvent& event) {
    const VarDecl* variable = event.variable;
    if (!isPrivate(variable) || !m_points.variableOf(variable))
        return;
    const Stmt* node = draft.survey.usageOf(variable).declaration;
    const std::uint32_t point =
        m_points.of(node, variable->getInit() ? Kind::Write : Kind::Declaration, variable);
    m_points[point].variable = *m_points.variableOf(variable);
    if (variable->getInit()) {
        m_points[point].line = m_points.lineAt(variable->getLocation());
        m_points.addInputs(point, variable->getInit());
        event.declared = m_products.afterFirstValue(variable);
        event.declared += recordVariable(point, variable);
    } else {
        event.declared = record(point, {});
    }
    event.declared += recordAddress(node, variable);
}

void TracePass::addInputsOfWrite(std::uint32_t point, const Access& access) {
    if (access.reads)
        m_points.addOldValue(point, access);
    if (const auto* store = dyn_cast<clang::BinaryOperator>(access.operation))
        m_points.addInputs(point, store->getRHS(), !vectorOf(access.place));
}

void TracePass::onVariable(VariableEvent& event) {
    const Access& access = event.access;
    const std::uint32_t point = m_points.of(access.operation, access.writes ? Kind::Write : Kind::Read);
    m_points[point].lanes = lanesReachedBy(draft.survey.context, access);
    if (access.writes) {
        addInputsOfWrite(point, access);
        event.before += m_products.beforeWrite(access, event.variable);
        event.after += m_products.afterWrite(access, event.variable);
        event.after += recordVariable(point, event.variable);
        return;
    }
    m_points[point].variable = m_points.variableOf(event.variable).value();
    m_points[point].bytes = draft.twin.steps.variables[m_points[point].variable].bytes;
    event.before += record(point, {});
}

Code TracePass::helperParameters(const FunctionDecl& helper) {
    return ", const uint _cs_call" + m_products.parametersOf(helper);
}

Code TracePass::helperArguments(const CallExpr* call) {
    const std::uint32_t point = m_points.of(call, Kind::Call);
    for (const Expr* argument : call->arguments())
        m_points.of(argument, Kind::Argument);
    const std::uint32_t statement = m_points[m_points.of(call, Kind::Resumption)].statement;
    for (std::uint32_t next = point + 1; const Expr* argument : call->arguments()) {
        m_points[next].statement = statement;
        m_points.addInputs(next++, argument);
    }
    return fmt::format(", {}{}", point, m_products.argumentsOf(call));
}

Pass::Support TracePass::support() {
    m_points.conclude();
    return {.fields = "uint column; uint at; uint room; uint last; uint from; uint past; ulong until; "
                      "uint seekFrom; uint seekFirstPoint; uint seekPoints; uint zero; bool seeksLocal; " +
                      m_products.fields(),
            .functions = clscope_pass_trace,
            .atStart = "_cs_beginTrace(_cs); ",
            .atEnd = "_cs_endTrace(_cs); "};
}

std::unique_ptr<Pass> tracePass(Draft& draft) {
    return std::make_unique<TracePass>(draft);
}

} // namespace clscope::instrument
