#include "core/base/installation.h"

namespace clscope::installation {
namespace fs = std::filesystem;

namespace {
/// The nearest folder above the program that holds bin/clscope. Tests and benchmarks lie deeper than bin/.
fs::path prefix() {
    const fs::path program = fs::read_symlink("/proc/self/exe");
    for (fs::path folder = program.parent_path(); folder.has_relative_path(); folder = folder.parent_path())
        if (fs::exists(folder / "bin/clscope"))
            return folder;
    return program.parent_path().parent_path();
}
} // namespace

std::string_view version() {
    return CLSCOPE_VERSION;
}

fs::path commandLine() {
    return prefix() / "bin/clscope";
}

fs::path layer() {
    return prefix() / "lib/clscope/libclscope-layer.so";
}

fs::path compiler() {
    return prefix() / "lib/clscope/clscope-compiler";
}

fs::path worker() {
    return prefix() / "lib/clscope/clscope-worker";
}

fs::path examplePrograms() {
    return prefix() / "lib/clscope/examples";
}

fs::path manual() {
    return prefix() / "share/doc/clscope/docs";
}

fs::path examples() {
    return prefix() / "share/clscope/kernels";
}

} // namespace clscope::installation
