#include "ui/share/notes_pane.h"

#include "core/report/attachments.h"
#include "ui/state/page.h"
#include "ui/state/run_group.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/state/topics.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/notes.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QTimer>
#include <QToolButton>
#include <QTreeWidget>

namespace clscope::ui {

NotesPane::NotesPane(Workspace& workspace)
    : View(workspace), m_list(new QTreeWidget), m_edit(new QAction("Edit…", this)),
      m_remove(new QAction("Remove", this)) {
    auto* advice = new Caption("Notes and bookmarks are saved with the session, for you or a colleague.",
                               Caption::Style::Muted);
    advice->setAlignment(Qt::AlignCenter);
    m_advice = advice;
    m_list->setAccessibleName("Notes and bookmarks");
    m_list->setColumnCount(2);
    m_list->setHeaderHidden(true);

    m_list->setWordWrap(true);
    m_list->setIndentation(8);
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_list->addActions({m_edit, m_remove});
    m_remove->setShortcut(QKeySequence::Delete);
    m_remove->setShortcutContext(Qt::WidgetShortcut);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_advice);
    layout->addWidget(m_list);

    connect(m_list, &QTreeWidget::itemClicked, this, &NotesPane::goToCurrent);
    connect(m_list, &QTreeWidget::itemActivated, this, &NotesPane::goToCurrent);
    connect(m_list->header(), &QHeaderView::sectionResized, m_list, &QTreeWidget::doItemsLayout,
            Qt::QueuedConnection);
    connect(m_edit, &QAction::triggered, this, &NotesPane::editCurrent);
    connect(m_remove, &QAction::triggered, this, &NotesPane::removeCurrent);
    const auto enable = [this] {
        for (QAction* action : {m_edit, m_remove})
            action->setEnabled(m_list->currentItem() != nullptr);
    };
    connect(m_list, &QTreeWidget::currentItemChanged, m_edit, enable);
    enable();
}

QWidget* NotesPane::makeHeading() {
    auto* heading = new QWidget;
    auto* layout = new QHBoxLayout(heading);
    layout->setContentsMargins({});
    layout->addStretch();
    layout->addWidget(flatButton("Add a note…", "On what is selected, or else on the session",
                                 [this] { askForNote(workspace(), navigation().selection()); }));
    layout->addWidget(flatButton("Add a bookmark…", "Of the selection, the cursor and the time range",
                                 [this] { askForBookmark(workspace()); }));
    for (QAction* action : {m_edit, m_remove}) {
        auto* button = new QToolButton;
        button->setAutoRaise(true);
        button->setDefaultAction(action);
        layout->addWidget(button);
    }
    return heading;
}

void NotesPane::refresh(Changes changes) {
    if (!(changes & Change::Notes))
        return;
    const int row = m_list->indexOfTopLevelItem(m_list->currentItem());
    m_list->clear();
    m_entries.clear();
    const std::vector<OpenSession*>& runs = workspace().runs().runs;
    for (OpenSession* run : runs) {
        const QString inRun = runs.size() > 1 ? " · " + titleOfRun(run->model().recording) : "";
        const auto add = [&](const Entry& entry, const std::string& text, const std::string& place) {
            auto* item = new QTreeWidgetItem(m_list, {qt(text), asSentence(place) + inRun});
            item->setIcon(0, icon(entry.isBookmark ? "bookmark" : "notes", theme::muted()));
            m_entries.push_back(entry);
        };
        for (std::size_t index = 0; const model::UserNote& note : run->attachments().notes)
            add({run, false, index++}, note.text, "on " + report::describeTopic(run->model(), note.topic));
        for (std::size_t index = 0; const model::Bookmark& bookmark : run->attachments().bookmarks)
            add({run, true, index++}, bookmark.name,
                "to " + report::describeBookmark(run->model(), bookmark));
    }
    m_list->setCurrentItem(m_list->topLevelItem(row));
    m_list->setVisible(!m_entries.empty());
    m_advice->setVisible(m_entries.empty());
}

std::optional<NotesPane::Entry> NotesPane::currentEntry() const {
    const int row = m_list->indexOfTopLevelItem(m_list->currentItem());
    return row >= 0 && m_entries[row].run ? std::optional(m_entries[row]) : std::nullopt;
}

void NotesPane::goToCurrent() {
    const std::optional<Entry> entry = currentEntry();
    if (!entry)
        return;
    const model::Attachments& all = entry->run->attachments();
    const model::Bookmark place = entry->isBookmark ? all.bookmarks[entry->index]
                                                    : model::Bookmark{.topic = all.notes[entry->index].topic};
    // Showing another run fills the list anew, which must not happen inside one of its own signals.
    QTimer::singleShot(0, entry->run, [this, run = entry->run, isBookmark = entry->isBookmark, place] {
        navigation().inOneStep([&] {
            const Selection selection = selectionOf(*run, place.topic);
            navigation().showRun(*run);
            navigation().select(selection);
            if (isBookmark) {
                navigation().setRange(place.range ? model::TimeRange{place.range->first, place.range->second}
                                                  : model::TimeRange());
                navigation().setCursor(place.time);
            }
            const std::optional<Page> page =
                std::holds_alternative<FindingId>(selection)            ? Page::Findings
                : std::holds_alternative<model::KernelId>(selection)    ? Page::Kernels
                : std::holds_alternative<model::ObjectId>(selection)    ? Page::Objects
                : selection != Selection() || place.time || place.range ? std::optional(Page::Timeline)
                                                                        : std::nullopt;
            if (page)
                navigation().showPage(*page, Navigation::Run::This);
        });
    });
}

void NotesPane::editCurrent() {
    if (const std::optional<Entry> entry = currentEntry())
        (entry->isBookmark ? renameBookmark : editNote)(*entry->run, entry->index);
}

void NotesPane::removeCurrent() {
    const std::optional<Entry> entry = currentEntry();
    if (!entry)
        return;
    const auto without = [&](auto items) {
        items.erase(items.begin() + static_cast<std::ptrdiff_t>(entry->index));
        return items;
    };
    if (entry->isBookmark)
        entry->run->setBookmarks(without(entry->run->attachments().bookmarks));
    else
        entry->run->setNotes(without(entry->run->attachments().notes));
}

} // namespace clscope::ui
