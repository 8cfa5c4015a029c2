#include "ui/source/generated_code_view.h"

#include "core/base/words.h"
#include "ui/state/text.h"

namespace clscope::ui {

GeneratedCodeView::GeneratedCodeView() {
    setAccessibleName("Generated code");
    setLanguage(Language::Cpp);
    setReadOnly(true);
    setWrapMode(WrapNone);
}

void GeneratedCodeView::showCode(const twin::Profile& profile) {
    m_firstRows.clear();
    QStringList rows;
    for (const auto& [line, text] : profile.generated.code) {
        if (line < profile.lines.size()) {
            const twin::Line& source = profile.lines[line].line;
            rows << QString("// %1: ").arg(source.number) + qt(trimmed(source.text));
            m_firstRows.try_emplace(line, static_cast<int>(rows.size()));
        }
        rows << qt(text).split('\n', Qt::SkipEmptyParts);
    }
    setText(rows.join('\n'));
}

void GeneratedCodeView::showPieceOf(std::uint32_t line) {
    if (const auto found = m_firstRows.find(line); found != m_firstRows.end())
        showLine(found->second);
}

} // namespace clscope::ui
