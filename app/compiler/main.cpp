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

template <typename Value>
using Names = std::map<std::string, Value>;
const Names<twin::Purpose> purposes{
    {"check", twin::Purpose::Check},         {"inspect", twin::Purpose::Inspect},
    {"summarize", twin::Purpose::Summarize}, {"watch", twin::Purpose::Watch},
    {"count", twin::Purpose::Count},         {"scout", twin::Purpose::Scout},
    {"trace", twin::Purpose::Trace},         {"time", twin::Purpose::Time}};
const Names<twin::Target> targets{
    {"cpu", twin::Target::Cpu}, {"nvidia", twin::Target::Nvidia}, {"gpu", twin::Target::OtherGpu}};

template <typename Value>
Value named(const Names<Value>& names, const std::string& name) {
    if (!names.contains(name))
        throw std::runtime_error("there is no choice '" + name + "'");
    return names.at(name);
}

/// Prints a kernel's twin, for whoever works on the passes.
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
    if (operation == "review")
        return serve(instrument::review);
    if (operation == "show" && argc >= 4)
        return show(argv[2], argv[3], argc > 4 ? argv[4] : "",
                    {.purpose = named(purposes, argc > 5 ? argv[5] : "inspect"),
                     .target = named(targets, argc > 6 ? argv[6] : "cpu")});
    std::cerr << "clscope runs this program to check kernels. To see what it makes of one:\n"
                 "  clscope-compiler show FILE KERNEL ['BUILD OPTIONS' "
                 "[check|inspect|summarize|watch|count|scout|trace|time "
                 "[cpu|nvidia|gpu]]]\n";
    return 2;
} catch (const std::exception& error) {
    std::cerr << "clscope-compiler: " << error.what() << '\n';
    return 2;
}
