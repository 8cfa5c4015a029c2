#include "ui/views/kernels/kernel_source.h"

#include "core/base/words.h"
#include "core/model/describe.h"
#include "core/model/details.h"
#include "core/model/kernel_lines.h"
#include "core/query/counterparts.h"
#include "core/query/occupancy.h"
#include "ui/source/generated_code_view.h"
#include "ui/source/heat_margin.h"
#include "ui/state/run_group.h"
#include "ui/state/text.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"
#include "ui/widgets/run_again.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QSplitter>

namespace clscope::ui {
namespace {

/// The included file that a line is in. Empty for the program's own source.
std::string fileOf(const twin::Line& line) {
    return line.inProgram != 0 ? "" : line.file;
}

/// What the session has of a file: only the lines that can run, each in its place.
QString linesOfFile(const twin::Profile& profile, const std::string& file,
                    const HeatMargin::LineFinder& find) {
    constexpr int longestFile = 1 << 20;
    QStringList lines;
    for (const twin::LineCounts& counts : profile.lines) {
        if (const int number = find(counts.line);
            number > 0 && number < longestFile && fileOf(counts.line) == file) {
            lines.resize(std::max<qsizetype>(lines.size(), number));
            lines[number - 1] = qt(counts.line.text);
        }
    }
    return lines.join('\n');
}

/// Among those that have a place.
const twin::LineCounts* slowestLine(const twin::Profile& profile, const HeatMargin::LineFinder& find) {
    const twin::LineCounts* slowest = nullptr;
    double most = 0;
    for (std::size_t index = 0; const query::LineTotals& totals : query::totalsByLine(profile))
        if (const twin::LineCounts& line = profile.lines[index++];
            find(line.line) != 0 && totals.timeShare > most) {
            most = totals.timeShare;
            slowest = &line;
        }
    return slowest;
}

const std::string* sourceOf(const model::Model& model, model::ObjectId kernel) {
    return kernel ? programOf(model, model[kernel].parent).source : nullptr;
}

std::vector<api::Diagnostic> notesOn(const std::vector<findings::Finding>& found) {
    std::vector<api::Diagnostic> notes;
    for (const findings::Finding& finding : found)
        // The heat has its own words for what a profile finds.
        if (finding.kernelSite && findings::ruleTable[static_cast<std::size_t>(finding.rule)].needs !=
                                      findings::Needs::ProfileKernels)
            notes.push_back({.line = static_cast<int>(finding.kernelSite->line.inProgram),
                             .severity = static_cast<api::Diagnostic::Severity>(finding.severity),
                             .message = finding.message});
    return notes;
}

} // namespace

KernelSource::KernelSource(Workspace& workspace)
    : m_workspace(workspace), m_verdict(new Caption({}, Caption::Style::Heading)),
      m_details(new Caption({}, Caption::Style::Muted)), m_sizes(new QComboBox), m_files(new QComboBox),
      m_code(new CodeEditor), m_heat(new HeatMargin(*m_code)),
      m_showsGenerated(new QCheckBox("Generated code")), m_generated(new GeneratedCodeView) {
    m_verdict->setAccessibleName("Bound");
    m_details->setWordWrap(true);
    m_sizes->setAccessibleName("Size");
    m_files->setAccessibleName("File");
    for (QComboBox* box : {m_sizes, m_files})
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_code->setAccessibleName("Kernel source");
    m_code->setReadOnly(true);
    layOut();
    connect(m_sizes, &QComboBox::activated, this, [this] {
        showVerdict();
        listFiles();
        showSource();
    });
    connect(m_files, &QComboBox::activated, this, &KernelSource::showSource);
    connect(m_showsGenerated, &QCheckBox::toggled, this, &KernelSource::showSource);
    connect(m_code, &QsciScintilla::cursorPositionChanged, this, &KernelSource::showGenerated);
}

void KernelSource::layOut() {
    auto* title = new QHBoxLayout;
    title->addWidget(m_verdict, 1);
    for (QWidget* control : std::initializer_list<QWidget*>{m_showsGenerated, m_sizes, m_files})
        title->addWidget(control);
    auto* words = new QWidget;
    auto* column = new QVBoxLayout(words);
    column->setContentsMargins(10, 7, 8, 7);
    column->setSpacing(2);
    column->addLayout(title);
    column->addWidget(m_details);
    auto* source = new QWidget;
    stack(*source, {m_heat, m_code}, m_code);
    auto* codes = new QSplitter;
    codes->addWidget(source);
    codes->addWidget(m_generated);
    codes->setSizes({6'000, 4'000});
    stack(*this,
          {words, codes,
           new RunAgainPanel(m_workspace, RunMode::Profiled,
                             "A profile shows each line's share of the time, and what bounds the kernel.",
                             RunAgainPanel::Shape::Strip)},
          codes);
}

void KernelSource::clear() {
    showKernel({}, {}, {});
}

const query::KernelProfile* KernelSource::profile() const {
    return m_profiles.run && !m_profiles.all.empty() ? &m_profiles.all[m_sizes->currentIndex()] : nullptr;
}

/// A run that got its program from a cache of binaries has no source, but one that looks inside kernels does.
KernelSource::KernelInRun KernelSource::kernelWithSource() const {
    if (profile())
        return {m_profiles.run, m_profiles.model()[m_profiles.model()[profile()->first].launch].kernelObject};
    const model::Model& shown = m_workspace.model();
    if (m_launch && !sourceOf(shown, m_kernel))
        for (OpenSession* run : m_workspace.runs().runs)
            if (const model::CallId call = query::counterpartOf(shown, shown[m_launch].call, run->model());
                call && sourceOf(run->model(), run->model()[call].subject))
                return {run, run->model()[call].subject};
    return {&m_workspace.session(), m_kernel};
}

void KernelSource::showKernel(model::CommandId launch, const Profiles& profiles,
                              const std::vector<findings::Finding>& found) {
    const model::Model& model = m_workspace.model();
    const model::ObjectId kernel = launch ? model[model[launch].launch].kernelObject : model::ObjectId();
    Profiles own{profiles.run, profiles.of(kernelOf(model, kernel).name)};
    std::vector<api::Diagnostic> notes = notesOn(found);
    // A growing session must not disturb the reader.
    const bool isSame =
        kernel == m_kernel && own.run == m_profiles.run &&
        std::ranges::equal(notes, m_notes, {}, &api::Diagnostic::line, &api::Diagnostic::line) &&
        std::ranges::equal(own.all, m_profiles.all, {}, &query::KernelProfile::counted,
                           &query::KernelProfile::counted);
    m_launch = launch;
    m_kernel = kernel;
    m_profiles = std::move(own);
    m_notes = std::move(notes);
    if (!isSame) {
        m_sizes->clear();
        for (const query::KernelProfile& one : m_profiles.all)
            m_sizes->addItem(qt(describeSize(m_profiles.model(), one)));
        listFiles();
        showSource();
    }
    showVerdict();
}

void KernelSource::showVerdict() {
    const model::Model& shown = m_workspace.model();
    const std::string& name = kernelOf(shown, m_kernel).name;
    m_sizes->setVisible(m_sizes->count() > 1);
    m_files->setVisible(m_files->count() > 1);
    m_showsGenerated->setVisible(profile() &&
                                 !profile()->countsIn(m_profiles.model()).generated.code.empty());
    m_details->setVisible(m_kernel && m_profiles.run);
    if (!profile()) {
        const auto [run, kernel] = kernelWithSource();
        m_verdict->setText(
            qt(!kernel ? name
               : sourceOf(run->model(), kernel)
                   ? name + " in " + nameOf(run->model(), run->model()[kernel].parent)
                   : name + " has no source: it was made from a binary, from IL or by linking"));
        return m_details->setText(
            "No launch of this kernel was profiled. The Summary says why, if it was left out.");
    }
    const twin::Profile& counts = profile()->countsIn(m_profiles.model());
    const std::optional<query::Bound> bound = query::boundOf(counts, profile()->time);
    const bool isKnown = bound && bound->limit != query::Limit::Unknown;
    const std::string hotLine = bound ? bound->hotLine : "";
    m_verdict->setText(qt(isKnown           ? name + " is " + bound->verdict
                          : hotLine.empty() ? name
                                            : name + ": " + hotLine));
    std::vector<std::string> details{bound && !isKnown ? "It is " + bound->verdict + '.' : "",
                                     bound ? bound->evidence : "",
                                     isKnown && !hotLine.empty() ? hotLine + '.' : "",
                                     query::describeWork(counts),
                                     describeTime(m_profiles.model(), *profile()),
                                     &m_profiles.model() != &m_workspace.model() && profile()->time > 0
                                         ? "That was in the profiled run."
                                         : "",
                                     query::describeResources(counts),
                                     query::describeLineTimes(counts)};
    std::erase(details, "");
    m_details->setText(qt(joined(details, " ")));
}

void KernelSource::listFiles() {
    m_files->clear();
    if (!profile())
        return;
    const twin::Profile& counts = profile()->countsIn(m_profiles.model());
    for (const twin::LineCounts& line : counts.lines)
        if (const QString file = qt(fileOf(line.line)); m_files->findData(file) < 0)
            m_files->addItem(file.isEmpty() ? "The program's source" : QFileInfo(file).fileName(), file);
    if (const twin::LineCounts* line = slowestLine(counts, [](const twin::Line&) { return 1; }))
        m_files->setCurrentIndex(m_files->findData(qt(fileOf(line->line))));
    m_generated->showCode(counts);
}

/// Where a line is in the file that is shown, or zero.
int KernelSource::placeOf(const twin::Line& line) const {
    return static_cast<int>(qt(fileOf(line)) != m_files->currentData().toString() ? 0
                            : line.inProgram != 0                                 ? line.inProgram
                                                                                  : line.number);
}

/// The generated code follows the cursor in the source.
void KernelSource::showGenerated() {
    if (!profile())
        return;
    int row = 0, column = 0;
    m_code->getCursorPosition(&row, &column);
    const std::vector<twin::LineCounts>& lines = profile()->countsIn(m_profiles.model()).lines;
    const auto line =
        std::ranges::find(lines, row + 1, [this](const auto& one) { return placeOf(one.line); });
    m_generated->showPieceOf(static_cast<std::uint32_t>(line - lines.begin()));
}

void KernelSource::showEvent(QShowEvent* /*event*/) {
    if (m_isStale)
        showSource();
}

void KernelSource::resizeEvent(QResizeEvent* /*event*/) {
    showSource();
}

void KernelSource::showSource() {
    m_isStale = !isVisible();
    if (m_isStale)
        return;
    const auto [run, kernel] = kernelWithSource();
    const model::Model& model = run->model();
    const std::string file = m_files->currentData().toString().toStdString();
    const std::string* source = file.empty() ? sourceOf(model, kernel) : nullptr;
    const twin::Profile* counts = profile() ? &profile()->countsIn(model) : nullptr;
    const HeatMargin::LineFinder find = [this](const twin::Line& line) { return placeOf(line); };
    const bool withGenerated = counts && m_showsGenerated->isChecked() && !counts->generated.code.empty();
    m_generated->setVisible(withGenerated);
    m_heat->clear();
    if (source)
        m_code->showKernelSource(*run, model[kernel].parent);
    else
        m_code->setText(counts ? linesOfFile(*counts, file, find) : QString());
    const std::vector<api::Diagnostic> notes = source ? m_notes : std::vector<api::Diagnostic>();
    if (counts)
        m_heat->showProfile(*counts, find, width() / (withGenerated ? 6 : 3), notes);
    else
        m_code->setDiagnostics(notes);

    const twin::LineCounts* hot = counts ? slowestLine(*counts, find) : nullptr;
    const int chief = hot ? find(hot->line) : notes.empty() ? 0 : notes.front().line;
    // The editor has its height only once the words above it have been laid out.
    QMetaObject::invokeMethod(
        this,
        [this, chief, first = source ? firstLineOf(model, kernel) : 1] {
            m_code->showLine(std::max(first, 1), 0.1);
            m_code->markLine(0);
            if (chief > 0)
                m_code->revealLine(chief, 0.4);
            showGenerated();
        },
        Qt::QueuedConnection);
}

} // namespace clscope::ui
