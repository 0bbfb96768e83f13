#include "libtracker/workflows/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "libtracker/base/error.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

template <typename Number>
std::optional<Number> parsed(const std::string& text) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string expected_number(const Option& option) {
  const std::string kind = option.kind == Kind::kInteger ? "a whole number" : "a number";
  if (std::isfinite(option.least) && std::isfinite(option.greatest)) {
    return fmt::format("{} from {} to {}", kind, option.least, option.greatest);
  }
  if (std::isfinite(option.least)) return fmt::format("{} of at least {}", kind, option.least);
  if (std::isfinite(option.greatest)) return fmt::format("{} of at most {}", kind, option.greatest);
  return option.kind == Kind::kInteger ? kind + " that fits in 32 bits" : kind;
}

using Values = OptionTable::Values;

template <class Value>
constexpr Kind kKindOf = std::is_same_v<Value, int>           ? Kind::kInteger
                         : std::is_same_v<Value, double>      ? Kind::kNumber
                         : std::is_same_v<Value, std::string> ? Kind::kText
                                                              : Kind::kPath;

template <class Value>
std::string text_of(const Value& value) {
  if constexpr (kKindOf<Value> == Kind::kPath) {
    return utf8_from_path(value);
  } else {
    return fmt::to_string(value);
  }
}

template <class Value>
Value value_of(const std::string& text) {
  if constexpr (kKindOf<Value> == Kind::kPath) {
    return path_from_utf8(text);
  } else if constexpr (kKindOf<Value> == Kind::kText) {
    return text;
  } else {
    return parsed<Value>(text).value();
  }
}

template <class Value>
void add_plain(OptionTable& table, Value& member, Option option) {
  option.kind = kKindOf<Value>;
  option.fallback = text_of(member);
  table.add(
      std::move(option), [&member] { return text_of(member).empty() ? Values{} : Values{text_of(member)}; },
      [&member](const Values& values) { member = value_of<Value>(values.back()); });
}

template <class Value>
void add_optional(OptionTable& table, std::optional<Value>& member, Option option) {
  option.kind = kKindOf<Value>;
  table.add(
      std::move(option), [&member] { return member ? Values{text_of(*member)} : Values{}; },
      [&member](const Values& values) { member = value_of<Value>(values.back()); });
}

template <class Value>
void add_list(OptionTable& table, std::vector<Value>& member, Option option) {
  option.kind = kKindOf<Value>;
  option.repeated = true;
  const auto get = [&member] {
    Values values(member.size());
    std::ranges::transform(member, values.begin(), text_of<Value>);
    return values;
  };
  table.add(std::move(option), get, [&member](const Values& values) {
    member.resize(values.size());
    std::ranges::transform(values, member.begin(), value_of<Value>);
  });
}

}  // namespace

void check_value(const Option& option, const std::string& value) {
  const auto refusal = [&](const std::string& expected) {
    return InputError(fmt::format("{} takes {}, not '{}'", option.key(), expected, value));
  };
  if (!option.choices.empty() && std::ranges::find(option.choices, value) == option.choices.end()) {
    std::string list;
    for (const std::string& choice : option.choices) list += (list.empty() ? "one of " : ", ") + choice;
    throw refusal(list);
  }
  if (option.kind == Kind::kFlag && value != "true" && value != "false") throw refusal("true or false");
  if (option.kind == Kind::kPath && value.empty()) throw refusal("a path");
  if (option.kind == Kind::kInteger || option.kind == Kind::kNumber) {
    const std::optional<double> number = parsed<double>(value);
    const bool of_kind = option.kind == Kind::kNumber || parsed<int>(value).has_value();
    if (!number || !of_kind || *number < option.least || *number > option.greatest) {
      throw refusal(expected_number(option));
    }
  }
}

void OptionTable::add(bool& member, Option option) {
  option.kind = Kind::kFlag;
  add(
      std::move(option), [&member] { return Values{fmt::to_string(member)}; },
      [&member](const Values& values) { member = values.back() == "true"; });
}

void OptionTable::add(int& member, Option option) {
  add_plain(*this, member, std::move(option));
}

void OptionTable::add(double& member, Option option) {
  add_plain(*this, member, std::move(option));
}

void OptionTable::add(std::string& member, Option option) {
  add_plain(*this, member, std::move(option));
}

void OptionTable::add(std::filesystem::path& member, Option option) {
  add_plain(*this, member, std::move(option));
}

void OptionTable::add(std::optional<int>& member, Option option) {
  add_optional(*this, member, std::move(option));
}

void OptionTable::add(std::optional<double>& member, Option option) {
  add_optional(*this, member, std::move(option));
}

void OptionTable::add(std::optional<std::string>& member, Option option) {
  add_optional(*this, member, std::move(option));
}

void OptionTable::add(std::vector<int>& member, Option option) {
  add_list(*this, member, std::move(option));
}

void OptionTable::add(std::vector<double>& member, Option option) {
  add_list(*this, member, std::move(option));
}

void OptionTable::add(std::vector<std::string>& member, Option option) {
  add_list(*this, member, std::move(option));
}

void OptionTable::add(std::vector<std::filesystem::path>& member, Option option) {
  add_list(*this, member, std::move(option));
}

void OptionTable::add(Option option, std::function<Values()> get, std::function<void(const Values&)> set) {
  entries_.push_back({std::move(option), std::move(get), std::move(set)});
}

void OptionTable::add_choice(Option option, const std::function<std::size_t()>& get,
                             const std::function<void(std::size_t)>& set) {
  const Values choices = option.choices;
  option.fallback = choices.at(get());
  add(
      std::move(option), [choices, get] { return Values{choices.at(get())}; },
      [choices, set](const Values& values) {
        set(std::ranges::find(choices, values.back()) - choices.begin());
      });
}

std::vector<Option> OptionTable::options() const {
  std::vector<Option> all;
  for (const Entry& one : entries_) all.push_back(one.option);
  return all;
}

bool OptionTable::has(const std::string& key) const {
  return std::ranges::any_of(entries_, [&](const Entry& one) { return one.option.key() == key; });
}

const OptionTable::Entry& OptionTable::entry(const std::string& key) const {
  const auto found = std::ranges::find(entries_, key, [](const Entry& one) { return one.option.key(); });
  if (found == entries_.end()) throw std::logic_error("the workflow declares no option " + key);
  return *found;
}

void OptionTable::set(const std::string& key, const Values& values) {
  const Entry& one = entry(key);
  for (const std::string& value : values) check_value(one.option, value);
  if (values.size() > 1 && !one.option.repeated) throw InputError(key + " takes one value");
  if (!values.empty()) one.set(values);
}

void OptionTable::take(const OptionValues& values) {
  for (const auto& [key, given] : values) {
    if (has(key)) set(key, given);
  }
}

PoseSettings OptionTable::record(const std::vector<std::string>& keys) const {
  PoseSettings settings;
  for (const std::string& key : keys) {
    const bool is_flag = option(key).kind == Kind::kFlag;
    const Values all = values(key);
    if (all.empty() || (is_flag && all.front() == "false")) continue;
    settings[key.substr(2)] = is_flag ? "on" : fmt::to_string(fmt::join(all, ", "));
  }
  return settings;
}

}  // namespace bonetrack
