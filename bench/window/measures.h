#pragma once

#include "ui/driver/driver.h"

namespace bonetrack::ui {

/// Prints the longest time between two ticks of a 1 ms timer, from `work` until the window has settled, and
/// the most processor time that the window's thread took between two, which other jobs on the machine do not
/// lengthen. Returns whether the first is under 100 ms.
bool measure_stall(const Driver& user, const char* what, const std::function<void()>& work);

/// Holds the button at `start` and moves a mouse that reports 125 times a second along `path`, which gives
/// the offset at each second.
void drag_for(QWidget& widget, const QPointF& start, double seconds,
              const std::function<QPointF(double)>& path);
/// Drags the selected bones in circles, prints how often both views were redrawn in a second, and returns
/// that.
double measure_drag(const Driver& user, const char* what);
/// Lets the event loop run.
void wait_for(double seconds);

}  // namespace bonetrack::ui
