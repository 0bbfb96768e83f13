#pragma once

#include <QColor>
#include <QIcon>
#include <array>

namespace bonetrack::ui {

struct ThemeColours {
  QColor window, panel, base, hover, selected, border, text, faint, disabled, accent, good, caution, bad,
      accepted;
};

/// Those of the theme that was applied last.
const ThemeColours& theme();
bool is_theme_dark();
void apply_theme(bool dark);

/// Of the x, y and z axes, and of curves in threes.
QColor axis_colour(int axis);

/// One of resources/icons/actions. Without a colour it follows the theme.
QIcon icon_named(const QString& name, const QColor& colour = {});

}  // namespace bonetrack::ui
