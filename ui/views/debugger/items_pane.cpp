#include "ui/views/debugger/items_pane.h"

#include "core/debug/explanation.h"
#include "ui/arrays/array_viewer.h"
#include "ui/state/text.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QListWidget>
#include <QPushButton>

namespace clscope::ui {
namespace {

constexpr std::size_t mostListedWorkItems = 10'000;
constexpr const char* itemsAdvice = "Click a line in the source, and type any OpenCL C expression. It is "
                                    "evaluated before that line runs, in every work-item.";

} // namespace

ItemsPane::ItemsPane(DebugControl& control, std::function<debug::SourceLine()> line)
    : DebugPane(control), m_line(std::move(line)), m_question(new QComboBox),
      m_expression(textField("Expression", "An expression")), m_answer(new Caption),
      m_viewer(new ArrayViewer), m_items(new QListWidget) {
    m_question->setAccessibleName("Question");
    m_question->addItems({"Last value of", "Ever true", "Times run"});
    auto* go = new QPushButton("Show");
    go->setObjectName("Show");
    auto* asking = new QWidget;
    auto* row = new QHBoxLayout(asking);
    row->setContentsMargins(6, 6, 6, 2);
    row->addWidget(m_question);
    row->addWidget(m_expression, 1);
    row->addWidget(go);
    m_answer->setObjectName("itemsAnswer");
    m_answer->setWordWrap(true);
    m_answer->setContentsMargins(8, 2, 8, 0);
    m_items->setAccessibleName("Work-items");
    m_items->setFrameShape(QFrame::NoFrame);
    m_items->setFlow(QListView::LeftToRight);
    m_items->setWrapping(true);
    m_items->setResizeMode(QListView::Adjust);
    m_items->setFixedHeight(4 * (fontMetrics().height() + 4));
    stack(*this, {asking, m_answer, m_viewer, divider(), m_items}, m_viewer);

    connect(go, &QPushButton::clicked, this, &ItemsPane::ask);
    connect(m_expression, &QLineEdit::returnPressed, this, &ItemsPane::ask);
    connect(m_question, &QComboBox::activated, this, [this](int index) {
        m_expression->setEnabled(static_cast<Question>(index) != Question::Path);
        if (!m_expression->isEnabled() || !m_expression->text().isEmpty())
            ask();
    });
    connect(m_items, &QListWidget::itemClicked, this,
            [this](const QListWidgetItem* item) { goTo(item->data(Qt::UserRole).toULongLong()); });
    showNothing(itemsAdvice);
}

void ItemsPane::showScene() {
    if (m_launch && (m_launch != scene().launch || m_source != scene().source))
        showNothing(itemsAdvice);
}

void ItemsPane::showNothing(const QString& why) {
    m_launch.reset();
    m_answer->hide();
    m_items->hide();
    m_viewer->showArray({.whyEmpty = why});
}

void ItemsPane::ask() {
    const QString expression = m_expression->text().trimmed();
    const Question question =
        expression.isEmpty() ? Question::Path : static_cast<Question>(m_question->currentIndex());
    control().ask(
        [=, line = m_line()](Travel& travel) {
            return travel.replay()->watch(
                line, question == Question::Path ? std::nullopt : std::optional(expression.toStdString()),
                question == Question::Value       ? debug::Replay::Values
                : question == Question::Condition ? debug::Replay::Firsts
                                                  : 0);
        },
        [this, question, expression](const debug::Watched& watched) {
            showAnswer(watched, question, expression);
        },
        [this](const QString& why) { showNothing(why); });
}

void ItemsPane::showAnswer(const debug::Watched& watched, Question question, const QString& expression) {
    m_launch = scene().launch;
    m_source = scene().source;
    m_answeredLine = watched.line;
    m_times = question == Question::Condition ? watched.firsts : watched.arrivals;
    const debug::Grid& grid = m_launch->grid;
    const debug::FoundItems found =
        itemsIn(grid, *m_times, question == Question::Value ? 0 : mostListedWorkItems);
    const std::string share = formatCount(found.count) + " of " + counted(grid.items(), "work-item"),
                      place = debug::placeOf(watched.line);
    m_answer->setText(
        qt((question == Question::Condition ? "It is true at " + place + " in " + share + '.'
                                            : share + " came to " + place + '.') +
           (watched.verdict >= debug::Verdict::Rounded ? " This replay differs from the recorded output."
                                                       : "")));
    m_answer->show();

    m_items->clear();
    m_items->setVisible(!found.items.empty());
    m_items->setGridSize(
        {fontMetrics().horizontalAdvance(qt(grid.nameOf(grid.itemAt(grid.items() - 1)))) + 16,
         fontMetrics().height() + 4});
    for (const debug::Triple& item : found.items)
        (new QListWidgetItem(qt(grid.nameOf(item)), m_items))
            ->setData(Qt::UserRole, QVariant::fromValue(grid.numberOf(item)));

    data::SharedArray shown = question == Question::Value ? watched.values : watched.arrivals;
    if (question == Question::Condition) {
        data::Array holds = data::Array::zeros({data::Scalar::UChar}, grid.shape());
        for (std::size_t item = 0; item < holds.bytes.size(); ++item)
            holds.bytes[item] = static_cast<char>(m_times->bytes.compare(4 * item, 4, "\0\0\0\0", 4) != 0);
        shown = std::make_shared<data::Array>(std::move(holds));
    }
    m_viewer->showArray(
        {.name = question == Question::Path ? "times" : expression,
         .array = shown,
         .explain = [this, each = shown->type.bytes()](ChosenBytes bytes) { goTo(bytes.offset / each); },
         .explainText = "Go to this work-item",
         .prefersPicture = true});
}

void ItemsPane::goTo(std::uint64_t number) {
    control().jump([item = m_launch->grid.itemAt(number), line = m_answeredLine,
                    time = static_cast<std::uint64_t>((*m_times)[number])](Travel& travel) {
        const std::optional<debug::Position> arrival =
            time == 0 ? std::nullopt : arrivalAt(*travel.replay(), item, line, time);
        travel.goTo(arrival ? *arrival : positionAt(*travel.replay(), item, UINT32_MAX));
        travel.scene().headline =
            arrival ? "" : "This work-item does not come to that line. This is its last step.";
    });
}

} // namespace clscope::ui
