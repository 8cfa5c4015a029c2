#include "core/instrument/printer.h"

#include "core/instrument/constants.h"
#include "core/instrument/embedded.h"
#include "core/instrument/variables.h"

#include <ranges>

namespace clscope::instrument {
namespace {

/// A pass sees what those before it have allowed.
Passes passesFor(Draft& draft) {
    using twin::Purpose;
    const twin::TwinRequest& request = draft.request;
    const Purpose purpose = request.purpose;
    const bool inspects = purpose == Purpose::Inspect, summarizes = purpose == Purpose::Summarize;
    const std::vector<std::pair<bool, decltype(&boundsPass)>> table{
        {inspects || purpose == Purpose::Count, logPass},
        {purpose == Purpose::Scout || purpose == Purpose::Trace, ordersPass},
        {summarizes, summaryPass},
        {purpose != Purpose::Time, boundsPass},
        {purpose != Purpose::Time, integerPass},
        {inspects || purpose == Purpose::Check, overflowPass},
        {request.marksWrites && (inspects || purpose == Purpose::Check), writtenPass},
        {inspects, unsetPass},
        {inspects || summarizes, inspectPass},
        {request.watchesFloats || purpose == Purpose::Watch, floatsPass},
        {purpose == Purpose::Count, countPass},
        {purpose == Purpose::Scout, scoutPass},
        {purpose == Purpose::Trace, tracePass},
        {purpose == Purpose::Trace, idsPass},
        {purpose == Purpose::Time, timePass},
        {true, guestPass},
    };
    Passes passes;
    for (const auto& [isWanted, make] : table)
        if (isWanted)
            passes.push_back(make(draft));
    return passes;
}

/// On one line, so that it can be a macro.
Code asMacro(const char* name, Code code) {
    std::ranges::replace(code, '\n', ' ');
    return fmt::format("#define {} {}\n", name, code);
}

} // namespace

twin::Twin writeTwin(const Survey& survey, const twin::TwinRequest& request) {
    Draft draft(survey, request);
    const Passes passes = passesFor(draft);
    Printer printer(draft, passes);
    const Code program = printer.program() + kernelThatMovesVariables(draft);

    Pass::Support all;
    for (const auto& pass : passes) {
        const Pass::Support own = pass->support();
        all.constants += own.constants;
        all.fields += own.fields;
        all.functions += own.functions;
        all.atStart += own.atStart;
        all.atEnd.insert(0, own.atEnd);
    }
    draft.twin.source = constantsFor(draft) + printer.constants() + draft.sites.conclude() + all.constants +
                        asMacro("_CS_FIELDS", all.fields) + asMacro("_CS_START", all.atStart) +
                        asMacro("_CS_END", all.atEnd) + clscope_runtime + all.functions + program;
    return std::move(draft.twin);
}

Printer::Printer(Draft& draft, const Passes& passes)
    : m_draft(draft), m_passes(passes), m_survey(draft.survey), m_text(m_survey.text),
      m_origins(draft.origins) {
    for (const Access& access : m_survey.accesses)
        m_findsObjects |= m_origins.of(access).contains(nullptr);
}

Code Printer::program() {
    Edits edits;
    for (const Span span : unusedTables(m_survey))
        edits.push_back({span, "0"});
    for (const clang::Decl* declaration : m_survey.context.getTranslationUnitDecl()->decls())
        if (const auto* function = dyn_cast<FunctionDecl>(declaration);
            function && !function->isImplicit() &&
            m_survey.context.getSourceManager().isInMainFile(function->getLocation()))
            printFunction(*function, edits);
    return m_text.edited({0, m_text.all().size()}, edits);
}

Code Printer::constants() const {
    const auto spare = [this](twin::Space space) {
        return m_spareBytes.contains(space) ? m_spareBytes.at(space) : 0;
    };
    Code search;
    for (std::size_t i = 0; i < m_findable; ++i)
        search += fmt::format("_cs_consider(&found, it->objects[{}], address, spaces); ", i);
    return asMacro("_CS_SEARCH", search) +
           define({{"FINDABLE", std::max<std::size_t>(m_findable, 1)},
                   {"FINDS", m_findsObjects},
                   {"PARAMETERS", m_survey.kernel.getNumParams() + 1},
                   {"LOCAL_SPARE", spare(twin::Space::Local)},
                   {"CONSTANT_SPARE", spare(twin::Space::Constant)},
                   {"PRIVATE_SPARE", std::max(spare(twin::Space::Private), spare(twin::Space::Generic))}});
}

} // namespace clscope::instrument
