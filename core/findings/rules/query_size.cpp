#include "core/findings/inspection.h"
#include "core/model/arguments.h"

namespace clscope::findings {

void findPartAnswers(Inspection& inspection) {
    const Model& model = inspection.model;
    for (const auto& [call, variable] : model.partAnswers) {
        const model::Arguments arguments(model, call);
        const auto query = static_cast<std::uint32_t>(arguments.number(Meaning::Query));
        const bool learnsSize = !arguments.isNull(Meaning::ReturnedSize);
        Finding* finding = inspection.add(Rule::QuerySize, learnsSize ? Severity::Note : Severity::Warning,
                                          call, static_cast<int>(query));
        if (!finding)
            continue;
        finding->message = fmt::format("{} answers {} with 4 bytes, but was given a variable of 8. The other "
                                       "half keeps what it held, so the "
                                       "variable reads {} and not {}.",
                                       functionOf(model, call), api::constantName(query),
                                       formatCount(variable), formatCount(variable & 0xffffffff));
        finding->advice =
            "Use a cl_uint or the query's own type, not a size_t or a cl_ulong. If the variable has 4 bytes "
            "already, only the size is wrong: pass its sizeof.";
        if (learnsSize)
            finding->advice += " Nothing is wrong if the program goes by the size that it gets back.";
    }
}

} // namespace clscope::findings
