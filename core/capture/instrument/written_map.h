#pragma once

#include "core/capture/instrument/queue_checks.h"

#include <atomic>
#include <map>
#include <mutex>

namespace clscope::capture {

/// Which words of a buffer have been written. Twins keep that in a map on the device, with a byte for each
/// word. What other commands write is collected here, and added before the next launch. When in doubt, a word
/// counts as written.
class WrittenMap {
public:
    using Ranges = std::map<Word, Word>; ///< The first word of each, and the one past its last.

    explicit WrittenMap(Word bytes) : m_words((bytes + 3) / 4) {}

    /// With a single queue, a map can be one that was used before, which a command on that queue clears.
    static void countQueues(int change);

    void add(Word offset, Word bytes);
    bool isWhole() const { return m_whole; }
    void addAll() { add(0, 4 * m_words); }

    struct ForLaunch {
        std::shared_ptr<_cl_mem> map; ///< Null if all is written.
        Word bytesToClear = 0;        ///< A new map is to be filled with zeros first.
        Ranges missing;               ///< To be filled in before the launch.
        Word version = 0;
        bool overBudget = false;
    };
    ForLaunch forLaunch(QueueChecks& queue);
    /// The ranges of that version are in the map now.
    void confirm(Word version);

    /// A checked launch that may write the buffer.
    struct Writer {
        Word token = 0;
        Word argument = 0;
        Word elementBytes = 0;
        bool fillsList = false; ///< These two hold if they do for an earlier writer.
        bool scatters = false;
    };
    void noteWriter(Writer writer);

    struct ForRead {
        std::shared_ptr<_cl_mem> map; ///< Null if it is not worth a look.
        Ranges missing;
        Writer writer;
    };
    /// For a command that takes bytes to the host. In a loop, ever fewer get the map.
    ForRead forRead(const QueueChecks* queue);

private:
    /// A map that a command has yet to clear, or one that has its contents. False if there is no room.
    bool makeMap(QueueChecks& queue);

    std::mutex m_mutex;
    const Word m_words;
    std::atomic<bool> m_whole = false;
    Ranges m_missing;
    Word m_version = 0;
    Writer m_writer;
    Word m_reads = 0;
    std::shared_ptr<_cl_mem> m_map;
    const QueueChecks* m_clearingQueue = nullptr; ///< Until a launch there is over.
};

} // namespace clscope::capture
