#include "core/api/signature.h"

#include "core/api/call_table.h"

namespace clscope::api {

constinit const std::array<Signature, functionCount> signatures = table::rows;

} // namespace clscope::api
