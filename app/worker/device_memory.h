#pragma once

#include "app/worker/handles.h"
#include "core/lab/worker/protocol.h"

namespace clscope::lab {

/// A buffer, sub-buffer or image in the worker. It owns no reference: the experiment retains and releases.
class DeviceMemory {
public:
    DeviceMemory(cl_context context, cl_command_queue queue, const protocol::Create& request,
                 const DeviceMemory* parent, std::string_view contents);

    cl_mem handle() const { return m_handle; }
    /// Gives what was read.
    std::string operate(protocol::Operation operation, std::string_view contents);

    void transfer(const protocol::Transfer& request, std::string& payload) const;
    void readInto(std::string& contents) const;

    Owned<cl_mem> copyOut() const;
    void copyIn(cl_mem copy) const;

private:
    cl_mem create(const protocol::Create& request, void* contents) const;
    std::string read() const;
    void write(std::string_view contents) const;
    void poison() const;
    void map();
    void unmap();

    cl_context m_context;
    cl_command_queue m_queue;
    std::size_t m_bytes;
    bool m_isImage;
    bool m_hostMayRead;
    std::array<std::size_t, 3> m_region{1, 1, 1};
    cl_map_flags m_mapFlags;
    cl_mem m_handle = nullptr;
    std::vector<void*> m_mappings;
};

} // namespace clscope::lab
