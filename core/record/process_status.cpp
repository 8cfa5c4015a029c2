#include "core/record/process_status.h"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <sstream>

namespace clscope::record {
namespace {

std::ifstream procFile(pid_t process, const char* name) {
    return std::ifstream("/proc/" + std::to_string(process) + '/' + name);
}

std::uint64_t pidNamespaceOf(pid_t process) {
    struct stat link{};
    stat(("/proc/" + std::to_string(process) + "/ns/pid").c_str(), &link);
    return link.st_ino;
}

/// The last number of the line that lists its ids, from the outermost namespace inwards.
pid_t innermostIdOf(pid_t process) {
    std::ifstream status = procFile(process, "status");
    for (std::string line; std::getline(status, line);)
        if (line.starts_with("NSpid:"))
            return static_cast<pid_t>(std::strtol(&line[line.rfind('\t') + 1], nullptr, 10));
    return 0;
}

} // namespace

std::optional<pid_t> localIdOf(NamespacedId process) {
    if (process.pidNamespace == 0 || process.pidNamespace == pidNamespaceOf(getpid()))
        return process.id;
    for (const pid_t candidate : descendantsOf(getpid()))
        if (pidNamespaceOf(candidate) == process.pidNamespace && innermostIdOf(candidate) == process.id)
            return candidate;
    return std::nullopt;
}

std::string nameOf(pid_t process) {
    std::string name;
    std::getline(procFile(process, "comm"), name);
    return name;
}

bool lacksVariable(pid_t process, const std::string& name) {
    std::ifstream environment = procFile(process, "environ");
    const bool readable = environment.is_open();
    for (std::string variable; std::getline(environment, variable, '\0');)
        if (variable.starts_with(name + '='))
            return false;
    return readable;
}

ProcessStatus statusOf(pid_t process) {
    std::string line;
    std::getline(procFile(process, "stat"), line, '\0');
    // The second field is the name in parentheses, which may hold anything. proc(5) numbers the fields.
    std::istringstream rest(line.substr(line.rfind(')') + 1));
    const std::vector<std::string> fields(std::istream_iterator<std::string>(rest), {});
    const auto field = [&](std::size_t number) {
        return std::strtoll(fields[number - 3].c_str(), nullptr, 10);
    };
    if (fields.size() < 24 - 2)
        return {.running = kill(process, 0) == 0 || errno == EPERM}; // `hidepid` hides some that run.

    // A main thread that has ended before the others shows as a zombie too.
    const bool ended = (fields[0] == "Z" || fields[0] == "X") && field(20) <= 1;
    ProcessStatus status{static_cast<pid_t>(field(4)), !ended,
                         static_cast<std::uint64_t>(field(24) * sysconf(_SC_PAGESIZE))};
    if (ended && fields.size() >= 52 - 2)
        status.waitStatus = static_cast<int>(field(52));
    return status;
}

std::vector<pid_t> descendantsOf(pid_t ancestor) {
    std::multimap<pid_t, pid_t> children;
    for (const auto& entry : std::filesystem::directory_iterator("/proc"))
        if (const auto process =
                static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10)))
            children.emplace(statusOf(process).parent, process);
    std::vector<pid_t> family{ancestor};
    for (std::size_t i = 0; i < family.size(); ++i)
        for (auto [child, end] = children.equal_range(family[i]); child != end; ++child)
            family.push_back(child->second);
    family.erase(family.begin());
    return family;
}

std::vector<std::string> mappedFiles(pid_t process) {
    std::vector<std::string> paths;
    std::ifstream maps = procFile(process, "maps");
    for (std::string line; std::getline(maps, line);)
        if (const std::size_t start = line.find('/');
            start != std::string::npos && (paths.empty() || paths.back() != line.substr(start)))
            paths.push_back(line.substr(start));
    return paths;
}

} // namespace clscope::record
