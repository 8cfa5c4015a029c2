#include "core/findings/inspection.h"

namespace clscope::findings {

Analysis analyze(const Model& model, const Policy& policy) {
    Inspection inspection(model, policy);
#define CL_RULE(rule, name, needs, find) find(inspection);
#include "core/findings/rules.inc"
    return std::move(inspection).conclude();
}

Analysis analyze(const Model& model) {
    return analyze(model, {});
}

} // namespace clscope::findings
