#pragma once

#include "core/twin/profile.h"
#include "ui/source/code_editor.h"

namespace clscope::ui {

/// The code that the driver's compiler made of a kernel, with the line that each piece comes from.
class GeneratedCodeView : public CodeEditor {
public:
    GeneratedCodeView();

    void showCode(const twin::Profile& profile);
    /// Goes to the first piece of one of the profile's lines, if it has any.
    void showPieceOf(std::uint32_t line);

private:
    std::map<std::uint32_t, int> m_firstRows;
};

} // namespace clscope::ui
