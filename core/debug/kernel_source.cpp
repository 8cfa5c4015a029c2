#include "core/debug/kernel_source.h"

#include "core/api/build_options.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/twin/source_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace clscope::debug {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t largestSourceFile = 64 << 20;

std::uint32_t lineCountOf(std::string_view text) {
    return std::ranges::count(text, '\n') + (text.ends_with('\n') ? 0 : 1);
}

std::size_t startOfLine(std::string_view text, std::uint32_t linesBefore) {
    std::size_t at = 0;
    for (; linesBefore > 0 && at < text.size(); --linesBefore)
        at = std::min(text.find('\n', at), text.size() - 1) + 1;
    return at;
}

bool holdsText(const fs::path& file, const std::string& text) {
    std::error_code ignored;
    return is_regular_file(file, ignored) && file_size(file, ignored) == text.size() &&
           readFile(file, largestSourceFile) == text;
}

std::string pathOfHeader(const twin::Source& unit, const twin::Header& header) {
    std::vector<std::string> folders = api::readBuildOptions(unit.options).includeFolders;
    folders.insert(folders.end(), unit.searchFolders.begin(), unit.searchFolders.end());
    for (const std::string& folder : folders)
        if (const fs::path file = fs::path(unit.folder) / folder / header.name; holdsText(file, header.text))
            return file.lexically_normal();
    return {};
}

/// A file that the session names may have changed since, or be on another machine.
void readPartOfUnit(Document& document, std::string part) {
    std::error_code ignored;
    if (fs::is_regular_file(document.path, ignored) &&
        fs::file_size(document.path, ignored) <= 2 * part.size())
        document.text = readFile(document.path, largestSourceFile);
    if (!twin::isSameText(document.text, part)) {
        document.text = std::move(part);
        document.path.clear();
    }
}

std::string nameOfUnit(std::size_t unit, std::size_t units) {
    return units == 1 ? "" : fmt::format("part {}", unit + 1);
}

} // namespace

std::string Document::title() const {
    return name.empty() ? "the program's source" : fs::path(name).filename().string();
}

void KernelSource::findDocuments(const std::vector<twin::Expanded>& expanded) {
    for (std::size_t index = 0; index < units.size(); ++index) {
        twin::Source& unit = units[index];
        documents.push_back({.name = nameOfUnit(index, units.size()), .text = unit.text, .unit = index});
        for (const twin::Line& line : expanded[index].lines) {
            if (line.file.empty() || std::ranges::count(documents, line.file, &Document::name) > 0)
                continue;
            Document& found =
                documents.emplace_back(Document{line.file, line.file, {}, index, line.inProgram == 0});
            found.linesBefore = found.isHeader ? 0 : line.inProgram - line.number;
            const auto header = std::ranges::find_if(unit.headers, [&](const twin::Header& each) {
                return found.isHeader &&
                       fs::path(each.name).lexically_normal() == fs::path(line.file).lexically_normal();
            });
            const auto named = std::ranges::find(unit.files, line.file, &twin::SourceFile::path);
            if (!found.isHeader && named != unit.files.end()) {
                readPartOfUnit(found, std::string(textOf(*named, unit.text)));
            } else if (header == unit.headers.end()) {
                found.text = readFile(line.file, largestSourceFile);
            } else {
                found.text = header->text;
                found.path = pathOfHeader(unit, *header);
            }
        }
        for (Document& each : documents) {
            const twin::SourceFile part{{}, each.linesBefore, lineCountOf(each.text)};
            for (const std::uint32_t line : expanded[index].deadLines)
                if (each.unit == index && !each.isHeader && part.holds(line))
                    each.deadLines.push_back(line - each.linesBefore);
        }
        unit.searchFolders.clear();
        unit.files.clear();
    }
}

void KernelSource::label(std::size_t unit, twin::Expanded& expanded) const {
    for (const Document& each : documents) {
        const std::uint32_t last = each.linesBefore + lineCountOf(each.text);
        for (twin::Line& line : expanded.lines) {
            if (each.unit == unit && !each.isHeader && line.inProgram > each.linesBefore &&
                line.inProgram <= last) {
                line.file = each.name;
                line.number = line.inProgram - each.linesBefore;
            }
        }
    }
}

const Document& KernelSource::document(const std::string& name) const {
    const auto found = std::ranges::find(documents, name, &Document::name);
    if (found == documents.end())
        throw Error(fmt::format("the kernel's source has no file '{}'", name));
    return *found;
}

const Document& KernelSource::documentOfFile(const std::string& file) const {
    for (const Document& each : documents)
        if (each.path == file || ('/' + each.name).ends_with('/' + file) ||
            (!each.name.empty() && file.ends_with('/' + each.name)))
            return each;
    return document(file);
}

KernelSource KernelSource::withEdit(const std::string& name, const std::string& text) const {
    const Document& old = document(name);
    const std::string whole = nameOfUnit(old.unit, units.size());
    KernelSource edited = *this;
    std::string& program = edited.units[old.unit].text;
    if (old.isHeader) {
        bool isKept = false;
        for (twin::Source& unit : edited.units)
            for (twin::Header& header : unit.headers)
                if (header.text == old.text)
                    header.text = text, isKept = true;
        if (!isKept)
            throw Error(old.title() + " is not part of the session, so it can't be edited here");
    } else {
        const std::size_t begin = startOfLine(program, old.linesBefore),
                          end = startOfLine(program, old.linesBefore + lineCountOf(old.text));
        program.replace(begin, end - begin,
                        text.ends_with('\n') || end == program.size() ? text : text + '\n');
    }
    std::erase_if(edited.documents, [&](const Document& each) {
        return name == whole && each.name != whole && each.unit == old.unit && !each.isHeader;
    });
    for (Document& each : edited.documents) {
        each.deadLines.clear();
        if (each.name == name)
            each.text = text;
        else if (each.name == whole)
            each.text = program;
        else if (each.unit == old.unit && !old.isHeader && each.linesBefore > old.linesBefore)
            each.linesBefore += lineCountOf(text) - lineCountOf(old.text);
    }
    return edited;
}

void writeBack(const Document& original, const std::string& text) {
    if (original.path.empty())
        throw Error("no file holds " + original.title());
    if (!holdsText(original.path, original.text))
        throw Error(original.path + " has changed since, so it was not replaced");
    writeFile(original.path, text);
}

} // namespace clscope::debug
