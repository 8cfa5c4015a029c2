#include "core/instrument/printer.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"

#include <fmt/ranges.h>

namespace clscope::instrument {
namespace {

constexpr unsigned widestSubGroup = 64;

/// Constants stay in their place, since a builtin may need them so, and opaque values can't be held.
bool staysInPlace(const clang::ASTContext& context, const Expr* argument) {
    return !isPlainData(argument->getType()) || isa<clang::StringLiteral>(argument->IgnoreParenImpCasts()) ||
           (!argument->getType()->isPointerType() && argument->isEvaluatable(context));
}

/// What a call gives whose access was not made. A compare-and-swap must seem to succeed, or its loop would
/// never end.
Code resultOfStopped(const BuiltinEvent& event) {
    const std::string name = calledName(event.call);
    return name.ends_with("cmpxchg")                     ? event.arguments[1]
           : name.find("compare_exchange") != Code::npos ? "1"
                                                         : "0";
}

} // namespace

std::optional<Code> Printer::builtin(const CallExpr* call) {
    const Builtin kind = builtinOf(call);
    std::vector<Access> accesses = accessesOf(call);
    std::erase_if(accesses,
                  [&](const Access& access) { return kind != Builtin::Copy && wanting(access).empty(); });
    const std::vector<Pass*> passes = wanting(Hook::Builtin, call);
    if (accesses.empty() && passes.empty() && wanting(Hook::Arithmetic, call).empty())
        return {};

    BuiltinEvent event{{.result = m_draft.newName()}, call};
    for (const Access& access : accesses)
        event.bounds.push_back(boundsOf(m_origins.stepOfPointer(access.pointer)));
    if (kind == Builtin::Wait)
        event.bounds.push_back(boundsOf(m_origins.stepOfPointer(call->getArg(1))));
    Code statements;
    Operands operands;
    for (const Expr* argument : call->arguments()) {
        const Code number = builtinName(argument->getType());
        if (argument->getType()->isSamplerT())
            event.arguments.push_back(m_text.samplerOf(call));
        else if (!staysInPlace(m_survey.context, argument))
            event.arguments.push_back(hold(argument, statements));
        else if (!number.empty())
            event.arguments.push_back(fmt::format("(({}){})", number, printed(argument)));
        else
            event.arguments.push_back(printed(argument));
        operands.emplace_back(event.arguments.back(), argument->getType());
    }
    event.given = event.arguments;
    Code isRead = "true";
    for (std::size_t i = 0; i < accesses.size() && kind != Builtin::Copy; ++i)
        if (const Code allowed = probeArgument(event, accesses[i], event.bounds[i], statements);
            i == 0 && kind != Builtin::SecondResult)
            isRead = allowed;
    for (Pass* pass : passes)
        pass->onBuiltin(event);

    statements += event.before;
    const Code made = event.instead.empty()
                          ? fmt::format("{}({})", calledName(call), fmt::join(event.arguments, ", "))
                          : event.instead;
    if (call->getType()->isVoidType())
        return fmt::format("({{ {}{}{}; {}}})", statements,
                           event.onlyIf.empty() ? "" : "if (" + event.onlyIf + ") ", made,
                           event.after.empty() ? "" : event.after + "(void)0; ");
    if (builtinName(call->getType()).empty())
        return fmt::format("({{ {}{}; }})", statements, made);
    const Code type = typeOf(m_text, call);
    statements += fmt::format("{} {} = {}; ", type, event.result,
                              event.onlyIf.empty() ? made : fmt::format("{} ? {} : 0", event.onlyIf, made));
    if (isRead != "true")
        statements +=
            fmt::format("{0} = {1} ? {0} : ({2}){3}; ", event.result, isRead, type, resultOfStopped(event));
    return fmt::format("({{ {}{}{}{}; }})", statements, event.after,
                       watchArithmetic(call, event.result, operands), event.result);
}

Code Printer::probeArgument(BuiltinEvent& event, const Access& access, const Code& bounds, Code& statements) {
    using Kind = twin::Site::Kind;
    const CallExpr* call = event.call;
    const Builtin builtin = builtinOf(call);
    const std::size_t position =
        std::find(call->arg_begin(), call->arg_end(), access.pointer) - call->arg_begin();
    const Code pointer = event.arguments[position];
    const QualType element = access.pointer->getType()->getPointeeType();
    const std::uint32_t bytes = bytesOf(m_survey.context, element), width = widthOfMemoryCall(call);
    const bool isAtomic = builtin == Builtin::Atomic && position == 0 && calledName(call) != "atomic_init";

    MemoryEvent memory{{.result = event.result}, access};
    memory.site = m_draft.sites.of(call,
                                   isAtomic        ? Kind::Atomic
                                   : access.writes ? Kind::Write
                                                   : Kind::Read,
                                   element, access.pointer);
    memory.bounds = bounds;
    memory.reached = "(*" + pointer + ")";
    memory.builtin = &event;
    memory.address = addressOf(pointer, spaceOf(element));
    m_draft.sites.site(memory.site).alignment = std::max(bytes, 1U);
    if (builtin == Builtin::BlockRead || builtin == Builtin::BlockWrite) {
        // Each work-item has an element in each of several rows, and all must give the same pointer.
        const Code moved = m_draft.newName();
        statements += fmt::format("__typeof__({0}) {1} = {0}; ", pointer, moved);
        for (unsigned row = 0; row < width; ++row) {
            MemoryEvent part = memory;
            part.address +=
                fmt::format(" + (get_sub_group_local_id() + {} * get_max_sub_group_size()) * {}", row, bytes);
            probe(part, moved, widestSubGroup * width * bytes, statements);
        }
        statements +=
            fmt::format("int {1}_made = sub_group_all({0} == {1}); {0} = {1}_made ? {0} : (__typeof__({0}))"
                        "_CS_SPARE_{2}(1); ",
                        pointer, moved, spaceOf(element) == twin::Space::Local ? "LOCAL" : "GLOBAL");
        return moved + "_made";
    }
    if (builtin == Builtin::Load || builtin == Builtin::Store) {
        const bool isAligned = calledName(call).find("a_half") != std::string::npos;
        const unsigned stride = bytes * (isAligned && width == 3 ? 4 : width);
        memory.address += fmt::format(" + (long)(ptrdiff_t){} * {}", event.arguments[position - 1], stride);
        m_draft.sites.site(memory.site).alignment = isAligned ? stride : bytes;
        m_draft.sites.site(memory.site).bytes = bytes * width;
        if (builtin == Builtin::Store)
            memory.bits = bitsOf(m_survey.context, event.arguments[0], call->getArg(0)->getType());
    }
    probe(memory, pointer, bytes * width, statements);
    if (builtin == Builtin::Load || builtin == Builtin::Store)
        event.arguments[position - 1] =
            fmt::format("({} ? {} : 0)", memory.allowed, event.arguments[position - 1]);
    event.after += memory.after;
    return memory.allowed;
}

} // namespace clscope::instrument
