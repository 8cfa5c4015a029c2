#pragma once

#include "core/debug/debugger.h"
#include "core/debug/moves.h"
#include "core/debug/values.h"
#include "core/report/json.h"

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clscope::debug::dap {

using report::Json;

/// Answers an editor's requests. Each chosen work-item is a thread, which stands in front of its step.
class Adapter {
public:
    /// Gives the body of the response. What it throws is the message of a failure.
    Json answer(const std::string& command, const Json& arguments);
    /// Those that are to follow the response.
    std::vector<Json> takeEvents() { return std::exchange(m_events, {}); }

private:
    Json initialize(const Json& arguments);
    Json launch(const Json& arguments);
    Json setBreakpoints(const Json& arguments);
    Json threads() const;
    Json stackTrace(const Json& arguments);
    Json scopes(const Json& arguments);
    Json variables(const Json& arguments);
    Json evaluate(const Json& arguments);
    Json move(const Json& arguments, Stride stride, Direction direction);
    Json run(const Json& arguments, Direction direction);

    void openAtValue(const Json& arguments);
    void addEvent(const char* name, Json body = Json::object());
    void say(const std::string& text);
    void stopAt(std::size_t thread, Position position, const char* reason);
    Replay& replay() const;
    std::size_t threadIn(const Json& arguments) const;
    std::vector<Value> variablesOf(const Json& arguments) const;
    Json sourceOf(const Document& document) const;
    /// The number by which the editor asks for the parts of a value. Zero if it has none.
    std::size_t referenceTo(const Value& value);

    const std::atomic<bool> m_neverStopped = false;
    std::optional<Debugger> m_debugger;
    std::shared_ptr<Replay> m_replay;
    std::vector<Position> m_threads;
    std::map<std::string, std::vector<std::uint32_t>> m_breakpoints; ///< Lines, by their document's name.
    int m_firstLine = 1;
    // These last until a thread moves.
    std::vector<std::pair<std::size_t, std::size_t>> m_frames; ///< Each has its thread and its step's record.
    std::deque<Value> m_values;
    std::vector<Json> m_events;
};

} // namespace clscope::debug::dap
