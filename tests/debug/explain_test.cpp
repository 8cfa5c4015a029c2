// `clscope explain`: from a value to its writer, and from there to the writers of what that loaded.
#include "tests/debug/asking.h"

using namespace clscope::test;

class ExplainTest : public QObject {
    Q_OBJECT

    static Json explained(const QString& buffer, const QString& element, const QStringList& more = {}) {
        return answerTo(QStringList{"explain", pipelineSession(), "--buffer", buffer, "--element", element} +
                        more);
    }
    static int hostLine(const QString& marker) {
        return lineOf("tests/programs/pipeline.cpp", "// " + marker);
    }

private slots:
    void aValueLeadsThroughLocalMemoryACopyAndAnEarlierLaunchToTheHost() {
        constexpr int value = 58 * 58 + 2;
        Json node = explained("mirrored", "5");
        VERIFY_FIELDS(node, {{"value", value},
                             {"replay", "identical"},
                             {"kernel", "mirror"},
                             {"launch", 1},
                             {"work_item", {5, 0, 0}},
                             {"line", kernelLine("mirrors")}});
        QCOMPARE(node["origins"].size(), 1U);
        node = node["origins"][0];
        VERIFY_FIELDS(node, {{"name", "tile[58]"},
                             {"value", value},
                             {"work_item", {58, 0, 0}},
                             {"line", kernelLine("fills the tile")}});
        node = node["origins"][0];
        VERIFY_FIELDS(node, {{"name", "in[58]"}, {"writer", "copy"}, {"kernel", nullptr}});
        VERIFY_FIELDS(node["site"], {{"line", hostLine("copies")}});
        node = node["origins"][0];
        VERIFY_FIELDS(
            node,
            {{"kernel", "squares"}, {"work_item", {58, 0, 0}}, {"line", kernelLine("stores a square")}});
        node = node["origins"][0];
        VERIFY_FIELDS(node,
                      {{"value", 58}, {"writer", "host"}, {"kernel", nullptr}, {"origins", Json::array()}});
        VERIFY_FIELDS(node["site"], {{"line", hostLine("uploads")}});
    }

    void theSecondGroupHasItsOwnLocalMemory() {
        VERIFY_FIELDS(explained("mirrored", "69")["origins"][0],
                      {{"name", "tile[58]"}, {"work_item", {122, 0, 0}}, {"value", 122 * 122 + 2}});
    }

    void anAsynchronousCopyLeadsToTheElementThatItMoved() {
        const Json staged = explained("evens", "70")["origins"][0];
        VERIFY_FIELDS(staged, {{"name", "stage[7]"}, {"value", 71}});
        VERIFY_FIELDS(staged["origins"][0], {{"name", "in[71]"}, {"value", 71}, {"writer", "host"}});
    }

    void anElementThatNothingWroteSaysSo() {
        VERIFY_FIELDS(explained("evens", "5"), {{"writer", "nothing"}, {"kernel", nullptr}});
    }

    void aFieldLeadsOnlyToWhatItWasComputedFrom() {
        const Json x = explained("bodies", "3", {"--field", "position.x"});
        VERIFY_FIELDS(x, {{"value", 18}, {"launch", 2}, {"line", kernelLine("stores a body")}});
        QCOMPARE(x["origins"].size(), 2U);
        VERIFY_FIELDS(x["origins"][0], {{"name", "in[7]"}, {"value", 7}});
        VERIFY_FIELDS(x["origins"][1], {{"name", "bodies[3].position.x"}, {"value", 9}, {"launch", 1}});

        const Json hits = explained("bodies", "3", {"--field", "hits[1]", "--after-launch", "move:1"});
        VERIFY_FIELDS(hits, {{"value", 1}, {"launch", 1}});
        QCOMPARE(hits["origins"].size(), 1U);
    }

    void aSampledPixelLeadsToItsPainter() {
        VERIFY_FIELDS(explained("sampled", "2")["origins"][0],
                      {{"name", "picture(2, 5)"}, {"kernel", "paint"}, {"work_item", {2, 5, 0}}});
        VERIFY_FIELDS(answerTo({"explain", pipelineSession(), "--image", "1", "--element", "2,3"}),
                      {{"value", {3, 2, 0.5, 1}}, {"work_item", {3, 2, 0}}, {"line", kernelLine("paints")}});
    }

    void aCounterHasManyWriters() {
        const Json bin = explained("bins", "1");
        VERIFY_FIELDS(bin, {{"value", 32}, {"line", kernelLine("counts")}});
        QCOMPARE(bin["work_item"][0].get<int>() % 4, 1);
        VERIFY_FIELDS(bin["other_writers"], {{"count", 31}});
    }

    void aRaceSaysThatNothingOrdersItsWriters() {
        const QString file = experimentWith("race", "kernel void k(global int* in, global int* out) { "
                                                    "out[get_global_id(0) / 2] = in[get_global_id(0)]; }");
        const Json answer = answerTo({"explain", file, "--buffer", "out", "--element", "3"});
        QCOMPARE(answer["work_item"][0].get<int>() + answer["other_writers"]["work_items"][0][0].get<int>(),
                 6 + 7);
        VERIFY_CONTAINS(answer["note"].get<std::string>(), "nothing orders");
        VERIFY_CONTAINS(answer["remark"].get<std::string>(), "has a race, so its runs may differ");
    }

