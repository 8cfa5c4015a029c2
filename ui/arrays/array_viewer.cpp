#include "ui/arrays/array_viewer.h"

#include "core/base/units.h"
#include "ui/arrays/colour_range.h"
#include "ui/arrays/element_search.h"
#include "ui/arrays/pixel_choice.h"
#include "ui/arrays/value_grid.h"
#include "ui/arrays/value_picture.h"
#include "ui/charts/chart.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/panels.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QStackedWidget>
#include <QToolButton>

namespace clscope::ui {
namespace {

constexpr std::size_t plotColumns = 600;

struct Binning {
    data::Extremes range;
    std::size_t bins = 64;
};

/// Whole numbers get whole bins, or the bars would show a pattern that the values do not have.
Binning binningOf(data::Scalar scalar, data::Extremes range) {
    if (range.empty())
        return {{0, 1}, 1};
    if (data::isFloating(scalar) && range.high > range.low)
        return {range};
    const double span = range.high - range.low + 1;
    const double width = std::ceil(span / 64);
    const double bins = std::ceil(span / width);
    return {{range.low - 0.5, range.low - 0.5 + bins * width}, static_cast<std::size_t>(bins)};
}

/// On a plain scale such peaks leave all the rest in one colour.
bool hasLonePeaks(const data::Summary& summary) {
    return summary.extremes.low >= 0 && summary.extremes.high > std::max(100 * summary.mean, 0.0);
}

ArrayViewer::Mode naturalModeOf(const data::Array& array) {
    const std::optional<data::PictureLayout> layout = data::pictureLayoutOf(array);
    if (!layout || std::min(layout->width, layout->height) <= 16)
        return ArrayViewer::Mode::Table;
    return layout->channels >= 3 ? ArrayViewer::Mode::Image : ArrayViewer::Mode::HeatMap;
}

QStringList partNamesOf(const ViewedArray& viewed) {
    QStringList names{viewed.layout.fields.empty() ? "All components" : "All bytes"};
    for (const data::StructType::Field& field : viewed.layout.fields)
        names << '.' + qt(field.name);
    const int width = viewed.array && viewed.layout.fields.empty() ? viewed.array->type.width : 1;
    for (int component = 0; width > 1 && component < width; ++component)
        names << ".s" + QString::number(component, 16);
    return names;
}

/// True if they are other items than it had.
bool offer(QComboBox& choice, const QStringList& items) {
    QStringList had;
    for (int index = 0; index < choice.count(); ++index)
        had << choice.itemText(index);
    if (had == items)
        return false;
    const QSignalBlocker untilAllAreThere(choice);
    choice.clear();
    choice.addItems(items);
    return true;
}

} // namespace

ArrayViewer::ArrayViewer(QWidget* parent)
    : QWidget(parent), m_mode(new QComboBox), m_part(new QComboBox), m_against(new QComboBox),
      m_jump(new QToolButton), m_controls(new QWidget), m_summary(new Caption({}, Caption::Style::Muted)),
      m_empty(new Caption({}, Caption::Style::Muted)), m_grid(new ValueGrid),
      m_plot(new Chart("Buffer plot", Unit::Count, Unit::Number)),
      m_histogram(new Chart("Buffer histogram", Unit::Number, Unit::Count)), m_picture(new ValuePicture),
      m_pages(new QStackedWidget), m_scatter(new Chart("Scatter plot", Unit::Number, Unit::Number)),
      m_search(new ElementSearch), m_colours(new ColourRange), m_pixels(new PixelChoice),
      m_goTo(textField("Go to", "Go to")), m_explain(new QAction(this)), m_explainButton(new QToolButton) {
    m_mode->setObjectName("viewerMode");
    m_mode->setAccessibleName("Show as");
    m_mode->addItems(
        {"Table", "Hex", "Line plot", "Histogram", "Heat map", "Image", "Elements", "Scatter plot"});
    m_part->setObjectName("viewerPart");
    m_against->setObjectName("viewerAgainst");
    m_jump->setObjectName("viewerJump");
    m_jump->setAutoRaise(true);
    m_summary->setObjectName("viewerSummary");
    m_summary->setContentsMargins(8, 4, 8, 4);
    m_empty->setAlignment(Qt::AlignCenter);
    m_empty->setWordWrap(true);
    m_empty->setContentsMargins(20, 0, 20, 0);
    for (QWidget* page :
         std::initializer_list<QWidget*>{m_empty, m_grid, m_plot, m_histogram, m_picture, m_scatter})
        m_pages->addWidget(page);
    m_pages->setBackgroundRole(QPalette::Base);
    m_pages->setAutoFillBackground(true);

    auto* controls = new QHBoxLayout(m_controls);
    controls->setContentsMargins(6, 5, 6, 5);
    for (QComboBox* choice : {m_mode, m_part, m_against}) {
        choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        choice->setMinimumWidth(70);
        controls->addWidget(choice);
    }
    controls->addStretch();
    controls->addWidget(m_jump);
    controls->addWidget(m_goTo);
    m_explainButton->setDefaultAction(m_explain);
    auto* foot = new QHBoxLayout;
    foot->setContentsMargins(0, 2, 6, 2);
    foot->addWidget(m_summary, 1);
    foot->addWidget(m_explainButton);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_controls);
    column->addWidget(m_search);
    auto* picturing = new QHBoxLayout;
    picturing->addWidget(m_colours, 1);
    picturing->addWidget(m_pixels);
    column->addLayout(picturing);
    column->addWidget(m_pages, 1);
    column->addLayout(foot);

