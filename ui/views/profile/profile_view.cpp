#include "ui/views/profile/profile_view.h"

#include "core/base/words.h"
#include "core/model/details.h"
#include "core/query/matcher.h"
#include "core/query/occupancy.h"
#include "ui/charts/marks.h"
#include "ui/source/generated_code_view.h"
#include "ui/source/heat_margin.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/views/profile/roofline_chart.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/row_table.h"
#include "ui/widgets/wording.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QSplitter>
#include <QStackedLayout>

namespace clscope::ui {
namespace {

enum class ProfileColumn : std::uint8_t { Kernel, Total, Intensity, Rate, Bound };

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

} // namespace

ProfileView::ProfileView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_empty(new Caption({}, Caption::Style::Muted)), m_roofline(new RooflineChart),
      m_verdict(new Caption({}, Caption::Style::Heading)), m_details(new Caption({}, Caption::Style::Muted)),
      m_files(new QComboBox), m_code(new CodeEditor), m_heat(new HeatMargin(*m_code)),
      m_showsGenerated(new QCheckBox("Generated code")), m_generated(new GeneratedCodeView),
      m_task(workspace) {
    using enum TableColumn::Kind;
    m_table = new RowTable(workspace,
                           {{"Kernel", 12, Text, query::SortKey::Name, true},
                            {"Total", 9, Number},
                            {"Flops/byte", 10, Number},
                            {"GFLOP/s", 9, Number},
                            {"Bound by", 19, Text}},
                           [this](std::uint32_t row, int column) { return cellOf(row, column); });
    m_table->setAccessibleName("Profiles");
    m_table->sortBy(static_cast<int>(ProfileColumn::Total), Qt::DescendingOrder);
    m_verdict->setAccessibleName("Bound");
    m_files->setAccessibleName("File");
    m_code->setAccessibleName("Profiled source");
    m_code->setReadOnly(true);
    layOut();

    const auto select = [this](std::size_t row) {
        choose(row);
        navigation().select(m_profiles[row].kernel);
    };
    connect(m_table, &RowTable::chosen, this, select);
    connect(m_roofline, &Chart::clicked, this, [this, select] {
        if (const std::optional<std::size_t> row = m_roofline->rowPointedAt())
            select(*row);
    });
    connect(m_files, &QComboBox::activated, this, &ProfileView::showSource);
    connect(m_showsGenerated, &QCheckBox::toggled, this, &ProfileView::showSource);
    connect(m_code, &QsciScintilla::cursorPositionChanged, this, &ProfileView::showGenerated);
}

void ProfileView::layOut() {
    for (Caption* caption : {m_empty, m_details})
        caption->setWordWrap(true);
    m_empty->setAlignment(Qt::AlignCenter);
    auto* top = new QSplitter;
    top->addWidget(m_table);
    top->addWidget(m_roofline);
    top->setSizes({5'500, 4'500});

    auto* title = new QHBoxLayout;
    title->addWidget(m_verdict, 1);
    title->addWidget(m_showsGenerated);
    title->addWidget(m_files);
    auto* words = new QVBoxLayout;
    words->setContentsMargins(12, 10, 12, 10);
    words->setSpacing(3);
    words->addLayout(title);
    words->addWidget(m_details);
    const auto columnOf = [](QWidget* widget) {
        auto* column = new QVBoxLayout(widget);
        column->setContentsMargins({});
        column->setSpacing(0);
        return column;
    };
    auto* source = new QWidget;
    QBoxLayout* column = columnOf(source);
    column->addWidget(m_heat);
    column->addWidget(m_code, 1);
    auto* codes = new QSplitter;
    codes->addWidget(source);
    codes->addWidget(m_generated);
    codes->setSizes({6'000, 4'000});
    auto* bottom = new QWidget;
    column = columnOf(bottom);
    column->addLayout(words);
    column->addWidget(codes, 1);

    auto* halves = new QSplitter(Qt::Vertical);
    halves->addWidget(top);
    halves->addWidget(bottom);
    halves->setSizes({4'000, 6'000});
    m_pages = new QStackedLayout(this);
    m_pages->addWidget(m_empty);
    m_pages->addWidget(halves);
}

Cell ProfileView::cellOf(std::uint32_t row, int column) const {
    const query::KernelProfile& profile = m_profiles[row];
    const twin::Profile& counts = profile.countsIn(model());
    const std::optional<query::Bound> bound = query::boundOf(counts, profile.time);
    const auto figure = [](double value) {
        return Cell{.text = value <= 0 ? ""
                                       : QString::number(value, 'f',
                                                         value < 10    ? 2
                                                         : value < 100 ? 1
                                                                       : 0),
                    .value = value};
    };
    switch (static_cast<ProfileColumn>(column)) {
    case ProfileColumn::Kernel: {
        const std::string& name = model()[profile.kernel].name;
        const auto namesakes = std::ranges::count(
            m_profiles, name, [this](const auto& other) { return model()[other.kernel].name; });
        const std::string sized = name + ", " + describeSize(model(), profile);
        return {.text = qt(namesakes > 1 ? sized : name),
                .icon = theme::swatch(colorOfKernel(profile.kernel)),
                .tooltip = qt(sized)};
    }
    case ProfileColumn::Total:
        return profile.totalTime > 0 ? cells::duration(profile.totalTime) : Cell{.value = 0};
    case ProfileColumn::Intensity: return figure(query::intensityOf(query::totalsOf(counts)));
    case ProfileColumn::Rate: return figure(bound ? bound->flopsPerSecond / 1e9 : 0);
    case ProfileColumn::Bound: break;
    }
    if (!bound)
        return cells::muted("not known");
    Cell cell = bound->limit == query::Limit::Unknown ? cells::muted("not known")
                                                      : Cell{.text = qt(nameOf(bound->limit)), .value = 0};
    if (bound->limit == bound->nearestRoof && bound->limit != query::Limit::Unknown) {
        cell.text += ", " + qt(query::percentOf(bound->share));
        cell.value = bound->share;
    }
    cell.tooltip = qt(bound->message());
    return cell;
}

void ProfileView::forget() {
    m_table->setSmallRows(0);
    m_profiles.clear();
    m_inEditor.reset();
    m_chosen = 0;
    m_pages->setCurrentIndex(0);
}

void ProfileView::refresh(Changes changes) {
    if (changes & (Change::Growth | Change::Range | Change::Filtered))
        m_task.start(
            [range = navigation().range(), filter = navigation().filter()](const model::Model& model,
                                                                           const std::stop_token&) {
                return query::kernelProfiles(model, range, query::Matcher(model, filter));
            },
            [this](std::vector<query::KernelProfile> profiles) { list(std::move(profiles)); },
            paceFor(changes));
    else if (changes & Change::Selected)
        followSelection();
}

void ProfileView::list(std::vector<query::KernelProfile> profiles) {
    const model::CommandId before = m_profiles.empty() ? model::CommandId() : m_profiles[m_chosen].first;
    m_profiles = std::move(profiles);
    const auto kept = std::ranges::find(m_profiles, before, &query::KernelProfile::first);
    m_chosen = kept == m_profiles.end() ? 0 : kept - m_profiles.begin();
    m_table->setSmallRows(m_profiles.size());
    m_empty->setText(
        model().recording.profileKernels || session().kind() == SessionKind::None
            ? emptyTextFor(workspace(),
                           "No launch has been counted. The Findings page says why, if one was left out.")
            : "This session has no profile.\nTrace again with “Profile” ticked, or record with "
              "--profile-kernels.");
    m_pages->setCurrentIndex(m_profiles.empty() ? 0 : 1);
    followSelection();
}

void ProfileView::followSelection() {
    if (m_profiles.empty())
        return;
    const auto* selected = std::get_if<model::KernelId>(&navigation().selection());
    const model::CallId call = navigation().selectedCall();
    const model::LaunchId launch = call ? launchOf(model(), call) : model::LaunchId();
    const model::KernelId kernel = selected ? *selected : launch ? model()[launch].kernel : model::KernelId();
    const auto found = std::ranges::find(m_profiles, kernel, &query::KernelProfile::kernel);
    choose(found == m_profiles.end() || m_profiles[m_chosen].kernel == kernel ? m_chosen
                                                                              : found - m_profiles.begin());
}

void ProfileView::choose(std::size_t row) {
    m_chosen = row;
    m_table->mark(static_cast<std::uint32_t>(row));
    const query::KernelProfile& profile = m_profiles[row];
    const twin::Profile& counts = profile.countsIn(model());
    const std::optional<query::Bound> bound = query::boundOf(counts, profile.time);
    const std::string& name = model()[profile.kernel].name;
    const bool isKnown = bound && bound->limit != query::Limit::Unknown;
    const std::string hotLine = bound ? bound->hotLine : "";
    m_verdict->setText(qt(isKnown           ? name + " is " + bound->verdict
                          : hotLine.empty() ? name
                                            : name + ": " + hotLine));
    std::vector<std::string> details{bound && !isKnown ? "It is " + bound->verdict + '.' : "",
                                     bound ? bound->evidence : "",
                                     isKnown && !hotLine.empty() ? hotLine + '.' : "",
                                     query::describeWork(counts),
                                     describeTime(model(), profile),
                                     query::describeResources(counts),
                                     query::describeLineTimes(counts)};
    std::erase(details, "");
    m_details->setText(qt(joined(details, " ")));
    showRoofline();
    if (std::exchange(m_inEditor, profile.counted) == profile.counted)
        return;
    m_files->clear();
    for (const twin::LineCounts& line : counts.lines)
        if (const QString file = qt(fileOf(line.line)); m_files->findData(file) < 0)
            m_files->addItem(file.isEmpty() ? "The program's source" : QFileInfo(file).fileName(), file);
    m_files->setVisible(m_files->count() > 1);
    if (const twin::LineCounts* line = slowestLine(counts, [](const twin::Line&) { return 1; }))
        m_files->setCurrentIndex(m_files->findData(qt(fileOf(line->line))));
    m_showsGenerated->setVisible(!counts.generated.code.empty());
    m_generated->showCode(counts);
    showSource();
}

void ProfileView::showRoofline() {
    const auto deviceOf = [this](const query::KernelProfile& profile) {
        return queueOf(model(), model()[profile.first].queue).device;
    };
    std::vector<RooflineChart::Point> points;
    for (std::size_t row = 0; row < m_profiles.size(); ++row) {
        const query::KernelProfile& profile = m_profiles[row];
        const query::LineTotals totals = query::totalsOf(profile.countsIn(model()));
        if (profile.time > 0 && query::intensityOf(totals) > 0 &&
            deviceOf(profile) == deviceOf(m_profiles[m_chosen]))
            points.push_back({row, model()[profile.kernel].name,
                              [kernel = profile.kernel] { return colorOfKernel(kernel); },
                              query::intensityOf(totals),
                              1e9 * static_cast<double>(totals.flops) / static_cast<double>(profile.time)});
    }
    m_roofline->showKernels(std::move(points), m_profiles[m_chosen].countsIn(model()), m_chosen);
}

/// Where a line is in the file that is shown, or zero.
int ProfileView::placeOf(const twin::Line& line) const {
    return static_cast<int>(qt(fileOf(line)) != m_files->currentData().toString() ? 0
                            : line.inProgram != 0                                 ? line.inProgram
                                                                                  : line.number);
}

/// The generated code follows the cursor in the source.
void ProfileView::showGenerated() {
    if (m_profiles.empty())
        return;
    int row = 0, column = 0;
    m_code->getCursorPosition(&row, &column);
    const std::vector<twin::LineCounts>& lines = m_profiles[m_chosen].countsIn(model()).lines;
    const auto line =
        std::ranges::find(lines, row + 1, [this](const auto& one) { return placeOf(one.line); });
    m_generated->showPieceOf(static_cast<std::uint32_t>(line - lines.begin()));
}

void ProfileView::showSource() {
    const query::KernelProfile& profile = m_profiles[m_chosen];
    const twin::Profile& counts = profile.countsIn(model());
    const std::string file = m_files->currentData().toString().toStdString();
    const HeatMargin::LineFinder find = [this](const twin::Line& line) { return placeOf(line); };
    const bool withGenerated = m_showsGenerated->isChecked() && !counts.generated.code.empty();
    m_generated->setVisible(withGenerated);
    const model::ObjectId program = model()[model()[model()[profile.first].launch].kernelObject].parent;
    const std::string* source = file.empty() ? programOf(model(), program).source : nullptr;
    m_heat->clear();
    m_code->setText(source ? qt(*source) : linesOfFile(counts, file, find));
    m_heat->showProfile(counts, find, width() / (withGenerated ? 6 : 2));

    // The view begins just above the kernel's first line, unless its slowest would then be out of sight.
    constexpr int above = 3, inSight = 12;
    int first = 0;
    for (const twin::LineCounts& line : counts.lines)
        first = first == 0 ? find(line.line) : first;
    const twin::LineCounts* hot = slowestLine(counts, find);
    const int slowest = hot ? find(hot->line) : first;
    m_code->setCursorPosition(std::max(slowest - 1, 0), 0);
    showGenerated();
    const long top = std::max({first - 1 - above, slowest - inSight > first ? slowest - inSight / 2 : 0, 0});
    m_code->setFirstVisibleLine(
        static_cast<int>(m_code->SendScintilla(QsciScintillaBase::SCI_VISIBLEFROMDOCLINE, top)));
}

} // namespace clscope::ui
