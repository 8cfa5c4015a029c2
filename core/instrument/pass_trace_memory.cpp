#include "core/instrument/builtins.h"
#include "core/instrument/images.h"
#include "core/instrument/sought_stores.h"
#include "core/instrument/trace_pass.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"

#include <fmt/format.h>

#include <algorithm>

namespace clscope::instrument {
namespace {

/// What an atomic function leaves in memory, from what it found there. Reading that back would give another
/// work-item's result. Empty if it is not known.
Code resultOfAtomic(const BuiltinEvent& event, const Code& old) {
    const std::string name = calledName(event.call);
    const std::vector<Code>& given = event.arguments;
    const std::vector<std::pair<std::string_view, std::string_view>> forms{
        {"_compare_exchange", "{3} ? {2} : {0}"},
        {"_cmpxchg", "{0} == {1} ? {2} : {0}"},
        {"_add", "{0} + {1}"},
        {"_sub", "{0} - {1}"},
        {"_inc", "{0} + 1"},
        {"_dec", "{0} - 1"},
        {"_min", "{0} < {1} ? {0} : {1}"},
        {"_max", "{0} > {1} ? {0} : {1}"},
        {"_and", "{0} & {1}"},
        {"_xor", "{0} ^ {1}"},
        {"_or", "{0} | {1}"},
        {"_xchg", "{1}"},
        {"_exchange", "{1}"},
        {"_store", "{1}"},
        {"_init", "{1}"},
    };
    const auto argument = [&](std::size_t i) { return i < given.size() ? given[i] : Code(); };
    for (const auto& [part, form] : forms)
        if (name.find(part) != std::string::npos)
            return fmt::format(fmt::runtime(form), old, argument(1), argument(2), event.result);
    return {};
}

QualType withoutAtomic(QualType type) {
    const auto* atomic = type->getAs<clang::AtomicType>();
    return atomic ? atomic->getValueType() : type;
}

} // namespace

bool TracePass::wants(const Access& access) {
    const VarDecl* variable = access.place ? wholeVariableOf(access.place) : nullptr;
    return !(variable && isPrivate(variable)) && (access.writes || m_points.isRecorded(access));
}

std::uint32_t TracePass::pointOfAccess(const MemoryEvent& event, Kind kind, QualType type) {
    const Access& access = event.access;
    const std::uint32_t index = m_points.of(access.operation, kind, access.pointer);
    m_points.setType(index, type);
    m_points.addAddressInputs(index, access.place ? access.place : access.pointer);
    twin::Point& point = m_points[index];
    point.space = event.space;
    point.bytes = draft.sites.site(event.site).bytes;
    point.lanes = lanesReachedBy(draft.survey.context, access);
    return index;
}

/// Each element of a private array needs a slot of its own, or the past would keep only the last write.
Code TracePass::spreadOverSlots(const MemoryEvent& event, std::uint32_t point) {
    constexpr std::uint32_t slotsOfUnknownMemory = 4096;
    const std::uint32_t unit = draft.sites.site(event.site).alignment;
    const Origins::Set objects = draft.origins.of(event.access);
    if (objects.contains(nullptr)) {
        m_points[point].slotCount = slotsOfUnknownMemory;
        return fmt::format("(uint)({} / {} % {})", event.address, unit, slotsOfUnknownMemory);
    }
    Code first;
    std::uint64_t slots = 0;
    for (const VarDecl* object : objects) {
        if (draft.origins.spaceOfObject(object) != twin::Space::Private)
            continue;
        first += fmt::format("{}.whole == {} ? {} : ", event.bounds, draft.sites.objectOf(object), slots);
        slots += bytesOf(draft.survey.context, object->getType()) / unit + 1;
    }
    // The last slot takes what lies outside them all.
    m_points[point].slotCount = slots + 1;
    const Code index =
        fmt::format("(({}{}) + ({} - {}.start) / {})", first, slots, event.address, event.bounds, unit);
    return fmt::format("(uint)({0} & ({1} < {2}) ? {1} : {2})", event.allowed, index, slots);
}

Code TracePass::recordAccess(const MemoryEvent& event, std::uint32_t point, const Code& value,
                             QualType type) {
    const bool writes = m_points[point].kind == Kind::Write;
    // A store that reaches no argument's memory is left out as well.
    const Code isMade =
        writes ? fmt::format("({} & !({}.traits & _CS_STRAY))", event.allowed, event.bounds) : event.allowed;
    Contents contents{.head = fmt::format("_cs_headOf(0, {}, {}) | _CS_TO_IS_FAULT(!{})", event.bounds,
                                          event.address, isMade),
                      .value = writes || event.space != twin::Space::Private ? value : "",
                      .type = type};
    if (contents.value.empty())
        m_points[point].valueBytes = 0;
    if (writes && event.space != twin::Space::Private)
        contents.isSought = fmt::format("_cs_seeks(_cs, {}, ({}.traits & _CS_LOCAL) != 0)",
                                        isSoughtStore(draft, event), event.bounds);
    if (writes && (event.space == twin::Space::Private || event.space == twin::Space::Generic))
        contents.slot = spreadOverSlots(event, point);
    return record(point, contents);
}

void TracePass::onMemory(MemoryEvent& event) {
    const Access& access = event.access;
    if (!access.place)
        return onArgumentMemory(event);
    const QualType type = event.reachedType;
    const bool isWhole = !vectorOf(access.place);
    if (access.reads && m_points.isRecorded(access)) {
        const std::uint32_t point = pointOfAccess(event, Kind::Read, type);
        if (access.writes)
            event.checked += recordAccess(event, point, event.reached, type);
        else
            event.after += recordAccess(event, point, isWhole ? event.result : event.reached, type);
    }
    if (!access.writes)
        return;
    const std::uint32_t point = pointOfAccess(event, Kind::Write, type);
    addInputsOfWrite(point, access);
    const auto* store = dyn_cast<clang::BinaryOperator>(access.operation);
    Code value = isWhole && store ? event.result : event.reached;
    if (isWhole && store && store->getOpcode() == clang::BO_Assign && event.space == twin::Space::Private)
        value = m_products.shadowOf(store->getRHS(), value);
    event.after += recordAccess(event, point, value, type);
}

void TracePass::onArgumentMemory(MemoryEvent& event) {
    const Access& access = event.access;
    const CallExpr* call = event.builtin->call;
    const std::vector<Code>& given = event.builtin->arguments;
    const Builtin builtin = builtinOf(call);
    const std::string name = calledName(call);
    const bool isAtomic = builtin == Builtin::Atomic && access.pointer == call->getArg(0);
    const bool movesElements = builtin == Builtin::Load || builtin == Builtin::Store;

    QualType type = withoutAtomic(access.pointer->getType()->getPointeeType());
    Code found, left;
    if (builtin == Builtin::Load) {
        type = call->getType();
        found = event.result;
    } else if (builtin == Builtin::Store) {
        type = call->getArg(0)->getType();
        left = given[0];
    } else if (isAtomic && !builtinName(type).empty()) {
        found = name.find("compare_exchange") != Code::npos ? "(*" + given[1] + ")" : event.result;
        found = call->getType()->isVoidType() ? "" : found;
        left = resultOfAtomic(*event.builtin, found);
        left = left.empty() ? "" : fmt::format("({})({})", builtinName(type), left);
    } else if (builtin != Builtin::BlockRead && builtin != Builtin::BlockWrite) {
        found = left = event.reached;
    }

    const auto describe = [&](Kind kind) {
        const std::uint32_t point = pointOfAccess(event, kind, type);
        if (movesElements)
            m_points.addAddressInputs(point, call->getArg(call->getNumArgs() - 2));
        m_points[point].isAtomic = isAtomic;
        m_points[point].isConverted = name.find("_half") != Code::npos;
        return point;
    };
    const bool findsValue = access.reads || (isAtomic && !found.empty());
    if (findsValue)
        event.after += recordAccess(event, describe(Kind::Read), found, type);
    if (!access.writes)
        return;
    const std::uint32_t point = describe(Kind::Write);
    if (access.reads)
        m_points.addOldValue(point, access);
    for (unsigned i = 0; i < (movesElements ? 1 : call->getNumArgs()); ++i)
        if (!call->getArg(i)->getType()->isPointerType())
            m_points.addInputs(point, call->getArg(i), movesElements && !m_points[point].isConverted);
    event.after += recordAccess(event, point, left, type);
}

void TracePass::onBuiltin(BuiltinEvent& event) {
    if (builtinOf(event.call) == Builtin::Copy)
        onCopy(event);
    else
        onImage(event);
}

void TracePass::onImage(BuiltinEvent& event) {
    const CallExpr* call = event.call;
    const bool writes = builtinOf(call) == Builtin::ImageWrite;
    const Expr *at = call->getArg(1 + isSampled(call)), *last = call->getArg(call->getNumArgs() - 1);
    const QualType type = writes ? last->getType() : call->getType();
    const std::uint32_t index = m_points.of(call, writes ? Kind::Write : Kind::Read);
    m_points.setType(index, type);
    m_points.addAddressInputs(index, at);
    if (writes)
        m_points.addInputs(index, last, true);
    twin::Point& point = m_points[index];
    point.space = twin::Space::Global;
    point.isPixel = point.isConverted = true;
    point.isSampled = at->getType()->hasFloatingRepresentation();

    const clang::ParmVarDecl* image = parameterBehind(draft, call->getArg(0));
    const Code coordinate = draft.newName();
    event.before += fmt::format("const uint4 {} = as_uint4({}); ", coordinate, coordinateOf(event));
    (writes ? event.before : event.after) += record(
        index, {.head = fmt::format("_CS_TO_OBJECT({}) | _CS_TO_IS_FAULT(!{}) | _CS_TO_OFFSET({})",
                                    image ? draft.sites.objectOf(image) : twin::unknownObject, event.allowed,
                                    samplerOf(draft, call)),
                .value = writes ? event.arguments.back() : event.result,
                .type = type,
                .moreWords = {fmt::format("{0}.x | (ulong){0}.y << 32", coordinate),
                              fmt::format("{0}.z | (ulong){0}.w << 32", coordinate)},
                .isSought = writes ? fmt::format("_cs_seeks(_cs, {}, false)", isSoughtStore(draft, event))
                                   : "false"});
}

void TracePass::onCopy(BuiltinEvent& event) {
    const CallExpr* call = event.call;
    const auto elementOf = [call](unsigned side) { return call->getArg(side)->getType()->getPointeeType(); };
    const auto headOf = [&](unsigned side) {
        return fmt::format("_cs_headOf(0, {}, {})", event.bounds[side],
                           addressOf(event.arguments[side], spaceOf(elementOf(side))));
    };
    const std::uint32_t index = m_points.of(call, Kind::Copy);
    m_points.setType(index, elementOf(0));
    const std::vector<Code> words{headOf(1), event.arguments[2],
                                  call->getNumArgs() == 5 ? event.arguments[3] : "1"};
    m_points[index].space = spaceOf(elementOf(0));
    m_points[index].valueBytes = words.size() * sizeof(std::uint64_t);
    event.before +=
        record(index, {.head = headOf(0),
                       .moreWords = words,
                       .isSought = fmt::format("_cs_seeks(_cs, {}, {})", isSoughtStore(draft, event),
                                               spaceOf(elementOf(0)) == twin::Space::Local)});
}

} // namespace clscope::instrument
