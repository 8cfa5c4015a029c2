#include "core/record/layer_environment.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/record/process_status.h"
#include "core/session/shared_memory.h"
#include "core/session/side_door.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <gelf.h>
#include <link.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>

namespace clscope::record {
namespace fs = std::filesystem;

namespace {

constexpr std::array loaderNames{"libOpenCL.so.1", "libOpenCL.so"};

std::vector<std::string> splitList(const std::string& list) {
    std::vector<std::string> entries;
    std::istringstream text(list);
    for (std::string entry; std::getline(text, entry, ':');)
        entries.push_back(entry);
    return entries;
}

bool isFile(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

/// A loader that supports layers has the name of their variable in it.
bool supportsLayers(const fs::path& loader) {
    try {
        return readFile(loader, 64 << 20).find("OPENCL_LAYERS") != std::string::npos;
    } catch (const Error&) {
        return false;
    }
}

/// The file that the dynamic linker picks for this name; empty if there is none.
fs::path libraryNamed(const char* name) {
    void* library = dlopen(name, RTLD_LAZY);
    link_map* loaded = nullptr;
    return library && dlinfo(library, RTLD_DI_LINKMAP, &loaded) == 0 ? loaded->l_name : "";
}

fs::path findProgram(const std::string& name) {
    const char* folders = std::getenv("PATH");
    if (folders && name.find('/') == std::string::npos)
        for (const fs::path folder : splitList(folders))
            if (isFile(folder / name))
                return folder / name;
    return name;
}

/// Calls `visit` with the file, the header and the data of each of its sections of one type.
template <typename Visit>
void forEachSection(const fs::path& path, std::uint32_t type, Visit visit) {
    const int file = isFile(path) ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1;
    elf_version(EV_CURRENT);
    Elf* elf = elf_begin(file, ELF_C_READ_MMAP, nullptr);
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section));)
        if (GElf_Shdr header{}; gelf_getshdr(section, &header) && header.sh_type == type)
            visit(elf, header, elf_getdata(section, nullptr));
    elf_end(elf);
    close(file);
}

bool definesOpenCl(const fs::path& library) {
    bool defines = false;
    forEachSection(library, SHT_DYNSYM, [&defines](Elf* elf, const GElf_Shdr& header, Elf_Data* symbols) {
        GElf_Sym symbol{};
        for (int i = 0; !defines && gelf_getsym(symbols, i, &symbol); ++i) {
            const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
            defines = symbol.st_shndx != SHN_UNDEF && name && std::string_view(name) == "clGetPlatformIDs";
        }
    });
    return defines;
}

/// The folders in a program's RPATH or RUNPATH, where CMake puts the toolkit's when it links against it.
std::vector<std::string> runPathOf(const fs::path& program) {
    std::string list;
    forEachSection(program, SHT_DYNAMIC, [&list](Elf* elf, const GElf_Shdr& header, Elf_Data* entries) {
        GElf_Dyn entry{};
        for (int i = 0; gelf_getdyn(entries, i, &entry); ++i)
            if (entry.d_tag == DT_RUNPATH || entry.d_tag == DT_RPATH)
                if (const char* text = elf_strptr(elf, header.sh_link, entry.d_un.d_val))
                    list = text;
    });
    std::vector<std::string> folders = splitList(list);
    for (std::string& folder : folders)
        if (constexpr std::string_view origin = "$ORIGIN"; folder.starts_with(origin))
            folder.replace(0, origin.size(), fs::canonical(program).parent_path());
    return folders;
}

bool lacksLayers(const fs::path& loader) {
    return isFile(loader) && !supportsLayers(loader);
}

bool linksLoaderWithoutLayers(const std::string& program) {
    const char* preloaded = std::getenv("LD_PRELOAD");
    if (!preloaded || !std::strstr(preloaded, "libOpenCL"))
        for (const fs::path folder : runPathOf(findProgram(program)))
            if (lacksLayers(folder / loaderNames[0]))
                return true;
    return lacksLayers(libraryNamed(loaderNames[0]));
}

std::string withoutVersion(const std::string& library) {
    return library.substr(0, library.rfind(".so"));
}

