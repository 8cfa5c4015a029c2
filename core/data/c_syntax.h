#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace mu {
class Parser;
}

namespace clscope::data {

/// C's, from the loosest.
enum class Precedence : std::uint8_t {
    Or = 1,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    Unary
};

struct BinaryOperator {
    const char* symbol;
    Precedence precedence;
    double (*apply)(double, double);
};

/// OpenCL C allows any UTF-8 letter in a name.
bool isNameLetter(unsigned char letter);

/// Replaces muparser's constants and operators, which have no remainder and take `=` for an assignment, with
/// C's logic, comparisons and arithmetic. Division is left to `moreOperators`.
void defineSyntaxOfC(mu::Parser& parser, std::initializer_list<BinaryOperator> moreOperators,
                     std::string_view moreNameLetters = {});

} // namespace clscope::data
