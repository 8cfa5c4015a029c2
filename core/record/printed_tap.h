#pragma once

#include "core/session/printed.h"

#include <thread>

namespace clscope::record {

/// Stands between the program and the recorder's standard output and error: it passes on all that the program
/// prints, and keeps a copy. A terminal is stood in for by a terminal, so that the program buffers and
/// colours its output as it would have.
class PrintedTap {
public:
    /// Throws Error.
    PrintedTap();
    PrintedTap(const PrintedTap&) = delete;
    PrintedTap& operator=(const PrintedTap&) = delete;
    ~PrintedTap();

    /// What to give the program as its 0, 1 and 2.
    std::vector<int> descriptors() const;
    /// Call it once the program has ended. It passes on what is left.
    session::Printed finish();

private:
    struct Channel {
        int target = -1;
        int programsEnd = -1;
        int ownEnd = -1;
    };

    static Channel channelTo(int target);
    /// Gives the number of bytes that there were.
    std::size_t passOn(Channel& channel);
    void run(const std::stop_token& stop);

    std::vector<Channel> m_channels; ///< One for both if they lead to one file, which keeps their order.
    session::Printed m_printed;
    std::jthread m_thread;
};

} // namespace clscope::record
