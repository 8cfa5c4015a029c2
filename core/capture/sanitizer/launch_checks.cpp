#include "core/capture/sanitizer/launch_checks.h"

#include "core/capture/sanitizer/violation.h"

#include <algorithm>
#include <random>

namespace clscope::capture::sanitizer {
namespace {

using session::ViolationKind;

constexpr Word firstCheckBytes = 16 << 20; ///< Of a rear guard, the first time that a launch has this shape.
constexpr Word laterCheckBytes = 64 << 10;
constexpr Word neighbourBytes = 1 << 20;
constexpr Word readOnlyBytes = 64 << 20;
constexpr Word patternShifts = 4096;

/// What a guard holds. Each object gets its own, or a kernel that copied one guard to another would leave no
/// trace. The bytes make ordinary numbers of every floating-point type, which arithmetic changes.
std::string_view patternFor(Word handle, Word size) {
    static const std::string& bytes = *[] {
        auto* made = new std::string(firstCheckBytes + patternShifts, '\0');
        std::minstd_rand random;
        std::generate_n(made->begin(), 2 * patternShifts,
                        [&] { return static_cast<char>(0x31 + random() / 16 % 14); });
        for (std::size_t done = 2 * patternShifts; done < made->size(); done *= 2)
            std::copy_n(made->begin(), std::min(done, made->size() - done),
                        made->begin() + static_cast<std::ptrdiff_t>(done));
        return made;
    }();
    return std::string_view(bytes).substr((handle * 0x9e3779b97f4a7c15 >> 32) % patternShifts, size);
}

Word roundUp(Word bytes, Word unit) {
    return (bytes + unit - 1) / unit * unit;
}

/// Bytes that the launch must leave as they were.
struct Zone {
    Inspection::Bytes copy; ///< What they were, unless that is `pattern`.
    std::string_view pattern;
    Inspection::Bytes after;

    std::string_view before() const { return copy ? *copy : pattern; }
    bool changed() const { return after && after->size() == before().size() && *after != before(); }
    Word firstChange() const { return std::ranges::mismatch(*after, before()).in1 - after->begin(); }
    Word endOfChanges() const {
        return after->rend() - std::mismatch(after->rbegin(), after->rend(), before().rbegin()).first;
    }
};

class ArgumentCheck {
public:
    ArgumentCheck(Inspection& inspection, const std::vector<KernelArgument>& arguments, std::size_t index)
        : m_inspection(inspection), m_arguments(arguments), m_index(index),
          m_object(*arguments[index].object),
          m_root(arguments[index].object->parent ? arguments[index].object->parent
                                                 : arguments[index].object) {}

    void plan(Word shape) {
        const bool repeats =
            std::any_of(m_arguments.begin(), m_arguments.begin() + static_cast<std::ptrdiff_t>(m_index),
                        [this](const KernelArgument& other) {
                            return other.writable && other.object.get() == &m_object;
                        });
        if (repeats)
            return;
        std::unique_lock lock(registry().mutex);
        constexpr std::size_t maxShapes = 256;
        const bool isFirst = m_root->checkedLaunches.size() < maxShapes &&
                             m_root->checkedLaunches.insert(shape + m_index).second;
        m_epoch = m_root->writers.epoch;
        const bool alone = !m_root->writers.unordered;
        const bool hostKeepsOff = m_root->mappings == 0 && m_root->hostPointer == 0;
        lock.unlock();

        const Word start = m_object.origin, end = start + m_object.size;
        if (alone && (m_object.flags & CL_MEM_READ_ONLY) && !othersMayWrite(start, end))
            planReadOnly(compare(start, std::min(m_object.size, readOnlyBytes)));

        // Around a sub-buffer there is its parent's data instead of a guard.
        const auto neighbour = [&](Word from, Word size) {
            return alone && hostKeepsOff && size > 0 && !othersMayWrite(from, from + size)
                       ? compare(from, size)
                       : nullptr;
        };
        const Word before = std::min(start, frontGuard),
                   after = std::min({m_root->size - end, m_object.size, neighbourBytes});
        const Word rear = std::min(m_root->rearGuard, isFirst ? firstCheckBytes : laterCheckBytes);
        const bool guarded = m_root->rearGuard != 0;
        planBounds(start == 0 && guarded ? guard(m_root->storage() - frontGuard, frontGuard)
                                         : neighbour(start - before, before),
                   end == m_root->size && guarded ? guard(m_root->storage() + end, rear)
                                                  : neighbour(end, after));
    }

private:
    bool othersMayWrite(Word from, Word to) const {
        return std::ranges::any_of(m_arguments, [&](const KernelArgument& other) {
            if (!other.object || other.object.get() == &m_object || !other.writable ||
                &other.object->root() != m_root.get())
                return false;
            return other.object->kind == ObjectKind::Image ||
                   (other.object->origin < to && other.object->origin + other.object->size > from);
        });
    }

