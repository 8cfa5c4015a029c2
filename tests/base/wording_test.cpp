#include "core/base/files.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

#include <QDirIterator>
#include <QRegularExpression>

using namespace clscope;

class WordingTest : public QObject {
    Q_OBJECT

private slots:
    /// A string with a blank in it is taken for text that a user may read.
    void messagesUseNoWordOfTheInternals() {
        const QRegularExpression commentOrLiteral(
            "//.*|'(?:\\\\.|[^'\\\\\\n])'|\"((?:\\\\.|[^\"\\\\\\n])*)\"");
        const QRegularExpression internalWord(R"(\b(twins?|rehearsals?|judges)\b)",
                                              QRegularExpression::CaseInsensitiveOption);
        QStringList offending;
        int sentences = 0;
        for (const char* folder : {"app", "core", "ui"}) {
            for (QDirIterator files(test::sourcePath(folder), {"*.cpp", "*.h", "*.inc"}, QDir::Files,
                                    QDirIterator::Subdirectories);
                 files.hasNext();) {
                const QString code = QString::fromStdString(readFile(files.next().toStdString(), 1 << 20));
                for (const QRegularExpressionMatch& match : commentOrLiteral.globalMatch(code)) {
                    const QString text = match.captured(1);
                    sentences += text.contains(' ');
                    if (text.contains(' ') && text.contains(internalWord))
                        offending << files.fileName() + ": " + text;
                }
            }
        }
        QVERIFY(sentences > 1000);
        QCOMPARE(offending.join('\n'), "");
    }
};

CLSCOPE_TEST(WordingTest)
#include "wording_test.moc"