/// The drivers that a Khronos loader such as CUDA's would load, in its order.
std::vector<std::string> driversOfKhronosLoader(const char* folder = std::getenv("OCL_ICD_VENDORS")) {
    const char* named = std::getenv("OCL_ICD_FILENAMES");
    std::vector<std::string> drivers = splitList(named ? named : "");
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder ? folder : "/etc/OpenCL/vendors", ignored))
        if (std::string driver;
            entry.path().extension() == ".icd" && std::getline(std::ifstream(entry.path()), driver))
            drivers.push_back(driver);
    // It loads a library once, though it may be listed as libpocl.so.2 and as libpocl.so.2.12.0.
    std::set<std::string> seen;
    std::erase_if(drivers,
                  [&](const std::string& driver) { return !seen.insert(withoutVersion(driver)).second; });
    return drivers;
}

fs::path findLoaderWithLayers() {
    const std::array<fs::path, 7> folders{libraryNamed(loaderNames[0]).parent_path(),
                                          "/usr/lib/x86_64-linux-gnu",
                                          "/usr/lib/aarch64-linux-gnu",
                                          "/usr/lib64",
                                          "/usr/lib",
                                          "/usr/local/lib",
                                          installation::layer().parent_path()};
    for (const fs::path& folder : folders)
        if (supportsLayers(folder / loaderNames[0]))
            return fs::absolute(folder / loaderNames[0]);
    return {};
}

/// Tells whether a library is one of the drivers that are registered here.
class DriverNames {
public:
    DriverNames() {
        for (const char* folder : {std::getenv("OCL_ICD_VENDORS"), static_cast<char*>(nullptr)})
            for (const fs::path driver : driversOfKhronosLoader(folder))
                m_stems.insert(withoutVersion(driver.filename()));
    }

    bool operator()(const fs::path& file) const { return m_stems.contains(withoutVersion(file.filename())); }

private:
    std::set<std::string> m_stems;
};

} // namespace

LayerEnvironment::LayerEnvironment(const std::string& program, const std::string& memoryPath,
                                   const std::string& sideDoor) {
    const fs::path layer = installation::layer();
    if (!isFile(layer))
        throw Error(
            fmt::format("the library that clscope loads into programs is missing: {}", layer.string()));
    if (layer.string().find(':') != std::string::npos)
        throw Error(fmt::format("the OpenCL loader can't load clscope's library with a colon in its path: {}",
                                layer.string()));
    for (char** variable = environ; *variable; ++variable)
        if (const char* equals = std::strchr(*variable, '='))
            m_variables.emplace(std::string(*variable, equals - *variable), equals + 1);

    // Last is nearest the program, so the session has its calls and not another layer's.
    std::string layers;
    for (const fs::path other : splitList(m_variables["OPENCL_LAYERS"]))
        if (!other.empty() && other.filename() != layer.filename())
            layers += other.string() + ':';
    m_variables["OPENCL_LAYERS"] = m_variables[session::layersVariable] = layers + layer.string();
    m_variables[session::memoryVariable] = memoryPath;
    m_variables[session::sideDoorVariable] = sideDoor;

    const bool linked = linksLoaderWithoutLayers(program);
    if (linked || lacksLayers(libraryNamed(loaderNames[1])))
        if (const fs::path loader = findLoaderWithLayers(); !loader.empty())
            substitute(loader, linked);
}

LayerEnvironment::~LayerEnvironment() {
    std::error_code ignored;
    fs::remove_all(m_links, ignored);
}

void LayerEnvironment::substitute(const fs::path& loader, bool linked) {
    // Preloading wins over an RPATH. The links are for Java's bindings, which open the name without a
    // version.
    prepend("LD_PRELOAD", loader);
    prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
    std::string folder = fs::temp_directory_path() / "clscope-loader-XXXXXX";
    if (!mkdtemp(folder.data()))
        return;
    m_links = folder;
    for (const char* name : loaderNames)
        fs::create_symlink(loader, m_links / name);
    prepend("LD_LIBRARY_PATH", folder);
    if (const auto drivers = driversOfKhronosLoader(); linked && !drivers.empty())
        listDrivers(drivers);
}

