#include "core/instrument/link.h"

#include <algorithm>
#include <cstdlib>

using namespace clscope;

/// A form feed separates the units. Every line must keep its place, since findings name lines by it.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    std::vector<twin::Expanded> units(1);
    for (const char letter : std::string_view(data, size)) {
        if (letter == '\f')
            units.emplace_back();
        else
            units.back().text += letter;
    }
    std::size_t lines = 0;
    for (twin::Expanded& unit : units) {
        unit.text += '\n';
        unit.lines.resize(std::ranges::count(unit.text, '\n'));
        lines += unit.lines.size();
    }
    if (instrument::link(units).lines.size() != lines)
        std::abort();
    return 0;
}
