#include "core/data/element_table.h"
#include "core/data/formats.h"
#include "core/data/generators.h"
#include "core/data/statistics.h"
#include "core/data/struct_type.h"
#include "tests/lab/scratch.h"
#include "tests/support/test.h"

using namespace clscope;
using namespace clscope::data;

namespace {

/// "float[2, 2] 1 2 3 4"
QString spelled(const Array& array) {
    std::string text = array.describe();
    for (std::size_t index = 0; index < array.values(); ++index)
        text += ' ' + data::formatNumber(array.type.scalar, array[index]);
    return text.c_str();
}

Array readScratch(const QString& name, std::optional<ElementType> wanted = {}) {
    return readArray(test::scratchPath(name).toStdString(), wanted);
}

SharedArray made(const char* generator, Scalar scalar, const Shape& shape = {}) {
    return std::make_shared<Array>(generate(generator, {scalar}, shape));
}

} // namespace

class DataTest : public QObject {
    Q_OBJECT
private slots:
    void readsWhatNumPyWrites() {
        const test::Finished python = test::runNumPy(R"(
a = np.arange(12).reshape(2, 3, 2)
np.save('big.npy', a.astype('>f8'))
np.save('fortran.npy', np.asfortranarray(a.astype('>i2')))
for version in (2, 3):
    np.lib.format.write_array(open(f'v{version}.npy', 'wb'), a.astype('f2'), (version, 0))
np.save('complex.npy', np.array([1 + 2j], '>c8'))
np.save('scalar.npy', np.bool_(True))
np.save('records.npy', np.array([(1, 2)], [('shape', 'u1'), ('b', '<u2')]))
np.save('words.npy', np.array(['a']))
np.save('empty.npy', np.zeros(0))
)");
        QCOMPARE(python.err, "");
        const QString values = "[2, 3, 2] 0 1 2 3 4 5 6 7 8 9 10 11";
        QCOMPARE(spelled(readScratch("big.npy")), "double" + values);
        QCOMPARE(spelled(readScratch("fortran.npy")), "short" + values);
        QCOMPARE(spelled(readScratch("v2.npy")), "half" + values);
        QCOMPARE(spelled(readScratch("v3.npy")), "half" + values);
        QCOMPARE(spelled(readScratch("complex.npy")), "float2[1] 1 2");
        QCOMPARE(spelled(readScratch("scalar.npy")), "uchar[1] 1");
        QCOMPARE(
            spelled(readArray(test::scratchPath("records.npy").toStdString(), {}, {.recordsAsBytes = true})),
            "uchar[1, 3] 1 2 0");
        VERIFY_CONTAINS(test::refusalOf([] { readScratch("words.npy"); }), "words.npy: its dtype 'U1'");
        VERIFY_CONTAINS(test::refusalOf([] { readScratch("empty.npy"); }), "no elements");
    }

    void refusesACutNpyAtAnyByte() {
        const std::string whole = encodeNpy(*made("ramp", Scalar::Int, {5}));
        for (std::size_t size = 0; size < whole.size(); ++size)
            QVERIFY_THROWS_EXCEPTION(Error, decodeNpy(whole.substr(0, size)));
    }

    void numPyReadsWhatItWrites() {
        writeArray(test::scratchPath("out.npy").toStdString(), generate("ramp", {Scalar::Short, 3}, {2}));
        QCOMPARE(test::runNumPy("a = np.load('out.npy'); print(a.dtype, a.tolist())").out,
                 "int16 [[0, 1, 2], [3, 4, 5]]\n");
    }

    void readsTablesAsSpreadsheetsSaveThem() {
        for (const char* table :
             {"1.5,-2\n3,1250\n", "\xef\xbb\xbf\"x\",\"y\"\r\n\"1.5\",\"-2\"\r\n\r\n3,1.25E+03\r\n,\r\n",
              "Run 7, May 2024;\n;\nx;y\n1,5;-2\n3;1.250,00", "sep=;\n1,5;-2;;\n3;1 250;;\n",
              "1.5\t-2\r3\t\"1,250\"\r", "# saved by NumPy\n1.5e0  -2e0\n3e0 1.25e3\n",
              ",0,1\n0,1.5,-2\n1,3,1250\n", "x, y\n 1.5 , −2 \n+3, 1250\n"})
            QCOMPARE(spelled(decodeCsv(table, Scalar::Float)), "float[2, 2] 1.5 -2 3 1250");
        QCOMPARE(spelled(decodeCsv("v\n18446744073709551615\n", Scalar::ULong)),
                 "ulong[1] 18446744073709551615");
    }

