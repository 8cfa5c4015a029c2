#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/words.h"
#include "core/lab/experiment/fields.h"
#include "core/lab/experiment/file.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

namespace clscope::lab {
namespace {

constexpr std::uint64_t maxTextFileBytes = 16 << 20;
constexpr std::size_t maxEntries = 10'000;

/// Reads the keys it is called with, and then refuses any others, since those are misspellings.
class TableReader {
public:
    TableReader(const Experiment& experiment, const toml::table& table)
        : m_experiment(experiment), m_table(table) {}

    template <typename Member>
    void operator()(const char* key, Member&& member) {
        m_known.emplace_back(key);
        if (const toml::node* node = m_table.get(key))
            read(*node, member);
    }

    /// Calls `visit(reader, line)` for the table under `key`, or for each in its list.
    template <typename Visit>
    void tables(const char* key, bool many, Visit visit) {
        m_known.emplace_back(key);
        const toml::node* node = m_table.get(key);
        const auto visitTable = [&](const toml::node& table) {
            TableReader reader(m_experiment, *table.as_table());
            visit(reader, static_cast<int>(table.source().begin.line));
            reader.finish();
        };
        if (!node)
            return;
        if (node->is_table())
            return visitTable(*node);
        if (!many || !node->is_array_of_tables())
            refuse(*node, many ? "tables, each under a [[heading]]" : "a table");
        if (node->as_array()->size() > maxEntries)
            refuse(*node, fmt::format("at most {} tables", maxEntries));
        for (const toml::node& table : *node->as_array())
            visitTable(table);
    }

    void finish() const {
        for (const auto& [key, node] : m_table)
            if (std::ranges::count(m_known, key.str()) == 0)
                throw Error(fmt::format("{}unknown key {}; here the keys are {}", placeOf(node),
                                        excerpt(key.str()), joined(m_known)));
    }

private:
    std::string placeOf(const toml::node& node) const {
        return m_experiment.placeOf(static_cast<int>(node.source().begin.line));
    }

    [[noreturn]] void refuse(const toml::node& node, std::string_view wanted) const {
        throw Error(fmt::format("{}'{}' must be {}", placeOf(node), m_known.back(), wanted));
    }

    std::string textOf(const toml::node& node, std::string_view separator = ",") const {
        if (const toml::array* list = node.as_array()) {
            std::vector<std::string> items;
            for (const toml::node& item : *list)
                items.push_back(textOf(item));
            return joined(items, separator);
        }
        if (node.is_string())
            return node.ref<std::string>();
        if (node.is_integer())
            return std::to_string(node.ref<std::int64_t>());
        if (node.is_floating_point())
            return fmt::format("{}", node.ref<double>());
        if (!node.is_boolean())
            refuse(node, "made of numbers and quoted texts");
        return node.ref<bool>() ? "1" : "0";
    }

    void read(const toml::node& node, std::string& text) const {
        if (!node.is_string())
            refuse(node, "a text in quotes");
        text = node.ref<std::string>();
    }

    void read(const toml::node& node, bool& flag) const {
        if (!node.is_boolean())
            refuse(node, "true or false");
        flag = node.ref<bool>();
    }

    template <typename Amount>
        requires std::is_arithmetic_v<Amount>
    void read(const toml::node& node, Amount& amount) const {
        const bool whole = std::is_integral_v<Amount>;
        if (!(whole ? node.is_integer() : node.is_number()) || !(node.value_or(-1.0) >= 0))
            refuse(node, whole ? "a whole number, 0 or more" : "a number, 0 or more");
        amount = node.value_or(Amount{});
    }

    void read(const toml::node& node, fields::Numbers<std::string> numbers) const {
        const toml::array* list = node.as_array();
        const bool plain = !list || list->is_homogeneous<std::int64_t>();
        numbers.text = trimmed(textOf(node, plain ? numbers.separator : ", "));
    }

    void read(const toml::node& node, fields::Formula<std::string> formula) const {
        formula.text = textOf(node);
    }

    void read(const toml::node& node, std::vector<std::string>& list) const {
        if (!node.is_array())
            return list.push_back(textOf(node));
        for (const toml::node& item : *node.as_array())
            list.push_back(textOf(item));
    }

    void read(const toml::node& node, Pairs& pairs) const {
        if (!node.is_table())
            refuse(node, "a table, like { name = 1 }");
        std::multimap<toml::source_position, Pairs::value_type> asWritten;
        for (const auto& [key, value] : *node.as_table())
            asWritten.emplace(value.source().begin, std::pair(key.str(), textOf(value)));
        for (auto& [position, pair] : asWritten)
            pairs.push_back(std::move(pair));
    }

    void read(const toml::node& node, Action& action) const { readChoice(node, action, actionCount); }
    void read(const toml::node& node, Strategy& strategy) const { readChoice(node, strategy, strategyCount); }

    template <typename Choice>
    void readChoice(const toml::node& node, Choice& choice, int count) const {
        std::vector<std::string> names;
        for (int candidate = 0; candidate < count; ++candidate) {
            choice = static_cast<Choice>(candidate);
            if (names.emplace_back(nameOf(choice)) == lowercase(textOf(node)))
                return;
        }
        refuse(node, "one of " + joined(names));
    }

    const Experiment& m_experiment;
    const toml::table& m_table;
    std::vector<std::string> m_known;
};

toml::table parseToml(std::string_view text, const Experiment& experiment) {
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        const int line = std::max(1, static_cast<int>(error.source().begin.line));
        throw Error(experiment.placeOf(line) + joined(split(error.description(), "\r\n"), " "));
    }
}

} // namespace

Experiment parseExperiment(std::string_view text, const std::filesystem::path& file) {
    Experiment experiment{file, std::filesystem::absolute(file).lexically_normal().parent_path()};
    const toml::table document = parseToml(text, experiment);
    TableReader reader(experiment, document);
    std::uint64_t version = fields::formatVersion;
    reader("format", version);
    if (version < 1 || version > fields::formatVersion) // Each format has only added keys.
        throw Error(fmt::format("{}: it is in format {}, and this clscope reads formats 1 to {}",
                                file.string(), version, fields::formatVersion));

    fields::ofExperiment(experiment, reader);
    reader.tables("buffer", true, [&](TableReader& table, int line) {
        fields::ofBuffer(experiment.buffers.emplace_back(BufferSpec{.line = line}), table);
    });
    reader.tables("step", true, [&](TableReader& table, int line) {
        fields::ofStep(experiment.steps.emplace_back(Step{.line = line}), table);
    });
    reader.tables("measure", false,
                  [&](TableReader& table, int) { fields::ofMeasure(experiment.measure, table); });
    reader.tables("sweep", false, [&](TableReader& table, int) { fields::ofSweep(experiment.sweep, table); });
    reader.tables("baseline", false,
                  [&](TableReader& table, int) { fields::ofBaseline(experiment.baseline, table); });
    reader.finish();
    return experiment;
}

Experiment loadExperiment(const std::filesystem::path& file) {
    std::string text = readFile(file, maxTextFileBytes);
    if (lowercase(file.extension().string()) != ".toml")
        return {.folder = std::filesystem::absolute(file).lexically_normal().parent_path(),
                .source = file.filename(),
                .code = std::move(text)};
    Experiment experiment = parseExperiment(text, file);
    try {
        if (!experiment.source.empty())
            experiment.code = readFile(experiment.folder / experiment.source, maxTextFileBytes);
    } catch (const Error& error) {
        throw Error(fmt::format("{}: source: {}", file.string(), error.what()));
    }
    return experiment;
}

} // namespace clscope::lab
