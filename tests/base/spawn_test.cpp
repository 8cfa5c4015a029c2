#include "core/twin/spawn.h"
#include "tests/lab/scratch.h"
#include "tests/support/test.h"

#include <QFile>

#include <sys/wait.h>

#include <cerrno>

using namespace clscope;

class SpawnTest : public QObject {
    Q_OBJECT
private slots:
    void descriptorsMayTradePlaces() {
        QFile file(test::scratchPath("output"));
        QVERIFY(file.open(QFile::WriteOnly));
        // The caller's 2 goes to 3, although the file takes its place first.
        twin::Spawn spawn({{"sh", "-c", "echo $WORD >&2; test /dev/fd/3 -ef /proc/$PPID/fd/2 && exit 7"},
                           {"WORD=given"},
                           {twin::Spawn::nullDevice, twin::Spawn::nullDevice, file.handle(), 2}});
        int status = 0;
        QVERIFY(waitpid(spawn.start(), &status, 0) > 0);
        QCOMPARE(WEXITSTATUS(status), 7);
        QCOMPARE(readFile(file.fileName().toStdString(), 100), "given\n");
    }

    void aFailureGivesItsCauseAndLeavesNoChild() {
        const auto causeOf = [](const std::string& program) {
            twin::Spawn spawn({{program}});
            return spawn.start() < 0 ? errno : 0;
        };
        QCOMPARE(causeOf("no-such-program"), ENOENT);
        QCOMPARE(causeOf(test::scratchFile("text", "words").toStdString()), EACCES);
        QCOMPARE(waitpid(-1, nullptr, WNOHANG), -1);
    }
};

CLSCOPE_TEST(SpawnTest)
#include "spawn_test.moc"
