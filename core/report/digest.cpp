#include "core/report/digest.h"

#include "core/findings/narrowing.h"

#include <future>

namespace clscope::report {

Digest digestOf(const model::Model& model, const query::Scope& scope) {
    std::future<query::Overview> overview =
        std::async([&] { return query::takeOverview(model, scope.range, scope.filter); });
    findings::Analysis analysis = findings::analyze(model);
    analysis.findings = passing(std::move(analysis.findings), model, scope.range, scope.filter);
    return {std::move(analysis), overview.get()};
}

} // namespace clscope::report