    connect(m_part, &QComboBox::currentIndexChanged, this, [this] {
        m_parts.clear();
        offerPixels();
        chooseSamples();
        tellPart();
    });
    connect(m_mode, &QComboBox::currentIndexChanged, this, &ArrayViewer::present);
    connect(m_against, &QComboBox::currentIndexChanged, this, &ArrayViewer::chooseSamples);
    connect(m_jump, &QToolButton::clicked, this, &ArrayViewer::jump);
    connect(m_plot, &Chart::zoomed, this, [this] { plotRange(m_plot->xRange().from, m_plot->xRange().to); });
    connect(m_colours, &ColourRange::changed, this, &ArrayViewer::present);
    connect(m_pixels, &PixelChoice::changed, this, &ArrayViewer::present);
    connectElements();
    m_scanner.setMaxThreadCount(1);
    showArray({});
}

ArrayViewer::~ArrayViewer() {
    m_stopScan.request_stop();
}

bool ArrayViewer::isReady() const {
    return m_scan && !m_scan->histogram.empty() && !m_search->isBusy();
}

ArrayViewer::Mode ArrayViewer::mode() const {
    return static_cast<Mode>(m_mode->currentIndex());
}

void ArrayViewer::setMode(Mode mode) {
    m_mode->setCurrentIndex(static_cast<int>(mode));
}

void ArrayViewer::showArray(ViewedArray viewed) {
    const ViewedArray before = std::exchange(m_viewed, std::move(viewed));
    if (before.array != m_viewed.array || before.layout != m_viewed.layout)
        m_parts.clear();
    m_controls->setVisible(m_viewed.array != nullptr);
    if (m_viewed.array) {
        const QSignalBlocker modeIsShownLater(m_mode);
        const QSignalBlocker partIsShownLater(m_part);
        QStringList differences{"Values"};
        for (const ViewedArray::Reference& reference : m_viewed.references)
            differences << "Minus " + reference.name;
        offer(*m_against, differences);
        m_against->setVisible(differences.size() > 1);
        if (offer(*m_part, partNamesOf(m_viewed)) && !m_viewed.layout.fields.empty())
            m_part->setCurrentIndex(1);
        if (!before.array || before.array->shape != m_viewed.array->shape ||
            (before.name != m_viewed.name && before.array->type != m_viewed.array->type))
            setMode(m_viewed.prefersPicture && m_viewed.array->elements() > 64 ? Mode::HeatMap
                    : m_viewed.layout.fields.empty() ? naturalModeOf(*partOf(m_viewed.array))
                                                     : Mode::Elements);
        // The choice outlasts a moment whose bytes were not kept.
        if (const QString kind = m_viewed.name + qt(m_viewed.array->describe()) + m_viewed.channelOrder;
            std::exchange(m_pictured, kind) != kind)
            offerPixels();
        if (before.name != m_viewed.name) {
            m_colours->clear();
            m_search->clear();
        }
    }
    chooseSamples();
    offerExplanation();
}

