#include "core/model/describe.h"
#include "core/model/loader.h"
#include "core/query/listing.h"
#include "core/record/variables.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

using namespace clscope;
using namespace clscope::test;

/// What objects are called.
class NamesTest : public QObject {
    Q_OBJECT

    static QStringList buffersOf(const model::Model& model) {
        QStringList names;
        for (const model::ObjectId id : model.objects.ids())
            if (model[id].kind == api::ObjectKind::Buffer)
                names << asText(nameOf(model, id));
        return names;
    }

private slots:
    void aLineNamesItsVariable_data() {
        QTest::addColumn<QString>("source"); // The line in question begins with >.
        QTest::addColumn<QString>("variable");
        for (const auto& [source, variable] : QList<std::pair<const char*, const char*>>{
                 {">cl_mem a_1 = clCreateBuffer(c, 0, n == 1 ? 4 : 8, NULL, &err); // b = 1", "a_1"},
                 {">s->grids[i + k[0]] = clCreateBuffer(c, 0, 4, NULL, NULL);", "grids"},
                 {"cl_mem wide =\n>    clCreateBuffer(c, 0, 4, NULL, NULL);", "wide"},
                 {"const char* name = \"blur\";\n>cl_mem out = make(4);", "out"},
                 {">const cl::Buffer lap(context, flags, 4);", "lap"},
                 {">compute::vector<float> xs(100, context);", "xs"},
                 {">cl::Buffer lap = field();", "lap"},
                 {">self.out = cl.Buffer(ctx, flags, size=4)", "out"},
                 {">out: cl.Buffer = cl.Buffer(ctx, flags, hostbuf=x)", "out"},
                 {">history.append(cl.Buffer(ctx, flags, hostbuf=x))", ""},
                 {">pool->add(make(4));", ""},
                 {">cl_mem a = make(4), b = make(8);", ""},
                 {">a, b = make(4), make(8)", ""},
                 {">if (x == make(4)) y();", ""},
                 {">cl::Buffer field() { return cl::Buffer(ctx, 0, 4); }", "return"},
                 {">    cl_mem m = make(4);\n    check(err);\n    return m;\n}", "return"},
                 {">    cl_mem m = make(4);\n}\nint f(int m) {\n    return m;", "m"},
                 {">    cl_mem m = make(4);\n    return m != NULL;", "m"}})
            QTest::newRow(source) << source << variable;
    }
    void aLineNamesItsVariable() {
        QFETCH(const QString, source);
        QFETCH(const QString, variable);
        std::vector<std::string> lines;
        int marked = 0;
        for (const QString& line : source.split('\n')) {
            lines.push_back(line.mid(line.startsWith('>') ? 1 : 0).toStdString());
            marked = line.startsWith('>') ? static_cast<int>(lines.size()) : marked;
        }
        QCOMPARE(asText(record::variableOnLine(lines, marked)), variable);
    }

    void namesComeThroughHelpersAndTheFilterFindsThem() {
        const model::Model model = model::load(test::record({programPath("phases")}).session.toStdString());
        QCOMPARE(buffersOf(model).mid(0, 3),
                 QStringList({"buffer 1 (grid, 256 KiB)", "buffer 2 (scratch, 4 MiB)", "buffer 3 (1 KiB)"}));
        QCOMPARE(query::listObjects(model, {{.text = "scratch"}}, {}, {}).size(), 1);
        QCOMPARE(query::listTransfers(model, {{.text = "grid"}}, {}, {}).size(), 10);
    }

    void withoutSourceTheParameterNamesIt() {
        const QString session = test::record({programPath("phases")}, {"--stacks", "off"}).session;
        QCOMPARE(buffersOf(model::load(session.toStdString())).at(0), "buffer 1 (field, 256 KiB)");
    }
};

CLSCOPE_TEST(NamesTest)
#include "names_test.moc"
