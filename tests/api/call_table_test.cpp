#include "core/base/files.h"
#include "core/model/arguments.h"
#include "core/model/describe.h"
#include "core/model/details.h"
#include "core/session/chunk.h"
#include "core/session/signatures.h"
#include "tests/capture/traced.h"

using namespace clscope;
using namespace clscope::test;
using api::Type;

namespace {

QString hexOf(std::string_view bytes) {
    return QByteArray(bytes.data(), static_cast<qsizetype>(bytes.size())).toHex();
}

/// An argument as stub_driver/every_call.cpp prints it.
QString shown(const model::Model& model, model::CallId call, std::size_t index) {
    const model::Arguments arguments(model, call);
    const auto address = [&](model::ObjectId id) { return QString::number(id ? model[id].address : 0); };
    const Type type = arguments.signature().declared[index].type;
    QStringList addresses;
    for (const model::ObjectId object : arguments.objects(index))
        addresses << address(object);
    if (!addresses.empty())
        return addresses.join(',');
    if (type == Type::Handle || type == Type::OutEvent)
        return address(arguments.object(index));
    if (type == Type::Sources)
        return hexOf(*programOf(model, model[call].subject).source);
    if (api::hasContents(type) || api::returnsContents(type))
        return hexOf(arguments.bytes(index));
    return QString::number(arguments.number(index));
}

/// The lines of `printed` that the session does not have, and the other way round.
QString mismatches(const model::Model& model, const QString& printed) {
    QStringList expected = printed.split('\n', Qt::SkipEmptyParts), problems;
    for (const model::CallId call : model.calls.ids()) {
        const api::Signature& signature = model[call].signature();
        QString line = asText(std::string(signature.name));
        for (std::size_t i = 0; i < signature.count; ++i)
            line += ' ' + asText(std::string(signature.declared[i].name)) + '=' + shown(model, call, i);
        if (!expected.removeOne(line) || !model[call].returned || model[call].failed() ||
            describeArguments(model, call).size() != signature.count)
            problems << "recorded: " + line;
    }
    for (const QString& line : expected)
        problems << "made:     " + line;
    return problems.join('\n');
}

} // namespace

/// Every row of the call table, from the program through the layer and the file into the model.
class CallTableTest : public QObject {
    Q_OBJECT
private slots:
    void everyRowIsRecordedAndDecoded() {
        const Traced run({programPath("every_call")});
        QVERIFY2(run.status == 0, qPrintable(run.err));
        const QString problems = mismatches(run.model, run.out);
        QVERIFY2(problems.isEmpty(), qPrintable(problems));
        for (std::size_t row = 0; row < api::functionCount; ++row)
            if (static_cast<api::Function>(row) != api::Function::hostAccess) // No driver has a part in that.
                QVERIFY2(run.model.callsByFunction[row] > 0, api::signatures[row].name.data());
    }

    void aRowCanChangeUnderAnOldSession() {
        session::Translation translation(session::majorVersion);
        translation.define(700, "clGetHostTimer gone:c host_timestamp:o retired:l device");
        translation.define(701, "clOfTheFuture device");
        const auto translated = [&](session::Kind kind, const std::vector<session::Word>& words) {
            session::Record record{.kind = kind, .function = 700, .words = words};
            const bool known =
                translation.apply(record) && record.function == int(api::Function::clGetHostTimer);
            return known ? std::vector(record.words.begin(), record.words.end())
                         : std::vector<session::Word>();
        };
        QCOMPARE(translated(session::Kind::Enter, {10, 1, 2, 1, 0, 0x77}),
                 (std::vector<session::Word>{0x77, 1}));
        QCOMPARE(translated(session::Kind::Return, {0, 0, 0, 55, 9, 8}),
                 (std::vector<session::Word>{0, 0, 0, 55}));
        session::Record later{.function = 701};
        QVERIFY(!translation.apply(later));
    }

    /// The sample and its text are from one run of the program under the release that wrote format 1.0.
    void everyRowOfFormat1KeepsItsMeaning() {
        const std::string stem = sourcePath("tests/api/every-call-1.0").toStdString();
        const model::Model model = model::load(stem + ".clscope");
        const QString problems = mismatches(model, asText(readFile(stem + ".txt", 1 << 20)));
        QVERIFY2(problems.isEmpty(), qPrintable(problems));
        QCOMPARE(std::ranges::count_if(model.callsByFunction, [](auto count) { return count > 0; }), 148);
    }
};

CLSCOPE_TEST(CallTableTest)
#include "call_table_test.moc"
