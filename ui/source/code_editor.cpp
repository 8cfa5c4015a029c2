#include "ui/source/code_editor.h"

#include "core/findings/launch_facts.h"
#include "core/model/details.h"
#include "core/model/program_files.h"
#include "core/twin/source_files.h"
#include "ui/state/background_task.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"

#include <QApplication>
#include <Qsci/qscicommandset.h>
#include <Qsci/qscilexerjava.h>
#include <Qsci/qscilexerpython.h>

#include <QResizeEvent>
#include <QTextLayout>
#include <map>

namespace clscope::ui {
using findings::Severity;

namespace {

constexpr int shownLineMarker = 0;
constexpr int dimIndicator = 8;           ///< The first that is not a lexer's.
constexpr int firstDiagnosticStyle = 200; ///< Above every lexer's own.

class OpenClLexer : public QsciLexerCPP {
public:
    using QsciLexerCPP::QsciLexerCPP;

    const char* keywords(int set) const override {
        static const QByteArray words = QByteArray(QsciLexerCPP::keywords(1)) +
                                        " kernel __kernel global __global local __local constant __constant "
                                        "__private read_only __read_only write_only __write_only read_write "
                                        "__read_write restrict pipe __attribute__";
        static const QByteArray types = [] {
            QByteArray names =
                "size_t ptrdiff_t sampler_t event_t image1d_t image2d_t image3d_t image2d_array_t";
            for (const char* scalar : {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong",
                                       "half", "float", "double"})
                for (const char* width : {"", "2", "3", "4", "8", "16"})
                    names += QByteArray(" ") + scalar + width;
            return names;
        }();
        return set == 1 ? words.constData() : set == 2 ? types.constData() : nullptr;
    }
};

struct Styles {
    std::vector<int> keywords, comments, strings, numbers, directives;
};

Styles stylesOf(CodeEditor::Language language) {
    using C = QsciLexerCPP;
    using P = QsciLexerPython;
    if (language == CodeEditor::Language::Python)
        return {{P::Keyword},
                {P::Comment, P::CommentBlock},
                {P::SingleQuotedString, P::DoubleQuotedString, P::TripleSingleQuotedString,
                 P::TripleDoubleQuotedString, P::SingleQuotedFString, P::DoubleQuotedFString},
                {P::Number},
                {P::Decorator}};
    return {{C::Keyword, C::KeywordSet2},
            {C::Comment, C::CommentLine, C::CommentDoc, C::CommentLineDoc, C::PreProcessorComment},
            {C::SingleQuotedString, C::DoubleQuotedString, C::RawString},
            {C::Number},
            {C::PreProcessor}};
}

} // namespace

CodeEditor::CodeEditor(QWidget* parent) : QsciScintilla(parent) {
    // Scintilla's keys for these would hide the window's Trace, Lab and Source.
    for (const auto command :
         {QsciCommand::LineTranspose, QsciCommand::LineCut, QsciCommand::SelectionLowerCase})
        standardCommands()->find(command)->setKey(0);
    setUtf8(true);
    setFrameShape(QFrame::NoFrame);
    setTabWidth(4);
    setMarginLineNumbers(0, true);
    setMarginWidth(1, 6);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setAnnotationDisplay(AnnotationIndented);
    markerDefine(Background, shownLineMarker);
    indicatorDefine(TextColorIndicator, dimIndicator);
    setLanguage(Language::OpenCl);
}

void CodeEditor::setLanguage(Language language) {
    m_language = language;
    const std::unique_ptr<QsciLexer> old(lexer());
    setLexer(language == Language::Python   ? static_cast<QsciLexer*>(new QsciLexerPython(this))
             : language == Language::Java   ? new QsciLexerJava(this)
             : language == Language::OpenCl ? new OpenClLexer(this)
                                            : new QsciLexerCPP(this));
    // The build options decide which #if holds, and the lexer does not know them.
    SendScintilla(SCI_SETPROPERTY, "lexer.cpp.track.preprocessor", "0");
    restyle();
}

void CodeEditor::restyle() {
    const QPalette colors = QApplication::palette();
    const QColor paper = colors.color(QPalette::Base);
    QsciLexer& syntax = *lexer();
    syntax.setDefaultPaper(paper);
    syntax.setPaper(paper);
    syntax.setColor(colors.color(QPalette::Text));
    syntax.setFont(theme::monospace());
    const Styles styles = stylesOf(m_language);
    for (const auto& [group, color] : {std::pair{styles.keywords, theme::accent()},
                                       {styles.comments, theme::muted()},
                                       {styles.strings, theme::good()},
                                       {styles.numbers, theme::colorOf(Severity::Warning)},
                                       {styles.directives, theme::colorOf(api::Role::Release)}})
        for (const int style : group)
            syntax.setColor(color, style);

    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, paper);
    setMarginsFont(theme::monospace());
    setMarginWidth(0, "00000 ");
    setMarginsBackgroundColor(paper);
    setMarginsForegroundColor(theme::tint(theme::muted(), 0.7));
    setCaretForegroundColor(colors.color(QPalette::Text));
    setSelectionBackgroundColor(theme::selection());
    resetSelectionForegroundColor();
    setMarkerBackgroundColor(theme::tint(theme::colorOf(Severity::Warning), 0.22), shownLineMarker);
    setIndicatorForegroundColor(theme::tint(theme::muted(), 0.6), dimIndicator);
    const QFont font = QApplication::font();
    for (const Severity severity : {Severity::Note, Severity::Warning, Severity::Error}) {
        const unsigned long style = firstDiagnosticStyle + static_cast<unsigned long>(severity);
        SendScintilla(SCI_STYLESETFORE, style, theme::colorOf(severity));
        SendScintilla(SCI_STYLESETBACK, style, theme::tint(theme::colorOf(severity), 0.12));
        SendScintilla(SCI_STYLESETFONT, style, font.family().toUtf8().constData());
        SendScintilla(SCI_STYLESETSIZE, style, static_cast<long>(font.pointSize()));
    }
}

