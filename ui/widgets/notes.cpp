#include "ui/widgets/notes.h"

#include "core/report/attachments.h"
#include "ui/state/text.h"
#include "ui/state/topics.h"

#include <QApplication>
#include <QInputDialog>
#include <QPlainTextEdit>
#include <QPointer>

namespace clscope::ui {
namespace {

/// Nothing when the user cancels or leaves it empty.
std::optional<std::string> askForText(const QString& title, const std::string& label, const std::string& text,
                                      QInputDialog::InputDialogOptions options = {}) {
    QInputDialog dialog(QApplication::activeWindow());
    dialog.setWindowTitle(title);
    dialog.setOptions(options);
    dialog.setLabelText(plainTooltip(qt(label)));
    dialog.setTextValue(qt(text));
    if (auto* editor = dialog.findChild<QPlainTextEdit*>()) {
        editor->setLineWrapMode(QPlainTextEdit::WidgetWidth);
        editor->setTabChangesFocus(true);
    }
    dialog.resize(460, dialog.sizeHint().height());
    if (dialog.exec() != QDialog::Accepted || dialog.textValue().trimmed().isEmpty())
        return {};
    return dialog.textValue().trimmed().toStdString();
}

void askAndStore(OpenSession& session, std::vector<model::UserNote> notes, std::size_t index) {
    const QPointer alive(&session);
    const auto text =
        askForText("Note", "A note on " + report::describeTopic(session.model(), notes[index].topic),
                   notes[index].text, QInputDialog::UsePlainTextEditForTextInput);
    if (!text || !alive)
        return;
    notes[index].text = *text;
    session.setNotes(std::move(notes));
}

void askAndStore(OpenSession& session, std::vector<model::Bookmark> bookmarks, std::size_t index) {
    const QPointer alive(&session);
    const auto name =
        askForText("Bookmark", "A name for " + report::describeBookmark(session.model(), bookmarks[index]),
                   bookmarks[index].name);
    if (!name || !alive)
        return;
    bookmarks[index].name = *name;
    session.setBookmarks(std::move(bookmarks));
}

} // namespace

void askForNote(Workspace& workspace, const Selection& subject) {
    OpenSession& session = workspace.session();
    std::vector<model::UserNote> notes = session.attachments().notes;
    notes.push_back({topicOf(session, subject)});
    askAndStore(session, notes, notes.size() - 1);
}

void askForBookmark(Workspace& workspace) {
    OpenSession& session = workspace.session();
    const Navigation::Place& place = workspace.navigation().place();
    std::vector<model::Bookmark> bookmarks = session.attachments().bookmarks;
    model::Bookmark bookmark{.name = "Bookmark " + std::to_string(bookmarks.size() + 1),
                             .topic = topicOf(session, place.selection),
                             .time = place.cursor};
    if (place.range != model::TimeRange())
        bookmark.range = {std::max<Nanoseconds>(place.range.from, 0),
                          std::min(place.range.to, session.model().end)};
    bookmarks.push_back(std::move(bookmark));
    askAndStore(session, bookmarks, bookmarks.size() - 1);
}

void editNote(OpenSession& session, std::size_t index) {
    askAndStore(session, session.attachments().notes, index);
}

void renameBookmark(OpenSession& session, std::size_t index) {
    askAndStore(session, session.attachments().bookmarks, index);
}

} // namespace clscope::ui