    void missingValuesAreNaN() {
        for (const char* table :
             {"x,y\n1,\n,4\n", "1,\n,4\n", "1;NA\n#N/A;4\n", "x\ty\n1\t\n\t4\n", ",x,y\na,1,\nb,,4\n"})
            QCOMPARE(spelled(decodeCsv(table, Scalar::Float)), "float[2, 2] 1 nan nan 4");
        QCOMPARE(spelled(decodeCsv("x\n0.5\n\"\"\n0.7\n", Scalar::Float)), "float[3] 0.5 nan 0.7");
        QCOMPARE(spelled(decodeCsv("x,y\n,1\n,2\n", Scalar::Float)), "float[2, 2] nan 1 nan 2");
        Notes notes;
        QCOMPARE(spelled(decodeCsv("1,\n,\n3,4\n,\n", Scalar::Float, &notes)), "float[2, 2] 1 nan 3 4");
        QCOMPARE(notes, (Notes{"NaN stands for its 1 missing value",
                               "it was read without its 1 row of empty cells"}));
    }

    void rowLabelsAreSkipped() {
        for (const char* table : {",x,y\n7,1.5,2\n3,3,4\n", ",x,y\nunit,m,s\n7,1.5,2\n3,3,4\n",
                                  "\"\",\"x\",\"y\"\n\"cat\",1.5,2\n\"dog\",3,4\n",
                                  ";x;y\ncow;1,5;2\ndog;3;4\n", ";x;y\n01.02.2024;1,5;2\n02.02.2024;3;4\n"})
            QCOMPARE(spelled(decodeCsv(table, Scalar::Float)), "float[2, 2] 1.5 2 3 4");
    }

    void aFileIsReadByWhatItHolds() {
        QCOMPARE(test::runNumPy(R"(
a = np.arange(4, dtype='f4')
np.savetxt('saved.txt', a); np.savetxt('saved.dat', a.reshape(2, 2)); np.save(open('npy.bin', 'wb'), a)
np.savez('one.npz', a); np.savez_compressed('two.npz', x=a, y=a + 1)
)")
                     .err,
                 "");
        for (const char* name : {"saved.txt", "npy.bin", "one.npz", "two.npz:x"})
            QCOMPARE(spelled(readScratch(name, ElementType{})), "float[4] 0 1 2 3");
        QCOMPARE(spelled(readScratch("saved.dat", ElementType{Scalar::UChar})), "uchar[2, 2] 0 1 2 3");
        QCOMPARE(spelled(readArray(test::scratchPath("two.npz").toStdString(), {}, {.member = "y"})),
                 "float[4] 1 2 3 4");
        VERIFY_CONTAINS(test::refusalOf([] { readScratch("two.npz"); }), "it has the arrays 'x, y'");

        test::scratchFile("words.txt", "hi\n");
        QCOMPARE(spelled(readScratch("words.txt", ElementType{Scalar::Char})), "char[3] 104 105 10");
        VERIFY_CONTAINS(test::refusalOf([] { readScratch("words.txt", ElementType{}); }),
                        "no row of numbers");
        test::scratchFile("picture", "GIF89a..");
        VERIFY_CONTAINS(test::refusalOf([] { readScratch("picture"); }), "it is a GIF picture");
        test::scratchFile("picture.raw", "GIF89a..");
        QCOMPARE(readScratch("picture.raw").bytes, "GIF89a..");
    }

    void readsJpeg() {
        const std::string content =
            readFile(test::sourcePath("tests/lab/samples/orange.jpg").toStdString(), 4096);
        const Array picture = decodeJpeg(content, 1);
        QCOMPARE(picture.describe(), "uchar4[8, 16]");
        for (std::size_t channel = 0; const int level : {240, 128, 16, 255})
            QVERIFY(std::abs(picture[channel++] - level) <= 2);
        VERIFY_CONTAINS(test::refusalOf([&] { decodeJpeg(content.substr(0, content.size() - 9), 1); }),
                        "not a usable JPEG");
    }

