#pragma once

#include "core/instrument/text.h"
#include "core/twin/facts.h"

namespace clscope::instrument {

/// Adds the program's functions with their variables, and the variables outside them.
void addVariables(const clang::ASTContext& context, const Text& text, twin::Facts& facts);

/// `scope` is null outside the functions.
twin::Variable describeVariable(const VarDecl& declared, const Stmt* scope, const Text& text);

} // namespace clscope::instrument
