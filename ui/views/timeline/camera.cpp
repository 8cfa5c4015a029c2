#include "ui/views/timeline/camera.h"

#include <cmath>

namespace clscope::ui::timeline {

namespace {
constexpr double shortestView = 100;        ///< In nanoseconds.
constexpr double glideMilliseconds = 45;    ///< A glide covers 63% of its way in this time.
constexpr double heldStepMilliseconds = 75; ///< A held key takes a step this often.
constexpr qint64 tapMilliseconds = 130;     ///< A key counts as held once it has been down this long.
} // namespace

Camera::Camera(QObject* parent) : QObject(parent) {
    m_frames.setTimerType(Qt::PreciseTimer);
    m_frames.setInterval(16);
    connect(&m_frames, &QTimer::timeout, this, &Camera::nextFrame);
}

Interval Camera::whole() const {
    const double end = std::max(static_cast<double>(m_end), shortestView);
    return {-0.008 * end, 1.008 * end};
}

void Camera::reset(Nanoseconds end, bool following) {
    m_end = end;
    aim(whole(), Pace::Jump);
    setFollowing(following);
}

void Camera::extend(Nanoseconds end) {
    const double length = m_target.to - m_target.from;
    const bool showedAll = length >= 0.999 * (whole().to - whole().from);
    m_end = end;
    // No gliding here: the traced program needs the processor more than the animation does.
    if (showedAll && m_following)
        aim(whole(), Pace::Jump);
    else if (m_following)
        aim({static_cast<double>(end) - 0.98 * length, static_cast<double>(end) + 0.02 * length}, Pace::Jump);
    else
        emit moved();
}

void Camera::setFollowing(bool following) {
    if (std::exchange(m_following, following) == following)
        return;
    if (following)
        extend(m_end);
    emit followingChanged(following);
}

void Camera::moveTo(Interval target, Pace pace) {
    setFollowing(false);
    aim(target, pace);
}

void Camera::aim(Interval target, Pace pace) {
    const Interval bounds = whole();
    const double length = std::clamp(target.to - target.from, shortestView, bounds.to - bounds.from);
    const double from =
        std::max(std::min((target.from + target.to - length) / 2, bounds.to - length), bounds.from);
    m_target = {from, from + length};
    if (pace == Pace::Jump) {
        m_shown = m_target;
        emit moved();
    } else if (isStill()) {
        m_sinceFrame.start();
        m_frames.start();
    }
}

void Camera::zoom(double factor, double anchor) {
    const double length = m_target.to - m_target.from;
    const double fixed = m_target.from + anchor * length;
    const double zoomed = std::max(length * factor, shortestView);
    moveTo({fixed - anchor * zoomed, fixed + (1 - anchor) * zoomed});
}

void Camera::pan(double widths, Pace pace) {
    const double shift = widths * (m_target.to - m_target.from);
    moveTo({m_target.from + shift, m_target.to + shift}, pace);
}

bool Camera::frame(model::TimeRange range) {
    const auto from = static_cast<double>(range.from);
    const auto to = static_cast<double>(std::min(range.to, m_end));
    const Interval before = m_target;
    moveTo({from - 0.15 * (to - from), to + 0.15 * (to - from)});
    return m_target != before;
}

void Camera::hold(Motion motion) {
    m_held[motion].start();
    step(motion, 1);
}

void Camera::release(Motion motion) {
    m_held.erase(motion);
}

void Camera::step(Motion motion, double size) {
    switch (motion) {
    case Motion::ZoomIn: return zoom(std::pow(0.7, size), m_anchor);
    case Motion::ZoomOut: return zoom(std::pow(0.7, -size), m_anchor);
    case Motion::Left: return pan(-0.1 * size);
    case Motion::Right: return pan(0.1 * size);
    }
}

void Camera::nextFrame() {
    const auto elapsed = static_cast<double>(std::min<qint64>(m_sinceFrame.restart(), 100));
    for (const auto& [motion, down] : m_held)
        if (down.hasExpired(tapMilliseconds))
            step(motion, elapsed / heldStepMilliseconds);

    // The length eases geometrically, so that a zoom by a million takes little longer than one by ten.
    const double share = 1 - std::exp(-elapsed / glideMilliseconds);
    const double length = m_shown.to - m_shown.from;
    const double wanted = m_target.to - m_target.from;
    const double way = std::abs(wanted / length - 1) < 0.01
                           ? share
                           : length * (std::pow(wanted / length, share) - 1) / (wanted - length);
    m_shown = {std::lerp(m_shown.from, m_target.from, way), std::lerp(m_shown.to, m_target.to, way)};
    if (std::abs(m_shown.from - m_target.from) + std::abs(m_shown.to - m_target.to) < wanted / 1000) {
        m_shown = m_target;
        if (m_held.empty())
            m_frames.stop();
    }
    emit moved();
}

} // namespace clscope::ui::timeline
