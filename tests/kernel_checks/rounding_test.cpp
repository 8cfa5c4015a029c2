#include "core/capture/instrument/value_masks.h"
#include "tests/support/test.h"

#include <array>
#include <cmath>

namespace {

struct Particle {
    float mass;
    int kind;
    double energy;
};

bool areRoundedAlike(const Particle& changed) {
    const clscope::twin::Type type{
        .name = "Particle",
        .bytes = sizeof(Particle),
        .members = {{"mass", "float", 0}, {"kind", "int", 4}, {"energy", "double", 8}}};
    const std::array<Particle, 2> ofKernel{{{2, 1, 3}, {1e-8F, 1, 3}}}, ofTwin{{{2, 1, 3}, changed}};
    const auto bytesOf = [](const auto& values) {
        return std::string_view(reinterpret_cast<const char*>(values.data()), sizeof values);
    };
    return clscope::capture::differOnlyByRounding(bytesOf(ofKernel), bytesOf(ofTwin),
                                                  clscope::capture::masksOf(type));
}

} // namespace

/// Only NVIDIA's compiler has been seen to fuse a twin's products otherwise than its kernel's.
class RoundingTest : public QObject {
    Q_OBJECT

private slots:
    void aLastBitOrACancellationIsRounding() {
        QVERIFY(areRoundedAlike({1e-8F, 1, std::nextafter(3.0, 2.0)}));
        QVERIFY(areRoundedAlike({-2e-8F, 1, 3}));
    }

    void anyOtherChangeIsNot() {
        QVERIFY(!areRoundedAlike({0.5F, 1, 3}));
        QVERIFY(!areRoundedAlike({1e-8F, 2, 3}));
        QVERIFY(!areRoundedAlike({1e-8F, 1, 3.1}));
        QVERIFY(!areRoundedAlike({NAN, 1, 3}));
        QVERIFY(!areRoundedAlike({1e-8F, 1, INFINITY}));
    }
};

CLSCOPE_TEST(RoundingTest)
#include "rounding_test.moc"