    void correctKernelsAreNotSaidToRace() {
        const QString file = experimentWith("together", R"(kernel void k(global int* in, global int4* out) {
    local int4 stage[16];
    int4 made;
    made.xy = in[get_global_id(0)];
    made.zw = 2;
    stage[get_local_id(0)] = made;
    stage[get_local_id(0)].yw -= 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t copied = async_work_group_copy(out + 16 * get_group_id(0), stage, 16, 0);
    wait_group_events(1, &copied);
})");
        const Json answer = answerTo({"explain", file, "--buffer", "out", "--element", "20,1"});
        VERIFY_FIELDS(answer, {{"value", 19},
                               {"note", nullptr},
                               {"remark", "The replay is identical to the recorded output."}});
        VERIFY_FIELDS(answer["origins"][0], {{"name", "stage[4].y"}, {"line", 7}});
        VERIFY_FIELDS(answer["origins"][0]["origins"][0], {{"value", 20}, {"line", 6}, {"note", nullptr}});
    }

    void aLaterStoreToAPartIsTheWriter() {
        const QString file = experimentWith("parts", R"(kernel void k(global int* in, global int* out) {
    out[get_global_id(0)] = in[1];
    ((global char*)out)[4 * get_global_id(0) + 1] = 7;
})");
        const Json answer = answerTo({"explain", file, "--buffer", "out", "--element", "4"});
        VERIFY_FIELDS(answer, {{"value", 0x701}, {"line", 3}});
        VERIFY_CONTAINS(answer["note"].get<std::string>(), "line 2");
    }

    void aVariableThatWasNeverSetIsAnOrigin() {
        const QString file = experimentWith("unset", R"(kernel void k(global int* in, global int* out) {
    int table[2];
    table[0] = 1;
    out[get_global_id(0)] = table[in[get_global_id(0)] % 2];
})");
        VERIFY_FIELDS(answerTo({"explain", file, "--buffer", "out", "--element", "3"})["origins"][0],
                      {{"name", "table[1]"}, {"value", nullptr}, {"writer", "nothing"}});
    }

    void aMappingAndAPointerIntoSvmLeadOn() {
        const QString script = scratchFile("mapping.py", R"(import numpy as np, pyopencl as cl
context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
add = cl.Program(context, "kernel void add(global int* a, global int* b) { b[get_global_id(0)] = a[get_global_id(0)] + 1; }").build().add
shared = cl.csvm_empty(context, 64, np.int32)
first = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.arange(8, dtype="i4"))
add(queue, (8,), None, first, cl.SVM(shared[3:]))
add(queue, (8,), None, cl.SVM(shared[3:]), first)
mapped, _ = cl.enqueue_map_buffer(queue, first, cl.map_flags.READ | cl.map_flags.WRITE, 0, (8,), "i4")
mapped[2] = 99
mapped.base.release(queue)
queue.finish()
)");
        const QString session = record({"/usr/bin/python3", script}, {"--contents"}).session;
        VERIFY_FIELDS(answerTo({"explain", session, "--buffer", "1", "--element", "2"}),
                      {{"value", 99}, {"writer", "host"}});
        const Json untouched = answerTo({"explain", session, "--buffer", "1", "--element", "5"});
        VERIFY_FIELDS(untouched, {{"value", 7}, {"launch", 2}, {"replay", "identical"}});
        VERIFY_FIELDS(untouched["origins"][0], {{"value", 6}, {"launch", 1}, {"work_item", {5, 0, 0}}});
    }

    void aLaunchThatNeverEndedIsNotPassedOver() {
        const QString file = experimentWith("null", "kernel void k(global int* in, global int* out) { out[0] "
                                                    "= 1; *(volatile global int*)(long)in[8] = 1; }");
        // PoCL's basic device runs the kernel, and crashes, before the launch's call has returned.
        for (const char* devices : {"POCL_DEVICES=pthread", "POCL_DEVICES=basic"})
            VERIFY_CONTAINS(runClscope({"explain", file, "--buffer", "out", "--element", "0"}, {devices}).out,
                            "may have written it later");
    }

    void anotherDriverGivesTheSameAnswer() {
        const QString file = experimentWith("swap", R"(kernel void k(global int* in, global int* out) {
    local int tile[16];
    tile[get_local_id(0)] = 3 * in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[get_local_id(0) ^ 1];
})");
        const Json answer = answerTo({"explain", file, "--buffer", "out", "--element", "20"}, onRusticl());
        VERIFY_FIELDS(answer, {{"value", 63}, {"replay", "identical"}, {"line", 5}});
        VERIFY_FIELDS(answer["origins"][0], {{"name", "tile[5]"}, {"work_item", {21, 0, 0}}, {"line", 3}});
    }

    void whatDoesNotExistIsRefusedWithTheCause_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("cause");
        QTest::newRow("buffer") << "--buffer 99 --element 0" << "no buffer 99";
        QTest::newRow("name") << "--buffer nobody --element 0" << "is called 'nobody'";
        QTest::newRow("element") << "--buffer mirrored --element 128" << "128";
        QTest::newRow("no index") << "--buffer mirrored --element x" << "'x'";
        QTest::newRow("field") << "--buffer bodies --element 0 --field mass" << "position";
        QTest::newRow("launch") << "--buffer bodies --element 0 --after-launch move:3" << "2";
        QTest::newRow("no memory") << "--element 0" << "--buffer";
    }

    void whatDoesNotExistIsRefusedWithTheCause() {
        QFETCH(QString, arguments);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(refusalTo(QStringList{"explain", pipelineSession()} + arguments.split(' ')), cause);
    }

    void aSessionWithoutContentsSaysHowToGetThem() {
        const QString session = record(pipelineCommand()).session;
        VERIFY_CONTAINS(refusalTo({"explain", session, "--buffer", "1", "--element", "0"}), "--contents");
        VERIFY_CONTAINS(refusalTo({"debug", session, "--launch", "move:2", "--item", "0"}),
                        "--capture-launch move:2");
    }
};

CLSCOPE_TEST(ExplainTest)
#include "explain_test.moc"