void CodeEditor::changeEvent(QEvent* event) {
    QsciScintilla::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && lexer())
        restyle();
}

void CodeEditor::showKernelSource(OpenSession& session, model::ObjectId program, const std::string& file) {
    const std::string* source = programOf(session.model(), program).source;
    const std::vector<twin::SourceFile>& files = filesOf(session.model(), program);
    const auto named = std::ranges::find(files, file, &twin::SourceFile::path);
    const twin::SourceFile part =
        named != files.end() ? *named
                             : twin::SourceFile{.lineCount = std::numeric_limits<std::uint32_t>::max()};
    setLanguage(Language::OpenCl);
    setText(source ? qt(textOf(part, *source)) : QString());

    delete m_deadLines;
    m_deadLines = new BackgroundTask(session);
    m_deadLines->setParent(this);
    connect(this, &QsciScintilla::textChanged, m_deadLines, &BackgroundTask::cancel);
    m_deadLines->start(
        [program, part](const model::Model& model, const std::stop_token&) {
            std::vector<std::uint32_t> lines;
            for (const std::uint32_t line : findings::deadLinesOf(model, program))
                if (part.holds(line))
                    lines.push_back(line - part.linesBefore);
            return lines;
        },
        [this](const std::vector<std::uint32_t>& lines) { dimLines(lines); });
}

void CodeEditor::dimLines(std::span<const std::uint32_t> lines) {
    SendScintilla(SCI_SETINDICATORCURRENT, dimIndicator);
    SendScintilla(SCI_INDICATORCLEARRANGE, 0UL, length());
    for (const unsigned long line : lines)
        if (line > 0 && std::cmp_less_equal(line, this->lines()))
            SendScintilla(SCI_INDICATORFILLRANGE, SendScintilla(SCI_POSITIONFROMLINE, line - 1),
                          SendScintilla(SCI_LINELENGTH, line - 1));
}

bool CodeEditor::isDimmed(int line) const {
    return SendScintilla(SCI_INDICATORVALUEAT, dimIndicator, SendScintilla(SCI_POSITIONFROMLINE, line - 1)) !=
           0;
}

void CodeEditor::setDiagnostics(std::span<const api::Diagnostic> diagnostics) {
    std::map<int, std::pair<QStringList, int>> byLine;
    for (const api::Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.line == 0 || !diagnostic.inProgramSource())
            continue;
        const auto severity = static_cast<Severity>(diagnostic.severity);
        auto& [messages, worst] = byLine[std::min(diagnostic.line, lines())];
        messages << qt(nameOf(severity)) + ": " + qt(diagnostic.message);
        worst = std::max(worst, static_cast<int>(severity));
    }
    clearAnnotations();
    for (const auto& [line, said] : byLine)
        noteUnder(line, said.first.join('\n'), static_cast<Severity>(said.second));
}

void CodeEditor::noteUnder(int line, const QString& text, Severity severity) {
    annotate(line - 1, foldedUnder(line - 1, text), firstDiagnosticStyle + static_cast<int>(severity));
}

/// Scintilla does not wrap annotations. A fold keeps its space, which tells it from a line's real end.
QString CodeEditor::foldedUnder(int row, QString note) const {
    constexpr int leastColumns = 36;
    const QFont font = theme::monospace();
    const qreal letter = QFontMetricsF(font).horizontalAdvance(' ');
    qreal room = viewport()->width() - letter * (indentation(row) + 2);
    for (int margin = 0; margin < margins(); ++margin)
        room -= marginWidth(margin);
    QStringList folded;
    for (const QString& paragraph : note.replace(" \n", " ").split('\n')) {
        QTextLayout layout(paragraph, font);
        layout.beginLayout();
        for (QTextLine part; (part = layout.createLine()).isValid();) {
            part.setLineWidth(std::max(room, letter * leastColumns));
            folded << paragraph.mid(part.textStart(), part.textLength());
        }
        layout.endLayout();
    }
    return folded.join('\n');
}

void CodeEditor::foldNotes() {
    for (int row = 0; row < lines(); ++row) {
        const auto style = static_cast<int>(SendScintilla(SCI_ANNOTATIONGETSTYLE, row));
        if (style >= firstDiagnosticStyle &&
            style <= firstDiagnosticStyle + static_cast<int>(Severity::Error))
            annotate(row, foldedUnder(row, annotation(row)), style);
    }
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
    QsciScintilla::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        foldNotes();
}

void CodeEditor::markLine(int line) {
    markerDeleteAll(shownLineMarker);
    if (line > 0)
        markerAdd(line - 1, shownLineMarker);
}

void CodeEditor::revealLine(int line, double shareAbove) {
    constexpr long edge = 2;
    const long row = SendScintilla(SCI_VISIBLEFROMDOCLINE, line - 1) - firstVisibleLine();
    if (row < edge || row >= SendScintilla(SCI_LINESONSCREEN) - edge)
        showLine(line, shareAbove);
    else
        setCursorPosition(line - 1, 0);
}

void CodeEditor::showLine(int line, double shareAbove) {
    markLine(line);
    if (line < 1)
        return;
    setCursorPosition(line - 1, 0);
    const long shownAt = SendScintilla(SCI_VISIBLEFROMDOCLINE, line - 1);
    const long above = std::lround(shareAbove * static_cast<double>(SendScintilla(SCI_LINESONSCREEN)));
    setFirstVisibleLine(static_cast<int>(std::max(0L, shownAt - above)));
}

} // namespace clscope::ui
