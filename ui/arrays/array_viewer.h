#pragma once

#include "core/data/statistics.h"
#include "core/data/struct_type.h"

#include <QThreadPool>
#include <QWidget>

#include <functional>
#include <map>
#include <optional>

class QAction;
class QComboBox;
class QLineEdit;
class QStackedWidget;
class QToolButton;

namespace clscope::ui {

class Caption;
class Chart;
class ColourRange;
class ElementSearch;
class PixelChoice;
class ValueGrid;
class ValuePicture;

struct ChosenElements;

/// The bytes of a cell or a pixel, in the whole array.
struct ChosenBytes {
    std::uint64_t offset = 0;
    std::uint64_t count = 0;
};

struct ViewedArray {
    /// What the array can be shown as a difference from.
    struct Reference {
        QString name; ///< "expected"
        data::SharedArray array;
        data::Tolerance tolerance;
        QString whyMissing;
    };

    QString name;
    data::SharedArray array;
    data::StructType layout; ///< Has no fields unless the array holds structs.
    std::vector<Reference> references;
    QString whyEmpty;                         ///< Shown in the place of a null array.
    std::function<void(ChosenBytes)> explain; ///< May be unset.
    QString explainText = "Explain this value";
    bool prefersPicture = false;
    QString channelOrder; ///< Of an image, as its format has it: "BGRA".
};

/// An array, or one component or field of its elements, as a table, a plot or a picture.
class ArrayViewer : public QWidget {
public:
    enum class Mode : std::uint8_t { Table, Hex, Plot, Histogram, HeatMap, Image, Elements, Scatter };

    explicit ArrayViewer(QWidget* parent = nullptr);
    ~ArrayViewer() override;

    void showArray(ViewedArray viewed);
    /// Whether the background passes over what is shown are done.
    bool isReady() const;
    /// Puts the cursor in the filter of elements.
    void startFinding();

    /// Told which bytes of an element the user has turned to, or with none that it is all. May be unset.
    std::function<void(std::optional<std::uint64_t> offset)> onField;

private:
    /// What takes a pass over all values, and so comes from another thread.
    struct Scan {
        data::Summary summary;
        std::vector<std::uint64_t> histogram; ///< Follows in a second pass.
    };

    data::SharedArray partOf(const data::SharedArray& whole);
    void offerPixels();
    void chooseSamples();
    void startScan();
    void present();
    void plotRange(double from, double to);
    void plotHistogram();
    void jump();
    Mode mode() const;
    void setMode(Mode mode);

    // array_viewer_elements.cpp
    void connectElements();
    void offerExplanation();
    void tellPart() const;
    std::optional<ChosenBytes> chosenBytes() const;
    void goTo(std::size_t element);
    void searchElements();
    void showElements(std::shared_ptr<const ChosenElements> elements, const QString& problem);
    void choosePlotted();

    ViewedArray m_viewed;
    std::map<data::SharedArray, data::SharedArray> m_parts; ///< The chosen part of each whole array.
    data::Samples m_samples;
    QString m_pictured; ///< Names the kind of array that the choice of pixels is for.
    std::shared_ptr<const Scan> m_scan;
    std::stop_source m_stopScan;
    std::shared_ptr<const ChosenElements> m_elements;
    std::optional<std::size_t> m_soughtElement; ///< To go to once those have come.
    QComboBox* m_mode;
    QComboBox* m_part;
    QComboBox* m_against;
    QToolButton* m_jump;
    QWidget* m_controls;
    Caption* m_summary;
    Caption* m_empty;
    ValueGrid* m_grid;
    Chart* m_plot;
    Chart* m_histogram;
    ValuePicture* m_picture;
    QStackedWidget* m_pages;
    Chart* m_scatter;
    ElementSearch* m_search;
    ColourRange* m_colours;
    PixelChoice* m_pixels;
    QLineEdit* m_goTo;
    QAction* m_explain;
    QToolButton* m_explainButton;
    QThreadPool m_scanner;
};

} // namespace clscope::ui
