#pragma once

#include "core/lab/results.h"

#include <QThreadPool>
#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QStackedWidget;

namespace clscope::ui {

class Chart;
class ValueGrid;
class ValuePicture;

/// One buffer's contents, or their difference from the previous run's or the expected ones.
class BufferViewer : public QWidget {
public:
    enum class Mode : std::uint8_t { Table, Hex, Plot, Histogram, HeatMap, Image };
    enum class Against : std::uint8_t { Nothing, Previous, Expected };

    explicit BufferViewer(QWidget* parent = nullptr);
    ~BufferViewer() override;

    /// Null shows `whyEmpty`.
    void showBuffer(const lab::BufferStatus* buffer, const QString& whyEmpty);
    const lab::BufferStatus& buffer() const { return m_buffer; }
    /// Whether the background passes over what is shown are done.
    bool isReady() const { return m_scan && !m_scan->histogram.empty(); }

private:
    /// What takes a pass over all values, and so comes from another thread.
    struct Scan {
        data::Summary summary;
        std::vector<std::uint64_t> histogram; ///< Follows in a second pass.
    };

    void chooseSamples();
    void startScan();
    void present();
    void plotRange(double from, double to);
    void plotHistogram();
    void jump();

    lab::BufferStatus m_buffer;
    QString m_whyEmpty;
    data::Samples m_samples;
    std::shared_ptr<const Scan> m_scan;
    std::stop_source m_stopScan;
    QComboBox* m_mode;
    QComboBox* m_against;
    QPushButton* m_jump;
    QLabel* m_summary;
    QLabel* m_empty;
    ValueGrid* m_grid;
    Chart* m_plot;
    Chart* m_histogram;
    ValuePicture* m_picture;
    QStackedWidget* m_pages;
    QThreadPool m_scanner;
};

} // namespace clscope::ui
