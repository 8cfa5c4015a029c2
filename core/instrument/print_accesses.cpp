#include "core/instrument/printer.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"
#include "core/twin/launch.h"

namespace clscope::instrument {
namespace {

bool isInPackedStruct(const Expr* place) {
    place = place->IgnoreParenImpCasts();
    if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(place))
        return subscript->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() &&
               isInPackedStruct(subscript->getBase());
    const auto* member = dyn_cast<clang::MemberExpr>(place);
    const auto* field = member ? dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
    return field &&
           (field->hasAttr<clang::PackedAttr>() || field->getParent()->hasAttr<clang::PackedAttr>() ||
            field->getParent()->hasAttr<clang::MaxFieldAlignmentAttr>() ||
            (!member->isArrow() && isInPackedStruct(member->getBase())));
}

/// For a vector that is loaded into a variable of which only swizzles are read, the components of those.
std::optional<std::uint32_t> componentsUsedOf(const Survey& survey, const Access& access) {
    const auto* declarations = dyn_cast<clang::DeclStmt>(survey.userOf(access.operation));
    const auto* variable = declarations && declarations->isSingleDecl()
                               ? dyn_cast<VarDecl>(declarations->getSingleDecl())
                               : nullptr;
    if (!variable || access.writes || !access.place->getType()->isVectorType() ||
        isa<clang::AsTypeExpr>(access.operation) || survey.usageOf(variable).inAssembly)
        return std::nullopt;
    std::uint32_t components = 0;
    for (const clang::DeclRefExpr* mention : survey.usageOf(variable).mentions) {
        const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(survey.userOf(mention));
        if (!swizzle)
            return std::nullopt;
        components |= *componentMaskOf(swizzle);
    }
    return components == 0 ? std::nullopt : std::optional(components);
}

} // namespace

std::optional<Code> Printer::access(const Access& access) {
    if (!isPlainData(access.place->getType()))
        return {};
    const auto* store = dyn_cast<clang::BinaryOperator>(access.operation);
    const bool assigns = store && !store->isCompoundAssignmentOp();
    const VarDecl* variable = wholeVariableOf(access.place);
    const bool movesPointer = assigns && m_origins.isFollowed(variable);
    const bool isArithmetic = !wanting(Hook::Arithmetic, access.operation).empty();
    const bool hasAddress = m_origins.stepOfPlace(access.place).kind != Provenance::Kind::Unnamed;
    const bool isMemory = hasAddress && (!wanting(access).empty() || (isArithmetic && !variable));
    const std::vector<Pass*> byName =
        variable ? wanting(Hook::Variable, access.operation) : std::vector<Pass*>();
    if (!isMemory && byName.empty() && !movesPointer && !(isArithmetic && variable))
        return {};

    // The right side comes first, as in Clang.
    const Code type = typeOf(m_text, access.place), result = m_draft.newName();
    MemoryEvent memory{{.result = result}, access};
    Code statements, value;
    Operands operands;
    if (assigns) {
        value = m_draft.newName();
        statements +=
            fmt::format("{} {} = {}; ", type, value,
                        movesPointer ? remember(store->getRHS(), type, m_draft.companionOf(variable))
                                     : printed(store->getRHS()));
        memory.bits = bitsOf(m_survey.context, value, access.place->getType());
    } else if (store) {
        value = holdLeaves(store->getRHS(), statements, operands);
    }
    const Code place = isMemory ? locate(memory, statements) : printed(access.place);
    VariableEvent named{{.result = result}, access, variable};
    for (Pass* pass : byName)
        pass->onVariable(named);
    statements += named.before;
    if (isArithmetic && (isMemory || !access.place->HasSideEffects(m_survey.context))) {
        operands.emplace_back(result + "_before", access.place->getType());
        statements += fmt::format("{} {}_before = {}; ", type, result, place);
    }

    Code operation = place;
    if (store)
        operation = fmt::format("{} {} {}", place, store->getOpcodeStr().str(), value);
    else if (const auto* step = dyn_cast<clang::UnaryOperator>(access.operation))
        operation = fmt::format(fmt::runtime(step->isPostfix() ? "{0}{1}" : "{1}{0}"), place,
                                step->isIncrementOp() ? "++" : "--");
    statements += fmt::format("{} {} = ({}); ", type, result, operation);
    // Bad reads of global and constant memory go to zeros. Other spare memory is shared with bad writes.
    const bool findsZeros =
        !access.writes && (memory.space == twin::Space::Global || memory.space == twin::Space::Constant);
    if (memory.allowed != "true" && access.reads && !findsZeros)
        statements += fmt::format("{0} {1}_zero = {2}; {1} = {3} ? {1} : {1}_zero; ", type, result,
                                  access.place->getType()->isRecordType() ? "{}" : "0", memory.allowed);
    return fmt::format("({{ {}{}{}{}{}; }})", statements, memory.after, named.after,
                       watchArithmetic(access.operation, result, operands), result);
}

