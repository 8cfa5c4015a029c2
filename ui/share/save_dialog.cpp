#include "ui/share/save_dialog.h"

#include "core/findings/keys.h"
#include "core/model/marks.h"
#include "core/report/attachments.h"
#include "core/share/host_source.h"
#include "ui/source/source_files.h"
#include "ui/state/run_group.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/panels.h"

#include "core/base/words.h"
#include <QBoxLayout>
#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRadioButton>

namespace clscope::ui {
namespace {

using session::Part;

constexpr std::array<const char*, session::allParts.size()> partTitles{"Names", "Notes", "Bookmarks",
                                                                       "The program's output", "Host source"};

} // namespace

SaveDialog::SaveDialog(Workspace& workspace, const QString& suggestion, Trimming trimming, QWidget* parent)
    : QDialog(parent), m_workspace(workspace), m_runs{&workspace.session()},
      m_path(new QLineEdit(suggestion)),
      m_range(new QRadioButton("Only a time &range: drag one on the timeline first")),
      m_oneFinding(new QRadioButton("Only what one &finding needs: select it first")),
      m_otherRuns(new QCheckBox), m_parts(new QListWidget), m_listing(new QPlainTextEdit),
      m_always(new Caption({}, Caption::Style::Muted)), m_outcome(new Caption({}, Caption::Style::Muted)) {
    setWindowTitle("Save " + workspace.session().title());
    for (OpenSession* run : workspace.runs().runs)
        if (run != m_runs.front() && !run->isLive())
            m_runs.push_back(run);
    for (const OpenSession* run : m_runs)
        m_offered[run] = run->attachments();

    m_path->setAccessibleName("File");
    auto* browse = new QPushButton("&Browse…");
    browse->setAutoDefault(false);
    auto* file = new QHBoxLayout;
    file->addWidget(new QLabel("File"));
    file->addWidget(m_path, 1);
    file->addWidget(browse);
    m_always->setWordWrap(true);
    m_outcome->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    m_save = buttons->button(QDialogButtonBox::Save);
    auto* last = new QHBoxLayout;
    last->addWidget(m_outcome, 1);
    last->addWidget(buttons);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 16, 16, 12);
    layout->setSpacing(10);
    layout->addLayout(file);
    layout->addWidget(makeExtents(trimming));
    layout->addWidget(new Caption("What else goes in", Caption::Style::Heading));
    layout->addLayout(makeParts(), 1);
    layout->addWidget(m_always);
    layout->addLayout(last);
    resize(820, 520);

    connect(browse, &QPushButton::clicked, this, &SaveDialog::browse);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_path, &QLineEdit::textChanged, this, &SaveDialog::showTargets);
    for (const QAbstractButton* choice :
         std::initializer_list<QAbstractButton*>{m_range, m_oneFinding, m_otherRuns})
        connect(choice, &QAbstractButton::toggled, this, &SaveDialog::showParts);
    gatherSource();
    showParts();
}

QWidget* SaveDialog::makeExtents(Trimming trimming) {
    const model::Model& model = m_workspace.model();
    const Navigation::Place& place = m_workspace.navigation().place();
    const auto* selected = std::get_if<FindingId>(&place.selection);
    if (const findings::Finding* finding = selected ? m_workspace.session().finding(*selected) : nullptr) {
        m_finding = *finding;
        m_oneFinding->setText("Only what this &finding needs: " +
                              qt(report::describeTopic(model, keyOf(*finding))).replace('&', "&&"));
    }
    if (place.range != model::TimeRange())
        m_range->setText(
            "Only this time &range: " +
            qt(report::describeBookmark(model, {.range = {{std::max<Nanoseconds>(place.range.from, 0),
                                                           std::min(place.range.to, model.end)}}})));
    m_range->setEnabled(place.range != model::TimeRange());
    m_oneFinding->setEnabled(m_finding.has_value());
    auto* whole = new QRadioButton("The &whole run");
    whole->setChecked(true);

    QStringList others;
    for (const OpenSession* run : m_runs | std::views::drop(1))
        others << titleOfRun(run->model().recording);
    m_otherRuns->setText("The &other runs too, each in a file of its own: " +
                         others.join(", ").replace('&', "&&"));
    m_otherRuns->setAccessibleName("The other runs too");
    m_otherRuns->setChecked(!others.isEmpty());

    auto* extents = new QWidget;
    auto* column = new QVBoxLayout(extents);
    column->setContentsMargins({});
    for (QWidget* choice : {whole, m_range, m_oneFinding}) {
        column->addWidget(choice);
        choice->setVisible(trimming == Trimming::Offered);
    }
    column->addWidget(m_otherRuns);
    m_otherRuns->setVisible(!others.isEmpty());
    return extents;
}

QLayout* SaveDialog::makeParts() {
    m_parts->setAccessibleName("Parts");
    m_parts->setFixedWidth(250);
    m_parts->setSpacing(2);
    m_parts->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_listing->setAccessibleName("What the part holds");
    m_listing->setReadOnly(true);
    m_listing->setFont(theme::monospace());
    m_listing->setLineWrapMode(QPlainTextEdit::NoWrap);
    // The output and the source may hold secrets, so they go in only when asked for or when a file has them
    // already.
    for (const Part part : session::allParts) {
        const bool isStored =
            std::ranges::any_of(m_runs, [part](const OpenSession* run) { return run->hasStored(part); });
        (new QListWidgetItem(m_parts))
            ->setCheckState(part < Part::Output || isStored ? Qt::Checked : Qt::Unchecked);
    }
    m_parts->setCurrentRow(static_cast<int>(Part::Notes));
    connect(m_parts, &QListWidget::currentRowChanged, this, &SaveDialog::showListing);
    connect(m_parts, &QListWidget::itemChanged, this, &SaveDialog::showTargets);
    auto* row = new QHBoxLayout;
    row->addWidget(m_parts);
    row->addWidget(m_listing, 1);
    return row;
}

