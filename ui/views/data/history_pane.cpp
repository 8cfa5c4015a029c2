#include "ui/views/data/history_pane.h"

#include "core/model/describe.h"
#include "ui/charts/chart.h"
#include "ui/state/theme.h"
#include "ui/views/data/stepper.h"
#include "ui/widgets/panels.h"

#include <QBoxLayout>
#include <QComboBox>

namespace clscope::ui {
namespace {

QList<double> listOf(const std::vector<double>& values) {
    return {values.begin(), values.end()};
}

data::Extremes spanOf(const std::vector<double>& values) {
    data::Extremes extremes;
    for (const double value : values)
        if (!std::isnan(value))
            extremes.include({value, value});
    return extremes;
}

bool varies(const std::vector<double>& values) {
    const data::Extremes span = spanOf(values);
    return span.low < span.high;
}

/// Empty unless they span many orders. On a plain axis, such values show nothing until their last few steps.
QList<double> runawayMagnitudes(const query::Trend& trend) {
    QList<double> sizes;
    data::Extremes extremes;
    for (std::size_t i = 0; i < trend.positions.size(); ++i) {
        const double size = std::max(std::abs(trend.low[i]), std::abs(trend.high[i]));
        sizes << (size > 0 ? size : NAN);
        if (size > 0)
            extremes.include({size, size});
    }
    return extremes.high > 1e6 * extremes.low ? sizes : QList<double>();
}

QString rangeText(double low, double high) {
    return low == high ? numberText(low, 6) : numberText(low, 4) + " to " + numberText(high, 4);
}

struct TrendPicture {
    QString remark;
    std::vector<Curve> curves;
    bool isLogarithmic = false;
};

/// Only what varies is plotted, and two points are told in words.
TrendPicture pictureOf(const query::Trend& trend, bool isOfMemory) {
    std::vector<std::size_t> known;
    for (std::size_t i = 0; i < trend.positions.size(); ++i)
        if (!std::isnan(trend.high[i]))
            known.push_back(i);
    if (known.empty())
        return {};
    const auto rangeAt = [&](std::size_t i) { return rangeText(trend.low[i], trend.high[i]); };
    const QList<double> x = listOf(trend.positions);
    if (!varies(trend.low) && !varies(trend.high)) {
        TrendPicture steady{(known.size() > 1 ? "always " : "") + rangeAt(known[0])};
        if (varies(trend.mean) && known.size() > 2)
            steady.curves = {
                {.name = "mean", .ink = [] { return theme::series(2); }, .x = x, .y = listOf(trend.mean)}};
        return steady;
    }
    if (known.size() == 2)
        return {"first " + rangeAt(known[0]) + ", then " + rangeAt(known[1])};
    if (!isOfMemory)
        return {.curves = {
                    {.ink = theme::accent, .style = Curve::Style::Steps, .x = x, .y = listOf(trend.high)}}};
    if (const QList<double> sizes = runawayMagnitudes(trend); !sizes.empty())
        return {.curves = {{.name = "largest magnitude", .x = x, .y = sizes}}, .isLogarithmic = true};
    return {.curves = {{.name = "maximum", .x = x, .y = listOf(trend.high)},
                       {.name = "minimum", .x = x, .y = listOf(trend.low)},
                       {.name = "mean", .x = x, .y = listOf(trend.mean)}}};
}

} // namespace

HistoryPane::HistoryPane(Workspace& workspace, const DataScene& scene)
    : m_workspace(workspace), m_scene(scene), m_reading(workspace),
      m_name(new Caption({}, Caption::Style::Heading)), m_remark(new Caption({}, Caption::Style::Muted)),
      m_field(new QComboBox), m_version(new Stepper("Version")),
      m_range(new Chart("History", Unit::Count, Unit::Number)),
      m_nans(new Chart("NaN over the history", Unit::Count, Unit::Count)) {
    m_field->setAccessibleName("Field");
    m_field->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(m_field, &QComboBox::currentIndexChanged, this, &HistoryPane::showField);
    connect(m_version, &QSpinBox::valueChanged, this, &HistoryPane::versionChosen);
    connect(&workspace, &Workspace::sessionLeaving, this, [this] { m_fieldRead = {}; });
    auto* title = new QWidget;
    auto* words = new QHBoxLayout(title);
    words->setContentsMargins({});
    words->setSpacing(10);
    words->addWidget(m_name);
    words->addWidget(m_field);
    words->addWidget(m_remark, 1);
    m_strip = titleStrip(title, {m_version});
    auto* charts = new QHBoxLayout;
    for (Chart* chart : {m_range, m_nans}) {
        charts->addWidget(chart, chart == m_range ? 3 : 2);
        connect(chart, &Chart::clicked, this, [this](double position) {
            if (m_scene.number)
                emit launchChosen(position);
            else
                emit versionChosen(position);
        });
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_strip);
    column->addLayout(charts, 1);
}

void HistoryPane::showScene(double launch) {
    const bool isOfMemory = !m_scene.number && m_scene.memory;
    const model::Model& model = m_workspace.model();
    m_version->setVisible(isOfMemory && !m_scene.versions.empty());
    m_version->showPlace(m_scene.version, m_scene.versions.size());
    m_name->setText(qt(isOfMemory       ? "History of " + nameOf(model, m_scene.data[*m_scene.memory].object)
                       : m_scene.number ? m_scene.data[*m_scene.number].name + " across the launches of " +
                                              nameOf(model, m_scene.command)
                                        : ""));
    const bool hasNans = spanOf(m_scene.trend.nans).high > 0 && m_scene.trend.nans.size() > 1;
    m_nans->setVisible(hasNans);
    if (hasNans)
        m_nans->setCurves(
            {{"NaN", [] { return theme::colorOf(findings::Severity::Warning); }, Curve::Style::Area,
              listOf(m_scene.trend.positions), listOf(m_scene.trend.nans)}});
    m_range->setHeading(isOfMemory ? "By version" : "");
    for (Chart* chart : {m_range, m_nans})
        chart->setCursorAt(isOfMemory ? static_cast<double>(m_scene.version) : launch);
    offerFields();
    showField();
}

void HistoryPane::offerFields() {
    const model::ValueType& type = m_scene.type;
    m_fields.clear();
    if (!m_scene.number && m_scene.memory && (type.isStruct() || type.element.width > 1))
        m_fields = data::ElementTable::columnsOf(type.element, type.layout);
    const QSignalBlocker shownLater(m_field);
    const QString chosen = m_field->currentText();
    m_field->setVisible(!m_fields.empty());
    if (m_fields.empty())
        return;
    m_field->clear();
    if (!type.isStruct())
        m_field->addItem("All components");
    for (std::size_t index = 0; index < m_fields.size(); ++index)
        m_field->addItem(qt(m_fields[index].name), QVariant::fromValue(index));
    m_field->setCurrentIndex(std::max(m_field->findText(chosen), 0));
}

void HistoryPane::chooseField(std::optional<std::uint64_t> offset) {
    const auto field = std::ranges::find_if(m_fields, [&](const data::ElementTable::Column& one) {
        return offset && *offset - one.offset < bytesOf(one.scalar);
    });
    if (field != m_fields.end())
        m_field->setCurrentText(qt(field->name));
    else if (!m_scene.type.isStruct())
        m_field->setCurrentIndex(0);
}

void HistoryPane::showField() {
    if (m_fields.empty() || !m_field->currentData().isValid()) {
        m_reading.cancel();
        m_fieldRead = {};
        return showTrend(m_scene.trend);
    }
    const std::tuple wanted(m_scene.data[*m_scene.memory].object, m_scene.versions.size(),
                            m_field->currentText());
    const auto before = std::exchange(m_fieldRead, wanted);
    if (before != wanted) {
        if (std::get<model::ObjectId>(before) != std::get<model::ObjectId>(wanted))
            m_fieldTrend.reset();
        m_reading.start(
            [versions = m_scene.versions, bytes = m_scene.type.bytes(),
             field = m_fields[m_field->currentData().toULongLong()]](const model::Model& model,
                                                                     const std::stop_token& stop) {
                return query::trendOf(model, versions, bytes, field, stop);
            },
            [this](query::Trend trend) {
                m_fieldTrend = std::move(trend);
                showField();
            });
    }
    showTrend(m_fieldTrend.value_or(query::Trend()));
    const std::size_t read = m_fieldTrend ? m_fieldTrend->positions.size() : 0;
    if (!m_fieldTrend || before != wanted)
        m_remark->setText("reading…");
    else if (read == 0)
        m_remark->setText("The bytes were not kept, and a field's history takes them.");
    else if (read < m_scene.versions.size())
        m_remark->setText((m_remark->text() + qt(" in " + formatCount(read) + " of its versions")).trimmed());
}

void HistoryPane::showTrend(const query::Trend& trend) {
    TrendPicture picture = pictureOf(trend, !m_scene.number);
    if (picture.remark.isEmpty() && picture.curves.empty() && !m_scene.number && m_scene.memory)
        picture.remark =
            m_scene.versions.empty() ? "Nothing has written it."
            : std::ranges::none_of(m_scene.versions,
                                   [this](const query::Held& held) {
                                       return m_workspace.model()[held.fullest].scalar.has_value();
                                   })
                ? "No kernel has said what type its values have."
                : "";
    m_remark->setText(picture.remark);
    for (Curve& curve : picture.curves)
        if (curve.x.size() <= 3)
            curve.style = Curve::Style::Points;
    m_range->setVisible(!picture.curves.empty());
    m_range->setYUnit(Unit::Number, picture.isLogarithmic);
    m_range->setCurves(std::move(picture.curves));
    setMaximumHeight(m_range->isHidden() && m_nans->isHidden() ? m_strip->maximumHeight() : QWIDGETSIZE_MAX);
    emit shown();
}

} // namespace clscope::ui
