#pragma once

#include <QPixmap>
#include <QWidget>

#include "libtracker/figure/figure.h"

namespace bonetrack::ui {

/// Shows a figure as its files will, in the theme's colours.
class Plot : public QWidget {
 public:
  Plot();

  void set_figure(Figure figure);
  [[nodiscard]] const Figure& figure() const { return figure_; }
  [[nodiscard]] QSize sizeHint() const override { return {560, 300}; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Figure figure_;
  QPixmap drawn_;
};

}  // namespace bonetrack::ui
