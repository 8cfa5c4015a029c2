#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <vector>

namespace clscope::record {

/// The environment that gets the layer into a program. Where the program would load an ICD loader without
/// layer support, such as the CUDA toolkit's, the system's own loader is put in its place.
class LayerEnvironment {
public:
    LayerEnvironment(const std::string& program, const std::string& memoryPath, const std::string& sideDoor);
    LayerEnvironment(const LayerEnvironment&) = delete;
    LayerEnvironment& operator=(const LayerEnvironment&) = delete;
    ~LayerEnvironment();

    /// The layer marks the driver's version, and OpenCV deletes what it has cached under any other.
    void protectKernelCaches();
    std::vector<std::string> variables() const; ///< NAME=VALUE

private:
    void prepend(const std::string& name, const std::string& entry);
    void substitute(const std::filesystem::path& loader, bool linked);
    void listDrivers(const std::vector<std::string>& drivers);

    std::map<std::string, std::string> m_variables;
    std::filesystem::path m_links;
};

/// Whether the process has loaded one of the drivers that are registered here.
bool hasLoadedDriver(pid_t process);
/// Empty unless a library in the process has a loader built in that can't load the layer, as LightGBM's does.
std::string adviceOnOwnLoader(pid_t process);

/// Notes which OpenCL library a program loads while it has made no call, to say why if it never does.
class LoaderSighting {
public:
    void look(const std::vector<pid_t>& processes);
    std::string explainSilence() const;

private:
    std::string m_library;
    bool m_layerLoaded = false;
};

} // namespace clscope::record
