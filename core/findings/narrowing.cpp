#include "core/findings/narrowing.h"

#include "core/model/sites.h"

namespace clscope::findings {

bool passes(const Finding& finding, const model::Model& model, model::TimeRange range,
            const query::Matcher& matches) {
    const bool inRange =
        !finding.call || (model[finding.call].start <= range.to && model.endOf(finding.call) >= range.from);
    return inRange && matches(std::string(nameOf(finding.rule)) + ' ' +
                                  std::string(nameOf(finding.severity)) + ' ' + finding.message,
                              finding.call);
}

std::vector<Finding> passing(std::vector<Finding> all, const model::Model& model, model::TimeRange range,
                             const query::Filter& filter) {
    const query::Matcher matches(model, filter);
    std::erase_if(all, [&](const Finding& finding) { return !passes(finding, model, range, matches); });
    return all;
}

bool concerns(const model::Model& model, const Finding& finding, model::ObjectId object) {
    if (finding.object == object)
        return true;
    const model::CallId creation = model[object].createdBy;
    if (finding.rule != Rule::Leak || model[object].state() != model::State::Held ||
        model[creation].function != model[finding.call].function)
        return false;
    const model::Frame* site = siteOf(model, creation);
    const model::Frame* leaking = siteOf(model, finding.call);
    return site && leaking ? site->file == leaking->file && model::placeOf(*site) == model::placeOf(*leaking)
                           : site == leaking;
}

} // namespace clscope::findings