/// The program must see the platforms that it would have, in the same order. ocl-icd knows no
/// OCL_ICD_FILENAMES, and unless told not to it sorts platforms; then it takes a folder's files as they come.
void LayerEnvironment::listDrivers(const std::vector<std::string>& drivers) {
    const fs::path folder = m_links / "vendors";
    fs::create_directory(folder);
    for (std::size_t i = 0; i < drivers.size(); ++i)
        std::ofstream(folder / fmt::format("{}.icd", i)).close();
    auto driver = drivers.begin();
    for (const auto& entry : fs::directory_iterator(folder))
        std::ofstream(entry.path()) << *driver++ << '\n';
    m_variables["OCL_ICD_VENDORS"] = folder;
    m_variables["OCL_ICD_PLATFORM_SORT"] = "none";
}

void LayerEnvironment::prepend(const std::string& name, const std::string& entry) {
    std::string& list = m_variables[name];
    list = list.empty() ? entry : entry + ':' + list;
}

void LayerEnvironment::protectKernelCaches() {
    m_variables.try_emplace("OPENCV_OPENCL_CACHE_ENABLE", "0");
}

std::vector<std::string> LayerEnvironment::variables() const {
    std::vector<std::string> entries;
    entries.reserve(m_variables.size());
    for (const auto& [name, value] : m_variables)
        entries.push_back(fmt::format("{}={}", name, value));
    return entries;
}

bool hasLoadedDriver(pid_t process) {
    return std::ranges::any_of(mappedFiles(process), DriverNames());
}

std::string adviceOnOwnLoader(pid_t process) {
    const DriverNames isDriver;
    const std::vector<std::string> files = mappedFiles(process);
    // A process that a recorded one has forked has all of its libraries, and makes no call.
    if (std::ranges::any_of(
            files, [](const fs::path& file) { return file.filename() == installation::layer().filename(); }))
        return {};
    for (const fs::path file : files)
        if (!isDriver(file) && definesOpenCl(file) && !supportsLayers(file)) {
            const fs::path loader = findLoaderWithLayers();
            return fmt::format("{} has an OpenCL loader of its own, without layers. Put one that has them in "
                               "front of it: LD_PRELOAD={} clscope ...",
                               file.filename().string(), loader.empty() ? loaderNames[0] : loader.string());
        }
    return {};
}

void LoaderSighting::look(const std::vector<pid_t>& processes) {
    const fs::path layer = installation::layer().filename();
    for (const pid_t process : processes)
        for (const fs::path file : mappedFiles(process)) {
            const std::string name = file.filename();
            m_layerLoaded |= name == layer;
            if (name.starts_with("liboclgrind-rt.") || (name.starts_with("libOpenCL") && m_library.empty()))
                m_library = file;
        }
}

std::string LoaderSighting::explainSilence() const {
    const fs::path library = m_library.empty() ? libraryNamed(loaderNames[0]) : fs::path(m_library);
    if (library.filename().string().starts_with("liboclgrind"))
        return "The oclgrind wrapper bypasses the OpenCL loader. Use Oclgrind as a driver instead: set "
               "OCL_ICD_VENDORS to its liboclgrind-rt-icd.so.";
    if (!library.empty() && !supportsLayers(library) &&
        (!m_library.empty() || findLoaderWithLayers().empty()))
        return fmt::format(
            "The OpenCL loader {} has no layer support. Put one that has (ocl-icd 2.3 or later; "
            "Debian's ocl-icd-libopencl1) in LD_PRELOAD.",
            library.string());
    if (m_layerLoaded)
        return "The program could not reach clscope, from which a container or sandbox "
               "cuts it off. Run clscope inside that.";
    std::error_code ignored;
    if (!std::getenv("OCL_ICD_VENDORS") && !std::getenv("OCL_ICD_FILENAMES") &&
        fs::directory_iterator("/etc/OpenCL/vendors", ignored) == fs::directory_iterator())
        return "No OpenCL driver is installed, so the loader answers by itself. `clscope devices` says what "
               "to install.";
    return "No OpenCL call reached the loader. Either the program made none, or it found no platform, is "
           "linked straight to a driver, or was started with a cleared environment (sudo, env -i, a "
           "container): then run clscope inside that.";
}

} // namespace clscope::record
