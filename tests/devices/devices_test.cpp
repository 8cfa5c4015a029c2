#include "core/base/error.h"
#include "core/base/installation.h"
#include "core/devices/devices.h"
#include "tests/lab/scratch.h"
#include "tests/support/test.h"

#include <QRegularExpression>

using namespace clscope;

class DevicesTest : public QObject {
    Q_OBJECT
private slots:
    void listsPropertiesInReadableUnits() {
        const test::Finished listed = test::runClscope({"devices"});
        QCOMPARE(listed.status, 0);
        VERIFY_CONTAINS(listed.out, "Platform 0: Portable Computing Language");
        QVERIFY(listed.out.contains(QRegularExpression(R"(Global memory +[\d.]+ [MG]iB)")));
    }

    void jsonCarriesWhatTheDriverSays() {
        const devices::Inventory read =
            devices::fromJson(test::runClscope({"devices", "--json"}).out.toStdString());
        const devices::Device& device = devices::choose(read, "pocl");
        QCOMPARE(device.id, "0:0");
        const auto size =
            std::ranges::find(device.properties, "CL_DEVICE_MAX_WORK_GROUP_SIZE", &devices::Property::query);
        const QString reference =
            test::run({"clinfo", "--raw", "--prop", "CL_DEVICE_MAX_WORK_GROUP_SIZE"}).out;
        QCOMPARE(std::get<std::uint64_t>(size->value), reference.simplified().section(' ', -1).toULongLong());
        QVERIFY_THROWS_EXCEPTION(Error, devices::choose(read, "0:7"));
    }

    void theProcessThatLoadsDriversLinksNextToNothing() {
        const auto neededBy = [](const std::filesystem::path& program) {
            return test::run({"readelf", "--dynamic", program.c_str()}).out.split('\n').filter("(NEEDED)");
        };
        static const QRegularExpression allowed(R"(\[(lib(OpenCL|c|m|dl|pthread|[atu]+b?san)\.so|ld-))");
        QCOMPARE(neededBy(installation::worker()).filter("libOpenCL").size(), 1);
        for (const QString& line : neededBy(installation::worker()))
            QVERIFY2(line.contains(allowed), qPrintable(line));
        QCOMPARE(neededBy(installation::commandLine()).filter("libOpenCL"), QStringList());
    }

    void explainsWhatIsMissing() {
        VERIFY_CONTAINS(test::runClscope({"devices"}, {"OCL_ICD_VENDORS=" + test::scratchPath("")}).out,
                        "No OpenCL driver was found");
        VERIFY_CONTAINS(test::runClscope({"devices"}, {test::onRusticl()[0], "RUSTICL_ENABLE="}).out,
                        "set RUSTICL_ENABLE");
        const QString registration = test::scratchFile("broken/gone.icd", "libgone.so\n");
        VERIFY_CONTAINS(test::runClscope({"devices"}, {"OCL_ICD_VENDORS=" + test::scratchPath("broken")}).out,
                        registration + " names a library that fails to load: libgone.so: cannot open");
    }
};

CLSCOPE_TEST(DevicesTest)
#include "devices_test.moc"
