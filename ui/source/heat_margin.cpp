#include "ui/source/heat_margin.h"

#include "core/query/roofline.h"
#include "ui/source/code_editor.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"

#include <QEvent>
#include <QPainter>

#include <cmath>

namespace clscope::ui {
namespace {

using Scintilla = QsciScintillaBase;

constexpr int heatMargin = 2;
constexpr int firstHeatStyle = 210, hottest = 10; ///< Above the editor's own styles.
constexpr int columnLetters = 10;
constexpr long gapToCode = 12;

struct HeatColumn {
    enum class Format : std::uint8_t { Share, Count, Bytes };

    const char* title;
    Format format;
    double (*valueOf)(const twin::LineCounts& line, const query::LineTotals& totals);

    std::string textOf(const twin::Profile& profile, double value) const {
        return format == Format::Share   ? query::formatTimeShare(profile, value)
               : format == Format::Bytes ? formatBytes(static_cast<std::uint64_t>(value))
                                         : query::formatRounded(value);
    }
};

template <auto Member>
double totalOf(const twin::LineCounts& /*line*/, const query::LineTotals& totals) {
    return static_cast<double>(totals.*Member);
}

template <twin::Space Space>
double bytesOf(const twin::LineCounts& line, const query::LineTotals& /*totals*/) {
    return static_cast<double>(line.bytesIn(Space));
}

double executionsOf(const twin::LineCounts& line, const query::LineTotals& /*totals*/) {
    return static_cast<double>(line.executions);
}

using enum HeatColumn::Format;
const std::array heatColumns{
    HeatColumn{"Time", Share, totalOf<&query::LineTotals::timeShare>},
    HeatColumn{"Executions", Count, executionsOf},
    HeatColumn{"Flops", Count, totalOf<&query::LineTotals::flops>},
    HeatColumn{"Global", Bytes, bytesOf<twin::Space::Global>},
    HeatColumn{"Integer", Count, totalOf<&query::LineTotals::integerOperations>},
    HeatColumn{"Atomics", Count, totalOf<&query::LineTotals::atomics>},
    HeatColumn{"Local", Bytes, bytesOf<twin::Space::Local>},
    HeatColumn{"Constant", Bytes, bytesOf<twin::Space::Constant>},
    HeatColumn{"Private", Bytes, bytesOf<twin::Space::Private>},
    HeatColumn{"Generic", Bytes, bytesOf<twin::Space::Generic>},
};

} // namespace

HeatMargin::HeatMargin(CodeEditor& editor) : m_editor(editor) {
    setAccessibleName("Heat");
    setToolTip(plainTooltip(
        "One launch, by line: its share of the time, how often it ran, its operations, and the bytes that it "
        "read and wrote in each address space. " +
        qt(query::countsAreOfSource)));
    setFixedHeight(fontMetrics().height() + 8);
    hide();
}

void HeatMargin::clear() {
    if (m_titles.isEmpty())
        return;
    m_titles.clear();
    m_editor.setWrapMode(m_wrapped ? QsciScintilla::WrapWord : QsciScintilla::WrapNone);
    m_editor.clearMarginText();
    m_editor.setMarginWidth(heatMargin, 0);
    m_editor.SendScintilla(Scintilla::SCI_SETMARGINLEFT, 0UL, 1L);
    m_editor.setDiagnostics({});
    hide();
}

void HeatMargin::showProfile(const twin::Profile& profile, const LineFinder& find, int mostWidth,
                             std::vector<api::Diagnostic> notes) {
    clear();
    const int columnWidth = QFontMetrics(theme::monospace()).horizontalAdvance('0') * (columnLetters + 1);
    std::vector<std::string> texts(profile.lines.size()), styles(texts.size());
    const std::vector<query::LineTotals> totals = query::totalsByLine(profile);
    for (const HeatColumn& column : heatColumns) {
        double most = 0;
        for (std::size_t i = 0; i < texts.size(); ++i)
            most = std::max(most, column.valueOf(profile.lines[i], totals[i]));
        if (most == 0 || (m_titles.size() > 1 && (m_titles.size() + 1) * columnWidth > mostWidth))
            continue;
        m_titles << column.title;
        for (std::size_t i = 0; i < texts.size(); ++i) {
            const double value = column.valueOf(profile.lines[i], totals[i]);
            // That a line never ran is worth seeing, but not that it has no flops.
            const std::string text =
                value == 0 && column.valueOf != executionsOf ? " " : column.textOf(profile, value) + ' ';
            // The heat is the time's. The counts, which may explain it, only get a touch of it.
            const double heat = std::sqrt(value / most) * (column.format == Share ? 1 : 0.25);
            texts[i] += ' ' + qt(text).rightJustified(columnLetters, ' ', true).toStdString();
            // Scintilla takes a style for each byte.
            styles[i] += static_cast<char>(firstHeatStyle);
            styles[i].resize(texts[i].size(),
                             static_cast<char>(firstHeatStyle + std::lround(hottest * heat)));
        }
    }
    const std::vector<std::vector<std::string>> remarks = query::remarksByLine(profile);

    for (std::size_t i = 0; i < texts.size(); ++i) {
        const int line = find(profile.lines[i].line);
        if (line <= 0 || line > m_editor.lines())
            continue;
        const auto index = static_cast<std::uintptr_t>(line - 1);
        m_editor.SendScintilla(Scintilla::SCI_MARGINSETTEXT, index, texts[i].c_str());
        m_editor.SendScintilla(Scintilla::SCI_MARGINSETSTYLES, index, styles[i].c_str());
        for (const std::string& remark : remarks[i])
            notes.push_back({.line = line, .severity = api::Diagnostic::Severity::Note, .message = remark});
    }
    m_editor.setDiagnostics(notes);
    // The columns leave little width for the code, so wrapping is off while they are shown.
    m_wrapped = m_editor.wrapMode() != QsciScintilla::WrapNone;
    if (!m_titles.isEmpty())
        m_editor.setWrapMode(QsciScintilla::WrapNone);
    restyle();
    m_editor.foldNotes();
    setVisible(!m_titles.isEmpty());
}

void HeatMargin::restyle() {
    const QFont font = theme::monospace();
    for (int level = 0; level <= hottest; ++level) {
        const unsigned long style = firstHeatStyle + level;
        const QColor heat = theme::tint(QColor(0xe6, 0x6f, 0x00), 0.55 * level / hottest);
        m_editor.SendScintilla(Scintilla::SCI_STYLESETBACK, style, heat);
        m_editor.SendScintilla(Scintilla::SCI_STYLESETFORE, style,
                               level == 0 ? theme::muted() : palette().color(QPalette::Text));
        m_editor.SendScintilla(Scintilla::SCI_STYLESETFONT, style, font.family().toUtf8().constData());
        m_editor.SendScintilla(Scintilla::SCI_STYLESETSIZE, style, static_cast<long>(font.pointSize()));
    }
    const std::string row(m_titles.size() * (columnLetters + 1), '0');
    m_editor.SendScintilla(Scintilla::SCI_SETMARGINLEFT, 0UL, gapToCode);
    m_editor.setMarginType(heatMargin, QsciScintilla::TextMargin);
    m_editor.setMarginWidth(
        heatMargin, static_cast<int>(m_editor.SendScintilla(Scintilla::SCI_TEXTWIDTH,
                                                            std::uintptr_t{firstHeatStyle}, row.c_str())));
    update();
}

void HeatMargin::changeEvent(QEvent* event) {
    // The call is queued so that it runs after the editor has restyled itself.
    if (event->type() == QEvent::PaletteChange && !m_titles.isEmpty())
        QMetaObject::invokeMethod(this, &HeatMargin::restyle, Qt::QueuedConnection);
}

void HeatMargin::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.fillRect(0, height() - 1, width(), 1, theme::line());
    painter.setPen(theme::muted());
    const double columnWidth =
        static_cast<double>(m_editor.marginWidth(heatMargin)) / static_cast<double>(m_titles.size());
    double left = m_editor.marginWidth(0) + m_editor.marginWidth(1);
    for (const QString& title : std::as_const(m_titles)) {
        painter.drawText(QRectF(left, 0, columnWidth * columnLetters / (columnLetters + 1), height()),
                         Qt::AlignRight | Qt::AlignVCenter, title);
        left += columnWidth;
    }
}

} // namespace clscope::ui