void ArrayViewer::offerPixels() {
    const data::SharedArray part = partOf(m_viewed.array);
    if (!part)
        return;
    const std::optional<data::PictureLayout> layout = data::pictureLayoutOf(*part);
    m_pixels->offerFor(layout ? layout->channels : part->type.width, m_viewed.channelOrder);
}

data::SharedArray ArrayViewer::partOf(const data::SharedArray& whole) {
    const int part = m_part->currentIndex() - 1;
    if (!whole || part < 0)
        return whole;
    data::SharedArray& known = m_parts[whole];
    const data::StructType& layout = m_viewed.layout;
    if (!known && !layout.fields.empty())
        known = std::make_shared<data::Array>(fieldOf(*whole, layout, layout.fields[part]));
    else if (!known) // A reference from a file has its components as one more axis.
        known = std::make_shared<data::Array>(
            componentOf(convert(*whole, {whole->type.scalar, m_viewed.array->type.width}), part));
    return known;
}

void ArrayViewer::chooseSamples() {
    data::Samples samples{partOf(m_viewed.array)};
    m_empty->setText(m_viewed.whyEmpty);
    if (samples.array && m_against->currentIndex() > 0) {
        const ViewedArray::Reference& reference = m_viewed.references[m_against->currentIndex() - 1];
        if (reference.array && reference.array->values() == m_viewed.array->values()) {
            samples = {samples.array, partOf(reference.array), reference.tolerance};
        } else {
            m_empty->setText(reference.array ? "The two have different numbers of values."
                                             : reference.whyMissing);
            samples = {};
        }
    }
    if (samples.array != m_samples.array || samples.reference != m_samples.reference ||
        samples.tolerance != m_samples.tolerance) {
        m_samples = std::move(samples);
        startScan();
        present();
    } else if (!m_samples.array) {
        present();
    }
}

void ArrayViewer::startScan() {
    m_scan.reset();
    std::exchange(m_stopScan, {}).request_stop();
    if (!m_samples.array)
        return;
    m_scanner.start([this, samples = m_samples, stop = m_stopScan.get_token()] {
        Scan scan{data::summarize(samples, stop)};
        const auto deliver = [&] {
            QMetaObject::invokeMethod(this, [this, stop, done = std::make_shared<const Scan>(scan)] {
                if (stop.stop_requested())
                    return;
                m_scan = done;
                if (mode() < Mode::Elements)
                    present();
            });
        };
        deliver();
        const Binning binning = binningOf(samples.array->type.scalar, scan.summary.extremes);
        scan.histogram = data::histogram(samples, binning.range, binning.bins, stop);
        deliver();
    });
}

