// `clscope dap`, as an editor talks to it.
#include "tests/debug/asking.h"

#include <QProcess>
#include <fmt/format.h>

using namespace clscope::test;

namespace {

class Editor {
public:
    Editor() { m_adapter.start(clscopePath(), {"dap"}); }
    ~Editor() {
        m_adapter.closeWriteChannel();
        m_adapter.waitForFinished();
    }

    /// Gives the response.
    Json ask(const std::string& command, const Json& arguments = Json::object()) {
        const std::string text = Json{
            {"seq", ++m_sent},
            {"type", "request"},
            {"command", command},
            {"arguments", arguments}}.dump();
        m_adapter.write(fmt::format("Content-Length: {}\r\n\r\n{}", text.size(), text).c_str());
        for (;;) {
            Json message = next();
            if (message["type"] == "response")
                return message;
            events << asText(message["event"].get<std::string>());
        }
    }

    /// The stack after a move, innermost first, as "function:line".
    QStringList move(const std::string& command) {
        ask(command, {{"threadId", 1}});
        QStringList frames;
        const Json stack = ask("stackTrace", {{"threadId", 1}});
        for (const Json& frame : stack["body"]["stackFrames"])
            frames << asText(frame["name"].get<std::string>() + ':' + frame["line"].dump());
        m_frame = stack["body"]["stackFrames"][0]["id"];
        return frames;
    }

    Json valueOf(const std::string& expression) {
        return ask("evaluate", {{"expression", expression}, {"frameId", m_frame}})["body"]["result"];
    }

    /// A scope's variables, by name.
    Json scope(const std::string& name) {
        Json values = Json::object();
        const Json scopes = ask("scopes", {{"frameId", m_frame}});
        for (const Json& each : scopes["body"]["scopes"]) {
            const Json listed = ask("variables", {{"variablesReference", each["variablesReference"]}});
            for (const Json& variable : each["name"] == name ? listed["body"]["variables"] : Json::array())
                values[variable["name"].get<std::string>()] = variable["value"];
        }
        return values;
    }

    QStringList events;

private:
    Json next() {
        const auto waitUntil = [this](auto isThere) {
            while (!isThere())
                if (!m_adapter.waitForReadyRead(-1))
                    qFatal("the adapter ended: %s", m_adapter.readAllStandardError().constData());
        };
        qint64 length = 0;
        for (QByteArray line; line != "\r\n"; line = m_adapter.readLine()) {
            length = line.isEmpty() ? 0 : line.split(':').back().trimmed().toLongLong();
            waitUntil([this] { return m_adapter.canReadLine(); });
        }
        waitUntil([&] { return m_adapter.bytesAvailable() >= length; });
        return Json::parse(m_adapter.read(length).toStdString());
    }

    QProcess m_adapter;
    int m_sent = 0;
    Json m_frame;
};

} // namespace

class AdapterTest : public QObject {
    Q_OBJECT

    static QString frame(const QString& function, const QString& marker, int after = 0) {
        return function + ':' + QString::number(kernelLine(marker) + after);
    }

private slots:
    void anEditorStepsBothWays() {
        Editor editor;
        VERIFY_FIELDS(editor.ask("initialize")["body"], {{"supportsStepBack", true}});
        VERIFY_FIELDS(
            editor.ask("launch",
                       {{"program", pipelineSession().toStdString()}, {"launch", "move:2"}, {"item", 8}}),
            {{"success", true}});
        const Json set = editor.ask(
            "setBreakpoints", {{"source", {{"path", sourcePath("tests/debug/pipeline.cl").toStdString()}}},
                               {"breakpoints",
                                {{{"line", kernelLine("fills the array")}},
                                 {{"line", kernelLine("calls push")}},
                                 {{"line", 1}}}}});
        VERIFY_FIELDS(set["body"]["breakpoints"][0], {{"verified", true}});
        VERIFY_FIELDS(set["body"]["breakpoints"][2], {{"verified", false}});
        editor.ask("configurationDone");

        for (const char* round : {"0", "1", "2"}) {
            QCOMPARE(editor.move("continue"), {frame("move", "fills the array")});
            VERIFY_FIELDS(editor.scope("Variables"), {{"k", round}, {"mine", "in + 17"}});
        }
        VERIFY_FIELDS(editor.scope("Variables"), {{"steps", "[17, 18, unset]"}});
        QVERIFY(editor.events.contains("initialized") && editor.events.contains("stopped"));
        QCOMPARE(editor.move("continue"), {frame("move", "calls push")});
        editor.move("stepIn");
        QCOMPARE(editor.move("next"), QStringList({frame("push", "pushes"), frame("move", "calls push")}));
        editor.move("stepOut");
        QVERIFY(editor.valueOf("body.position.x") == "38");
        editor.move("reverseContinue");
        QVERIFY(editor.valueOf("body.position.x") == "19");
        QCOMPARE(editor.move("stepBack"), {frame("move", "calls push", -1)});
        QCOMPARE(editor.move("reverseContinue"), {frame("move", "fills the array")});
        QVERIFY(editor.valueOf("k") == "2");
    }

    void anElementOpensAtItsWriterWithLocalMemory() {
        Editor editor;
        editor.ask("launch",
                   {{"program", pipelineSession().toStdString()}, {"buffer", "mirrored"}, {"element", 69}});
        VERIFY_FIELDS(editor.ask("threads")["body"]["threads"][0], {{"name", "work-item 69"}});
        QCOMPARE(editor.move("continue"), {frame("mirror", "mirrors")});
        VERIFY_CONTAINS(editor.scope("Local memory")["tile"].get<std::string>(), "[4098, 4227, ");
        editor.move("stepBack");
        VERIFY_CONTAINS(editor.scope("Local memory")["tile"].get<std::string>(),
                        "[unset, unset, unset, unset, unset, 4763, unset");
    }

    void aBadRequestIsAnsweredAndTheAdapterGoesOn() {
        Editor editor;
        const auto refusal = [&](const std::string& command, const Json& arguments) {
            const Json response = editor.ask(command, arguments);
            return response["success"] == false ? response["message"].get<std::string>() : "accepted";
        };
        VERIFY_CONTAINS(refusal("launch", Json::object()), "\"program\"");
        VERIFY_CONTAINS(
            refusal("launch",
                    {{"program", pipelineSession().toStdString()}, {"launch", "move"}, {"item", 32}}),
            "0 to 31");
        VERIFY_CONTAINS(refusal("next", {{"threadId", 1}}), "no such work-item");
        VERIFY_CONTAINS(refusal("goto", Json::object()), "not a request");
    }
};

CLSCOPE_TEST(AdapterTest)
#include "adapter_test.moc"
