#pragma once

#include "app/worker/handles.h"
#include "core/lab/worker/protocol.h"

#include <map>

namespace clscope::lab {

/// Has clscope-compiler read source with the macros of one device.
class SourceReader {
public:
    SourceReader(cl_context context, cl_device_id device) : m_context(context), m_device(device) {}

    twin::Expanded expand(twin::Source source);
    /// Fills in the program's `source` and `facts`.
    void read(const protocol::Build& request, Program& program);

private:
    std::vector<twin::Macro> probe(const std::vector<std::string>& questions,
                                   const twin::Source& source) const;

    cl_context m_context;
    cl_device_id m_device;
    std::map<std::string, std::vector<twin::Macro>> m_macros; ///< By the options that they depend on.
};

} // namespace clscope::lab