void ArrayViewer::present() {
    const Mode mode = this->mode();
    const bool hasElements = m_samples.array && mode >= Mode::Elements,
               hasColours = mode == Mode::HeatMap || mode == Mode::Image;
    m_part->setVisible(m_part->count() > 1 && !hasElements);
    m_colours->setVisible(m_samples.array && hasColours);
    m_pixels->setVisible(m_samples.array && hasColours);
    m_pixels->showOrder(mode == Mode::Image);
    m_search->setVisible(m_samples.array && (mode == Mode::Table || hasElements));
    m_search->search(nullptr, mode == Mode::Scatter);
    if (hasElements) {
        m_jump->hide();
        m_summary->show();
        return searchElements();
    }
    m_elements.reset();
    const bool inGrid = mode == Mode::Table || mode == Mode::Hex;
    const bool inPicture = hasColours && m_scan;
    if (inPicture)
        m_colours->suggestLogarithmic(mode == Mode::HeatMap && !m_samples.reference &&
                                      hasLonePeaks(m_scan->summary));
    m_grid->show(inGrid ? m_samples : data::Samples(), mode == Mode::Hex);
    m_picture->show(inPicture ? m_samples : data::Samples(),
                    m_scan ? m_scan->summary.extremes : data::Extremes(), mode == Mode::HeatMap,
                    m_colours->scale(), m_pixels->format());
    if (inPicture)
        m_colours->showRangeInUse(m_picture->range());
    m_jump->setText(m_samples.reference ? "Next difference" : "Next NaN or Inf");
    m_jump->setVisible(m_scan &&
                       (m_samples.reference ? m_scan->summary.nonzero
                                            : m_scan->summary.nans + m_scan->summary.infinities) > 0);
    m_summary->setVisible(m_samples.array != nullptr);
    if (!m_samples.array) {
        m_summary->clear();
        return m_pages->setCurrentWidget(m_empty);
    }

    std::string summary =
        m_scan ? data::describeSummary(m_scan->summary,
                                       m_samples.reference && data::isFloating(m_samples.array->type.scalar)
                                           ? data::Scalar::Float
                                       : m_samples.reference ? data::Scalar::Long
                                                             : m_samples.array->type.scalar)
               : "reading…";
    if (m_scan && m_samples.reference)
        summary = m_scan->summary.nonzero == 0
                      ? "no difference beyond the tolerance"
                      : counted(m_scan->summary.nonzero, "difference") + ", " + summary;
    m_summary->setText(m_viewed.name + (m_part->currentIndex() > 0 ? m_part->currentText() : "") + ": " +
                       qt(summary));
    m_summary->setToolTip(plainTooltip(qt(m_samples.array->describe() + ": " + summary)));
    if (mode == Mode::Plot) {
        m_plot->setZoomBounds(Interval{0, static_cast<double>(m_samples.size())});
        plotRange(0, static_cast<double>(m_samples.size()));
    } else if (mode == Mode::Histogram) {
        plotHistogram();
    }
    const std::array<QWidget*, 6> pageOfMode{m_grid, m_grid, m_plot, m_histogram, m_picture, m_picture};
    m_pages->setCurrentWidget(pageOfMode[static_cast<std::size_t>(mode)]);
    offerExplanation();
}

/// Where a column covers many values, the line runs through their extremes, so no spike is lost.
void ArrayViewer::plotRange(double from, double to) {
    if (!m_scan)
        return m_plot->setCurves({});
    const auto first = static_cast<std::size_t>(std::max(0.0, from));
    const std::size_t count =
        std::max(first, std::min(m_samples.size(), static_cast<std::size_t>(std::ceil(to)) + 1)) - first;
    const std::size_t columns = std::min(count, plotColumns);
    Curve curve{.ink = theme::accent, .style = count == 1 ? Curve::Style::Points : Curve::Style::Line};
    for (std::size_t column = 0; column < columns; ++column) {
        const std::size_t start = first + count * column / columns;
        const data::Extremes extremes =
            data::extremesBetween(m_samples, m_scan->summary, start, first + count * (column + 1) / columns);
        curve.x << start << start;
        curve.y << (extremes.empty() ? qQNaN() : extremes.low)
                << (extremes.empty() ? qQNaN() : extremes.high);
    }
    m_plot->setCurves({curve});
    m_plot->setXRange({from, to});
}

void ArrayViewer::plotHistogram() {
    if (!m_scan || m_scan->histogram.empty())
        return m_histogram->setCurves({});
    const Binning binning = binningOf(m_samples.array->type.scalar, m_scan->summary.extremes);
    Curve bars{.ink = theme::accent, .style = Curve::Style::Bars, .x = {binning.range.low}};
    for (const std::uint64_t count : m_scan->histogram) {
        bars.y << count;
        bars.x << std::lerp(binning.range.low, binning.range.high,
                            static_cast<double>(bars.y.size()) / binning.bins);
    }
    m_histogram->setCurves({bars});
}

void ArrayViewer::jump() {
    setMode(Mode::Table);
    const std::size_t from = m_grid->current() ? *m_grid->current() + 1 : 0;
    if (const auto found =
            data::findNext(m_samples, m_scan->summary, from,
                           m_samples.reference ? data::Sought::Nonzero : data::Sought::NotFinite))
        m_grid->goTo(*found);
}

} // namespace clscope::ui
