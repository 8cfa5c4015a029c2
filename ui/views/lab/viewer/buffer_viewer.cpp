#include "ui/views/lab/viewer/buffer_viewer.h"

#include "core/lab/printing.h"
#include "ui/charts/chart.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/views/lab/viewer/value_grid.h"
#include "ui/views/lab/viewer/value_picture.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>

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

BufferViewer::Mode naturalModeOf(const data::Array& array) {
    const std::optional<data::PictureLayout> layout = data::pictureLayoutOf(array);
    if (!layout || std::min(layout->width, layout->height) <= 16)
        return BufferViewer::Mode::Table;
    return layout->channels >= 3 ? BufferViewer::Mode::Image : BufferViewer::Mode::HeatMap;
}

} // namespace

BufferViewer::BufferViewer(QWidget* parent)
    : QWidget(parent), m_mode(new QComboBox), m_against(new QComboBox), m_jump(new QPushButton),
      m_summary(new QLabel), m_empty(new QLabel), m_grid(new ValueGrid),
      m_plot(new Chart("Buffer plot", Unit::Count, Unit::Number)),
      m_histogram(new Chart("Buffer histogram", Unit::Number, Unit::Count)), m_picture(new ValuePicture),
      m_pages(new QStackedWidget) {
    m_mode->setObjectName("viewerMode");
    m_mode->addItems({"Table", "Hex", "Line plot", "Histogram", "Heat map", "Image"});
    m_against->setObjectName("viewerAgainst");
    m_against->addItems({"Values", "Minus previous run", "Minus expected"});
    m_jump->setObjectName("viewerJump");
    m_summary->setObjectName("viewerSummary");
    m_empty->setAlignment(Qt::AlignCenter);
    m_empty->setEnabled(false);
    for (QLabel* label : {m_summary, m_empty}) {
        label->setTextFormat(Qt::PlainText);
        label->setWordWrap(true);
    }
    m_summary->setTextInteractionFlags(Qt::TextSelectableByMouse);
    for (QWidget* page : std::initializer_list<QWidget*>{m_empty, m_grid, m_plot, m_histogram, m_picture})
        m_pages->addWidget(page);

    auto* controls = new QHBoxLayout;
    controls->addWidget(m_mode);
    controls->addWidget(m_against);
    controls->addStretch();
    controls->addWidget(m_jump);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(4, 4, 4, 4);
    column->addLayout(controls);
    column->addWidget(m_pages, 1);
    column->addWidget(m_summary);

    connect(m_mode, &QComboBox::currentIndexChanged, this, &BufferViewer::present);
    connect(m_against, &QComboBox::currentIndexChanged, this, &BufferViewer::chooseSamples);
    connect(m_jump, &QPushButton::clicked, this, &BufferViewer::jump);
    connect(m_plot, &Chart::zoomed, this, [this] { plotRange(m_plot->xRange().from, m_plot->xRange().to); });
    m_scanner.setMaxThreadCount(1);
}

BufferViewer::~BufferViewer() {
    m_stopScan.request_stop();
}

void BufferViewer::showBuffer(const lab::BufferStatus* buffer, const QString& whyEmpty) {
    const lab::BufferStatus before = std::exchange(m_buffer, buffer ? *buffer : lab::BufferStatus());
    m_whyEmpty = whyEmpty;
    if (m_buffer.contents && (!before.contents || before.shape != m_buffer.shape)) {
        const QSignalBlocker untilTheSamplesAreChosen(m_mode);
        m_mode->setCurrentIndex(static_cast<int>(naturalModeOf(*m_buffer.contents)));
    }
    chooseSamples();
}

