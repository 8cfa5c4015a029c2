#pragma once

#include "app/worker/compiler.h"
#include "app/worker/kept_memory.h"
#include "app/worker/source_reader.h"

namespace clscope::lab {

/// The worker's context and queue on one device, and all that the lab has made there.
class OpenDevice {
public:
    explicit OpenDevice(std::string_view id);

    /// `payload` is the request's on the way in, and the reply's on the way out.
    Program serve(const protocol::Build& request, std::string& payload);
    protocol::Done serve(const protocol::DropProgram& request, std::string& payload);
    protocol::Done serve(const protocol::Create& request, std::string& payload);
    protocol::Done serve(const protocol::Operate& request, std::string& payload);
    protocol::LaunchTime serve(const protocol::Launch& request, std::string& payload);
    protocol::LaunchTime serve(const protocol::Repeat& request, std::string& payload);
    protocol::Done serve(const protocol::DropCopies& request, std::string& payload);
    protocol::Done serve(const protocol::SetPlace& request, std::string& payload);
    twin::Expanded serve(const protocol::Expand& request, std::string& payload);
    std::string serve(const protocol::BuildKernel& request, std::string& payload);
    protocol::Done serve(const protocol::Keep& request, std::string& payload);
    protocol::Done serve(const protocol::Forget& request, std::string& payload);
    protocol::Replayed serve(const protocol::Replay& request, std::string& payload);
    protocol::Done serve(const protocol::Transfer& request, std::string& payload);
    void flush() const { clFlush(m_queue.get()); }

private:
    void prepare(const protocol::Launch& request);
    void setArgument(cl_uint index, const protocol::Argument& argument);
    enum class Checks : std::uint8_t { None, Around, Inside }; ///< As clscopeSetChecks numbers them.
    protocol::LaunchTime launch(Checks checks, bool counts);

    cl_device_id m_device;
    // The layer's own functions, which are null in a worker that is not traced.
    void (*m_setChecks)(int) = nullptr;
    void (*m_setCounting)(int) = nullptr;
    void (*m_nameObject)(void*, const char*) = nullptr;
    void (*m_setPlace)(const char*) = nullptr;
    Owned<cl_context> m_context;
    Owned<cl_command_queue> m_queue;
    SourceReader m_sourceReader{m_context.get(), m_device};
    std::map<protocol::ProgramId, CompiledProgram> m_programs;
    std::map<protocol::BufferId, DeviceMemory> m_memory;
    std::map<protocol::BufferId, KeptMemory> m_kept;
    std::map<std::array<std::uint32_t, 3>, Owned<cl_sampler>> m_samplers;

    // Of the last launch.
    cl_kernel m_kernel = nullptr;
    protocol::WorkSize m_size;
    std::map<protocol::BufferId, Owned<cl_mem>> m_copies;
};

} // namespace clscope::lab