void SaveDialog::gatherSource() {
    for (OpenSession* run : m_runs)
        m_gathering.emplace_back(std::make_unique<BackgroundTask>(*run))
            ->start(
                [folders = sourceFolders()](const model::Model& model, const std::stop_token&) {
                    return share::gatherHostSource(model, [&](const model::Frame& frame) {
                        return findSource(model, frame, folders).toStdString();
                    });
                },
                [this, run](share::HostSource source) {
                    m_offered[run].source = std::move(source.files);
                    if (run == m_runs.front())
                        m_omissions = std::move(source.omissions);
                    showParts();
                });
}

void SaveDialog::showParts() {
    m_otherRuns->setEnabled(std::holds_alternative<std::monostate>(extent()));
    const std::vector<std::pair<OpenSession*, QString>> saved = targets();
    for (int row = 0; const Part part : session::allParts) {
        QStringList amounts;
        for (const auto& [run, path] : saved)
            if (const model::Attachments& offered = m_offered[run]; hasPart(offered, part))
                amounts << qt(part == Part::Output ? formatBytes(offered.output.bytes())
                                                   : report::amountOf(offered, part));
        const QString amount =
            amounts.size() > 1 ? QString("of %1 runs").arg(amounts.size()) : amounts.value(0, "none");
        m_parts->item(row)->setText(QString("%1\n%2").arg(partTitles[row], amount));
        ++row;
    }
    m_always->setText(qt(report::describeWhatIsAlwaysHeld(std::ranges::any_of(
        saved, [](const auto& target) { return report::holdsContents(target.first->model()); }))));
    showListing();
    showTargets();
}

void SaveDialog::showListing() {
    const Part part = session::allParts[std::max(m_parts->currentRow(), 0)];
    std::string text;
    if (part == Part::Source)
        for (const std::string& omission : m_omissions)
            text += "Left out: " + omission + ".\n";
    for (const auto& [run, path] : targets())
        if (const std::string listing = report::listingOf(run->model(), m_offered[run], part);
            !listing.empty() && text.find(listing) == std::string::npos)
            text += (text.empty() ? "" : "\n") + listing;
    m_listing->setPlainText(qt(printable(text)));
    m_listing->setPlaceholderText("The session has none.");
}

void SaveDialog::showTargets() {
    QStringList replaced;
    bool replacesAnother = false;
    for (const auto& [run, path] : targets())
        if (const QFileInfo old(path); old.exists()) {
            replaced << old.fileName();
            replacesAnother |= old != QFileInfo(run->file());
        }
    const QFileInfo file(targets().front().second);
    const bool isNamed = !m_path->text().trimmed().isEmpty() && !QFileInfo(m_path->text().trimmed()).isDir();
    const bool waits = isChosen(Part::Source) && std::ranges::any_of(m_gathering, &BackgroundTask::isActive);
    m_outcome->setText(!isNamed               ? "Give the file a name."
                       : !file.dir().exists() ? "There is no folder " + file.path() + '.'
                       : replaced.isEmpty()   ? QString()
                                              : "This replaces " + replaced.join(", ") + '.');
    m_save->setText(replaced.isEmpty() ? "&Save" : "Re&place");
    m_save->setEnabled(isNamed && file.dir().exists() && !waits);
    // Enter does not replace another session's file.
    m_save->setDefault(!replacesAnother);
    m_save->setAutoDefault(m_save->isDefault());
}

void SaveDialog::browse() {
    const QString path = QFileDialog::getSaveFileName(this, windowTitle(), m_path->text(), "*.clscope",
                                                      nullptr, QFileDialog::DontConfirmOverwrite);
    if (!path.isEmpty())
        m_path->setText(path);
}

share::Extent SaveDialog::extent() const {
    if (m_oneFinding->isChecked())
        return m_finding.value();
    return m_range->isChecked() ? share::Extent(m_workspace.navigation().range()) : share::Extent();
}

std::vector<std::pair<OpenSession*, QString>> SaveDialog::targets() const {
    QString path = QFileInfo(m_path->text().trimmed()).absoluteFilePath();
    if (!path.endsWith(".clscope", Qt::CaseInsensitive))
        path += ".clscope";
    if (!m_otherRuns->isChecked() || !m_otherRuns->isEnabled())
        return {{m_runs.front(), path}};
    // Whichever run is shown, the same one gets the name, so that saving again writes the same files.
    OpenSession* plainest = m_workspace.runs().plainestRun();
    std::vector<std::pair<OpenSession*, QString>> all{{plainest->isLive() ? m_runs.front() : plainest, path}};
    for (OpenSession* run : m_runs)
        if (run != all.front().first)
            all.emplace_back(run, siblingOf(path, run->model().recording));
    return all;
}

bool SaveDialog::isChosen(Part part) const {
    return m_parts->item(static_cast<int>(part))->checkState() == Qt::Checked;
}

std::vector<SaveJob> SaveDialog::jobs() const {
    std::vector<SaveJob> all;
    for (const auto& [run, path] : targets()) {
        all.push_back({run, {run->file().toStdString(), path.toStdString(), extent(), m_offered.at(run)}});
        for (const Part part : session::allParts)
            if (!isChosen(part))
                removePart(all.back().request.attachments, part);
    }
    return all;
}

} // namespace clscope::ui