    std::shared_ptr<Zone> readAfterLaunch(Zone zone, Storage where, bool hostMayRead) {
        auto shared = std::make_shared<Zone>(std::move(zone));
        if (shared->before().empty())
            return nullptr;
        m_inspection.afterLaunch([&inspection = m_inspection, shared, where, hostMayRead] {
            shared->after = inspection.read(where, shared->before().size(), hostMayRead);
        });
        return shared;
    }

    std::shared_ptr<Zone> guard(Storage where, Word size) {
        const std::string_view pattern = patternFor(m_root->handle, size);
        return m_inspection.write(where, pattern) ? readAfterLaunch({nullptr, pattern}, where, true)
                                                  : nullptr;
    }

    std::shared_ptr<Zone> compare(Word from, Word size) {
        const bool hostMayRead = m_root->hostMayRead();
        const Storage where = m_root->storage() + from;
        return readAfterLaunch({m_inspection.read(where, size, hostMayRead)}, where, hostMayRead);
    }

    /// Whether a zone shows what the launch did, and not what another command may have.
    auto damage() const {
        return [root = m_root, epoch = m_epoch](const std::shared_ptr<Zone>& zone) {
            if (!zone || !zone->changed())
                return false;
            const std::lock_guard lock(registry().mutex);
            return !zone->copy || root->writers.epoch == epoch;
        };
    }

    void planReadOnly(const std::shared_ptr<Zone>& contents) {
        const Violation violation{ViolationKind::ReadOnlyWritten, m_inspection.token(), m_index};
        const Word element = m_arguments[m_index].elementBytes;
        m_inspection.conclude([=, damaged = damage()] {
            Violation found = violation;
            if (damaged(contents)) {
                found.offset = contents->firstChange() / element * element;
                found.record();
            }
        });
    }

    void planBounds(const std::shared_ptr<Zone>& front, const std::shared_ptr<Zone>& rear) {
        const Violation violation{ViolationKind::OutOfBoundsWrite, m_inspection.token(), m_index};
        const Word element = m_arguments[m_index].elementBytes;
        const Word ragged = m_object.size % element; // Of an element that the end cuts through.
        m_inspection.conclude([=, damaged = damage()] {
            Violation found = violation;
            if (damaged(front)) {
                found.bytesBefore = roundUp(front->after->size() - front->firstChange(), element);
                found.beyondGuard = found.bytesBefore >= front->after->size();
            }
            if (damaged(rear)) {
                found.bytesAfter = roundUp(ragged + rear->endOfChanges(), element) - ragged;
                found.beyondGuard |= found.bytesAfter >= rear->after->size();
            }
            if (found.bytesBefore + found.bytesAfter > 0)
                found.record();
        });
    }

    Inspection& m_inspection;
    const std::vector<KernelArgument>& m_arguments;
    std::size_t m_index;
    const Tracked& m_object;
    TrackedPointer m_root;
    unsigned m_epoch = 0;
};

} // namespace

void planLaunchChecks(Inspection& inspection, const std::vector<KernelArgument>& arguments, Word shape) {
    for (std::size_t i = 0; i < arguments.size(); ++i)
        if (const TrackedPointer& object = arguments[i].object; object && arguments[i].writable)
            if (object->kind == ObjectKind::Buffer || object->kind == ObjectKind::Svm)
                ArgumentCheck(inspection, arguments, i).plan(shape);
}

} // namespace clscope::capture::sanitizer
