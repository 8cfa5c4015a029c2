#pragma once

#include "core/twin/source.h"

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
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>
#pragma GCC diagnostic pop

#include <fmt/format.h>

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>

#if LLVM_VERSION_MAJOR >= 21
namespace clang {
using OpenCLKernelAttr = DeviceKernelAttr; // One attribute now serves the kernels of several languages.
}
#endif

namespace clscope::instrument {

using clang::CallExpr, clang::Expr, clang::FunctionDecl, clang::QualType, clang::Stmt, clang::VarDecl;
using llvm::cast, llvm::dyn_cast, llvm::dyn_cast_or_null, llvm::isa;

/// The source can't be checked. The text is the reason that the user reads.
class Unsupported : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Clang finds an error in the source.
class Rejected : public Unsupported {
public:
    Rejected(const twin::Line& line, const std::string& error)
        : Unsupported(fmt::format("Clang does not accept {}: {}",
                                  line.number > 0 ? fmt::format("line {}", line.number) : "it", error)),
          line(line), reason(error) {}

    twin::Line line;           ///< Its number is zero if the error has no place.
    std::runtime_error reason; ///< Without the place.
};

// What the versions of Clang give in different forms.

inline std::string assemblyTextOf(const clang::GCCAsmStmt& assembly) {
#if LLVM_VERSION_MAJOR >= 21
    return assembly.getAsmString();
#else
    return assembly.getAsmString()->getString().str();
#endif
}

/// From reqd_work_group_size.
inline std::optional<std::array<std::int64_t, 3>> requiredGroupSizeOf(const FunctionDecl& kernel) {
    const auto* size = kernel.getAttr<clang::ReqdWorkGroupSizeAttr>();
    if (!size)
        return std::nullopt;
    const auto valueOf = [&](auto extent) -> std::int64_t {
        if constexpr (std::is_pointer_v<decltype(extent)>)
            return extent->EvaluateKnownConstInt(kernel.getASTContext()).getExtValue();
        else
            return extent;
    };
    return std::array{valueOf(size->getXDim()), valueOf(size->getYDim()), valueOf(size->getZDim())};
}

} // namespace clscope::instrument
