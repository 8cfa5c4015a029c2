#include "core/capture/user_cache.h"
#include "core/twin/profile.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

#include <QDir>
#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <ctime>

using namespace clscope::test;

namespace {

/// A program that has run before, and so has a binary in its cache. clscope's own cache is empty.
class RunBefore {
public:
    explicit RunBefore(const QString& name, QString key = "driver", QStringList driver = {})
        : binaries(scratchPath(name + "-binaries")), ofClscope(scratchPath(name + "-cache")),
          m_key(std::move(key)), m_driver(std::move(driver)) {
        binaries.mkpath(".");
        status = run(command("0"), environment()).status;
    }

    QString reportOfOverrun(const QStringList& more = {}) const {
        const Recorded recorded = record(command("4"), QStringList{"--check-kernels"} + more, environment());
        return runClscope({"report", recorded.session}).out.simplified();
    }

    QStringList command(const QString& element) const {
        return {"/usr/bin/python3",
                sourcePath("tests/programs/kernel_checks/kernel_habits.py"),
                "keyed_cache",
                binaries.path(),
                m_key,
                element};
    }

    QStringList environment() const {
        return m_driver +
               QStringList{"XDG_CACHE_HOME=" + ofClscope.path(), "POCL_CACHE_DIR=" + scratchPath("pocl")};
    }

    QFileInfoList entries() const { return QDir(binaries.path()).entryInfoList(QDir::Files); }

    const QDir binaries;
    const QDir ofClscope;
    int status = 0;

private:
    QString m_key;
    QStringList m_driver;
};

constexpr const char* foundInside = "writes element 4";

struct StoredPeaks {
    clscope::twin::Peaks best;
    std::uint64_t measuredAt = 0;

    auto fields() { return std::tie(best, measuredAt); }
};

} // namespace

class CachesTest : public QObject {
    Q_OBJECT

private slots:
    void aProgramMissesItsCacheAndKeepsIt() {
        for (const char* key : {"driver", "platform"}) {
            const RunBefore program(key, key);
            QCOMPARE(program.status, 0);
            const QFileInfo own = program.entries().at(0);
            const QDateTime written = own.lastModified();
            VERIFY_CONTAINS(program.reportOfOverrun(), foundInside);
            VERIFY_CONTAINS(program.reportOfOverrun(), foundInside); // From what it cached under clscope.
            QCOMPARE(run(program.command("0"), program.environment()).status, 0);
            QCOMPARE(program.entries().size(), 2);
            QCOMPARE(QFileInfo(own.filePath()).lastModified(), written);
        }
    }

    void itMissesAgainOnceTheSourcesAreDamaged() {
        const RunBefore program("damaged");
        VERIFY_CONTAINS(program.reportOfOverrun(), foundInside);
        int damaged = 0;
        for (QDirIterator files(program.ofClscope.filePath("clscope"), QDir::Files,
                                QDirIterator::Subdirectories);
             files.hasNext();) {
            QFile file(files.next());
            if (file.fileName().endsWith("/mark"))
                continue;
            QVERIFY(file.open(QFile::ReadWrite));
            QByteArray bytes = file.readAll();
            bytes[bytes.size() / 2] ^= 1;
            damaged += file.seek(0) && file.write(bytes) > 0;
        }
        QVERIFY(damaged >= 2);
        VERIFY_CONTAINS(program.reportOfOverrun(), "loaded as a binary");
        VERIFY_CONTAINS(program.reportOfOverrun(), foundInside);
    }

    /// rusticl's version has only numbers.
    void aMarkThatComesUpAgainIsLeftForTheNextRun() {
        const RunBefore program("recurring", "driver", onRusticl());
        VERIFY_CONTAINS(program.reportOfOverrun(), foundInside);
        for (const QFileInfo& file :
             QDir(program.ofClscope.filePath("clscope/sources-5")).entryInfoList(QDir::Files))
            QVERIFY(file.fileName() == "mark" || QFile::remove(file.filePath()));
        VERIFY_CONTAINS(program.reportOfOverrun(), "loaded as a binary");
        VERIFY_CONTAINS(program.reportOfOverrun(), foundInside);
    }

    void keepCachesLeavesTheVersionsAlone() {
        const RunBefore program("kept");
        VERIFY_CONTAINS(program.reportOfOverrun({"--keep-caches"}), "loaded as a binary");
        QCOMPARE(program.entries().size(), 1);
    }

    void peaksOfABusyDeviceAreMeasuredAgain() {
        const RunBefore program("peaks");
        const auto flops = [&] {
            const Recorded recorded =
                record(program.command("0"), {"--profile-kernels"}, program.environment());
            const QJsonDocument report =
                QJsonDocument::fromJson(runClscope({"report", "--json", recorded.session}).out.toUtf8());
            return report["kernels"][0]["profile"]["peaks"]["flops"].toDouble();
        };
        QVERIFY(flops() > 1000);
        const QStringList files = QDir(program.ofClscope.filePath("clscope/peaks-3")).entryList(QDir::Files);
        QCOMPARE(files.size(), 1);
        qputenv("XDG_CACHE_HOME", program.ofClscope.path().toUtf8());
        StoredPeaks slow{.measuredAt = static_cast<std::uint64_t>(std::time(nullptr))};
        slow.best.flops = slow.best.memoryBytes = 1000;
        clscope::capture::UserCache("peaks-3").write(files[0].toStdString(), slow);
        QVERIFY(flops() > 1000);
    }
};

CLSCOPE_TEST(CachesTest)
#include "caches_test.moc"
