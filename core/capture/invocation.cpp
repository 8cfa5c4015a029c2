#include "core/capture/invocation.h"

#include <cstring>

namespace clscope::capture {

cl_icd_dispatch driver{};

void Invocation::answer(const void* value, std::size_t size) {
    const auto room = get<std::size_t>(signature.count - 3);
    const auto destination = get<void*>(signature.count - 2);
    status = destination && room < size ? CL_INVALID_VALUE : CL_SUCCESS;
    if (!succeeded())
        return;
    if (destination && size > 0)
        std::memcpy(destination, value, size);
    if (const auto sizeReturned = get<std::size_t*>(signature.count - 1))
        *sizeReturned = size;
}

} // namespace clscope::capture
