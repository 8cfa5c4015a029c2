#pragma once

#include "core/model/statistics.h"
#include "ui/charts/chart.h"

#include <QElapsedTimer>
#include <QTimer>

namespace clscope::ui::timeline {

/// Which part of the session is in view. Moves set a target, and the view glides there.
class Camera : public QObject {
    Q_OBJECT
public:
    enum class Motion : std::uint8_t { ZoomIn, ZoomOut, Left, Right };
    enum class Pace : std::uint8_t { Glide, Jump };

    explicit Camera(QObject* parent = nullptr);

    Interval shown() const { return m_shown; }
    Interval target() const { return m_target; }
    Interval whole() const; ///< The session, with a small margin.
    bool isStill() const { return !m_frames.isActive(); }

    /// Starts over with another session.
    void reset(Nanoseconds end, bool following);
    /// The session has grown. A following camera keeps all of it in view, or if zoomed in, its end.
    void extend(Nanoseconds end);
    bool isFollowing() const { return m_following; }
    void setFollowing(bool following);

    // Each of these ends following.
    void moveTo(Interval target, Pace pace = Pace::Glide);
    /// `anchor` is the share of the width that stays in place.
    void zoom(double factor, double anchor);
    void pan(double widths, Pace pace = Pace::Glide);
    /// With a margin on both sides. Gives false when that was the target already.
    bool frame(model::TimeRange range);

    /// A key went down: takes one step, and keeps going until release().
    void hold(Motion motion);
    void release(Motion motion);
    void releaseAll() { m_held.clear(); }
    void setAnchor(double anchor) { m_anchor = anchor; } ///< For held zoom keys.

signals:
    void moved();
    void followingChanged(bool following);

private:
    void aim(Interval target, Pace pace);
    void step(Motion motion, double size);
    void nextFrame();

    Nanoseconds m_end = 0;
    Interval m_shown{0, 1};
    Interval m_target{0, 1};
    bool m_following = false;
    double m_anchor = 0.5;
    std::map<Motion, QElapsedTimer> m_held;
    QTimer m_frames;
    QElapsedTimer m_sinceFrame;
};

} // namespace clscope::ui::timeline
