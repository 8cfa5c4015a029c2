#include "core/base/error.h"
#include "core/findings/keys.h"
#include "core/model/describe.h"
#include "core/model/marks.h"
#include "core/share/host_source.h"
#include "tests/share/sharing.h"

#include <QDateTime>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace clscope;
using namespace clscope::test;

class AttachmentsTest : public QObject {
    Q_OBJECT

    QString m_session;
    model::Model m_model;

    model::Attachments oneOfEach() const {
        const model::ObjectId buffer = objectsOfKind(m_model, api::ObjectKind::Buffer).front();
        model::Attachments all{
            .names = {{buffer, "pixels <in>"}},
            .notes = {{{}, "From the nightly run.\nAsk Zoë \x1b[31m"},
                      {model::CallId(5), "a call"},
                      {buffer, "an object"},
                      {model::KernelId(1), "a kernel"},
                      {keyOf(findings::analyze(m_model).findings.front()), "<script>a finding"}},
            .bookmarks = {{"moment", {}, 1000}, {"round", model::CallId(20), {}, std::pair(2000, 3000)}},
            .source = share::gatherHostSource(m_model).files};
        all.output.append("result 42\n", false);
        all.output.append("trouble\n", true);
        return all;
    }

private slots:
    void initTestCase() {
        m_session = record({programPath("two_queues"), "1", "faulty"}).session;
        m_model = loadSession(m_session);
    }

    void aRecordingCarriesNothingUnasked() {
        const Recorded recorded = record({"sh", "-c", "echo secret"});
        for (const session::Part part : session::allParts) {
            QVERIFY(!hasPart(m_model.attachments, part));
            QVERIFY(!hasPart(loadSession(recorded.session).attachments, part));
        }
    }

    void allPartsComeBackAndCanBeRemoved() {
        const model::Attachments all = oneOfEach();
        const model::Model copy = copyOf(m_session, m_model, {}, all);
        QVERIFY(!copy.truncated && copy.gaps.empty());
        QVERIFY(copy.attachments.names == all.names);
        QVERIFY(copy.attachments.notes == all.notes);
        QVERIFY(copy.attachments.bookmarks == all.bookmarks);
        QVERIFY(copy.attachments.output.pieces == all.output.pieces);
        QVERIFY(!all.source.empty() && copy.attachments.source == all.source);

        const model::Model again = copyOf(copyPath(), copy, {}, {.notes = {{{}, "only this"}}});
        QCOMPARE(again.attachments.notes.size(), 1U);
        QVERIFY(again.objectNames.empty() && again.attachments.source.empty());
        copyOf(copyPath(), again, {});
        QVERIFY(bytesOfFile(copyPath()) == bytesOfFile(m_session));
    }

    void reportsAndExportsShowThem() {
        copyOf(m_session, m_model, {}, oneOfEach());
        const QString text = runClscope({"report", copyPath()}).out;
        for (const char* part :
             {"This file carries 1 name, 5 notes, 2 bookmarks, the program's output (18 B) and",
              "Note on kernel 'tone': a kernel", "buffer 'pixels <in>'", "Ask Zoë",
              "Bookmark 'moment': at 1.00"})
            VERIFY_CONTAINS(text, part);
        QVERIFY(!text.contains('\x1b'));
        const QJsonValue carried =
            QJsonDocument::fromJson(runClscope({"report", copyPath(), "--json"}).out.toUtf8())["carries"];
        QCOMPARE(carried["notes"].toArray().size(), 5);
        QCOMPARE(carried["bookmarks"][1]["to_ns"].toInt(), 3000);

        const QString page = scratchPath("page.html");
        QCOMPARE(runClscope({"export", copyPath(), "--format", "html", "-o", page}).status, 0);
        for (const char* part : {"&lt;script&gt;a finding", "pixels &lt;in&gt;", "Bookmark: round",
                                 "Kernel launches<b>16</b><small>of 2 kernels", "1 failed", "class=\"split\"",
                                 "exited with status 0", "Checked all"})
            VERIFY_CONTAINS(bytesOfFile(page), part);
        QVERIFY(bytesOfFile(page).find("result 42") == std::string::npos);
    }

    void theCommandAddsShowsAndRemoves() {
        const Finished added =
            runClscope({"share", m_session, "-o", copyPath(), "--add-source", "--note", "a, b"});
        VERIFY_CONTAINS(added.out, "It carries 1 note and");
        VERIFY_CONTAINS(added.out, "programs/two_queues.c");
        VERIFY_CONTAINS(added.out, "holds no contents of buffers");
        const QString source = runClscope({"share", copyPath(), "--show", "source"}).out;
        VERIFY_CONTAINS(source, "clEnqueueNDRangeKernel");
        QVERIFY(!source.contains("A small pipeline"));
        QCOMPARE(runClscope({"share", m_session, "--add-source", "--show", "source"}).out, source);
        VERIFY_CONTAINS(runClscope({"share", copyPath(), "-o", copyPath(), "--without", "source,output"}).out,
                        "It carries 1 note.");
        QCOMPARE(loadSession(copyPath()).attachments.notes.at(0).text, "a, b");
    }

    void aChangedOrMissingSourceIsLeftOut() {
        const QString edited = scratchPath("edited.c");
        QVERIFY(QFile::copy(sourcePath("tests/programs/two_queues.c"), edited));
        QFile file(edited);
        QVERIFY(file.open(QIODevice::Append) && file.write("// more\n") > 0 && file.flush());
        QVERIFY(file.setFileTime(QDateTime::currentDateTime().addSecs(5), QFileDevice::FileModificationTime));
        for (const auto& [path, why] :
             {std::pair(edited, "has changed"), {scratchPath("none.c"), "was not found"}}) {
            const share::HostSource source = share::gatherHostSource(
                m_model, [&path = path](const model::Frame&) { return path.toStdString(); });
            QVERIFY(source.files.empty());
            VERIFY_CONTAINS(source.omissions.at(0), why);
        }
    }

