#include "core/instrument/printer.h"

namespace clscope::instrument {
namespace {

bool isKernel(const FunctionDecl& function) {
    return function.hasAttr<clang::OpenCLKernelAttr>();
}

/// Clang's range of a declaration may leave out the attributes in front.
std::size_t startOfDeclaration(std::string_view text, std::size_t inside) {
    std::size_t start = text.find_last_of(";}", inside) + 1;
    if (const std::size_t pragma = text.substr(start, inside - start).rfind("#pragma"); pragma != text.npos)
        start = text.find('\n', start + pragma) + 1;
    return start;
}

/// What lies between the parentheses that follow a function's name.
Span parameterList(std::string_view text, std::size_t name) {
    const std::size_t begin = text.find('(', name) + 1;
    std::size_t end = begin;
    for (int open = 1; (open += (text.at(end) == '(') - (text[end] == ')')) > 0;)
        ++end;
    return {begin, end};
}

} // namespace

void Printer::printFunction(const FunctionDecl& function, Edits& edits) {
    const std::string_view text = m_text.all();
    const std::size_t name = m_text.offsetOf(function.getLocation());
    const bool defines = function.doesThisDeclarationHaveABody();
    const Span header{startOfDeclaration(text, name),
                      defines ? m_text.offsetOf(function.getBody()->getBeginLoc()) : text.find(';', name)};
    const FunctionDecl* definition = function.getDefinition();
    const bool isUsed = m_survey.reaches(definition), isEntry = definition == &m_survey.kernel;
    if (!defines && !isUsed && !isKernel(function))
        return;

    Code code;
    if (const clang::TagDecl* tag = function.getReturnType()->getAsTagDecl();
        tag && tag->isEmbeddedInDeclarator() && m_text.offsetOf(tag->getEndLoc()) + 1 == header.begin)
        // The declaration defines the struct that it returns, which the twin's can only name.
        code = fmt::format("{};\n{} {} ", m_text.edited(header, {}), tag->getKindName().str(),
                           tag->getNameAsString()) +
               (isUsed ? "" : ";");
    else if (!isKernel(function) || (isUsed && !isEntry))
        code = m_text.edited(header, {}) + ";\n";
    if (isUsed && (defines || !isEntry)) {
        m_draft.locals.clear();
        code += twinHeader(function, header);
        code += defines ? twinBody(function) : ";";
    }
    edits.push_back(
        {{header.begin, defines ? m_text.endOf(function.getBody()) : header.end + 1}, "\n" + code});
}

Code Printer::twinName(const FunctionDecl* function) const {
    return fmt::format("_cs_{}_{}", function->getNameAsString(), m_text.offsetOf(function->getLocation()));
}

Code Printer::twinHeader(const FunctionDecl& function, Span header) {
    const std::size_t name = m_text.offsetOf(function.getLocation());
    const Span list = parameterList(m_text.all(), name);
    const Code own = function.param_empty() ? "" : m_text.edited(list, {}) + ", ";
    if (&function == &m_survey.kernel) {
        const auto [declarations, reading] = addArguments();
        m_draft.locals.insert(0, "_CS_DECLARE_ITEM\n");
        m_draft.locals += reading + "_CS_START\n";
        return m_text.edited(header, {{list, own + declarations}});
    }

    const FunctionDecl* definition = function.getDefinition();
    Code parameters = own + "_cs_Self _cs, const uint _cs_at";
    for (const clang::ParmVarDecl* parameter : definition->parameters())
        if (parameter->getType()->isPointerType())
            parameters +=
                ", _cs_Bounds " + m_draft.companions.try_emplace(parameter, m_draft.newName()).first->second;
    for (const auto& pass : m_passes)
        parameters += pass->helperParameters(*definition);
    // Probes must not make a function too long to be inlined, which would change what is fused. And PoCL 3.1
    // miscompiles a static function that is given a local array, unless it is inlined.
    const char* inlining =
        definition->getMostRecentDecl()->hasAttr<clang::NoInlineAttr>() ? "" : "_CS_INLINE ";
    if (isKernel(function))
        return fmt::format("{}void {}({})", inlining, twinName(definition), parameters);
    return inlining + m_text.edited(header, {{{name, name + function.getName().size()}, twinName(definition)},
                                             {list, parameters}});
}

Code Printer::twinBody(const FunctionDecl& function) {
    const auto* body = cast<clang::CompoundStmt>(function.getBody());
    const Code entry = entryOf(body);
    Edits edits;
    collectBlock(body, edits);
    const Span inside{m_text.startOf(body), m_text.endOf(body) - 1};
    return fmt::format("{}\n{}{}{}\n{}}}",
                       m_text.edited({m_text.offsetOf(body->getBeginLoc()), inside.begin}, {}),
                       m_draft.locals, entry, m_text.edited(inside, edits),
                       &function == &m_survey.kernel ? "_CS_END\n" : "");
}

Code Printer::helperCall(const CallExpr* call) {
    const FunctionDecl* callee = calleeOf(call);
    if (call->getNumArgs() != callee->getNumParams())
        throw Unsupported(
            fmt::format("it calls '{}' with the wrong number of arguments", callee->getNameAsString()));
    Code arguments, added;
    for (const Expr* argument : call->arguments()) {
        if (argument->getType()->isPointerType())
            added += ", " + boundsOf(m_origins.stepOfPointer(argument));
        arguments += printed(argument) + ", ";
    }
    for (const auto& pass : m_passes)
        added += pass->helperArguments(call);
    return fmt::format("{}({}_cs, {}{})", twinName(callee), arguments, m_draft.sites.enter(call), added);
}

} // namespace clscope::instrument
