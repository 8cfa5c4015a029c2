#pragma once

#include "core/capture/shared_memory.h"

namespace clscope::record {

/// Owns the memory that traced processes write into.
class SharedRegion {
public:
    explicit SharedRegion(const capture::Settings& settings);
    SharedRegion(const SharedRegion&) = delete;
    SharedRegion& operator=(const SharedRegion&) = delete;
    ~SharedRegion();

    capture::SharedMemory& memory() { return *m_memory; }
    /// By which only this user's processes can open it.
    std::string path() const;
    /// Lets traced programs go on without waiting for the recorder.
    void stopReading();

private:
    int m_descriptor;
    capture::SharedMemory* m_memory = nullptr;
    bool m_reading = true;
};

} // namespace clscope::record
