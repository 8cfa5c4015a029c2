#include "ui/views/timeline/lane.h"

#include "core/model/lifetimes.h"

#include <bit>

namespace clscope::ui::timeline {
using namespace model;

namespace {

TimeRange extent(const Model&, std::monostate) {
    return {0, 0};
}
TimeRange extent(const Model& model, CallId id) {
    return {model[id].start, model.endOf(id)};
}
TimeRange extent(const Model& model, CommandId id) {
    return {model[id].start, model[id].end()};
}
TimeRange extent(const Model& model, ObjectId id) {
    const Nanoseconds start = createdAt(model, id);
    const Nanoseconds end = std::min({model[id].destroyedAt, model.end, model[model.processOf(id)].end});
    return {start, std::max(start, end)};
}

std::size_t hueOf(const Model& model, CallId id) {
    return static_cast<std::size_t>(model[id].blocking ? api::Role::Wait : model[id].role());
}
std::size_t hueOf(const Model& model, CommandId id) {
    constexpr std::size_t firstKernelHue = 24;
    return model[id].launch ? firstKernelHue + model[model[id].launch].kernel.index() % 8
                            : static_cast<std::size_t>(model[id].kind);
}
std::size_t hueOf(const Model&, ObjectId) {
    return 0;
}

template <typename RowId>
class Folding {
public:
    Folding(const Model& model, const Column<RowId>& lane, const Viewport& viewport)
        : m_model(model), m_lane(lane), m_grain(FoldedLane::grainPixels * viewport.perPixel()),
          m_firstGrain(std::floor(viewport.from / m_grain)) {
        const Nanoseconds from = viewport.first();
        const Nanoseconds to = viewport.last();
        m_result.firstRow = lane.partitionPoint([&](RowId id) { return extent(model, id).to < from; });
        m_result.lastRow = lane.partitionPoint([&](RowId id) { return extent(model, id).from <= to; },
                                               m_result.firstRow, lane.size());
        m_result.density.resize(viewport.width / FoldedLane::grainPixels + 3);
        m_result.densityLeft = viewport.left + (m_firstGrain * m_grain - viewport.from) / viewport.perPixel();
    }

    FoldedLane run() && {
        for (std::size_t row = m_result.firstRow; row < m_result.lastRow;
             row += m_result.boxes.back().count) {
            const TimeRange span = extent(m_model, m_lane[row]);
            m_result.boxes.push_back(isTiny(span.to - span.from) ? runFrom(row, span)
                                                                 : Box{span, 1, m_lane[row]});
        }
        return std::move(m_result);
    }

private:
    bool isTiny(Nanoseconds length) const { return static_cast<double>(length) < m_grain; }

    Box runFrom(std::size_t first, TimeRange span) {
        spread(span, 1);
        std::size_t reached = first;
        while (reached + 1 < m_result.lastRow) {
            const std::size_t stride = std::min(m_stride, m_result.lastRow - 1 - reached);
            const TimeRange next = extent(m_model, m_lane[reached + stride]);
            const bool joins = stride == 1 ? isTiny(next.from - span.to) && isTiny(next.to - next.from)
                                           : isTiny(next.to - span.to);
            if (joins) {
                spread({span.to, next.to}, stride);
                m_stride = isTiny(2 * (next.to - span.to)) ? 2 * stride : stride;
                reached += stride;
                span.to = std::max(span.to, next.to);
            } else if (stride > 1) {
                m_stride = stride / 2;
            } else {
                break;
            }
        }
        const std::size_t count = reached - first + 1;
        return {span, count, commonest(first, count)};
    }

    /// Shares `count` spans between the two grains that `span` can touch.
    void spread(TimeRange span, std::size_t count) {
        const double from = static_cast<double>(span.from) / m_grain - m_firstGrain;
        const double to = static_cast<double>(span.to) / m_grain - m_firstGrain;
        const double edge = std::floor(to);
        if (edge < 0 || edge >= static_cast<double>(m_result.density.size()))
            return;
        const double earlier = from < edge ? (edge - from) / (to - from) : 0;
        const auto grain = static_cast<std::size_t>(edge);
        m_result.density[grain] += static_cast<float>((1 - earlier) * static_cast<double>(count));
        if (grain > 0)
            m_result.density[grain - 1] += static_cast<float>(earlier * static_cast<double>(count));
    }

    /// The sampled rows depend on their position in the lane and not on the view, so colours hold still
    /// while it is panned; and they are scattered, so a loop's period cannot fool them.
    RowId commonest(std::size_t first, std::size_t count) const {
        constexpr std::size_t samples = 12;
        const std::size_t block = std::bit_ceil(count / samples + 1);
        std::array<int, 32> votes{};
        RowId winner = m_lane[first];
        int most = 0;
        for (std::size_t start = first - first % block; start < first + count; start += block) {
            const std::size_t row = start + (start * 0x9E3779B97F4A7C15 >> 32) % block;
            if (row < first || row >= first + count)
                continue;
            if (const int tally = ++votes[hueOf(m_model, m_lane[row]) % votes.size()]; tally > most) {
                most = tally;
                winner = m_lane[row];
            }
        }
        return winner;
    }

    const Model& m_model;
    const Column<RowId>& m_lane;
    double m_grain;
    double m_firstGrain;
    std::size_t m_stride = 1;
    FoldedLane m_result;
};

} // namespace

TimeRange spanOf(const Model& model, const Item& item) {
    return std::visit([&](auto id) { return extent(model, id); }, item);
}

FoldedLane fold(const Model& model, Lane lane, const Viewport& viewport) {
    return std::visit([&](const auto* rows) { return Folding(model, *rows, viewport).run(); }, lane);
}

Item nearestIn(const Model& model, Lane lane, Nanoseconds time) {
    return std::visit(
        [&](const auto* rows) -> Item {
            if (rows->empty())
                return {};
            const std::size_t next = rows->partitionPoint(
                [&](auto id) { return extent(model, id).to < time; }, 0, rows->size() - 1);
            const bool earlier = next > 0 && time - extent(model, (*rows)[next - 1]).to <
                                                 extent(model, (*rows)[next]).from - time;
            return (*rows)[earlier ? next - 1 : next];
        },
        lane);
}

Item neighbourIn(const Model& model, Lane lane, const Item& item, int steps) {
    const Nanoseconds start = spanOf(model, item).from;
    return std::visit(
        [&](const auto* rows) -> Item {
            std::size_t row = rows->partitionPoint([&](auto id) { return extent(model, id).from < start; });
            for (; row < rows->size() && extent(model, (*rows)[row]).from == start; ++row)
                if (Item((*rows)[row]) == item)
                    return row + steps < rows->size() ? Item((*rows)[row + steps]) : Item();
            return {};
        },
        lane);
}

} // namespace clscope::ui::timeline
