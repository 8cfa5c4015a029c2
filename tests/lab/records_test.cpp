#include "core/base/words.h"
#include "core/data/formats.h"
#include "core/data/struct_comparison.h"
#include "tests/lab/scratch.h"
#include "tests/support/test.h"

using namespace clscope;
using namespace clscope::data;

namespace {

const StructType itemType{8, {{"tag", 0, {Scalar::Char}}, {"value", 4, {Scalar::Float}}}, "Item"};

/// What `name` holds for such structs, field by field, and then the notes. Or else the refusal.
QString readAsStructs(const QString& name, const StructType& type) {
    Notes notes;
    std::vector<std::string> shown;
    const std::string refusal = test::refusalOf([&] {
        const Array array =
            readArray(test::scratchPath(name).toStdString(), {}, {.notes = &notes, .structs = &type});
        for (std::size_t at = 0; at < array.bytes.size(); at += type.bytes)
            for (const StructType::Field& field : type.fields)
                shown.push_back(formatField(field, std::string_view(array.bytes).substr(at)));
    });
    return (refusal + joined(shown) + (notes.empty() ? "" : " | " + joined(notes))).c_str();
}

QString readAsValues(const QString& name, ElementType type) {
    Notes notes;
    std::vector<std::string> shown;
    const std::string refusal = test::refusalOf([&] {
        const Array array = readArray(test::scratchPath(name).toStdString(), type, {.notes = &notes});
        for (std::size_t index = 0; index < array.values(); ++index)
            shown.push_back(formatNumber(array.type.scalar, array[index]));
    });
    return (refusal + joined(shown) + (notes.empty() ? "" : " | " + joined(notes))).c_str();
}

QString notesOnTable(const char* table, Scalar scalar = Scalar::Float) {
    Notes notes;
    decodeCsv(table, scalar, &notes);
    return joined(notes).c_str();
}

} // namespace

class RecordsTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase() {
        QCOMPARE(test::runNumPy(R"(
def save(name, fields, rows=[(3, 1.5), (4, 2.5)], **options):
    np.save(name, np.array(rows, np.dtype(fields, **options)))
item = [('tag', 'i1'), ('value', 'f4')]
save('packed.npy', item); save('aligned.npy', item, align=True)
save('swapped.npy', [('value', 'f8'), ('tag', 'i8')], [(1.5, 3), (2.5, 4)])
np.savez('packed.npz', np.load('packed.npy'))
save('unnamed.npy', 'i8,f8'); save('others.npy', [('mass', 'f4'), ('id', 'i4')], [(1.5, 3)])
save('large.npy', [('tag', 'i4'), ('value', 'f4')], [(300, 1)])
save('yx.npy', [('y', 'f4'), ('x', 'f4')]); save('one.npy', [('v', 'f4')], [(1.5,)])
np.save('columns.npy', [[3, 1.5], [4, 2.5]]); np.save('flat.npy', np.zeros(4))
vector = [(('x', 's0'), 'f4'), (('y', 's1'), 'f4'), (('z', 's2'), 'f4'), ('padding0', 'f4')]
save('nested.npy', [('ends', [('n', 'i2')], (2,)), ('pos', vector)], [([(7,), (8,)], (1, 2, 3, 9))])
)")
                     .err,
                 "");
    }

    void fieldsGoByName() {
        test::scratchFile("swapped.csv", ",Value,Tag\n0,1.5,3\n1,2.5,4\n");
        for (const char* name : {"packed.npy", "aligned.npy", "swapped.npy", "packed.npz", "swapped.csv"})
            QCOMPARE(readAsStructs(name, itemType), "3, 1.5, 4, 2.5");
        const StructType nested{32,
                                {{"pos", 0, {Scalar::Float, 3}},
                                 {"ends[0].n", 16, {Scalar::Int}},
                                 {"ends[1].n", 20, {Scalar::Int}}}};
        QCOMPARE(readAsStructs("nested.npy", nested), "1, 2, 3, 7, 8");
    }

    void rowsThatMayBeOneNumberOrValuesGetANote() {
        for (const char* table : {"1,234.5\n2,345.5\n", "1.234,5\n2.345,75\n", "0,5\n-1,25\n1,5e-3\n"})
            VERIFY_CONTAINS(notesOnTable(table), "read as two values");
        VERIFY_CONTAINS(notesOnTable("12%,13%\n1.5,2.5\n"), "'12%,13%' was skipped as a header");
        QCOMPARE(notesOnTable("x1,x2\n1.5,2.5\n") + notesOnTable("7,0.5\n3,2.25\n"), "");
    }

    void fieldsWithoutNamesGoInOrderWithANote() {
        test::scratchFile("columns.csv", "a,b\n3,1.5\n4,2.5\n");
        for (const char* name : {"unnamed.npy", "columns.npy", "columns.csv"}) {
            VERIFY_CONTAINS(readAsStructs(name, itemType), "3, 1.5, 4, 2.5 | ");
            VERIFY_CONTAINS(readAsStructs(name, itemType), "taken in order");
        }
    }

    void whatDoesNotFitIsRefusedWithBothLayouts() {
        const char* layout = "Item is {char tag at 0, float value at 4} in 8 bytes";
        VERIFY_CONTAINS(readAsStructs("others.npy", itemType), "{float mass at 0, int id at 4} in 8 bytes");
        VERIFY_CONTAINS(readAsStructs("others.npy", itemType), layout);
        VERIFY_CONTAINS(readAsStructs("flat.npy", itemType), layout);
        VERIFY_CONTAINS(readAsStructs("large.npy", itemType),
                        "for the field tag, it holds int, and its value 300");
        VERIFY_CONTAINS(readAsStructs("packed.npy", {.bytes = 8, .name = "Opaque"}),
                        "fields that are not known");
    }

    void recordsBecomeVectorsAndScalarsByValue() {
        QCOMPARE(readAsValues("yx.npy", {Scalar::Float, 2}), "1.5, 3, 2.5, 4");
        QCOMPARE(readAsValues("one.npy", {Scalar::Float}), "1.5");
        VERIFY_CONTAINS(readAsValues("yx.npy", {Scalar::Float}), "3, 1.5, 4, 2.5 | the fields 'y, x'");
        VERIFY_CONTAINS(readAsValues("yx.npy", {Scalar::Float, 4}),
                        "the elements wanted are float4 in 16 bytes");
        VERIFY_CONTAINS(readAsValues("packed.npy", {Scalar::UChar}),
                        "{char tag at 0, float value at 1} in 5 bytes");
    }

    void aUnionComesBackWhole() {
        const StructType type{4, {{"small", 0, {Scalar::Char}}, {"wide", 0, {Scalar::Int}}}};
        test::scratchFile("union.npy",
                          encodeNpy({{Scalar::UChar}, {1, 4}, parseStruct(type, "{wide = 257}")}, type));
        QCOMPARE(readAsStructs("union.npy", type), "1, 257");
    }

    void aCutHeaderIsRefused() {
        const std::string whole = readFile(test::scratchPath("nested.npy").toStdString(), 4096);
        for (std::size_t at = whole.find('['); at < whole.find("'fortran_order'") - 3; ++at) {
            std::string cut = whole;
            std::fill(cut.begin() + at + 1, cut.begin() + whole.find("'fortran_order'"), ' ');
            QVERIFY_THROWS_EXCEPTION(Error, decodeNpy(cut));
        }
    }

    void aGivenToleranceHoldsForEachFieldButNotForPadding() {
        const auto item = [](const char* text, char padding) {
            std::string bytes = parseStruct(itemType, text);
            bytes[1] = padding;
            return Array{{Scalar::UChar}, {1, 8}, bytes};
        };
        const Array first = item("{tag = 100, value = 1}", 0);
        const Tolerance tolerance{0, 0.1};
        QVERIFY(compareStructs(first, item("{tag = 100, value = 1.05}", 7), itemType, tolerance).equal);
        const Agreement both = compareStructs(first, item("{tag = 101, value = 2}", 0), itemType, tolerance);
        QCOMPARE(both.mismatches, 2U);
        VERIFY_CONTAINS(both.text, "in the field tag, ");
        VERIFY_CONTAINS(both.text, "also differences in value");
    }

    void aMemberOfUnknownTypeIsNoPadding() {
        const StructType type = structTypeOf({"Node", 16, 4, {{"value", "float", 0}, {"next", "", 8}}});
        Array first = Array::zeros({Scalar::UChar}, {1, 16}), second = first;
        second.bytes[9] = 1;
        QVERIFY(!compareStructs(first, second, type, {}).equal);
        QVERIFY(
            !structTypeOf({"Item", 8, 3, {{"tag", "char", 0}, {"value", "float", 4}}}).hasUnlistedMembers);
    }

    void aTableWithTwoReadingsSaysWhichWasTaken() {
        for (const char* table :
             {"0,1\n1.5,2.5\n", "0\n1.5\n2.5\n", "2019;2020;2021\n1,5;2;3\n", "0,1,2\n0,1,2\n"})
            VERIFY_CONTAINS(notesOnTable(table), "if it is a header, put # in front of it");
        VERIFY_CONTAINS(notesOnTable("about 1.5\n2\n"), "'about 1.5' was skipped as a header");
        VERIFY_CONTAINS(notesOnTable("x\n\"\"\n2\n"), "NaN stands for its 1 missing value");
        QCOMPARE(decodeCsv("A title\n\"\"\nx\n2\n", Scalar::Float).values(), 1U);
        VERIFY_CONTAINS(notesOnTable("1,5\n-2,25\n"), "add the line sep=;");
        VERIFY_CONTAINS(notesOnTable("0,1.5\n1,2.5\n2,0.5\n"), "if it holds row labels");
        VERIFY_CONTAINS(notesOnTable("1,500\n12,250\n", Scalar::Int), "without thousands separators");
        VERIFY_CONTAINS(notesOnTable("1.500\n12.250\n"), "if it separates thousands");
        VERIFY_CONTAINS(notesOnTable(",0,1\n5,6,7\n8,9,1\n"), "write nan in the empty corner");
    }

    void theAdviceGivesTheOtherReading() {
        for (const char* table : {"#0\n1.5\n2.25\n", "sep=;\n1,5\n2,25\n", ",v\n0,1.5\n1,2.25\n"}) {
            const Array array = decodeCsv(table, Scalar::Float);
            QVERIFY(array.values() == 2 && array[0] == 1.5 && array[1] == 2.25);
            QCOMPARE(notesOnTable(table), "");
        }
    }

    void aPlainTableHasNoNote() {
        for (const char* table :
             {"x,y\n1,5\n2,25\n", "0,1,2\n3,4,5\n", "0\n1\n2\n", "1.5,2\n3,4\n", "0.125\n1.250\n"})
            QCOMPARE(notesOnTable(table), "");
        QCOMPARE(notesOnTable("7,5\n2,25\n", Scalar::Int), "");
    }
};

CLSCOPE_TEST(RecordsTest)
#include "records_test.moc"
