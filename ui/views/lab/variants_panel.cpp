#include "ui/views/lab/variants_panel.h"

#include "core/base/error.h"
#include "core/lab/printing/printing.h"
#include "ui/charts/chart.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/views/lab/lab_table.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"

#include <QCollator>
#include <QComboBox>
#include <QSplitter>
#include <QToolButton>

namespace clscope::ui {
namespace {

/// The name and value of all that the sweep varies.
lab::Pairs parametersOf(const lab::Settings& settings) {
    lab::Pairs parameters = settings.defines;
    if (!settings.local.empty())
        parameters.emplace_back("Local size", settings.local);
    if (!settings.device.empty())
        parameters.emplace_back("Device", settings.device);
    return parameters;
}

QString valueIn(const lab::Variant& variant, const QString& parameter) {
    const lab::Pairs parameters = parametersOf(variant.settings);
    const std::string* value = lab::valueOf(parameters, parameter.toStdString());
    return value ? qt(*value) : "";
}

Cell verdictCell(const lab::Variant& variant) {
    Cell cell{.text = qt(nameOf(variant.verdict)), .value = static_cast<double>(variant.verdict)};
    if (variant.verdict == lab::Verdict::AsExpected)
        cell.color = theme::good();
    else if (variant.verdict == lab::Verdict::Wrong || variant.verdict == lab::Verdict::Failed)
        cell.icon = theme::iconOf(findings::Severity::Error);
    else
        cell.color = theme::muted();
    if (!variant.failure.empty())
        cell.text += ": " + qt(variant.failure);
    return cell;
}

} // namespace

VariantsPanel::VariantsPanel(LabDocument& document, Workspace& workspace)
    : m_document(document), m_workspace(workspace),
      m_outdated(new Caption("The experiment has changed since these were measured.", Caption::Style::Muted)),
      m_failure(new QLabel), m_halves(new QSplitter(Qt::Vertical)), m_axis(new QComboBox),
      m_chart(new Chart("Variants", Unit::Number, Unit::Duration)),
      m_apply(
          flatButton("Apply", "Give the experiment this variant's values, and run it", [this] { apply(); })),
      m_pin(flatButton("Pin", "Make this variant the baseline that gains are measured from",
                       [this] { pin(); })) {
    m_apply->setIcon(icon("passed", theme::good()));
    m_apply->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_outdated->setObjectName("outdated");
    m_outdated->setContentsMargins(10, 5, 10, 5);
    m_failure->setTextFormat(Qt::PlainText);
    m_failure->setWordWrap(true);
    m_failure->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_failure->setContentsMargins(10, 5, 10, 5);
    m_failure->setMinimumWidth(1);
    m_axis->setObjectName("plotAxis");
    m_axis->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_chart->canvas().setMinimumSize(m_chart->minimumSizeHint());
    auto* plotPane = new QWidget;
    auto* title = new Caption("Time against", Caption::Style::Muted);
    title->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    stack(*plotPane, {titleStrip(title, {m_axis}), m_chart}, m_chart);
    m_halves->setChildrenCollapsible(false);
    m_halves->addWidget(plotPane);
    stack(*this, {m_outdated, m_halves, m_failure}, m_halves);
    makeTable();

    connect(m_axis, &QComboBox::activated, this, &VariantsPanel::plot);
    connect(&document, &LabDocument::resultsChanged, this, &VariantsPanel::showResults);
    connect(&document, &LabDocument::restructured, this, &VariantsPanel::showResults);
    connect(&document, &LabDocument::edited, this, &VariantsPanel::showControls);
}

QList<QWidget*> VariantsPanel::controls() const {
    return {m_pin, m_apply};
}

const lab::Variant* VariantsPanel::chosen() const {
    const lab::Variant* variant = m_selected ? results().find(m_selected) : results().fastest();
    return variant && variant->isUsable() ? variant : nullptr;
}

void VariantsPanel::makeTable() {
    std::vector<TableColumn> columns;
    for (const QString& name : m_parameters)
        columns.push_back({name, name == "Local size" ? 7 : 3, TableColumn::Kind::Number});
    columns.insert(columns.end(), {{"Median", 8, TableColumn::Kind::Number},
                                   {"Gain", 6, TableColumn::Kind::Number},
                                   {m_hasFlops ? "GFLOP/s" : "GB/s", 7, TableColumn::Kind::Number},
                                   {"Output", 11}});
    delete std::exchange(m_table, new LabTable(m_workspace, columns, [this](std::uint32_t row, int column) {
                             return cellOf(row, column);
                         }));
    m_table->setObjectName("variants");
    m_table->setAccessibleName("Measured variants");
    m_table->setEmptyText("Tune tries the values on the Tune tab, and lists them here.");
    m_table->sortBy(static_cast<int>(m_parameters.size()), Qt::AscendingOrder);
    m_halves->insertWidget(0, m_table);
    m_halves->setSizes({1100, 1000});
    connect(m_table, &RowTable::chosen, this, [this](std::uint32_t row) {
        m_selected = results().variants[row].settings;
        showControls();
        plot();
    });
    m_axis->clear();
    m_axis->addItems(m_parameters);
}

void VariantsPanel::showResults() {
    const std::vector<lab::Variant>& variants = results().variants;
    QStringList parameters;
    for (const auto& [name, value] : variants.empty() ? lab::Pairs() : parametersOf(variants[0].settings))
        parameters << qt(name);
    const lab::Variant* fastest = results().fastest();
    const bool hasFlops = fastest && fastest->time->flops > 0;
    m_baseline = results().baseline(m_document.experiment());
    m_fastestTime = fastest ? fastest->time->median() : 0;
    if (parameters != m_parameters || hasFlops != m_hasFlops) {
        m_parameters = parameters;
        m_hasFlops = hasFlops;
        makeTable();
    }
    const lab::Variant* selected = results().find(m_selected);
    if (!selected)
        m_selected.reset();
    m_table->showRows(variants.size(),
                      selected ? std::optional<std::uint32_t>(selected - variants.data()) : std::nullopt);
    m_halves->widget(1)->setVisible(fastest != nullptr);
    showControls();
    plot();
}

void VariantsPanel::showControls() {
    const lab::Variant* selected = results().find(m_selected);
    m_failure->setText(selected ? asSentence(selected->failure) : "");
    m_failure->setVisible(!m_failure->text().isEmpty());
    m_apply->setText(m_selected ? "Apply selected" : "Apply fastest");
    for (QWidget* control : controls())
        control->setEnabled(chosen() && results().state != lab::SweepResult::State::Running);
    try {
        m_outdated->setVisible(!results().variants.empty() &&
                               results().fingerprint != lab::fingerprintOf(m_document.experiment()));
    } catch (const Error&) {
        m_outdated->show();
    }
}

Cell VariantsPanel::cellOf(std::uint32_t row, int column) const {
    if (row >= results().variants.size())
        return {};
    const lab::Variant& variant = results().variants[row];
    Cell cell;
    if (column < m_parameters.size()) {
        cell.text = valueIn(variant, m_parameters[column]);
        if (const std::optional<data::Number> number = data::parseNumber(cell.text.toStdString()))
            cell.value = static_cast<double>(*number);
    } else {
        cell = figureOf(variant, static_cast<Figure>(column - m_parameters.size()));
    }
    if (column >= m_parameters.size())
        cell.tooltip = qt(lab::describeVariant(variant));
    return cell;
}

Cell VariantsPanel::figureOf(const lab::Variant& variant, Figure figure) const {
    if (figure == Figure::Output)
        return verdictCell(variant);
    // The speed of a wrong variant means nothing, so it sorts after all the others.
    if (!variant.isUsable())
        return {.value = figure == Figure::Time ? std::numeric_limits<double>::max() : 0};
    const lab::Measurement& time = *variant.time;
    const auto median = static_cast<double>(std::max<Nanoseconds>(1, time.median()));
    if (figure == Figure::Time)
        return cells::duration(time.median());
    if (figure == Figure::Gain) {
        const double gain = static_cast<double>(m_baseline.time) / median;
        return {.text = gain > 0 ? QString::number(gain, 'f', 2) + "×" : "",
                .value = gain,
                .bar = static_cast<double>(m_fastestTime) / median,
                .barColor = theme::accent()};
    }
    const double rate = m_hasFlops ? time.gigaflopsPerSecond() : time.gigabytesPerSecond();
    return {.text = rate < 100 ? QString::number(rate, 'f', 1) : qt(formatCount(std::llround(rate))),
            .value = rate};
}

/// Every variant is a point above its value of the parameter, and a line joins the fastest at each value.
void VariantsPanel::plot() {
    const QString parameter = m_axis->currentText();
    QStringList values;
    for (const lab::Variant& variant : results().variants)
        if (variant.isUsable())
            values << valueIn(variant, parameter);
    values.removeDuplicates();
    QCollator order(QLocale::English);
    order.setNumericMode(true);
    std::ranges::sort(values, order);

    Curve all{.ink = [] { return theme::tint(theme::accent(), 0.4); }, .style = Curve::Style::Points};
    Curve best{.ink = theme::accent,
               .y = QList<double>(values.size(), std::numeric_limits<double>::infinity())};
    Curve picked{.ink = theme::good, .style = Curve::Style::Points};
    std::vector<std::pair<double, double>> points;
    const lab::Variant* highlighted = chosen();
    double slowest = 0;
    for (const lab::Variant& variant : results().variants) {
        if (!variant.isUsable())
            continue;
        const qsizetype place = values.indexOf(valueIn(variant, parameter));
        const auto time = static_cast<double>(variant.time->median());
        points.emplace_back(place, time);
        best.y[place] = std::min(best.y[place], time);
        slowest = std::max(slowest, time);
        if (&variant == highlighted) {
            picked.x = {static_cast<double>(place)};
            picked.y = {time};
            picked.low = {static_cast<double>(variant.time->quantile(0.25))};
            picked.high = {static_cast<double>(variant.time->quantile(0.75))};
        }
    }
    std::ranges::sort(points);
    for (const auto& [x, y] : points) {
        all.x << x;
        all.y << y;
    }
    while (best.x.size() < best.y.size())
        best.x << best.x.size();
    m_chart->setYUnit(Unit::Duration, slowest > 20.0 * m_fastestTime);
    m_chart->setCurves({all, best, picked});
    m_chart->setCategories(values);
    m_chart->setDescriber([this, parameter, values](double x) {
        return describeFastestWith(parameter, values.value(qRound(x)));
    });
    m_chart->setLimit(m_baseline.time > 0 ? std::optional<double>(m_baseline.time) : std::nullopt,
                      "baseline");
}

QString VariantsPanel::describeFastestWith(const QString& parameter, const QString& value) const {
    const lab::Variant* fastest = nullptr;
    for (const lab::Variant& variant : results().variants)
        if (variant.isUsable() && valueIn(variant, parameter) == value &&
            (!fastest || variant.time->median() < fastest->time->median()))
            fastest = &variant;
    if (!fastest)
        return {};
    return plainTooltip(qt("The fastest here is " + fastest->asBaseline().label + ", at " +
                           formatDuration(fastest->time->median())));
}

void VariantsPanel::apply() {
    const lab::Settings settings = chosen()->settings;
    try {
        const lab::Experiment tuned = lab::withSettings(m_document.experiment(), settings);
        const lab::Baseline baseline = m_baseline;
        m_document.restructure([&](lab::Experiment& experiment) {
            experiment = tuned;
            if (m_outdated->isHidden())
                experiment.baseline = baseline;
        });
        emit applied();
    } catch (const Error& error) {
        emit m_workspace.notice(findings::Severity::Error, asSentence(error.what()));
    }
}

void VariantsPanel::pin() {
    const lab::Baseline baseline = chosen()->asBaseline();
    m_document.restructure([&](lab::Experiment& experiment) { experiment.baseline = baseline; });
}

} // namespace clscope::ui
