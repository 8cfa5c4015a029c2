#include "core/capture/contents/includes.h"

#include "core/api/build_options.h"

#include <filesystem>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <unordered_set>

namespace clscope::capture {
namespace {

namespace fs = std::filesystem;

/// The folders of the build's -I options, after the working folder.
std::vector<fs::path> includeFolders(cl_program program, cl_device_id device) {
    std::vector<fs::path> folders{"."};
    for (const std::string& word : api::optionWords(
             textAnswer(driver.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS)))
        if (const std::string folder = api::includeFolderIn(word); !folder.empty())
            folders.emplace_back(folder);
    return folders;
}

/// The name in an #include line; empty for any other line.
std::string includedName(const std::string& line) {
    std::istringstream words(line);
    char hash = 0;
    std::string directive;
    if (!(words >> hash >> std::setw(7) >> directive) || hash != '#' || directive != "include")
        return {};
    const std::size_t start = line.find_first_of("\"<");
    const std::size_t end = start == std::string::npos ? start : line.find_first_of("\">", start + 1);
    return end == std::string::npos ? "" : line.substr(start + 1, end - start - 1);
}

void visitFrom(const IncludeVisitor& visit, const std::string& source, const std::vector<fs::path>& folders,
               std::unordered_set<std::string>& seen) {
    std::istringstream lines(source);
    for (std::string line; std::getline(lines, line);) {
        const std::string name = includedName(line);
        std::error_code ignored;
        const auto folder = std::ranges::find_if(
            folders, [&](const fs::path& path) { return fs::is_regular_file(path / name, ignored); });
        if (name.empty() || folder == folders.end() || !seen.insert(name).second)
            continue;
        std::ostringstream text;
        text << std::ifstream(*folder / name).rdbuf();
        visit(name, text.view());
        std::vector<fs::path> nested = folders;
        nested.insert(nested.begin(), (*folder / name).parent_path());
        visitFrom(visit, text.str(), nested, seen);
    }
}

} // namespace

void visitIncludes(cl_kernel kernel, cl_device_id device, const IncludeVisitor& visit) {
    const auto program = valueAnswer<cl_program>(driver.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    std::unordered_set<std::string> seen;
    visitFrom(visit, textAnswer(driver.clGetProgramInfo, program, CL_PROGRAM_SOURCE),
              includeFolders(program, device), seen);
}

} // namespace clscope::capture
