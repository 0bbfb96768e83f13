// An option is declared once, in a function `declare(OptionTable&, Settings&)` beside its workflow. That
// feeds the flag and its help, the dialog, the Python keyword and the settings that are stored with poses.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "libtracker/scene/track_store.h"

namespace bonetrack {

enum class Kind : std::uint8_t { kFlag, kText, kPath, kInteger, kNumber };

struct Option {
  /// "--frames" or "-o,--output"; a name with no dash, such as "TRIAL", is positional.
  std::string name{};
  Kind kind = Kind::kText;
  std::string help{};
  std::string value_name{};  ///< Stands for the value in the help, as "A:B" does.
  std::string fallback{};    ///< The value when the option is not given; empty for none.
  std::vector<std::string> choices{};
  double least = -std::numeric_limits<double>::infinity();
  double greatest = std::numeric_limits<double>::infinity();
  bool required = false;
  bool repeated = false;

  /// Its last name, by which it is asked for: "--output".
  [[nodiscard]] std::string key() const { return name.substr(name.rfind(',') + 1); }
};

/// Throws InputError unless the text is of the option's kind, and among its choices or in its range.
void check_value(const Option& option, const std::string& value);

/// Options as a user gives them, by key. A flag is "true" or "false".
using OptionValues = std::map<std::string, std::vector<std::string>>;

/// The options of a workflow, each tied to a member of its settings, which must outlive the table. The
/// member's type gives the option's kind, and its present value the default.
class OptionTable {
 public:
  using Values = std::vector<std::string>;

  void add(bool& member, Option option);
  void add(int& member, Option option);
  void add(double& member, Option option);
  void add(std::string& member, Option option);
  void add(std::filesystem::path& member, Option option);
  /// These stay empty unless the option is given, so a default is stated as the option's fallback.
  void add(std::optional<int>& member, Option option);
  void add(std::optional<double>& member, Option option);
  void add(std::optional<std::string>& member, Option option);
  /// These may be given several times.
  void add(std::vector<int>& member, Option option);
  void add(std::vector<double>& member, Option option);
  void add(std::vector<std::string>& member, Option option);
  void add(std::vector<std::filesystem::path>& member, Option option);

  /// The option's choices are in the order of the enumerators.
  template <class Enum>
    requires std::is_enum_v<Enum>
  void add(Enum& member, Option option) {
    add_choice(
        std::move(option), [&member] { return static_cast<std::size_t>(member); },
        [&member](std::size_t index) { member = static_cast<Enum>(index); });
  }

  /// For an option that is no single member. `get` gives no value for one that is unset.
  void add(Option option, std::function<Values()> get, std::function<void(const Values&)> set);

  [[nodiscard]] std::vector<Option> options() const;
  [[nodiscard]] bool has(const std::string& key) const;
  /// Throws std::logic_error for a key that was not declared, as `values` and `set` do.
  [[nodiscard]] const Option& option(const std::string& key) const { return entry(key).option; }
  [[nodiscard]] Values values(const std::string& key) const { return entry(key).get(); }
  /// Throws InputError for a bad value.
  void set(const std::string& key, const Values& values);
  /// Sets those of `values` that the table has.
  void take(const OptionValues& values);

  /// What is stored with poses: those of these options that have a value, and "on" for the flags that are
  /// set.
  [[nodiscard]] PoseSettings record(const std::vector<std::string>& keys) const;

 private:
  struct Entry {
    Option option;
    std::function<Values()> get;
    std::function<void(const Values&)> set;
  };

  void add_choice(Option option, const std::function<std::size_t()>& get,
                  const std::function<void(std::size_t)>& set);
  [[nodiscard]] const Entry& entry(const std::string& key) const;

  std::vector<Entry> entries_;
};

template <class Settings>
OptionTable table_of(Settings& settings) {
  OptionTable table;
  declare(table, settings);
  return table;
}

template <class Settings>
std::vector<Option> options_of(Settings defaults = {}) {
  return table_of(defaults).options();
}

/// `settings`, changed by those of `values` that are its options.
template <class Settings>
Settings settings_from(const OptionValues& values, Settings settings = {}) {
  table_of(settings).take(values);
  return settings;
}

}  // namespace bonetrack
