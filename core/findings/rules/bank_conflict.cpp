#include "core/findings/profiled.h"

namespace clscope::findings {
namespace {

std::string adviseOnBanks(const twin::AccessPattern& pattern) {
    constexpr std::int64_t shortestRow = 32;
    return std::string("Local memory has 32 banks of 4 bytes, and each serves one word at a time. ") +
           (std::abs(pattern.stride) >= shortestRow ? "Make each row one element longer, as in tile[N][N + "
                                                      "1], so that a column lies in different banks."
                                                    : "Let neighbouring work-items use neighbouring "
                                                      "elements: in a reduction, add element i + half to "
                                                      "element i.");
}

} // namespace

void findBankConflicts(Inspection& inspection) {
    noteWastefulAccesses(inspection, Rule::BankConflict, query::Waste::Kind::BankConflict, adviseOnBanks);
}

} // namespace clscope::findings