    void adaptsToAParameterAndSaysHow() {
        Notes notes;
        QCOMPARE(spelled(adapt(*made("values(1, 0.1)", Scalar::Double), {Scalar::Float}, notes)),
                 "float[2] 1 0.1");
        QCOMPARE(spelled(adapt(*made("ramp", Scalar::UChar, {1, 2, 3}), {Scalar::UChar, 4}, notes)),
                 "uchar4[1, 2] 0 1 2 255 3 4 5 255");
        QCOMPARE(spelled(adapt(*made("ramp", Scalar::Double, {2, 3}), {Scalar::Float, 4}, notes)),
                 "float4[2] 0 1 2 0 3 4 5 0");
        QCOMPARE(notes.size(), 3U);
        QCOMPARE(notes[0], "1 of its 2 values had to be rounded from double to float");
        QVERIFY_THROWS_EXCEPTION(Error,
                                 adapt(*made("values(1e300)", Scalar::Double), {Scalar::Float}, notes));
        QVERIFY_THROWS_EXCEPTION(Error, adapt(*made("values(0.5)", Scalar::Double), {Scalar::Int}, notes));
    }

    void structsGoByField() {
        const StructType type{16, {{"tag", 0, {Scalar::Char}}, {"weights", 8, {Scalar::Float, 2}}}};
        const std::string first = parseStruct(type, "{weights = (1, 2.5), tag = 7}");
        QCOMPARE(formatField(type.fields[1], first), "1, 2.5");
        const Array both{{Scalar::UChar}, {2, 16}, first + parseStruct(type, "{weights = 3}")};
        QCOMPARE(spelled(fieldOf(both, type, type.fields[0])), "char[2] 7 0");
        QCOMPARE(spelled(componentOf(fieldOf(both, type, type.fields[1]), 1)), "float[2] 2.5 3");
        VERIFY_CONTAINS(test::refusalOf([&] { parseStruct(type, "{tga = 1}"); }),
                        "no field 'tga'; it has tag, weights");
        VERIFY_CONTAINS(test::refusalOf([&] { parseStruct(type, "{tag = 300}"); }),
                        "field 'tag': '300' is not a value");
    }

    void theSuggestedToleranceFollowsTheValues() {
        for (const char* scale : {"e-20", "e20"}) {
            const auto values = [&](const std::string& first) {
                return made(("values(" + first + scale + ", 1" + scale + ", 2" + scale + ')').c_str(),
                            Scalar::Float);
            };
            const Tolerance tolerance = suggestedTolerance(Scalar::Float, *values("0"));
            QVERIFY(compare(values("0.000001"), values("0"), tolerance).equal);
            QVERIFY(!compare(values("0.001"), values("0"), tolerance).equal);
        }
    }

    void namesWhatIsWrongInATable() {
        const auto refusal = [](const char* table) {
            return test::refusalOf([&] { decodeCsv(table, Scalar::Int); });
        };
        VERIFY_CONTAINS(refusal("1,2,3\n4,5\n"), "line 2: it has 2 values, and line 1 has 3");
        VERIFY_CONTAINS(refusal("1,2\n3,n/a\n"), "line 2: 'n/a' is not a number");
        VERIFY_CONTAINS(refusal("1,,2\n"), "column 2 is empty");
        VERIFY_CONTAINS(refusal("1\n2.5\n"), "line 2: '2.5' is not a value that int can hold");
        VERIFY_CONTAINS(refusal("1,234;5\n"), "line 1: '1,234' may have decimals or a thousands separator");
        VERIFY_CONTAINS(refusal("x\n1,5\n2,5\n"), "decimal commas");
    }

    void filesRoundTrip() {
        for (const auto& [name, type] : {std::pair("a.csv", "double"),
                                         {"b.CSV", "half"},
                                         {"c.png", "uchar4"},
                                         {"d.png", "ushort"},
                                         {"e.png", "uchar3"},
                                         {"f.bin", "long2"},
                                         {"g.npy", "float3"}}) {
            const Array array = generate("random(3, 0, 200)", *parseElementType(type), {5, 7});
            writeArray(test::scratchPath(name).toStdString(), array);
            Array read = convert(readScratch(name, array.type), array.type);
            read.shape = array.shape;
            QCOMPARE(spelled(read), spelled(array));
        }
        const std::string picture = encodePng(*made("values(0, 0.5, 1, 1)", Scalar::Float, {2, 2}));
        QCOMPARE(spelled(decodePng(picture, 1)), "uchar[2, 2] 0 128 255 255");
        VERIFY_CONTAINS(test::refusalOf([&] { decodePng(picture.substr(0, 50), 1); }), "cut off");
    }