void BufferViewer::chooseSamples() {
    const auto against = static_cast<Against>(m_against->currentIndex());
    data::Samples samples{m_buffer.contents,
                          against == Against::Previous   ? m_buffer.previous
                          : against == Against::Expected ? m_buffer.expected
                                                         : nullptr,
                          m_buffer.tolerance};
    m_empty->setText(m_whyEmpty);
    if (samples.array && against != Against::Nothing &&
        !(samples.reference && samples.reference->values() == samples.size())) {
        m_empty->setText(samples.reference ? "The two have different numbers of values."
                         : against == Against::Previous
                             ? "Run once more to see what changes between runs."
                             : "Give this buffer an expected file, and its tolerances, on the Buffer tab.");
        samples = {};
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

void BufferViewer::startScan() {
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
                present();
            });
        };
        deliver();
        const Binning binning = binningOf(samples.array->type.scalar, scan.summary.extremes);
        scan.histogram = data::histogram(samples, binning.range, binning.bins, stop);
        deliver();
    });
}

void BufferViewer::present() {
    const auto mode = static_cast<Mode>(m_mode->currentIndex());
    const bool inGrid = mode == Mode::Table || mode == Mode::Hex;
    const bool inPicture = (mode == Mode::HeatMap || mode == Mode::Image) && m_scan;
    m_grid->show(inGrid ? m_samples : data::Samples(), mode == Mode::Hex);
    m_picture->show(inPicture ? m_samples : data::Samples(),
                    m_scan ? m_scan->summary.extremes : data::Extremes(), mode == Mode::HeatMap);
    m_jump->setText(m_samples.reference ? "Next difference" : "Next NaN or Inf");
    m_jump->setEnabled(m_scan &&
                       (m_samples.reference ? m_scan->summary.nonzero
                                            : m_scan->summary.nans + m_scan->summary.infinities) > 0);
    if (!m_samples.array) {
        m_summary->clear();
        return m_pages->setCurrentWidget(m_empty);
    }

    std::string summary =
        m_scan ? lab::describeSummary(m_scan->summary,
                                      m_samples.reference ? data::Scalar::Float : m_buffer.type.scalar)
               : "reading…";
    if (m_scan && m_samples.reference)
        summary = m_scan->summary.nonzero == 0
                      ? "no difference beyond the tolerance"
                      : counted(m_scan->summary.nonzero, "difference") + ", " + summary;
    m_summary->setText(qt(m_buffer.name + ", " + m_samples.array->describe() + ": " + summary));
    if (mode == Mode::Plot) {
        m_plot->setZoomBounds(Interval{0, static_cast<double>(m_samples.size())});
        plotRange(0, static_cast<double>(m_samples.size()));
    } else if (mode == Mode::Histogram) {
        plotHistogram();
    }
    m_pages->setCurrentWidget(inGrid                    ? m_grid
                              : mode == Mode::Plot      ? m_plot
                              : mode == Mode::Histogram ? static_cast<QWidget*>(m_histogram)
                                                        : m_picture);
}

/// Where a column covers many values, the line runs through their extremes, so no spike is lost.
void BufferViewer::plotRange(double from, double to) {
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

void BufferViewer::plotHistogram() {
    if (!m_scan || m_scan->histogram.empty())
        return m_histogram->setCurves({});
    const Binning binning = binningOf(m_buffer.type.scalar, m_scan->summary.extremes);
    Curve bars{.ink = theme::accent, .style = Curve::Style::Bars, .x = {binning.range.low}};
    for (const std::uint64_t count : m_scan->histogram) {
        bars.y << count;
        bars.x << std::lerp(binning.range.low, binning.range.high,
                            static_cast<double>(bars.y.size()) / binning.bins);
    }
    m_histogram->setCurves({bars});
}

void BufferViewer::jump() {
    m_mode->setCurrentIndex(static_cast<int>(Mode::Table));
    const std::size_t from = m_grid->current() ? *m_grid->current() + 1 : 0;
    if (const auto found =
            data::findNext(m_samples, m_scan->summary, from,
                           m_samples.reference ? data::Sought::Nonzero : data::Sought::NotFinite))
        m_grid->goTo(*found);
}

} // namespace clscope::ui
