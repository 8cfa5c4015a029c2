#include "ui/window/filter_bar.h"

#include "core/model/describe.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panels.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLineEdit>
#include <QPainter>

namespace clscope::ui {

namespace {

class Chip : public QAbstractButton {
public:
    Chip() { setAttribute(Qt::WA_Hover); }

    QSize sizeHint() const override {
        return {std::min(fontMetrics().horizontalAdvance(m_label), 260) + 34, fontMetrics().height() + 8};
    }
    QSize minimumSizeHint() const override { return {64, sizeHint().height()}; }

    void showLabel(const QString& label) {
        m_label = label;
        setVisible(!label.isEmpty());
        setToolTip(plainTooltip(accessibleName() + ": " + label + "\nClick to remove."));
        updateGeometry();
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setOpacity(isEnabled() ? 1 : 0.5);
        paintSheet(painter, rect(), theme::selection(),
                   underMouse() && isEnabled() ? theme::accent() : QColor());
        const QRect area = rect().adjusted(9, 0, -22, 0);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(area, Qt::AlignVCenter,
                         fontMetrics().elidedText(m_label, Qt::ElideRight, area.width()));
        ui::icon("close").paint(&painter, width() - 19, height() / 2 - 7, 14, 14);
    }

private:
    QString m_label;
};

QString rangeLabel(const model::Model& model, model::TimeRange range) {
    if (range == model::TimeRange())
        return {};
    return qt(formatDuration(std::min(range.to, model.end) - range.from) + " from " +
              formatDuration(range.from));
}

QString kernelLabel(const query::Filter& filter) {
    const auto& times = filter.deviceTime;
    return qt(filter.kernel +
              (times ? ", " + formatDuration(times->from) + " to " + formatDuration(times->to) : ""));
}

} // namespace

FilterBar::FilterBar(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_words(new QLineEdit),
      m_failedOnly(new QCheckBox("Failed only")) {
    constexpr int typingPauseMilliseconds = 120;
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    m_words->setAccessibleName("Filter");
    m_words->setPlaceholderText("Filter (Ctrl+F)");
    m_words->setToolTip(
        "Words of a call, kernel, error or site: <b>enqueue main.c</b><br>One object or thread: "
        "<b>buffer 12</b>, <b>thread 2</b><br>Leave out: <b>-SetKernelArg</b>");
    m_words->setClearButtonEnabled(true);
    m_words->addAction(icon("search"), QLineEdit::LeadingPosition);
    m_words->setMinimumWidth(140);
    m_words->setMaximumWidth(280);
    m_typing.setSingleShot(true);
    m_typing.setInterval(typingPauseMilliseconds);
    connect(m_words, &QLineEdit::textEdited, &m_typing, qOverload<>(&QTimer::start));
    connect(&m_typing, &QTimer::timeout, this,
            [this] { edit([this](query::Filter& f) { f.text = m_words->text().toStdString(); }); });
    connect(m_failedOnly, &QCheckBox::clicked, this,
            [this](bool on) { edit([on](query::Filter& f) { f.failedOnly = on; }); });

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 0, 6, 0);
    layout->addWidget(m_words, 100);
    layout->addWidget(m_failedOnly);
    addChip(
        "Time range", [this] { return rangeLabel(m_workspace.model(), m_workspace.navigation().range()); },
        [this] { m_workspace.navigation().setRange({}); });
    addChip(
        "Object",
        [this] {
            const model::ObjectId object = m_workspace.navigation().filter().object;
            return object ? qt(nameOf(m_workspace.model(), object)) : QString();
        },
        [this] { edit([](query::Filter& f) { f.object = {}; }); });
    addChip(
        "Kernel", [this] { return kernelLabel(m_workspace.navigation().filter()); },
        [this] {
            edit([](query::Filter& f) {
                f.kernel.clear();
                f.deviceTime.reset();
            });
        });
    layout->addStretch();

    connect(&workspace, &Workspace::changed, this, [this](Changes changes) {
        if (!(changes & Change::Filtered))
            return;
        if (m_words->text() != qt(m_workspace.navigation().filter().text))
            m_words->setText(qt(m_workspace.navigation().filter().text));
        m_failedOnly->setChecked(m_workspace.navigation().filter().failedOnly);
    });
}

void FilterBar::addChip(const QString& name, const std::function<QString()>& label,
                        const std::function<void()>& remove) {
    auto* chip = new Chip;
    chip->setAccessibleName(name);
    chip->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    chip->hide();
    layout()->addWidget(chip);
    connect(chip, &Chip::clicked, this, remove);
    connect(&m_workspace, &Workspace::changed, chip, [chip, label](Changes changes) {
        if (changes & (Change::Filtered | Change::Range))
            chip->showLabel(label());
    });
}

void FilterBar::edit(const std::function<void(query::Filter&)>& change) {
    query::Filter filter = m_workspace.navigation().filter();
    change(filter);
    m_workspace.navigation().setFilter(filter);
}

void FilterBar::focusWords() {
    m_words->setFocus();
    m_words->selectAll();
}

void FilterBar::clearAll() {
    m_words->clear();
    m_workspace.navigation().inOneStep([this] {
        m_workspace.navigation().setFilter({});
        m_workspace.navigation().setRange({});
    });
}

} // namespace clscope::ui
