#include "core/model/versions.h"
#include "tests/contents/looking.h"

using namespace clscope;
using namespace clscope::test;
using findings::Rule;

class ValueTypesTest : public QObject {
    Q_OBJECT

private slots:
    void nanIsFoundWhereverAKernelPutsIt_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("place"); // Empty for no finding.
        const auto inStruct = [](const char* name, const QString& members, const QString& body,
                                 const char* place) {
            QTest::newRow(name) << "typedef struct " + members + " S; kernel void k(global S* a) { " + body +
                                       "; }"
                                << place;
        };
        inStruct("double beside float", "{ float m; double e; }", "a[2].e /= a[2].e", "at [2].e");
        inStruct("float beside double", "{ double e; int n; float m; }", "a[2].n = -1; a[3].m /= a[3].m",
                 "at [3].m");
        inStruct("half", "{ float m; half h[2]; }", "vstore_half(a[0].m / a[0].m, 1, a[1].h)", "at [1].h[1]");
        inStruct("after a long array", "{ float w[127], bias; }", "a[1].bias /= a[1].bias", "at [1].bias");
        inStruct("in a long array of structs", "{ struct { int id; float x; } p[2048]; }",
                 "a[0].p[2000].id = -1; a[1].p[2000].x /= a[1].p[2000].x",
                 "1 of its 16,384 values, the first at [1]");
        inStruct("packed", "__attribute__((packed)) { char c; float x; char d[3]; }", "a[1].x /= a[1].x",
                 "at [1].x");
        inStruct("union of floats", "{ union { float4 v; float s[4]; }; }", "a[1].s[2] /= a[1].s[2]",
                 "at [1].v.s2");
        inStruct("beside a union", "{ union { int i; float f; } u; float x; }",
                 "a[0].u.i = -1; a[1].x /= a[1].x", "at [1].x");
        inStruct("a union's other member", "{ union { int child; float split; } u; int n; }",
                 "a[0].u.child = -1", "");
        inStruct("array of unknown length", "{ int n; float f[]; }", "a->n = -1; a->f[9] /= a->f[9]",
                 "at [40]");
        inStruct("array of no length", "{ float w; struct { int id; float x; } p[0]; }",
                 "a->p[2].id = -1; a->p[3].x /= a->p[3].x", "at [32]");
        QTest::newRow("through a cast")
            << "kernel void k(global const float* a) { ((global float*)a)[1] /= a[1]; }" << "at [1]";
        QTest::newRow("also passed as bytes")
            << "kernel void k(global uchar* raw, global float* a) { a[1] /= raw[0]; }" << "argument 1 (a)";
        QTest::newRow("read as floats and written as integers")
            << "kernel void k(global float* in, global int* out) { out[1] = in[1] - 1; }" << "";
    }
    void nanIsFoundWhereverAKernelPutsIt() {
        QFETCH(QString, source);
        QFETCH(QString, place);
        if (source.contains("half h"))
            source.prepend("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
        const Traced run = heldValues({"with-zeros", source});
        if (run.status != 0 && source.contains("fp16"))
            QSKIP("The driver has no members of half precision.");
        QCOMPARE(run.status, 0);
        QVERIFY(run.model.gaps.empty());
        const auto found = findingsOf(run, Rule::NonFinite);
        QCOMPARE(found.size(), place.isEmpty() ? 0U : 1U);
        if (!found.empty())
            VERIFY_CONTAINS(found[0].message, place);
    }

    void integersBesideFloatsAreOnlyANote() {
        const auto severityOf = [](const QString& body) {
            const QString source = "kernel void k(global int* n, global float* x) { " + body + " }";
            return findingsOf(heldValues({"with-zeros", source}), Rule::NonFinite).at(0).severity;
        };
        QCOMPARE(severityOf("n[0] = -1; x[1] = 2;"), findings::Severity::Note);
        QCOMPARE(severityOf("n[0] = 1; x[1] /= x[1];"), findings::Severity::Warning);
    }

    void nanCountsOnceAKernelCanReadIt() {
        QVERIFY(findingsOf(heldValues({"unused-nan"}), Rule::NonFinite).empty());
        const auto found = findingsOf(heldValues({"unused-nan", "and read it"}), Rule::NonFinite);
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found[0].severity, findings::Severity::Warning);
        VERIFY_CONTAINS(found[0].related.at(0).role, "kernel 'advance'");
    }

    void nanFromASubBufferIsNotPutOnItsParentsUpload() {
        const auto found = findingsOf(heldValues({"nan-through-a-part"}), Rule::NonFinite);
        QCOMPARE(found.size(), 1U);
        VERIFY_CONTAINS(found[0].message, "kernel 'divide' put NaN");
    }

    void rangesAreExactAndMeansFinite_data() {
        QTest::addColumn<QStringList>("driver");
        QTest::newRow("with doubles") << QStringList();
        QTest::newRow("without") << onRusticl();
    }
    void rangesAreExactAndMeansFinite() {
        QFETCH(QStringList, driver);
        const Traced run = heldValues({"extremes"}, {"--contents"}, driver);
        QCOMPARE(run.status, 0);
        QCOMPARE(run.model.contents.versions.size(), driver.empty() ? 6U : 5U);
        const auto figures = [&](std::size_t row) {
            return describeStatistics(run.model[model::VersionId(row)]);
        };
        VERIFY_CONTAINS(figures(0), "min 16777217, max 2147483647,");
        VERIFY_CONTAINS(figures(1), "min -9223372036854775807, max 9223372036854775807,");
        VERIFY_CONTAINS(figures(2), "min 18446744073709551613, max 18446744073709551614,");
        VERIFY_CONTAINS(figures(3), "mean 3e+38");
        VERIFY_CONTAINS(figures(4), "mean 0.1,");
        if (driver.empty())
            VERIFY_CONTAINS(figures(5), "mean 8.98847e+307");
    }
};

CLSCOPE_TEST(ValueTypesTest)
#include "value_types_test.moc"
