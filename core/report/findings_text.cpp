#include "core/base/words.h"
#include "core/findings/wording.h"
#include "core/model/sites.h"
#include "core/report/report.h"

#include <set>
#include <sstream>

namespace clscope::report {
namespace {

using findings::Finding;
using model::Frame;
using model::Model;

constexpr std::string_view indent = "    ";

std::string wrapped(const std::string& text) {
    constexpr std::size_t width = 100;
    std::istringstream words(text);
    std::string lines, line;
    for (std::string word; words >> word; line += (line.empty() ? "" : " ") + word) {
        if (!line.empty() && line.size() + word.size() >= width) {
            lines += fmt::format("{}{}\n", indent, line);
            line.clear();
        }
    }
    return fmt::format("{}{}{}\n", lines, indent, line);
}

/// The site and the user's frames above it: a site in a shared function says little without its callers.
std::string describeCallers(const Model& model, const Finding& finding) {
    constexpr std::size_t usualCallers = 3;
    const model::CallId call = finding.call;
    const std::string site = describeSite(model, call);
    // The mistake may lie in the wrapper after all.
    const std::string inWrapper =
        isWrapped(model, call) ? " (" + model::placeOf(*ownFrameOf(model, call)) + ")" : "";
    std::string text = fmt::format("{}{}{}{}{}\n", indent, findings::functionOf(model, call),
                                   site.empty() ? "" : " at ", site, inWrapper);
    if (site.empty())
        return text;
    const auto isMain = [](const Frame& frame) {
        return frame.function == "main" || frame.function.ends_with(".main");
    };
    const model::Stack& stack = model[model[call].stack];
    if (isMain(stack.frames[stack.site]))
        return text;
    std::size_t shown = 0;
    bool toldApart = !finding.caller;
    for (const Frame& frame : stack.frames | std::views::drop(stack.site + 1)) {
        if (!model::isUsersOwn(frame))
            continue;
        text += fmt::format("{}  called from {} in {}\n", indent, model::placeOf(frame),
                            model::functionOf(frame));
        toldApart = toldApart || (frame.file == finding.caller->file && frame.line == finding.caller->line);
        if (isMain(frame) || (++shown >= usualCallers && toldApart))
            break;
    }
    return text;
}

std::string describeKernelLine(std::string_view role, const findings::KernelSite& site) {
    constexpr std::size_t longest = 200;
    return fmt::format("{0}{1}{2}\n{0}  | {3}\n", indent, role, site.place(),
                       cutAfter(trimmed(site.line.text), longest));
}

std::string describeFinding(const Model& model, const Finding& finding) {
    const Frame* site = finding.call ? siteOf(model, finding.call) : nullptr;
    const bool hasKernelFile = finding.kernelSite && !finding.kernelSite->line.file.empty();
    const std::string place = hasKernelFile        ? finding.kernelSite->place() + ": "
                              : !site              ? ""
                              : site->file.empty() ? model::placeOf(*site) + ": "
                                                   : fmt::format("{}:{}: ", site->file, site->line);
    const bool countIsTold = finding.count == 1 || finding.tellsCount;
    std::string text =
        fmt::format("{}{}: {} [{}{}]\n", place, nameOf(finding.severity), finding.message,
                    nameOf(finding.rule), countIsTold ? "" : ", " + counted(finding.count, "time"));
    if (const auto& line = finding.kernelSite)
        text += describeKernelLine(!line->hasWorkItem()
                                       ? "at "
                                       : fmt::format("work-item ({}, {}, {}) at ", line->workItem[0],
                                                     line->workItem[1], line->workItem[2]),
                                   *line);
    for (const findings::Related& related : finding.related)
        if (related.kernelSite)
            text += describeKernelLine(related.role + ": ", *related.kernelSite);
    if (finding.call)
        text += describeCallers(model, finding);
    for (const findings::Related& related : finding.related) {
        if (related.kernelSite)
            continue;
        const std::string where = describeSite(model, related.call);
        text += fmt::format("{}{}: {}\n", indent, related.role,
                            where.empty() ? findings::functionOf(model, related.call) : where);
    }
    std::istringstream detail(finding.detail);
    for (std::string line; std::getline(detail, line);)
        text += fmt::format("{}  {}\n", indent, line);
    return finding.advice.empty() ? text : text + wrapped(finding.advice);
}

} // namespace

std::string findingsAsText(const Model& model, Findings findings) {
    std::string text;
    std::uint64_t probes = 0;
    std::set<std::string> probing;
    for (const Finding& finding : findings) {
        if (finding.isProbe) {
            probes += finding.count;
            probing.emplace(findings::functionOf(model, finding.call));
        } else {
            text += (text.empty() ? "" : "\n") + describeFinding(model, finding);
        }
    }
    if (probes > 0)
        text += fmt::format(
            "{}note: {} asked for what the driver lacks, as programs do to learn what is there: {}. [{}]\n",
            text.empty() ? "" : "\n", counted(probes, "call"),
            findings::listed({probing.begin(), probing.end()}), nameOf(findings::Rule::ApiError));
    return printable(text);
}

std::string headlineAsText(const std::string& headline) {
    return headline.empty() ? "" : printable("*** " + headline + " ***\n\n");
}

std::string gapsAsText(const findings::Coverage& coverage) {
    std::string text;
    for (const findings::Gap& gap : coverage.gaps)
        text += fmt::format("Not checked: {} [{}]\n", gap.message, gap.kind);
    return printable(text);
}

std::string countFindings(Findings all) {
    using enum findings::Severity;
    std::vector<std::string> parts;
    for (const findings::Severity severity : {Error, Warning, Note})
        if (const auto count = std::ranges::count(all, severity, &Finding::severity); count > 0)
            parts.push_back(counted(count, nameOf(severity)));
    return parts.empty() ? "no findings" : findings::listed(parts);
}

} // namespace clscope::report
