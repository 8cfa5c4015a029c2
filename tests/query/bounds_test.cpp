#include "core/query/occupancy.h"
#include "core/query/roofline.h"
#include "core/twin/generated_code.h"
#include "tests/support/test.h"

using namespace clscope;
using namespace clscope::query;
using namespace clscope::test;

/// What is said of a profile, for figures that only a GPU would give.
class BoundsTest : public QObject {
    Q_OBJECT

    static constexpr Nanoseconds second = 1'000'000'000;

    /// One line, on a device that does a million of everything in a second.
    static twin::Profile profileWith(std::uint64_t flops, std::uint64_t integerOperations) {
        constexpr std::uint64_t peak = 1'000'000;
        twin::Profile profile{.peaks = {peak, peak, peak, peak, peak, peak}};
        profile.lines.emplace_back().flops = flops;
        profile.work.push_back({.integerOperations = integerOperations});
        profile.filling = {.workItems = 1 << 20, .groupItems = 256, .computeUnits = 100, .isGpu = true};
        return profile;
    }

private slots:
    void aBoundIsNamedOnlyNearARoof() {
        QCOMPARE(boundOf(profileWith(800'000, 0), second)->limit, Limit::Arithmetic);
        QCOMPARE(boundOf(profileWith(10, 800'000), second)->limit, Limit::Integer);
        QCOMPARE(boundOf(profileWith(50'000, 0), second)->limit, Limit::Unknown);
        QCOMPARE(boundOf(profileWith(1'050'000, 0), second)->share, 1.0);

        twin::Profile small = profileWith(10'000, 0);
        small.filling.workItems = 512;
        VERIFY_CONTAINS(boundOf(small, second)->message(), "2 groups for 100 compute units");
    }

    void occupancyNamesWhatLimitsIt() {
        twin::Profile profile = profileWith(0, 0);
        QVERIFY(!occupancyOf(profile));
        const auto with = [&](std::uint32_t registers, std::uint64_t localBytes, std::uint64_t groupItems) {
            profile.generated = {.registers = registers, .localBytes = localBytes, .capability = 90};
            profile.filling.groupItems = groupItems;
            const Occupancy occupancy = occupancyOf(profile).value();
            return std::pair(occupancy.share, std::string(occupancy.limitedBy));
        };
        using Result = std::pair<double, std::string>;
        QCOMPARE(with(32, 0, 256), Result(1, ""));
        QCOMPARE(with(64, 0, 256), Result(0.5, "registers"));
        QCOMPARE(with(32, 48 << 10, 256), Result(0.5, "local-memory"));
        QCOMPARE(with(32, 0, 32), Result(0.5, "group-size"));
    }

    void theDriversLogAndCodeAreReadByKernel() {
        twin::Generated generated;
        readResources("ptxas info    : Compiling entry function 'add2' for 'sm_90'\n"
                      "ptxas info    : Used 9 registers\n"
                      "ptxas info    : Compiling entry function 'add' for 'sm_90'\n"
                      "ptxas         .     16 bytes stack frame, 8 bytes spill stores, 4 bytes spill loads\n"
                      "ptxas info    : Used 40 registers, used 0 barriers\n",
                      "add", generated);
        QCOMPARE(std::tuple(generated.registers, generated.spillBytes, generated.stackBytes),
                 std::tuple(40U, 8U, 16U));

        const std::vector<twin::Generated::Piece> pieces =
            twin::readCode(".entry add2(\n)\n{\n\tret;\n}\n"
                           ".entry add(\n)\n{\n\t.loc\t1 3 5\n\tld.f32;\n\t.loc\t1 3 9\n\tadd.f32;\n"
                           "\t.loc\t1 4 1\n\tret;\n}\n",
                           "add", [](std::uint32_t line) { return line - 3; });
        QCOMPARE(pieces.size(), 3U);
        QCOMPARE(std::pair(pieces[1].line, pieces[1].text),
                 std::pair(0U, std::string("\tld.f32;\n\tadd.f32;\n")));
        QCOMPARE(pieces[2].line, 1U);
    }
};

CLSCOPE_TEST(BoundsTest)
#include "bounds_test.moc"
