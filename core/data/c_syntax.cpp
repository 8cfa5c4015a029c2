#include "core/data/c_syntax.h"

#include <muParser.h>

#include <cctype>
#include <cmath>
#include <string>

namespace clscope::data {

bool isNameLetter(unsigned char letter) {
    return std::isalnum(letter) || letter == '_' || letter >= 0x80;
}

void defineSyntaxOfC(mu::Parser& parser, std::initializer_list<BinaryOperator> moreOperators,
                     std::string_view moreNameLetters) {
    using enum Precedence;
    std::string nameLetters(moreNameLetters);
    for (int letter = 1; letter < 256; ++letter)
        if (isNameLetter(letter))
            nameLetters += static_cast<char>(letter);
    parser.DefineNameChars(nameLetters.c_str());

    const std::initializer_list<BinaryOperator> common{
        {"||", Or, [](double a, double b) -> double { return a != 0 || b != 0; }},
        {"&&", And, [](double a, double b) -> double { return a != 0 && b != 0; }},
        {"==", Equality, [](double a, double b) -> double { return a == b; }},
        {"!=", Equality, [](double a, double b) -> double { return a != b; }},
        {"<", Order, [](double a, double b) -> double { return a < b; }},
        {"<=", Order, [](double a, double b) -> double { return a <= b; }},
        {">", Order, [](double a, double b) -> double { return a > b; }},
        {">=", Order, [](double a, double b) -> double { return a >= b; }},
        {"+", Sum, [](double a, double b) { return a + b; }},
        {"-", Sum, [](double a, double b) { return a - b; }},
        {"*", Product, [](double a, double b) { return a * b; }},
        {"%", Product, [](double a, double b) { return std::fmod(a, b); }},
    };
    parser.ClearConst();
    parser.ClearInfixOprt();
    parser.EnableBuiltInOprt(false);
    for (const auto& operators : {common, moreOperators})
        for (const BinaryOperator& each : operators)
            parser.DefineOprt(each.symbol, each.apply, static_cast<unsigned>(each.precedence));
    parser.DefineInfixOprt("-", +[](double a) { return -a; }, static_cast<int>(Unary));
    parser.DefineInfixOprt("!", +[](double a) -> double { return a == 0; }, static_cast<int>(Unary));
}

} // namespace clscope::data
