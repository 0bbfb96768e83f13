#pragma once

// Between the model's values and Qt's.

#include <QColor>
#include <QImage>
#include <QObject>
#include <QPointF>

#include "libtracker/geometry/vector.h"
#include "libtracker/io/input/paths.h"
#include "ui/graphics/pixels.h"
#include "ui/model/worker.h"

namespace bonetrack::ui {

inline QString qt(const std::string& text) {
  return QString::fromStdString(text);
}
inline QString qt(const std::filesystem::path& path) {
  return qt(utf8_from_path(path));
}
inline QColor qt(const std::array<double, 3>& colour) {
  return QColor::fromRgbF(static_cast<float>(colour[0]), static_cast<float>(colour[1]),
                          static_cast<float>(colour[2]));
}
inline QColor qt(const std::array<double, 4>& colour) {
  QColor result = qt(std::array{colour[0], colour[1], colour[2]});
  result.setAlphaF(static_cast<float>(colour[3]));
  return result;
}
inline QPointF qt(const Vec2& place) {
  return {place.x, place.y};
}
inline QImage qt(Pixels pixels) {
  auto* owned = new Pixels(std::move(pixels));
  return {reinterpret_cast<uchar*>(owned->values.data()),
          owned->width,
          owned->height,
          QImage::Format_RGB32,
          [](void* owner) { delete static_cast<Pixels*>(owner); },
          owned};
}
inline Vec2 vec2(const QPointF& place) {
  return {place.x(), place.y()};
}
inline std::filesystem::path path_of(const QString& text) {
  return path_from_utf8(text.toStdString());
}

/// A tooltip that shows `text` as it is, whatever it holds.
inline QString plain_tip(const QString& text) {
  return "<qt>" + text.toHtmlEscaped().replace("\n", "<br>") + "</qt>";
}

/// Calls that are posted after `owner` has gone are dropped, but none may be posted while it goes.
inline Post poster_for(QObject* owner) {
  return [owner](std::function<void()> call) {
    QMetaObject::invokeMethod(owner, std::move(call), Qt::QueuedConnection);
  };
}

}  // namespace bonetrack::ui
