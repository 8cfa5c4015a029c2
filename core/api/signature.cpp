#include "core/api/signature.h"

#include "core/api/call_table.h"

namespace clscope::api {

static_assert(functionCount <= 256);
constinit const std::array<Signature, functionCount> signatures = table::rows;

} // namespace clscope::api
