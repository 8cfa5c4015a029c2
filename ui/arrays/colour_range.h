#pragma once

#include "core/data/statistics.h"

#include <QWidget>

#include <optional>

class QCheckBox;
class QLineEdit;

namespace clscope::ui {

/// How the user wants values to become colours. An end that is not given follows the values.
struct ColourScale {
    std::optional<double> low;
    std::optional<double> high;
    bool isLogarithmic = false;
};

class ColourRange : public QWidget {
    Q_OBJECT

public:
    explicit ColourRange(QWidget* parent = nullptr);

    ColourScale scale() const;
    void clear();
    /// An empty field shows its end of this.
    void showRangeInUse(data::Extremes range);
    /// It holds until the user says otherwise.
    void suggestLogarithmic(bool logarithmic);

signals:
    void changed();

private:
    QLineEdit* m_low;
    QLineEdit* m_high;
    QCheckBox* m_logarithmic;
    bool m_userChose = false;
};

} // namespace clscope::ui
