#include "core/lab/experiment/experiment.h"

#include "core/lab/experiment/build_options.h"

#include <algorithm>
#include <array>

namespace clscope::lab {
namespace fs = std::filesystem;

std::string_view nameOf(Action action) {
    constexpr std::array<std::string_view, actionCount> names{"launch", "retain", "release", "write",
                                                              "read",   "map",    "unmap",   "sub-buffer"};
    return names[static_cast<std::size_t>(action)];
}

std::string_view nameOf(Strategy strategy) {
    constexpr std::array<std::string_view, strategyCount> names{"default", "all", "random", "guided"};
    return names[static_cast<std::size_t>(strategy)];
}

const std::string* valueOf(const Pairs& pairs, std::string_view name) {
    const auto found = std::ranges::find(pairs, name, &Pairs::value_type::first);
    return found == pairs.end() ? nullptr : &found->second;
}

void assign(Pairs& pairs, const std::string& name, std::string value) {
    const auto found = std::ranges::find(pairs, name, &Pairs::value_type::first);
    if (found == pairs.end())
        pairs.emplace_back(name, std::move(value));
    else
        found->second = std::move(value);
}

bool Step::passes(const std::string& bufferName) const {
    return std::ranges::count(arguments, bufferName, &Pairs::value_type::second) > 0;
}

std::string Step::title() const {
    const std::string& subject = action == Action::Launch ? kernel : buffer;
    return std::string(nameOf(action)) + (action == Action::SubBuffer ? " " + name + " of" : "") +
           (subject.empty() ? "" : " " + subject);
}

const BufferSpec* Experiment::buffer(std::string_view name) const {
    const auto found = std::ranges::find(buffers, name, &BufferSpec::name);
    return found == buffers.end() ? nullptr : &*found;
}

BufferSpec* Experiment::buffer(std::string_view name) {
    return const_cast<BufferSpec*>(std::as_const(*this).buffer(name));
}

std::string Experiment::unusedName(const std::string& wish) const {
    std::string name = wish;
    for (int number = 2; buffer(name) || std::ranges::count(steps, name, &Step::name) > 0; ++number)
        name = wish + std::to_string(number);
    return name;
}

std::string Experiment::placeOf(int line) const {
    return file.empty() || line == 0 ? "" : file.string() + ':' + std::to_string(line) + ": ";
}

void Experiment::moveTo(const fs::path& newFolder, bool contentsCopied) {
    const auto rebase = [&](std::string& text, std::size_t start) {
        const bool isPath = text.size() > start && (start == 0 || text[0] == '@');
        if (isPath && (!contentsCopied || text.substr(start).starts_with("..")))
            text = text.substr(0, start) +
                   (folder / text.substr(start)).lexically_normal().lexically_proximate(newFolder).string();
    };
    rebase(source, 0);
    for (BufferSpec& spec : buffers) {
        rebase(spec.fill, 1);
        rebase(spec.expect, 1);
    }
    for (Step& step : steps) {
        rebase(step.fill, 1);
        for (auto& [name, value] : step.arguments)
            rebase(value, 1);
    }
    options = mapIncludeFolders(options, [&](std::string path) {
        if (fs::path(path).is_relative())
            rebase(path, 0);
        return path;
    });
    folder = newFolder;
}

std::optional<fs::path> fileOf(std::string_view text, const fs::path& folder) {
    if (!text.starts_with('@'))
        return std::nullopt;
    return (folder / text.substr(1)).lexically_normal();
}

} // namespace clscope::lab
