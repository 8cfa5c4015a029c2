#pragma once

#include "core/query/host_functions.h"
#include "ui/views/timeline/iteration_row.h"
#include "ui/views/timeline/lane.h"

#include <set>

namespace clscope::ui::timeline {

enum class RowKind : std::uint8_t {
    Process,     ///< A heading.
    Iterations,  ///< One of iterationLanes.
    Functions,   ///< One depth of the program's functions that a thread is in.
    Thread,      ///< One depth of its calls.
    MoreThreads, ///< Stands for a process's threads that are not shown.
    Queue,       ///< One lane of its commands.
    MemoryHeading,
    Requested, ///< With touched memory in front.
    Resident,  ///< Of a process.
    ObjectsHeading,
    Alive,        ///< How many objects of a kind there are.
    Lifetimes,    ///< One lane of a kind's objects.
    MoreLifetimes ///< Stands for the lanes that are not shown.
};

/// Names a row in a way that outlasts the growth of the session.
struct RowKey {
    RowKind kind{};
    std::uint32_t subject = 0; ///< The index of its process, thread, queue or kind of object.
    std::uint32_t lane = 0;

    auto operator<=>(const RowKey&) const = default;

    bool isHeading() const {
        return kind == RowKind::Process || kind == RowKind::MemoryHeading || kind == RowKind::ObjectsHeading;
    }
    api::ObjectKind objectKind() const { return static_cast<api::ObjectKind>(subject); }
};

/// The spans of a row, if it has any.
std::optional<Lane> laneOf(const model::Model& model, RowKey key);
/// The row in which an item is drawn. Objects past the model's limit on lanes and untimed commands have none.
std::optional<RowKey> rowOf(const model::Model& model, const Item& item);

struct Row {
    RowKey key;
    int top = 0;
    int height = 0;
    int barTop = 0; ///< Where in the row its boxes are, from `top`.
    int barHeight = 0;
    std::size_t hiddenThreads = 0; ///< That a MoreThreads row stands for.
    std::optional<bool> open;      ///< For a row that a click opens and closes.

    int bottom() const { return top + height; }
};

/// Which rows there are, top to bottom.
class RowLayout {
public:
    /// Call when the model has grown. Heights follow `lineHeight`, the font's.
    void update(const model::Model& model, std::span<const query::FunctionLevels> functions,
                const query::Loops& loops, int lineHeight);
    /// Opens or closes; takes effect at the next update().
    void toggle(RowKey key);
    /// Opens whatever hides a row; takes effect at the next update().
    void uncover(const model::Model& model, RowKey key);

    const std::vector<Row>& rows() const { return m_rows; }
    /// Every row with spans, hidden ones too.
    const std::vector<RowKey>& lanes() const { return m_lanes; }
    const Row* find(RowKey key) const;
    /// The rows that reach into [top, bottom).
    std::span<const Row> between(int top, int bottom) const;
    int height() const { return m_rows.empty() ? 0 : m_rows.back().bottom(); }

    static constexpr std::uint32_t lifetimeLanesAtFirst = 6;
    static constexpr std::size_t threadsAtFirst = 6; ///< The busiest of each process.

private:
    void findQueues(const model::Model& model);
    void addProcess(const model::Model& model, std::span<const query::FunctionLevels> functions,
                    const query::Loops& loops, model::ProcessId process);
    void addThread(const model::Model& model, std::span<const query::FunctionLevels> functions,
                   model::ThreadId thread, bool shown);
    void addObjects(const model::Model& model, api::ObjectKind kind, bool shown);
    /// Gives whether what is below it shows.
    bool addGroup(RowKey key, int height, bool shown = true, bool openAtFirst = true);
    bool isOpen(RowKey key, bool atFirst) const;
    void add(RowKey key, int height, bool shown);

    std::vector<Row> m_rows;
    std::vector<RowKey> m_lanes;
    std::map<RowKey, std::size_t> m_positions;
    std::map<RowKey, bool> m_opened;       ///< The groups that the user opened or closed.
    std::set<model::ThreadId> m_uncovered; ///< Shown, though not among the busiest.
    std::map<model::ProcessId, std::vector<model::ThreadId>> m_threads;
    std::map<model::ProcessId, std::vector<model::ObjectId>> m_queues;
    std::size_t m_threadCount = 0;
    std::size_t m_queueCount = 0;
    std::size_t m_objectsSearched = 0;
    int m_line = 0;
};

} // namespace clscope::ui::timeline
