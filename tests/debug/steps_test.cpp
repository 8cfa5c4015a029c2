// `clscope debug`: one work-item's steps, an expression in all work-items, and two runs compared.
#include "tests/debug/asking.h"

#include <QFile>

using namespace clscope::test;

class StepsTest : public QObject {
    Q_OBJECT

    static Json debugged(const QString& launch, const QStringList& more) {
        return answerTo(QStringList{"debug", pipelineSession(), "--launch", launch} + more);
    }
    static QStringList at(const QString& marker) { return {"--line", QString::number(kernelLine(marker))}; }
    /// The last one at that line.
    static Json stepAt(const Json& answer, int line) {
        Json found;
        for (const Json& step : answer["steps"])
            if (step["line"] == line)
                found = step;
        return found;
    }

private slots:
    void stepsGoThroughAHeaderAndAMacro() {
        const Json answer = debugged("squares", {"--item", "3"});
        VERIFY_FIELDS(answer, {{"replay", "identical"}});
        const Json inHeader = stepAt(answer, lineOf("tests/debug/pipeline.clh", "in the header"));
        VERIFY_FIELDS(inHeader, {{"function", "square"}, {"returns", 9}});
        VERIFY_CONTAINS(inHeader["file"].get<std::string>(), "pipeline.clh");
        VERIFY_FIELDS(stepAt(answer, 3), {{"function", "square"}, {"values", {{"x", 3}}}});
        VERIFY_FIELDS(stepAt(answer, kernelLine("calls")),
                      {{"function", "squares"}, {"values", {{"squared", 9}}}});
        VERIFY_FIELDS(answer["steps"].back(), {{"stores", {{"out[3]", 11}}}});
        VERIFY_CONTAINS(answer["steps"].back()["text"].get<std::string>(), "TWICE(OFFSET)");
    }

    void pointersArraysAndStructsHaveTheirNames() {
        const Json answer = debugged("move:2", {"--item", "8"});
        VERIFY_FIELDS(stepAt(answer, kernelLine("fills the array") - 3), {{"values", {{"mine", "in + 17"}}}});
        VERIFY_FIELDS(stepAt(answer, kernelLine("fills the array")),
                      {{"values", {{"steps[2]", 19}}}, {"loads", {{"in[17]", 17}}}});
        VERIFY_FIELDS(stepAt(answer, kernelLine("pushes") - 2),
                      {{"values", {{"body", "&body"}, {"by", 19}}}});
        VERIFY_FIELDS(stepAt(answer, kernelLine("pushes")), {{"values", {{"body.position.x", 38}}}});
        VERIFY_FIELDS(answer["steps"].back(),
                      {{"stores", {{"bodies[8]", {{"position", {38, 0}}, {"hits", {0, 2}}}}}}});
    }

