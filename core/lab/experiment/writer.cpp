#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/words.h"
#include "core/lab/experiment/expression.h"
#include "core/lab/experiment/fields.h"
#include "core/lab/experiment/file.h"

#include <fmt/core.h>

#include <algorithm>

// toml++ writes keys in alphabetical order, and people read an experiment from its title down to its steps.
namespace clscope::lab {
namespace {

std::string tomlString(std::string_view text) {
    const bool multiline = text.find('\n') != std::string_view::npos;
    std::string quoted = multiline ? "\"\"\"\n" : "\"";
    for (const char letter : text) {
        const bool control = static_cast<unsigned char>(letter) < ' ' || letter == '\x7f';
        if (control && letter != '\n' && letter != '\t')
            quoted += fmt::format("\\u{:04x}", letter);
        else
            quoted.append(letter == '"' || letter == '\\' ? "\\" : "").push_back(letter);
    }
    return quoted + (multiline ? "\"\"\"" : "\"");
}

/// A number stays bare if it reads back as the very same text.
std::string tomlItem(const std::string& text) {
    const auto number = static_cast<double>(data::parseNumber(text).value_or(0));
    return text == fmt::format("{}", number) && text != "-0" ? text : tomlString(text);
}

std::string tomlList(std::vector<std::string> items, std::string (*write)(const std::string&)) {
    std::ranges::transform(items, items.begin(), write);
    return '[' + joined(items) + ']';
}

std::string tomlValue(const std::string& text) {
    const std::vector<std::string> items = split(text);
    const bool numbers =
        std::ranges::all_of(items, [](const std::string& item) { return tomlItem(item) == item; });
    return items.size() > 1 && numbers ? tomlList(items, tomlItem) : tomlItem(text);
}

std::string tomlKey(const std::string& name) {
    const auto plain = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
    return !name.empty() && std::ranges::all_of(name, plain) ? name : tomlString(name);
}

/// Leaves out what is empty, zero or false.
struct TableWriter {
    std::string text;

    void line(std::string_view key, const std::string& value) {
        text += fmt::format("{} = {}\n", key, value);
    }

    template <typename Member>
    void operator()(const char* key, const Member& member) {
        if (member != Member{} || std::string_view(key) == "warmup")
            line(key, valueText(member));
    }

    void operator()(const char* key, fields::Numbers<const std::string> numbers) {
        if (!trimmed(numbers.text).empty())
            line(key, tomlList(splitExpressions(numbers.text), tomlItem));
    }

    void operator()(const char* key, fields::Formula<const std::string> formula) {
        if (!formula.text.empty())
            line(key, tomlItem(formula.text));
    }

    void operator()(const char* key, const Pairs& pairs) {
        for (const auto& [name, value] : pairs)
            line(fmt::format("{}.{}", key, tomlKey(name)), tomlValue(value));
    }

    static std::string valueText(const std::string& value) { return tomlString(value); }
    static std::string valueText(Action action) { return tomlString(nameOf(action)); }
    static std::string valueText(Strategy strategy) { return tomlString(nameOf(strategy)); }
    static std::string valueText(const std::vector<std::string>& list) { return tomlList(list, tomlValue); }
    static std::string valueText(auto number) { return fmt::format("{}", number); }
};

} // namespace

std::string formatExperiment(const Experiment& experiment) {
    TableWriter writer;
    writer("format", fields::formatVersion);
    fields::ofExperiment(experiment, writer);
    for (const BufferSpec& buffer : experiment.buffers) {
        writer.text += "\n[[buffer]]\n";
        fields::ofBuffer(buffer, writer);
    }
    for (const Step& step : experiment.steps) {
        writer.text += "\n[[step]]\n";
        fields::ofStep(step, writer);
    }
    if (experiment.measure != Measure{}) {
        writer.text += "\n[measure]\n";
        fields::ofMeasure(experiment.measure, writer);
    }
    if (experiment.sweep != Sweep{}) {
        writer.text += "\n[sweep]\n";
        fields::ofSweep(experiment.sweep, writer);
    }
    if (experiment.baseline != Baseline{}) {
        writer.text += "\n[baseline]\n";
        fields::ofBaseline(experiment.baseline, writer);
    }
    return writer.text;
}

void saveExperiment(const Experiment& experiment) {
    Experiment saved;
    try {
        saved = loadExperiment(experiment.file);
    } catch (const Error&) {
        saved.source = "none"; // There is nothing to keep, so both files are written.
    }
    if (!experiment.source.empty() && (saved.source != experiment.source || saved.code != experiment.code))
        writeFile(experiment.folder / experiment.source, experiment.code);
    if (const std::string text = formatExperiment(experiment); text != formatExperiment(saved))
        writeFile(experiment.file, text);
}

} // namespace clscope::lab