    void convertsOnlyWhenNoValueChanges() {
        QCOMPARE(spelled(convert(*made("values(0.5, nan, 3, 4)", Scalar::Double), {Scalar::Half, 2})),
                 "half2[2] 0.5 nan 3 4");
        VERIFY_CONTAINS(
            test::refusalOf([] { convert(*made("values(1, 0.1)", Scalar::Double), {Scalar::Float}); }),
            "its value 0.1 at [1] would change as float");
        QVERIFY_THROWS_EXCEPTION(Error,
                                 convert(*made("values(9007199254740993)", Scalar::Long), {Scalar::Double}));
        QVERIFY_THROWS_EXCEPTION(Error, convert(*made("values(-1)", Scalar::Int), {Scalar::UInt}));
        VERIFY_CONTAINS(test::refusalOf([] { made("zeros", Scalar::Int, {1ULL << 40, 1ULL << 40}); }),
                        "limit");
    }

    void comparesWithTolerances() {
        const SharedArray actual = made("values(1, 100, nan, inf)", Scalar::Float);
        QVERIFY(compare(actual, made("values(1, 101, nan, inf)", Scalar::Double), {0, 0.01}).equal);
        VERIFY_CONTAINS(compare(actual, made("values(1, 101, nan, inf)", Scalar::Double), {0.5, 0}).text,
                        "the first is [1]: 100, expected 101");
        QCOMPARE(compare(actual, made("values(1, 100, 0, -inf)", Scalar::Float), {9, 9}).mismatches, 2U);
        QVERIFY(!compare(made("values(9007199254740993)", Scalar::Long),
                         made("values(9007199254740992)", Scalar::Long), {0, 0.1})
                     .equal);
    }

    void filtersAndSortsElementsByExpressions() {
        using Rows = std::vector<std::uint32_t>;
        const SharedArray values = made("values(5, nan, -3, 8, 0, 2)", Scalar::Float, {2, 3});
        const ElementTable table(values, {});
        QCOMPARE(chooseRows(table, {"value > 0 && index % 2", "-value"}), (Rows{3, 5}));
        QCOMPARE(chooseRows(table, {"row == 0", "value"}), (Rows{2, 0, 1}));
        QCOMPARE(chooseRows(table, {"isnan(value) || !value"}), (Rows{1, 4}));
        QCOMPARE(table.rowNamed("1, 2"), 5U);
        QCOMPARE(data::formatNumber(Scalar::Float, 33'569'368), "33569368");
        VERIFY_CONTAINS(test::refusalOf([&] { table.rowNamed("2, 0"); }), "the last is 1, 2");
        VERIFY_CONTAINS(test::refusalOf([&] { chooseRows(table, {"mass > 1"}); }), "value");
        QCOMPARE(ElementTable(values, {}, made("constant(1)", Scalar::Float, {2, 3})).textAt(3, 0), "7");
        QCOMPARE(ElementTable(made("values(9007199254740993)", Scalar::Long), {}).textAt(0, 0),
                 "9007199254740993");
    }

    void summarizesAndFindsWhatIsNotFinite() {
        Array array = generate("ramp", {Scalar::Float}, {10'000});
        for (const std::size_t index : {5, 9'994})
            storeText(Scalar::Float, index == 5 ? "nan" : "-inf", &array.bytes[array.offsetOf(index)]);
        const Samples samples{std::make_shared<Array>(array)};
        const Summary summary = summarize(samples);
        QCOMPARE(summary.extremes.high, 9'999);
        QCOMPARE(summary.mean, 4'999.5);
        QCOMPARE(findNext(samples, summary, 6, Sought::NotFinite), 9'994U);
        QCOMPARE(findNext(samples, summary, 9'995, Sought::NotFinite), 5U);
        QCOMPARE(histogram(samples, summary.extremes, 2), (std::vector<std::uint64_t>{4'999, 4'999}));
    }
};

CLSCOPE_TEST(DataTest)
#include "data_test.moc"
