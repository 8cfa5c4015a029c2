#pragma once

#include "core/lab/emit/host_program.h"

#include <fmt/core.h>

namespace clscope::lab {

/// Writes what a host program's main function does, in the order that every language shares.
class BodyWriter {
public:
    explicit BodyWriter(const HostProgram& program) : m_program(program) {}
    virtual ~BodyWriter() = default;

    std::string write() {
        for (const HostBuffer& buffer : m_program.buffers)
            if (!buffer.madeByStep)
                create(buffer);
        for (const HostStep& step : m_program.steps)
            perform(step);
        m_body += '\n';
        for (std::size_t index = 0; index < m_program.buffers.size(); ++index)
            if (m_program.finalReferences[index] > 0)
                conclude(m_program.buffers[index]);
        releaseBuffers();
        return m_body;
    }

protected:
    virtual void create(const HostBuffer& buffer) = 0;
    virtual void perform(const HostStep& step) = 0;
    /// Prints, checks and saves the buffer, as far as the experiment asks for that.
    virtual void conclude(const HostBuffer& buffer) = 0;
    virtual void releaseBuffers() {}

    template <typename... Arguments>
    void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        m_body += "    " + fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
    }

    const HostProgram& m_program;
    std::string m_body;
};

} // namespace clscope::lab
