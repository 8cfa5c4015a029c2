#pragma once

#include "core/session/shared_memory.h"

namespace clscope::record {

/// Owns the memory that traced processes write into.
class SharedRegion {
public:
    explicit SharedRegion(const session::Settings& settings);
    SharedRegion(const SharedRegion&) = delete;
    SharedRegion& operator=(const SharedRegion&) = delete;
    ~SharedRegion();

    session::SharedMemory& memory() { return *m_memory; }
    int descriptor() const { return m_descriptor; }
    /// By which only this user's processes can open it.
    std::string path() const;
    /// Lets traced programs go on without waiting for the recorder.
    void stopReading();

private:
    int m_descriptor;
    session::SharedMemory* m_memory = nullptr;
    bool m_reading = true;
};

} // namespace clscope::record
