#include "ui/widgets/filters_panel.h"

#include <QMenu>
#include <QScrollArea>
#include <QSlider>

#include "libtracker/io/input/limits.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/io/project/filter_schema.h"
#include "ui/model/camera_titles.h"
#include "ui/model/exchange.h"
#include "ui/widgets/dialog.h"

namespace bonetrack::ui {
namespace {

using Chain = std::vector<Filter> FilterSettings::*;

constexpr int kSliderSteps = 1000;
constexpr const char* kFileFilter = "Filter settings (*.vie);;All files (*)";

/// A number of the project, with the range that its slider covers. Typed values may go beyond that.
struct Setting {
  QString name;
  QString text;
  NumberRange typed;
  std::array<double, 2> slid;
  std::function<double(const Project&)> get;
  std::function<void(Project&, double)> set;

  [[nodiscard]] bool is_logarithmic() const { return slid[0] > 0; }
  [[nodiscard]] double value_at(double share) const {
    return is_logarithmic() ? slid[0] * std::pow(slid[1] / slid[0], share) : share * slid[1];
  }
  [[nodiscard]] double share_of(double value) const {
    return is_logarithmic() ? std::log(value / slid[0]) / std::log(slid[1] / slid[0]) : value / slid[1];
  }
};

class FiltersPanel final : public QScrollArea {
 public:
  explicit FiltersPanel(Session& session) : session_(&session), document_(&session.document) {
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    camera_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    QWidget* top = row(
        {camera_,
         icon_button("load_filters", "open", "Load this camera's filters from a .vie file",
                     [this] { load(); }),
         icon_button("save_filters", "save", "Save this camera's filters as a .vie file", [this] { save(); }),
         icon_button("share_filters", "switch", "Copy these filters to every camera", [this] { share(); })});
    setWidget(
        lay_out(
            new QWidget, QBoxLayout::TopToBottom,
            {top, rows_,
             paragraph(
                 "These shape the colour composite and the NCC and SAD costs. Automatic tracking needs none.",
                 "faint"),
             nullptr},
            8)
            ->parentWidget());
    connect(camera_, &QComboBox::activated, this, [this] { refresh(); });
    subscription_ = document_->observe(kSetup, [this] { refresh(); });
  }

 private:
  [[nodiscard]] int camera() const { return camera_->currentIndex(); }
  [[nodiscard]] const FilterSettings& filters() const {
    return document_->content().project.cameras.at(camera()).filters;
  }

  void edit(const std::function<void(Project&)>& change, int gesture = 0) {
    document_->edit("Change Filters", kSetup, [&](Content& content) { change(content.project); }, gesture);
    if (document_->view().mode != ViewMode::kComposite)
      document_->change_view([](ViewState& view) { view.mode = ViewMode::kComposite; });
  }
  void edit_chain(Chain chain, const std::function<void(std::vector<Filter>&)>& change) {
    edit([&](Project& setup) { change(setup.cameras.at(camera()).filters.*chain); });
  }

  void load() {
    ask_path(window(), {PathQuestion::Kind::kOpen, "Load Filters", kFileFilter},
             [this](const std::filesystem::path& file) {
               session_->attempt(
                   [&] {
                     edit([&](Project& setup) {
                       setup.cameras.at(camera()).filters = read_filters(file, filters());
                     });
                   },
                   Notice::Level::kError);
             });
  }
  void save() {
    ask_path(window(), {PathQuestion::Kind::kSave, "Save Filters", kFileFilter, "control_settings.vie"},
             [this](const std::filesystem::path& file) {
               session_->attempt(
                   [&] {
                     files_of(*document_).claim_output(file, FileKind::kFilters);
                     write_filters(file, filters());
                   },
                   Notice::Level::kError);
             });
  }
  void share() {
    edit([&](Project& setup) {
      for (CameraSource& other : setup.cameras) other.filters = filters();
    });
  }

  /// The rows are made again only when their kinds change, so a slider survives its own edits.
  void refresh() {
    const Project& setup = document_->content().project;
    while (camera_->count() > std::ssize(setup.cameras)) camera_->removeItem(camera_->count() - 1);
    for (int index = 0; const std::string& title : camera_titles(setup.cameras)) {
      index < camera_->count() ? camera_->setItemText(index, qt(title)) : camera_->addItem(qt(title));
      ++index;
    }
    if (setup.cameras.empty()) return;
    if (camera() < 0) camera_->setCurrentIndex(0);
    std::vector<std::size_t> shape{static_cast<std::size_t>(camera()), filters().drr_filters.size()};
    for (const Chain chain : {&FilterSettings::radiograph_filters, &FilterSettings::drr_filters}) {
      for (const Filter& filter : filters().*chain) shape.push_back(filter.index());
    }
    if (std::exchange(shape_, shape) != shape) make_rows();
    for (const auto& show : showers_) show(setup);
  }

