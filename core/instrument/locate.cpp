#include "core/instrument/locate.h"

#include "core/twin/source_files.h"

namespace clscope::instrument {

void locateFiles(const twin::Source& source, const std::vector<std::string>& includeFolders,
                 std::vector<twin::Line>& lines) {
    std::vector<std::filesystem::path> folders(source.searchFolders.begin(), source.searchFolders.end());
    if (!folders.empty())
        for (const std::string& folder : includeFolders)
            folders.push_back(std::filesystem::path(source.folder) / folder);
    const std::vector<twin::SourceFile> found = twin::filesIn(source.text, twin::kernelFilesNear(folders));
    for (twin::Line& line : lines) {
        placeInFile(line, found);
        placeInFile(line, source.files);
    }
}

} // namespace clscope::instrument
