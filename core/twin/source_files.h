#pragma once

#include "core/twin/source.h"

#include <filesystem>

/// The driver gets source as text, without the name of its file. So the files are looked for near the
/// program, and one counts if its whole text is part of the source.
namespace clscope::twin {

/// The kernel files in and below the folders, the nearest first. The search is bounded, since a folder may be
/// a whole home.
std::vector<std::filesystem::path> kernelFilesNear(const std::vector<std::filesystem::path>& folders);

/// Those of the candidates that a source is made of, in its order. Where two fit the same part, the longer
/// counts, and then the earlier.
std::vector<SourceFile> filesIn(const std::string& source,
                                const std::vector<std::filesystem::path>& candidates);

/// Null if no file holds that line of the source.
const SourceFile* fileOfLine(const std::vector<SourceFile>& files, std::uint32_t inProgram);
/// Gives a line that has no file yet the one that holds it, and its number there.
void placeInFile(Line& line, const std::vector<SourceFile>& files);
/// The lines of a source that came from the file.
std::string_view textOf(const SourceFile& file, std::string_view source);
/// Whether two texts differ by no more than reading a file as text may change.
bool isSameText(std::string one, std::string other);

} // namespace clscope::twin
