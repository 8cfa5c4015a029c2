#include "tests/window/desktop.h"
#include "ui/source/code_editor.h"

#include <QLabel>

using namespace clscope;
using namespace clscope::test;

/// What the window shows beside a kernel's source.
class KernelLinesTest : public QObject {
    Q_OBJECT

    static QString sessionOf(const QString& file, const QString& option) {
        return record({programPath("run_kernels"), sourcePath("tests/kernel_checks/" + file), "128", "64"},
                      {option}, {"XDG_CACHE_HOME=" + scratchPath("cache")})
            .session;
    }

    static QString heatOf(const ui::CodeEditor& code, int line) {
        std::array<char, 256> text{};
        code.SendScintilla(QsciScintillaBase::SCI_MARGINGETTEXT, static_cast<unsigned long>(line - 1),
                           static_cast<void*>(text.data()));
        return QString(text.data()).simplified();
    }

private slots:
    void aFindingMarksItsKernelLine() {
        Desktop app(sessionOf("large.cl", "--check-kernels"));
        const findings::Finding& finding = app.workspace.session().findings().front();
        QVERIFY(finding.kernelSite);
        app.click("Findings");
        app.workspace.navigation().select(ui::FindingId::of(finding));
        app.settle();
        app.clickLink("large.cl:4");
        const auto& code = static_cast<ui::CodeEditor&>(app.find<QsciScintilla>("Source"));
        VERIFY_CONTAINS(code.annotation(3), "error: Kernel 'middle' writes element");
        QVERIFY(code.markersAtLine(3) != 0 && code.annotation(2).isEmpty());
    }

    void theProfileShowsHeatBesideTheSource() {
        Desktop app(sessionOf("counted.cl", "--profile-kernels"));
        app.press({"Ctrl+P"});
        QCOMPARE(app.rowCount("Kernels"), 3);
        app.clickHeader("Kernels", "Kernel");
        app.clickCell("Kernels", 1, "Kernel");
        VERIFY_CONTAINS(app.find<QLabel>("Bound").text(), "loops");
        VERIFY_CONTAINS(app.visibleText(), "integer operations");
        VERIFY_CONTAINS(app.visibleText(), "measured with the device's clock");
        const auto& code = static_cast<ui::CodeEditor&>(app.find<QsciScintilla>("Kernel source"));
        VERIFY_CONTAINS(heatOf(code, lineOf("tests/kernel_checks/counted.cl", "sum = mad(")),
                        "% 640 5.12 k 10 KiB");
        QCOMPARE(heatOf(code, lineOf("tests/kernel_checks/counted.cl", "x = 1 / x")), "");
    }

    void theGeneratedCodeFollowsTheLine() {
        Desktop app(sourcePath("tests/session/format-2.2.clscope"));
        app.press({"Ctrl+P"});
        VERIFY_CONTAINS(app.visibleText(), "10 registers");
        app.click("Generated code");
        const auto& generated = app.find<QsciScintilla>("Generated code");
        for (const int line : {3, 4}) {
            app.find<QsciScintilla>("Kernel source").setCursorPosition(line - 1, 0);
            QTRY_VERIFY(
                generated.text(generated.markerFindNext(0, ~0U)).startsWith(QString("// %1: ").arg(line)));
        }
        VERIFY_CONTAINS(generated.text(), "ld.global");
    }

    void aSessionWithoutAProfileSaysHowToGetOne() {
        Desktop app(sessionOf("large.cl", "--sanitize"));
        app.press({"Ctrl+P"});
        QVERIFY(app.shows("Run again with a profile"));
        VERIFY_CONTAINS(app.find<QsciScintilla>("Kernel source").text(), "kernel void middle");
    }
};

CLSCOPE_WINDOW_TEST(KernelLinesTest)
#include "kernel_lines_test.moc"
