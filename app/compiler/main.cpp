#include "core/base/wire.h"
#include "core/instrument/instrument.h"

#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

namespace {

using namespace clscope;

std::string contentsOf(std::istream& stream) {
    std::ostringstream contents;
    contents << stream.rdbuf();
    return std::move(contents).str();
}

template <typename Answer, typename Question>
int serve(Answer (*operation)(const Question&)) {
    const std::string question = contentsOf(std::cin);
    std::string_view rest = question;
    Answer answer = operation(wire::take<Question>(rest));
    std::string bytes;
    wire::put(bytes, answer);
    return std::cout << bytes << std::flush ? 0 : 1;
}

/// Prints a kernel's twin, for whoever works on the rewriter.
int show(const std::string& path, const std::string& kernel, const std::string& options,
         twin::TwinRequest request) {
    std::ifstream file(path);
    if (!file)
        throw std::runtime_error(path + " can't be read");
    const twin::Expanded unit = instrument::expand(
        {.text = contentsOf(file), .options = options, .folder = std::filesystem::current_path()});
    request.units = {unit};
    request.kernel = kernel;
    const twin::Twin twin = instrument::rewrite(request);
    if (!twin.problem.empty())
        throw std::runtime_error(twin.problem);
    std::cout << twin.source;
    return 0;
}

} // namespace

int main(int argc, char** argv) try {
    std::ios::sync_with_stdio(false);
    const std::string_view operation = argc > 1 ? argv[1] : "";
    if (operation == "expand")
        return serve(instrument::expand);
    if (operation == "rewrite")
        return serve(instrument::rewrite);
    if (operation == "describe")
        return serve(instrument::describe);
    const std::map<std::string_view, twin::TwinRequest> twins{
        {"show", {}},
        {"show-nvidia", {.target = twin::Target::Nvidia}},
        {"show-floats", {.watchesFloats = true}},
        {"show-counting", {.inspects = false, .counts = true}}};
    if (twins.contains(operation) && argc >= 4)
        return show(argv[2], argv[3], argc > 4 ? argv[4] : "", twins.at(operation));
    std::cerr
        << "clscope runs this program to check kernels. To see what it makes of one:\n"
           "  clscope-compiler show|show-nvidia|show-floats|show-counting FILE KERNEL ['BUILD OPTIONS']\n";
    return 2;
} catch (const std::exception& error) {
    std::cerr << "clscope-compiler: " << error.what() << '\n';
    return 2;
}
