#pragma once

#include "core/capture/buffer_pool.h"
#include "core/capture/instrument/device_traits.h"
#include "core/capture/instrument/launch_check.h"

namespace clscope::capture {

/// Where a twin leaves its report.
struct ReportPlace {
    SharedBuffer state; ///< Null if the device has no memory for it.
    std::uint32_t offset = 0;
};

/// A new state with room for so many bytes of reports, which are zeros.
SharedBuffer makeState(cl_context context, Word reportBytes);

/// What the checks of one queue's launches share.
///
/// A command of the layer's own costs a short launch as much as the launch does. So each launch gets a report
/// that is zero already, and many of them are fetched together, before the program can learn that they are
/// over.
class QueueChecks {
public:
    QueueChecks(cl_command_queue queue, cl_context inContext, bool inOrder);

    const cl_context context;
    const cl_device_id device;
    const DeviceTraits traits;
    const bool isInOrder;
    BufferPool pool;

    ReportPlace nextReport();
    /// For a launch that has been enqueued. `last` is its event, or that of the command that fetches its log.
    static void add(const std::shared_ptr<QueueChecks>& checks, std::shared_ptr<LaunchCheck> check,
                    ReportPlace report, SharedEvent last);
    /// Enqueues the reads of all reports that are yet to be fetched, on every queue.
    static void fetchAll();

private:
    friend class FetchedChecks;
    struct Launched {
        std::shared_ptr<LaunchCheck> check;
        ReportPlace report;
        SharedEvent last;
    };

    void fetch();
    /// One whose reports have all been read, if there is any. To release a buffer makes a GPU wait.
    SharedBuffer clearIdleState(Word reportBytes);

    cl_command_queue m_queue;
    std::mutex m_mutex;
    std::vector<SharedBuffer> m_states;
    ReportPlace m_next;
    std::vector<Launched> m_unfetched;
};

/// Has a check judged and then recorded, whose report and log have come.
void concludeCheck(const std::shared_ptr<LaunchCheck>& check, std::shared_ptr<Job> judging = nullptr);

} // namespace clscope::capture
