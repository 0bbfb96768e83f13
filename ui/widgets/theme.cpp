#include "ui/widgets/theme.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace bonetrack::ui {
namespace {

const ThemeColours& colours_of(bool dark) {
  static const ThemeColours kDark{0x1f2227, 0x272b31, 0x17191d, 0x333841, 0x2b4468, 0x3a3f48, 0xe3e6ea,
                                  0x98a0ab, 0x5f6670, 0x2f74d8, 0x3aa876, 0xe6b23c, 0xff7066, 0xa57cf0};
  static const ThemeColours kLight{0xf3f4f6, 0xe9ebef, 0xffffff, 0xdde0e6, 0xcfe0fa, 0xc9cdd4, 0x1d2127,
                                   0x5c6470, 0xa2a8b1, 0x1f65cc, 0x2a9463, 0xc98a00, 0xc9302a, 0x7d4fd1};
  return dark ? kDark : kLight;
}

QByteArray resource(const QString& name) {
  QFile file(":/" + name);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// Draws at whatever size and density is asked for, in the colour of the moment.
class LineIcon final : public QIconEngine {
 public:
  LineIcon(QString name, const QColor& colour) : name_(std::move(name)), colour_(colour) {}

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatio(), mode, state));
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override {
    const QColor colour =
        mode == QIcon::Disabled ? theme().disabled : (colour_.isValid() ? colour_ : theme().text);
    const QString key = name_ + colour.name() + QString::number(size.width());
    QPixmap picture;
    if (QPixmapCache::find(key, &picture) || size.isEmpty()) return picture;
    picture = QPixmap(size);
    picture.fill(Qt::transparent);
    {
      QPainter painter(&picture);
      QSvgRenderer(resource("icons/actions/" + name_ + ".svg").replace("#888888", colour.name().toLatin1()))
          .render(&painter);
    }
    QPixmapCache::insert(key, picture);
    return picture;
  }

  [[nodiscard]] QIconEngine* clone() const override { return new LineIcon(name_, colour_); }

 private:
  QString name_;
  QColor colour_;
};

QPalette palette_of(const ThemeColours& colours) {
  QPalette palette(colours.panel, colours.window);
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, colours.text);
    palette.setColor(QPalette::Disabled, role, colours.disabled);
  }
  palette.setColor(QPalette::Base, colours.base);
  palette.setColor(QPalette::AlternateBase, colours.window);
  palette.setColor(QPalette::ToolTipBase, colours.base);
  palette.setColor(QPalette::PlaceholderText, colours.faint);
  palette.setColor(QPalette::Highlight, colours.accent);
  palette.setColor(QPalette::HighlightedText, Qt::white);
  return palette;
}

}  // namespace

bool is_theme_dark() {
  return QApplication::palette().color(QPalette::Window).lightness() < 128;
}

const ThemeColours& theme() {
  return colours_of(is_theme_dark());
}

void apply_theme(bool dark) {
  const ThemeColours& colours = colours_of(dark);
  if (qApp->styleSheet().isEmpty()) {
    QApplication::setStyle("Fusion");
    // The fallback of a desktop that names no font is too wide for the panels.
    if (QFontInfo(QApplication::font()).family().startsWith("DejaVu") && QFontDatabase::hasFamily("Inter"))
      QApplication::setFont(QFont("Inter", 9));
  }
  QApplication::setPalette(palette_of(colours));
  QString style = resource("style.qss");
  for (const auto& [name, colour] :
       std::initializer_list<std::pair<const char*, QColor>>{{"@panel", colours.panel},
                                                             {"@base", colours.base},
                                                             {"@hover", colours.hover},
                                                             {"@selected", colours.selected},
                                                             {"@border", colours.border},
                                                             {"@text", colours.text},
                                                             {"@faint", colours.faint},
                                                             {"@disabled", colours.disabled},
                                                             {"@accent", colours.accent},
                                                             {"@caution", colours.caution},
                                                             {"@bad", colours.bad}})
    style.replace(name, colour.name());
  qApp->setStyleSheet(style);
}

QColor axis_colour(int axis) {
  return std::array<QRgb, 3>{0xf0584f, 0x4cb85c, 0x4a90f5}.at(axis % 3);
}

QIcon icon_named(const QString& name, const QColor& colour) {
  return name.isEmpty() ? QIcon() : QIcon(new LineIcon(name, colour));
}

}  // namespace bonetrack::ui
