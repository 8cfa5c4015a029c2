#include "core/base/words.h"
#include "core/debug/printing/printing.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace clscope::debug {
namespace {

constexpr std::size_t longestCode = 100;

std::string codeOf(const twin::Line& line) {
    return cutAfter(trimmed(line.text), longestCode);
}

void addExplanation(const Explanation& node, std::size_t level, std::string& text) {
    constexpr std::size_t mostShownOrigins = 12;
    const std::string indent(2 * level, ' ');
    const auto add = [&](const std::string& line) { text += printable(indent + line) + '\n'; };
    add(fmt::format("{} = {}, written by {}", node.value.name, node.value.text, node.description));
    if (node.writer.kind == Writer::Kind::WorkItem)
        add("  | " + codeOf(node.line));
    if (node.replayed)
        add("  In the replay it wrote " + node.replayed->text + '.');
    if (!node.writer.note.empty())
        add("  " + node.writer.note);
    for (const Explanation& origin : node.origins | std::views::take(mostShownOrigins))
        addExplanation(origin, level + 1, text);
    if (node.origins.size() > mostShownOrigins)
        add(fmt::format("  ... and {}{} more, which --json lists", node.isCut ? "over " : "",
                        formatCount(node.origins.size() - mostShownOrigins)));
    else if (node.isCut)
        add("  ...");
}

std::string differenceText(const char* title, const Difference& difference, const std::string& otherRun) {
    const bool isElsewhere = difference.value.name != difference.other.name;
    return printable(fmt::format(
               "{} is at step {}, {}: {} is {}, and {} {}{}.", title, formatCount(difference.step),
               placeOf(difference.line), difference.value.name, difference.value.text, otherRun,
               isElsewhere ? difference.other.name + " is " : "it is ", difference.other.text)) +
           "\n  | " + printable(codeOf(difference.line)) + '\n';
}

} // namespace

std::string listOf(const Grid& grid, const std::vector<Triple>& items, std::uint64_t count) {
    constexpr std::size_t mostNamed = 20;
    std::vector<std::string> names;
    for (const Triple& item : items | std::views::take(mostNamed))
        names.push_back(grid.nameOf(item));
    return joined(names) +
           (count > names.size() ? fmt::format(" and {} more", formatCount(count - names.size())) : "");
}

std::string textOf(const Explained& explained) {
    std::string text;
    addExplanation(explained.root, 0, text);
    return explained.remark.empty() ? text : text + printable(explained.remark) + '\n';
}

std::string textOf(const Step& step) {
    std::vector<std::string> parts;
    parts.reserve(step.loads.size());
    for (const Value& value : step.loads)
        parts.push_back(value.name + " is " + value.text);
    for (const std::vector<Value>* values : {&step.sets, &step.stores})
        for (const Value& value : *values)
            parts.push_back(value.name + " = " + value.text);
    for (const std::string& name : step.faults)
        parts.push_back(name + " is out of bounds");
    if (step.decision)
        parts.push_back(step.decision->text);
    if (step.result)
        parts.push_back("returns " + step.result->text);
    const std::string line = fmt::format("{:>7}  {:<14} {:<60}  {}", step.number, placeOf(step.line),
                                         cutAfter(codeOf(step.line), 57), joined(parts, "; "));
    return printable(line.substr(0, line.find_last_not_of(' ') + 1)) + '\n';
}

std::string textOf(const Grid& grid, const std::vector<EndlessLoop>& loops) {
    std::string text;
    for (const EndlessLoop& loop : loops)
        text += printable(fmt::format("The loop at {} had not ended after {} in {}: {}.", placeOf(loop.line),
                                      counted(loop.rounds, "round"), counted(loop.count, "work-item"),
                                      listOf(grid, loop.items, loop.count))) +
                '\n';
    return text;
}

std::string textOf(const Grid& grid, const Differences& differences, const std::string& otherRun) {
    if (!differences.item)
        return printable(differences.output.empty()
                             ? fmt::format("The output is the same {}.{}", otherRun,
                                           differences.isInDouble
                                               ? " Values are still rounded to float wherever they are "
                                                 "stored in global or local memory."
                                               : "")
                             : fmt::format("{} differs, and no work-item writes it.", differences.output)) +
               '\n';
    std::string text =
        differences.output.empty()
            ? ""
            : printable(fmt::format("The first element that differs is {}. ", differences.output));
    text += fmt::format("In work-item {}:\n", grid.nameOf(*differences.item));
    if (differences.first &&
        (!differences.firstLarge || differences.first->step != differences.firstLarge->step))
        text += differenceText("The first difference", *differences.first, otherRun);
    if (differences.firstLarge)
        return text + differenceText(differences.first->step == differences.firstLarge->step
                                         ? "The first difference"
                                         : "The first beyond 1e-5 of its value",
                                     *differences.firstLarge, otherRun);
    const bool isUnexplained = !differences.first && !differences.isCut && !differences.output.empty();
    return text + fmt::format("{} in {} {}.{}\n",
                              differences.first ? "None is beyond 1e-5 of its value" : "No value differs",
                              differences.isCut ? "its first" : "its",
                              counted(differences.comparedSteps, "step"),
                              isUnexplained ? " So its result varies from run to run, as it does with a race "
                                              "or with memory that nothing has written."
                                            : "");
}

} // namespace clscope::debug