    void partsAreNamedAsTheyAreUsed() {
        const QString file = experimentWith("parts", R"(kernel void k(global int* in, global int* out) {
    union { float number; uchar bytes[4]; } both;
    both.number = 2;
    both.bytes[1] = ((global uchar*)in)[8];
    int4 four = vload4(1, in);
    four.xz += 10;
    out[get_global_id(0)] = four.z + both.bytes[1];
})");
        const Json answer = answerTo({"debug", file, "--launch", "k", "--item", "0"});
        VERIFY_FIELDS(stepAt(answer, 3), {{"values", {{"both.number", 2}}}});
        VERIFY_FIELDS(stepAt(answer, 4),
                      {{"values", {{"both.bytes[1]", 2}}}, {"loads", {{"((uchar*)in)[8]", 2}}}});
        VERIFY_FIELDS(stepAt(answer, 5), {{"loads", {{"in[4..7]", {4, 5, 6, 7}}}}});
        VERIFY_FIELDS(stepAt(answer, 6), {{"values", {{"four.xz", {14, 16}}}}});
    }

    void anyStepOfALongLifeCanBeReached() {
        // Three steps go before the loop's first condition, and each round has three.
        constexpr std::uint64_t round = 900'000, step = 3 + 3 * round + 1;
        const Json answer = debugged("long_sum", {"--item", "1", "--steps", QString("%1..%1").arg(step)});
        VERIFY_FIELDS(answer, {{"replay", "identical"}, {"step_count", 3'000'005}});
        QCOMPARE(answer["steps"].size(), 1U);
        VERIFY_FIELDS(answer["steps"][0],
                      {{"line", kernelLine("adds")},
                       {"values", {{"sum", static_cast<std::uint32_t>(round * (round + 1) / 2)}}}});
    }

    void aConditionListsItsWorkItems() {
        // Of the starts from 1 to 10, these pass through 52.
        VERIFY_FIELDS(
            debugged("collatz", at("a round") + QStringList{"--where", "n == 52 && get_global_id(0) < 10"}),
            {{"replay", "identical"}, {"count", 2}, {"work_items", {{6, 0, 0}, {8, 0, 0}}}});
    }

    void anExpressionAndThePathBecomeArrays() {
        debugged("paint", at("paints") +
                              QStringList{"--watch", "at.x + 0.5f * at.y", "-o", scratchPath("watched.npy")});
        QCOMPARE(
            runNumPy("y, x = np.mgrid[:8, :8]; print(np.array_equal(np.load('watched.npy'), x + y / 2))").out,
            "True\n");
        VERIFY_FIELDS(debugged("collatz", at("a round") + QStringList{"-o", scratchPath("path.npy")}),
                      {{"reached", 127}});
        QCOMPARE(runNumPy("print(np.load('path.npy')[:7].tolist())").out, "[0, 1, 7, 2, 5, 8, 16]\n");
        VERIFY_FIELDS(debugged("squares", {"--line", "pipeline.clh:5", "--where", "TWICE(x) == 14"}),
                      {{"work_items", {{7, 0, 0}}}});
    }

    void anEndlessLoopEndsWithItsLineAndWorkItems() {
        const QString file =
            experimentWith("endless", R"(kernel void k(global int* in, global volatile int* out) {
    const int i = get_global_id(0);
    for (uint n = in[i]; n != 0 && i % 32 == 3; n += 2)
        out[i] = n;
})");
        const Json answer = answerTo({"debug", file, "--launch", "k", "--timeout", "2"});
        VERIFY_FIELDS(answer, {{"replay", "unknown"}});
        QCOMPARE(answer["endless_loops"].size(), 1U);
        VERIFY_FIELDS(answer["endless_loops"][0], {{"line", 3}, {"work_items", {{3, 0, 0}, {35, 0, 0}}}});
    }

    void aLaunchThatCrashedCanBeStepped() {
        const QString file = experimentWith("crash", R"(kernel void k(global int* in, global int* out) {
    const long far = (long)in[get_global_id(0)] << 40;
    out[far] = 1;
    *(global int*)(far + 8) = 2;
})");
        const Json answer = answerTo({"debug", file, "--launch", "k", "--item", "0"});
        VERIFY_FIELDS(answer, {{"replay", "unknown"}});
        QVERIFY(!stepAt(answer, 3).contains("out_of_bounds") && stepAt(answer, 4).contains("out_of_bounds"));
        QVERIFY(
            stepAt(answerTo({"debug", file, "--launch", "k", "--item", "9"}), 3).contains("out_of_bounds"));
    }

    /// A compiler may fuse a product with a sum of a later statement, unless the product has another use.
    void tracingKeepsTheBitsOfFusedArithmetic() {
        const QString file = experimentWith("fused", R"(float product(float a, float b) { return a * b; }
kernel void k(global float* in, global float* out) {
    const float a = in[get_global_id(0)] / 7, b = 1 / (a + 3);
    const float p = a * b;
    float sum = p - 0.3f;
    sum += product(sum, b) + a * b * sum;
    out[get_global_id(0)] = sum;
})");
        for (const char* item : {"1", "17", "62"})
            VERIFY_FIELDS(answerTo({"debug", file, "--launch", "k", "--item", item}),
                          {{"replay", "identical"}});
    }

    void aReplayThatDiffersSaysSo() {
        const QString file = experimentWith(
            "address",
            "kernel void k(global int* in, global long* out) { out[get_global_id(0)] = (long)in; }");
        const Json answer = answerTo({"debug", file, "--launch", "k", "--item", "0"});
        VERIFY_FIELDS(answer, {{"replay", "differs"}});
    }

    void doublePrecisionShowsWhereFloatLosesTheResult() {
        const Json answer = debugged("cancel", {"--against-double"});
        VERIFY_FIELDS(answer["first_difference"], {{"line", kernelLine("rounds")}, {"name", "sum"}});
        VERIFY_FIELDS(answer["first_beyond_tolerance"],
                      {{"line", kernelLine("loses it")}, {"value", 0}, {"other_value", 1}});
    }

    void twoVersionsPartAtTheirFirstDifferentValue() {
        QFile file(sourcePath("tests/debug/pipeline.cl"));
        QVERIFY(file.open(QFile::ReadOnly));
        const QString edited = scratchFile(
            "edited.cl", "// A line more.\n" + file.readAll().replace("3 * n + 1", "n + 1").toStdString());
        const Json answer = debugged("collatz", {"--against-source", edited});
        VERIFY_FIELDS(answer, {{"work_item", {2, 0, 0}}});
        VERIFY_FIELDS(answer["first_difference"],
                      {{"line", kernelLine("a round")}, {"value", 10}, {"other_value", 4}});
    }

    void twoVersionsPartAtAConditionOrAtAStoreThatOnlyOneMakes() {
        const auto kernelWith = [](const std::string& rest) {
            return "kernel void k(global int* in, global int* out) {\n int i = in[get_global_id(0)];\n" +
                   rest + '}';
        };
        const QString file = experimentWith("versions", kernelWith("if (i > 1)\n out[i] = i;"));
        const auto against = [&](const std::string& rest) {
            return answerTo({"debug", file, "--launch", "k", "--against-source",
                             scratchFile("other.cl", kernelWith(rest))})["first_difference"];
        };
        VERIFY_FIELDS(against("if (i > 0)\n out[i] = i;"), {{"name", "condition"}, {"line", 3}});
        VERIFY_FIELDS(against("out[i] = i;"), {{"name", "out[1]"}, {"value", nullptr}, {"other_value", 1}});
    }

    void twoDevicesPartAtTheirFirstDifferentValue() {
        const QString file = experimentWith("devices", R"(kernel void k(global int* in, global int* out) {
    const int same = in[get_global_id(0)] + 1;
#ifdef cl_khr_fp64
    const int kind = 2;
#else
    const int kind = 1;
#endif
    out[get_global_id(0)] = same * kind;
})");
        const Json answer =
            answerTo({"debug", file, "--launch", "k", "--device", "pocl", "--against-device", "rusticl"},
                     {"RUSTICL_ENABLE=llvmpipe", "OCL_ICD_VENDORS=/etc/OpenCL/vendors/"});
        VERIFY_FIELDS(answer["first_difference"],
                      {{"name", "kind"}, {"line", 4}, {"value", 2}, {"other_value", 1}});
    }

    void whatDoesNotExistIsRefusedWithTheCause_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("cause");
        const auto where = [](const char* expression) {
            return at("a round") + QStringList{"--where", expression};
        };
        QTest::newRow("work-item") << QStringList{"--item", "128"} << "0 to 127";
        QTest::newRow("dimension") << QStringList{"--item", "1,1"} << "no work-item 1,1";
        QTest::newRow("step") << QStringList{"--item", "0", "--steps", "50..60"} << "no step 50";
        QTest::newRow("range") << QStringList{"--item", "0", "--steps", "3..1"} << "no range";
        QTest::newRow("line") << QStringList{"--line", "9999"} << "9999";
        QTest::newRow("line of another kernel")
            << at("mirrors") << "line " + QString::number(kernelLine("mirrors"));
        QTest::newRow("file") << QStringList{"--line", "other.cl:3"} << "other.cl";
        QTest::newRow("variable") << where("m > 1") << "'m'";
        QTest::newRow("side effect") << where("n++") << "change";
        QTest::newRow("statement") << where("1); n = 1; (1") << "expression";
        QTest::newRow("no output") << at("a round") + QStringList{"--watch", "n"} << "-o";
    }

    void whatDoesNotExistIsRefusedWithTheCause() {
        QFETCH(QStringList, arguments);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(refusalTo(QStringList{"debug", pipelineSession(), "--launch", "collatz"} + arguments),
                        cause);
    }
};

CLSCOPE_TEST(StepsTest)
#include "steps_test.moc"
