#pragma once

#include <QCoreApplication>
#include <QTest>

#include <memory>

namespace clscope::test {

struct Registration {
    using MakeApplication = std::unique_ptr<QCoreApplication> (*)(int&, char**);
    using MakeTest = std::unique_ptr<QObject> (*)();
    Registration(const char* file, MakeApplication makeApplication, MakeTest makeTest);
};

template <typename Application>
std::unique_ptr<QCoreApplication> makeApplication(int& argc, char** argv) {
    return std::make_unique<Application>(argc, argv);
}

template <typename Test>
std::unique_ptr<QObject> makeTest() {
    return std::make_unique<Test>();
}

} // namespace clscope::test

/// Ends the file X_test.cpp, before its .moc include. `test_FOLDER X [Qt Test's options]` then runs it.
#define CLSCOPE_TEST_IN(Application, Test)                                                                   \
    static const clscope::test::Registration registrationOf##Test(                                           \
        __FILE__, clscope::test::makeApplication<Application>, clscope::test::makeTest<Test>);
#define CLSCOPE_TEST(Test) CLSCOPE_TEST_IN(QCoreApplication, Test)
#define CLSCOPE_WINDOW_TEST(Test) CLSCOPE_TEST_IN(QApplication, Test)

/// Checks that a QString or std::string holds `part`, and shows the whole text when it does not.
#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const QString whole = clscope::test::asText(text);                                                   \
        QVERIFY2(whole.contains(clscope::test::asText(part)), qPrintable(whole));                            \
    } while (false)

namespace clscope::test {
inline QString asText(const QString& text) {
    return text;
}
inline QString asText(const std::string& text) {
    return QString::fromStdString(text);
}
inline QString asText(const char* text) {
    return QString::fromUtf8(text);
}
} // namespace clscope::test
