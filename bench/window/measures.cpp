#include "bench/window/measures.h"

#include <QElapsedTimer>
#include <QEventLoop>
#include <cstdio>
#include <ctime>

#include "libtracker/platform/system.h"
#include "ui/widgets/camera_view.h"

namespace bonetrack::ui {

bool measure_stall(const Driver& user, const char* what, const std::function<void()>& work) {
  constexpr double kLongestStallMs = 100;
  QElapsedTimer whole;
  QElapsedTimer since_tick;
  qint64 longest = 0;
  double worked = thread_processor_seconds();
  double most_work = 0;
  const auto tick = [&] {
    longest = std::max(longest, since_tick.restart());
    const double before = std::exchange(worked, thread_processor_seconds());
    most_work = std::max(most_work, worked - before);
  };
  QTimer ticker;
  ticker.setTimerType(Qt::PreciseTimer);
  QObject::connect(&ticker, &QTimer::timeout, tick);
  ticker.start(1);
  whole.start();
  since_tick.start();
  work();
  user.settle();
  std::printf("%s, %.1f s: the longest stall is %lld ms, and %.0f ms of processor time\n", what,
              1e-3 * whole.elapsed(), longest, 1e3 * most_work);
  return longest < kLongestStallMs;
}

void wait_for(double seconds) {
  QEventLoop loop;
  QTimer::singleShot(qRound(1e3 * seconds), &loop, &QEventLoop::quit);
  loop.exec();
}

void drag_for(QWidget& widget, const QPointF& start, double seconds,
              const std::function<QPointF(double)>& path) {
  Driver::hold(widget, start);
  QElapsedTimer clock;
  clock.start();
  QPointF place = start;
  QTimer mouse;
  mouse.setTimerType(Qt::PreciseTimer);
  QObject::connect(&mouse, &QTimer::timeout, [&] {
    place = start + path(1e-3 * clock.elapsed());
    Driver::move(widget, place);
  });
  mouse.start(8);
  wait_for(seconds);
  mouse.stop();
  Driver::release(widget, place);
}

double measure_drag(const Driver& user, const char* what) {
  user.settle();
  const auto shown = [&](int camera) { return user.view(camera).pictures_shown(); };
  const std::array before{shown(0), shown(1)};
  const int revision = user.document.revision();
  const std::clock_t work_before = std::clock();
  QElapsedTimer clock;
  clock.start();
  drag_for(user.view(0), user.place_of(0, user.pivot()), 4,
           [](double seconds) { return 30 * QPointF(std::sin(6 * seconds), std::cos(6 * seconds) - 1); });
  if (user.document.revision() == revision) throw std::runtime_error("the drag has moved no bone");
  const int redraws = std::min(shown(0) - before[0], shown(1) - before[1]);
  const double rate = 1e3 * redraws / clock.elapsed();
  const double cores = 1e3 * (std::clock() - work_before) / CLOCKS_PER_SEC / clock.elapsed();
  std::printf("Dragging, %s: both views are redrawn %.0f times a second, using %.1f cores\n", what, rate,
              cores);
  return rate;
}

}  // namespace bonetrack::ui