  void make_rows() {
    clear(rows_->layout());
    showers_.clear();
    add_chain("Radiograph", &FilterSettings::radiograph_filters);
    add_chain("DRR", &FilterSettings::drr_filters);
    add(label("Ray caster", "heading"));
    const auto caster = [&](const char* text, double RayCaster::* value, const NumberRange& typed,
                            const std::array<double, 2>& slid) {
      add_setting({text, text, typed, slid,
                   [value, index = camera()](const Project& setup) {
                     return setup.cameras[index].filters.ray_caster.*value;
                   },
                   [value, index = camera()](Project& setup, double number) {
                     setup.cameras[index].filters.ray_caster.*value = number;
                   }});
    };
    caster("Step", &RayCaster::step_mm, {0.01, 100, 2, " mm"}, {0.1, 5});
    caster("Intensity", &RayCaster::intensity, {0.005, 1e5, 3}, {0.01, 200});
    caster("Cutoff", &RayCaster::cutoff, {0, 0.999, 3}, {0, 0.999});
    add(label("All cameras", "heading"));
    add_setting({"Background",
                 "Background",
                 {0, 1, 3},
                 {0, 1},
                 [](const Project& setup) { return setup.background_threshold.value_or(0); },
                 [](Project& setup, double value) {
                   setup.background_threshold = value > 0 ? std::optional(value) : std::nullopt;
                 }},
                "Pixels that never get this bright in the whole video are left out. 0 leaves none out.");
    add_setting({"Resolution",
                 "Resolution",
                 {16, 4096, 0, " px"},
                 {128, 2048},
                 [](const Project& setup) { return setup.render_size[0]; },
                 [](Project& setup, double value) {
                   auto& [width, height] = setup.render_size;
                   height = std::clamp(qRound(value * height / width), 16, 4096);
                   width = qRound(value);
                 }},
                "The width of the image on which the classic costs are computed");
  }

  void add(QWidget* widget) { rows_->layout()->addWidget(widget); }

  void add_chain(const QString& title, Chain chain) {
    QToolButton* adder = icon_button("add_" + title, "add", "Add a filter", {});
    adder->setPopupMode(QToolButton::InstantPopup);
    adder->setMenu(new QMenu(adder));
    adder->setEnabled(std::ssize(filters().*chain) < kMaxFilters);
    for (const char* name : {"Sobel", "Contrast", "Gaussian", "Sharpen"}) {
      adder->menu()->addAction(name, this, [this, chain, name] {
        edit_chain(chain, [&](std::vector<Filter>& all) { all.push_back(*filter_named(name)); });
      });
    }
    add(row({label(title + " filters", "heading"), nullptr, adder}));
    for (int index = 0; index < std::ssize(filters().*chain); ++index) add_filter(title, chain, index);
  }

  void add_filter(const QString& title, Chain chain, int index) {
    Filter filter = (filters().*chain)[index];
    const QString name = title + QString::number(index);
    QToolButton* up = icon_button("raise_" + name, "up", "Apply this filter earlier", [this, chain, index] {
      edit_chain(chain, [&](std::vector<Filter>& all) { std::swap(all[index], all[index - 1]); });
    });
    up->setEnabled(index > 0);
    add(row({label(qt(std::string(filter_name(filter)))), nullptr, up,
             icon_button("remove_" + name, "close", "Remove this filter", [this, chain, index] {
               edit_chain(chain, [&](std::vector<Filter>& all) { all.erase(all.begin() + index); });
             })}));
    const std::vector<FilterParameter> parameters = filter_parameters(filter);
    for (std::size_t which = 0; which < parameters.size(); ++which) {
      const FilterParameter& parameter = parameters[which];
      const QString text = qt(as_sentence(std::string(parameter.name)));
      add_setting({name + text,
                   text,
                   {parameter.least, parameter.greatest, 2},
                   {0, std::min(parameter.greatest, 10.0)},
                   [chain, index, which, shown = camera()](const Project& setup) {
                     Filter copy = (setup.cameras[shown].filters.*chain)[index];
                     return *filter_parameters(copy)[which].value;
                   },
                   [chain, index, which, shown = camera()](Project& setup, double value) {
                     *filter_parameters((setup.cameras[shown].filters.*chain)[index])[which].value = value;
                   }});
    }
  }

  void add_setting(const Setting& setting, const QString& tip = "Drag, or type a value") {
    QLabel* text = label(setting.text, "faint");
    text->setFixedWidth(text->fontMetrics().horizontalAdvance("Background "));
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setObjectName(setting.name + "_slider");
    slider->setRange(0, kSliderSteps);
    slider->setSingleStep(kSliderSteps / 100);
    slider->setPageStep(kSliderSteps / 10);
    QDoubleSpinBox* number = number_box(setting.name, setting.typed, setting.typed.least);
    number->setFixedWidth(number->fontMetrics().horizontalAdvance("0000.000 m"));
    // A row that has been replaced lives on for a moment, and its numbers may no longer be in the project.
    const auto set = [this, setting, shape = shape_](double value, int gesture) {
      if (shape == shape_) edit([&](Project& setup) { setting.set(setup, value); }, gesture);
    };
    connect(slider, &QSlider::sliderPressed, this, [this] { gesture_ = document_->new_gesture(); });
    connect(slider, &QSlider::valueChanged, this, [this, set, setting, slider](int step) {
      set(setting.value_at(1.0 * step / kSliderSteps), slider->isSliderDown() ? gesture_ : 0);
    });
    connect(number, &QDoubleSpinBox::valueChanged, this, [set](double value) { set(value, 0); });
    showers_.emplace_back([setting, slider, number](const Project& setup) {
      const QSignalBlocker quiet(slider);
      if (!slider->isSliderDown())
        slider->setValue(qRound(kSliderSteps * setting.share_of(setting.get(setup))));
      show_value(number, setting.get(setup));
    });
    add(with_tip(row({text, slider, number}), tip));
  }

  Session* session_;
  Document* document_;
  QComboBox* camera_ = choice_box("filter_camera", {});
  QWidget* rows_ = column({});
  std::vector<std::size_t> shape_;
  std::vector<std::function<void(const Project&)>> showers_;
  int gesture_ = 0;
  Subscription subscription_;
};

}  // namespace

QWidget* make_filters_panel(Session& session) {
  return new FiltersPanel(session);
}

}  // namespace bonetrack::ui