Code Printer::locate(MemoryEvent& event, Code& statements) {
    const clang::ASTContext& context = m_survey.context;
    const Access& access = event.access;
    const Code bounds = boundsOf(m_origins.stepOfPlace(access.place));

    // A component has no address, so the whole vector's is taken.
    const Expr* whole = access.place->IgnoreParens();
    Code selector, index;
    bool isPointer = false;
    for (const Expr* vector; !isPointer && (vector = vectorOf(whole)); whole = vector->IgnoreParens()) {
        if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(whole))
            selector.insert(0, "." + swizzle->getAccessor().getName().str());
        else
            selector.insert(
                0, "[" + (index = hold(cast<clang::ArraySubscriptExpr>(whole)->getIdx(), statements)) + "]");
        isPointer = vector->getType()->isPointerType();
    }
    const QualType type = isPointer ? whole->getType()->getPointeeType() : whole->getType();
    const bool isPacked = !isPointer && isInPackedStruct(whole);
    const Code pointer = m_draft.newName();
    statements +=
        fmt::format("typedef __typeof__({}{}){} {}_t; ", isPointer ? "*" : "", m_text.original(whole),
                    isPacked ? " __attribute__((aligned(1)))" : "", pointer);
    statements += fmt::format("{0}_t* {0} = {1}{2}; ", pointer, isPointer ? "" : "&", printed(whole));

    using Kind = twin::Site::Kind;
    const bool isOneComponent = selector == "[" + index + "]";
    const QualType reached = isOneComponent ? access.place->getType() : type;
    event.site = m_draft.sites.of(access.place,
                                  !access.writes ? Kind::Read
                                  : access.reads ? Kind::Update
                                                 : Kind::Write,
                                  reached);
    m_draft.sites.site(event.site).alignment =
        isPacked ? 1 : context.getTypeAlignInChars(reached).getQuantity();
    if (const auto components =
            selector.empty() ? componentsUsedOf(m_survey, access) : componentMaskOf(access.place))
        m_draft.sites.probe(event.site).lanes = lanesOf(context, type, *components);
    event.bounds = bounds;
    event.address = addressOf(pointer, spaceOf(type));
    if (isOneComponent)
        event.address += fmt::format(" + {} * {}", index, bytesOf(context, reached));
    event.reached = fmt::format("(*{}){}", pointer, isOneComponent ? selector : "");
    event.reachedType = reached;
    probe(event, pointer, bytesOf(context, type), statements);
    statements += event.checked;
    return fmt::format("(*{}){}", pointer, selector);
}

void Printer::probe(MemoryEvent& event, const Code& pointer, std::uint64_t spareBytes, Code& statements) {
    const Code name = m_draft.newName();
    statements += fmt::format("const _cs_Bounds {0} = {1}; const ulong {0}_at = {2}; ", name, event.bounds,
                              event.address);
    event.bounds = name;
    event.address = name + "_at";
    event.space = m_origins.spaceReachedBy(event.access);
    for (Pass* pass : wanting(event.access))
        pass->onMemory(event);
    statements += event.before;
    if (event.allowed == "true")
        return;
    if (spareBytes > twin::spareBytes)
        throw Unsupported("it copies a struct of more than 64 KiB");
    m_spareBytes[event.space] = std::max(m_spareBytes[event.space], spareBytes);
    constexpr std::array spaces{"PRIVATE", "GLOBAL", "CONSTANT", "LOCAL", "GENERIC"};
    statements +=
        fmt::format("{0} = {1} ? {0} : (__typeof__({0}))_CS_SPARE_{2}({3}); ", pointer, event.allowed,
                    spaces.at(static_cast<std::size_t>(event.space)), event.access.writes ? 1 : 0);
}

} // namespace clscope::instrument
