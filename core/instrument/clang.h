#pragma once

// GCC finds null pointers in these after inlining, where being a system header no longer silences it.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnonnull"
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/VirtualFileSystem.h>
#pragma GCC diagnostic pop

#include <fmt/format.h>

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>

namespace clscope::instrument {

using clang::CallExpr, clang::Expr, clang::FunctionDecl, clang::QualType, clang::Stmt, clang::VarDecl;
using llvm::cast, llvm::dyn_cast, llvm::dyn_cast_or_null, llvm::isa;

/// The source can't be checked. The text is the reason that the user reads.
class Unsupported : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace clscope::instrument
