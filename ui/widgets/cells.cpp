#include "ui/widgets/cells.h"

#include "core/api/names.h"
#include "core/model/describe.h"
#include "core/model/sites.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/links.h"
#include "ui/widgets/wording.h"

namespace clscope::ui {

namespace cells {

Cell muted(const QString& text) {
    return {.text = text, .color = theme::muted(), .value = -1};
}

Cell count(std::uint64_t count) {
    return {.text = qt(formatCount(count)), .value = static_cast<double>(count)};
}

Cell bytes(std::uint64_t bytes) {
    return {.text = qt(formatBytes(bytes)),
            .tooltip = qt(counted(bytes, "byte")),
            .value = static_cast<double>(bytes)};
}

Cell bandwidth(double bytesPerSecond) {
    return bytesPerSecond > 0 ? Cell{.text = qt(formatBandwidth(bytesPerSecond)), .value = bytesPerSecond}
                              : muted("–");
}

Cell duration(Nanoseconds duration) {
    return {.text = qt(formatDuration(duration)), .value = static_cast<double>(duration)};
}

Cell moment(Nanoseconds time) {
    return {.text = formatMoment(time), .color = theme::muted(), .value = static_cast<double>(time)};
}

Cell of(const report::Table::Cell& cell, const QColor& barColor) {
    if (std::holds_alternative<std::monostate>(cell.value))
        return muted(cell.text.empty() ? "–" : qt(cell.text));
    const auto* number = std::get_if<std::int64_t>(&cell.value);
    return {.text = qt(cell.text),
            .value = number ? std::optional(static_cast<double>(*number)) : std::nullopt,
            .bar = cell.share.value_or(0),
            .barColor = barColor};
}

Cell totalDeviceTime(const model::DeviceTimes& times, Nanoseconds whole, const QColor& color) {
    if (times.measured == 0)
        return muted("not available");
    Cell cell = duration(times.total);
    cell.bar = whole > 0 ? static_cast<double>(times.total) / static_cast<double>(whole) : 0;
    cell.barColor = color;
    if (times.estimated) {
        cell.text.prepend("≈ ");
        cell.tooltip = qt("An estimate: " + formatCount(times.measured) + " of " + formatCount(times.count) +
                          " were timed.");
    }
    if (times.instrumented) {
        cell.text += " (instrumented)";
        cell.tooltip += " It includes the checks of --check-kernels.";
    }
    return cell;
}

Cell deviceTime(const model::Command& command, Nanoseconds figure) {
    if (command.estimated())
        return {.text = "≈ " + qt(formatDuration(figure)),
                .color = theme::muted(),
                .tooltip = qt(whyEstimated),
                .value = static_cast<double>(figure)};
    return command.measured() ? duration(figure) : muted(whyUntimed(command));
}

Cell object(const model::Model& model, model::ObjectId id) {
    if (!id)
        return {};
    return {.text = qt(nameOf(model, id)),
            .icon = theme::swatch(theme::colorOf(model[id].kind)),
            .link = linkTo(id)};
}

Cell site(const model::Model& model, model::CallId call) {
    const model::Frame* site = siteOf(model, call);
    if (!site)
        return {};
    return {.text = qt(model::placeOf(*site)),
            .color = site->file.empty() ? theme::muted() : theme::accent(),
            .link = linkToSite(model, call),
            .tooltip = qt(describeSite(model, call)),
            .elide = Qt::ElideMiddle}; // The line number at the end must stay visible.
}

Cell error(int code) {
    return {.text = qt(api::errorName(code)),
            .icon = theme::iconOf(findings::Severity::Error),
            .color = theme::colorOf(findings::Severity::Error)};
}

} // namespace cells
} // namespace clscope::ui