    void aRefusedOrCancelledSaveLosesNothing() {
        const QDir folder(scratchPath("kept"));
        QVERIFY(folder.mkpath("."));
        const QString own = folder.filePath("own.clscope"), other = folder.filePath("other.txt");
        const std::string bytes = bytesOfFile(m_session);
        writeFile(own.toStdString(), bytes);
        writeFile(other.toStdString(), "a letter");
        const auto refusal = [](const QStringList& arguments) {
            const Finished done = runClscope(QStringList("share") + arguments);
            return done.status == 2 ? done.err : QString();
        };
        VERIFY_CONTAINS(refusal({own, "-o", other}), "is not a session");
        VERIFY_CONTAINS(refusal({own, "-o", own, "--finding", "1"}), "would replace");
        VERIFY_CONTAINS(refusal({own, "-o", copyPath(), "--finding", "leak:2"}), "2 (leak)");
        VERIFY_CONTAINS(refusal({own, "-o", copyPath(), "--finding", "0"}), "has only");
        VERIFY_CONTAINS(refusal({own, "-o", copyPath(), "--range", "5000.."}), "the session ends at");
        VERIFY_CONTAINS(refusal({own}), "-o FILE");
        QVERIFY(!share::save(m_model, {own.toStdString(), own.toStdString(), {}, oneOfEach()},
                             [](double) { return false; }));
        const model::Model earlier = loadSession(sourcePath("tests/session/format-2.3.clscope"));
        QVERIFY_THROWS_EXCEPTION(Error, share::save(earlier, {own.toStdString(), own.toStdString()}));
        QVERIFY(bytesOfFile(own) == bytes);

        writeFile(own.toStdString(), bytes.substr(0, bytes.size() - 9));
        VERIFY_CONTAINS(refusal({own, "-o", own, "--note", "x"}), "left alone");
        VERIFY_CONTAINS(runClscope({"share", own, "-o", copyPath(), "--note", "x"}).err,
                        "only the good part");
        QCOMPARE(loadSession(copyPath()).attachments.notes.size(), 1U);
        QCOMPARE(folder.entryList(QDir::Files | QDir::Hidden), QStringList({"other.txt", "own.clscope"}));
    }

    void outputIsKeptWhenAskedForAndStillPrinted() {
        const Recorded recorded =
            record({"sh", "-c", "echo out; sleep 0.1; echo err >&2; exit 3"}, {"-q", "--keep-output"});
        QCOMPARE(std::tuple(recorded.status, recorded.out, recorded.err), std::tuple(3, "out\n", "err\n"));
        const std::vector<session::Printed::Piece> pieces{{false, "out\n"}, {true, "err\n"}};
        QVERIFY(loadSession(recorded.session).attachments.output.pieces == pieces);
    }

    void aTerminalStaysATerminalAndAClosedPipeIsFelt() {
        const QString command =
            QString("'%1' record -q --keep-output -o '%2' -- ").arg(clscopePath(), copyPath());
        const Finished inTerminal =
            run({"python3", "-c",
                 "import pty, sys; pty.spawn(['sh', '-c', sys.argv[1]], stdin_read=lambda _: b'')",
                 command + "sh -c 'test -t 1 && test -t 2 && echo terminal'"});
        QCOMPARE(inTerminal.out, "terminal\r\n");
        QCOMPARE(loadSession(copyPath()).attachments.output.text(), "terminal\n");
        QCOMPARE(run({"sh", "-c", command + "yes | head -1"}).out, "y\n");
        QVERIFY(loadSession(copyPath()).ending);
    }

    void aLongOutputKeepsItsBeginningAndItsEnd() {
        const Recorded recorded = record({"seq", "1000000"}, {"-q", "--keep-output"});
        const session::Printed output = loadSession(recorded.session).attachments.output;
        QCOMPARE(output.bytes(), session::Printed::mostBytes);
        QCOMPARE(output.pieces.size(), 2U);
        QCOMPARE(qsizetype(output.bytes() + output.pieces[1].omittedBefore), recorded.out.size());
        QVERIFY(output.text().starts_with("1\n2\n") && output.text().ends_with("\n1000000\n"));
        VERIFY_CONTAINS(output.text(), "MiB left out");
    }

    void theSampleOpensWhole() {
        const model::Model model = loadSession(sourcePath("tests/session/format-2.4.clscope"));
        QVERIFY(!model.truncated && model.gaps.empty());
        QCOMPARE(model.skips.at(0).causes, session::Trimmed);
        const model::Attachments& all = model.attachments;
        QCOMPARE(nameOf(model, all.names.begin()->first), "buffer 'pixels' (256 KiB)");
        QCOMPARE(all.notes.size(), 5U);
        for (std::size_t kind = 0; kind < all.notes.size(); ++kind)
            QCOMPARE(all.notes[kind].topic.index(), kind);
        QCOMPARE(std::ranges::count(findings::analyze(model).findings,
                                    std::get<model::FindingKey>(all.notes[4].topic), findings::keyOf),
                 1);
        QVERIFY(all.bookmarks.at(0).time && all.bookmarks.at(1).range);
        QCOMPARE(all.output.text(), "done\nwith one error\n");
        QCOMPARE(all.source.size(), 1U);
    }
};

CLSCOPE_TEST(AttachmentsTest)
#include "attachments_test.moc"
