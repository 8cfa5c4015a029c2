#pragma once

#include <string>
#include <vector>

namespace clscope::record {

/// A socket for processes that cannot reach the shared memory through /proc, as in a PID namespace or under
/// another user. It hands the memory to the recorder's descendants, and hears from those that cannot use it.
class SideDoor {
public:
    explicit SideDoor(int memoryDescriptor);
    SideDoor(const SideDoor&) = delete;
    SideDoor& operator=(const SideDoor&) = delete;
    ~SideDoor();

    /// In the abstract namespace, so there is no file to leave behind.
    const std::string& name() const { return m_name; }
    /// Answers those that wait, and gives the reason of each process that says that it cannot be recorded.
    std::vector<std::string> answer();

private:
    void admit(int visitor);

    int m_memoryDescriptor;
    int m_socket;
    std::string m_name;
    std::vector<int> m_visitors;
};

} // namespace clscope::record
