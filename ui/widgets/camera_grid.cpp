#include "ui/widgets/camera_grid.h"

#include "ui/graphics/compositor.h"
#include "ui/model/bone_groups.h"
#include "ui/model/picture_maker.h"
#include "ui/widgets/camera_view.h"
#include "ui/widgets/qt_values.h"

namespace bonetrack::ui {
namespace {

/// Changes that come closer together than this get coarse pictures, and a fine one follows.
constexpr int kHurryMs = 120;
/// While a job runs, the views leave it most of the processor.
constexpr int kBusyPauseMs = 200;
constexpr int kFlickerMs = 350;

}  // namespace

struct CameraGrid::Studio {
  explicit Studio(const OpenDevice& open) : maker(open) {}

  PictureMaker maker;
  std::optional<Compositor> compositor;
};

struct CameraGrid::Drawn {
  int trial_number = 0;
  Pictures pictures{};
  std::vector<QImage> images{};
  std::string opengl_failure{};
};

CameraGrid::CameraGrid(Session& session, Placement& placement)
    : session_(&session), placement_(&placement), studio_(std::make_shared<Studio>(session.open_device)) {
  Document& document = session.document;
  next_.setSingleShot(true);
  connect(&next_, &QTimer::timeout, this, &CameraGrid::draw);
  connect(&flicker_, &QTimer::timeout, this, [this] {
    flicker_phase_ = !flicker_phase_;
    invalidate();
  });
  subscriptions_ = {
      document.observe(kLoaded, [this] { make_views(); }),
      document.observe(kPoses | kFrame | kSelection, [this] { follow_bone(); }),
      document.observe(kPoses | kSetup | kFrame | kSelection | kView, [this] { invalidate(); })};
}

CameraGrid::~CameraGrid() {
  thread_.submit([studio = std::move(studio_)]() mutable { studio.reset(); });
}

void CameraGrid::make_views() {
  for (const CameraView* view : std::exchange(views_, {})) delete view;
  ++trial_number_;
  for (int camera = 0; camera < std::ssize(session_->document.trial().views); ++camera) {
    views_.push_back(new CameraView(*session_, *placement_, camera));
    views_.back()->setParent(this);
    views_.back()->on_resize = [this] { invalidate(); };
  }
  arrange();
  for (CameraView* view : views_) view->show();
  setFocusProxy(views_.empty() ? nullptr : views_.front());
}

void CameraGrid::resizeEvent(QResizeEvent*) {
  arrange();
}

void CameraGrid::arrange() {
  const int count = static_cast<int>(views_.size());
  const auto rows_for = [&](int columns) { return (count + columns - 1) / columns; };
  const auto side_for = [&](int columns) {
    return std::min(width() / columns, height() / rows_for(columns));
  };
  int columns = 1;
  for (int other = 2; other <= count; ++other) {
    if (side_for(other) >= side_for(columns)) columns = other;
  }
  constexpr int kGap = 2;
  for (int index = 0; index < count; ++index) {
    const auto left = [&](int column) { return (width() + kGap) * column / columns; };
    const auto top = [&](int row) { return (height() + kGap) * row / rows_for(columns); };
    const int column = index % columns;
    const int row = index / columns;
    views_[index]->setGeometry(left(column), top(row), left(column + 1) - left(column) - kGap,
                               top(row + 1) - top(row) - kGap);
  }
}

void CameraGrid::abandon_drag() {
  for (CameraView* view : views_) view->abandon_drag();
}

void CameraGrid::follow_bone() {
  if (session_->document.view().follow) centre_on_bone(false);
}

void CameraGrid::centre_on_bone(bool only_if_unseen) {
  Document& document = session_->document;
  const int bone = document.bone();
  if (bone < 0 || std::ranges::any_of(views_, &CameraView::is_dragging)) return;
  const Vec3 pivot = document.pose(bone, document.frame()) * document.pivot(bone).translation;
  document.change_view([&](ViewState& view) {
    for (std::size_t index = 0; index < views_.size(); ++index) {
      const Camera camera = document.camera(static_cast<int>(index));
      if (depth_of(camera, pivot) < 1) continue;
      const Vec2 pixel = project(camera, pivot);
      const bool is_seen =
          view.cameras[index].zoom <= 1 ||
          QRectF(views_[index]->rect()).contains(qt(views_[index]->viewport().to_screen(pixel)));
      if (!only_if_unseen || !is_seen) centre_on(view.cameras[index], camera, pixel);
    }
  });
}

void CameraGrid::frame_bone() {
  Document& document = session_->document;
  const Ball ball = ball_around_selected(document);
  const Vec3& centre = ball.centre;
  document.change_view([&](ViewState& view) {
    for (std::size_t index = 0; index < views_.size(); ++index) {
      const Camera camera = document.camera(static_cast<int>(index));
      if (depth_of(camera, centre) < 1) continue;
      const double pixels = 1.2 * ball.diameter_mm / pixel_size_at(camera, centre);
      view.cameras[index].zoom =
          std::clamp(std::min(camera.width, camera.height) / pixels, 1.0, kGreatestZoom);
      centre_on(view.cameras[index], camera, project(camera, centre));
    }
  });
}

void CameraGrid::invalidate() {
  const bool flickers = session_->document.view().mode == ViewMode::kFlicker && !views_.empty();
  if (flickers != flicker_.isActive()) flickers ? flicker_.start(kFlickerMs) : flicker_.stop();
  const bool is_busy = session_->document.is_tracking();
  if (!is_stale_) is_hurried_ = since_change_.isValid() && since_change_.elapsed() < kHurryMs;
  since_change_.start();
  if (is_drawing_ || (is_stale_ && is_busy)) {
    is_stale_ = true;
    return;
  }
  is_stale_ = true;
  next_.start(is_busy && std::ranges::none_of(views_, &CameraView::is_dragging) ? kBusyPauseMs : 0);
}

void CameraGrid::draw() {
  const Document& document = session_->document;
  PictureRequest request{document.trial(),
                         {},
                         shown_bones(document),
                         document.view(),
                         {},
                         session_->device_choice(),
                         std::exchange(is_hurried_, false)};
  for (int camera = 0; camera < std::ssize(document.trial().views); ++camera)
    request.images.push_back(document.image_shown(camera));
  for (const CameraView* view : views_) request.viewports.push_back(view->viewport(devicePixelRatio()));
  is_drawing_ = true;
  is_stale_ = false;
  thread_.submit([this, request = std::move(request), studio = studio_.get(), number = trial_number_,
                  phase = flicker_phase_, density = devicePixelRatio()] {
    Drawn drawn{number, studio->maker.make(request)};
    drawn.opengl_failure = failure_of([&] {
      thread_.make_current();
      if (!studio->compositor) studio->compositor.emplace();
      for (int camera = 0; const Picture& picture : drawn.pictures.cameras)
        drawn.images.push_back(qt(studio->compositor->draw(camera++, picture, phase, density)));
    });
    drawn.images.resize(drawn.pictures.cameras.size());
    poster_for(this)([this, drawn = std::move(drawn)] { deliver(drawn); });
  });
}

void CameraGrid::deliver(const Drawn& drawn) {
  is_drawing_ = false;
  const Pictures& pictures = drawn.pictures;
  if (drawn.trial_number == trial_number_) {
    Thumbnails thumbnails;
    for (std::size_t camera = 0; camera < views_.size(); ++camera) {
      const Picture& picture = pictures.cameras[camera];
      views_[camera]->show_picture(drawn.images[camera], picture.viewport,
                                   qt(drawn.opengl_failure.empty() ? picture.problem : drawn.opengl_failure));
      thumbnails.push_back(picture.thumbnail);
    }
    if (on_drawn) on_drawn(thumbnails, qt(pictures.device));
  }
  if (!pictures.device_failure.empty()) session_->report_device_failure(pictures.device_failure, {});
  if (!drawn.opengl_failure.empty() && !std::exchange(has_told_of_opengl_, true))
    session_->say({Notice::Level::kError, drawn.opengl_failure});
  if (is_stale_ && !session_->document.is_tracking()) {
    is_hurried_ = true;
    draw();
  } else if (is_stale_ || !pictures.is_complete) {
    next_.start(is_stale_ ? kBusyPauseMs : kHurryMs);
  }
}

}  // namespace bonetrack::ui
