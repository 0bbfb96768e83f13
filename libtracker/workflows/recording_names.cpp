#include "libtracker/workflows/recording_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>
#include <span>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

constexpr std::string_view kSeparators = "_-. ()[]#,+";

/// A run of letters or of digits, in lower case, with its place in the name.
struct Token {
  std::string text{};
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool is_number() const { return is_digit(text.front()); }
};
using Tokens = std::vector<Token>;

Tokens tokens_of(const std::string& name) {
  Tokens tokens;
  const auto is_small = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (name[at] == '/' || kSeparators.find(name[at]) != std::string_view::npos) continue;
    const bool goes_on = !tokens.empty() && tokens.back().end == at &&
                         is_digit(name[at - 1]) == is_digit(name[at]) &&
                         !(is_small(name[at - 1]) && is_capital(name[at]));
    if (!goes_on) tokens.push_back({.begin = at});
    tokens.back().text += lower_case(name.substr(at, 1));
    tokens.back().end = at + 1;
  }
  return tokens;
}

/// The part of a name that says which camera it is.
struct Mark {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string camera{};  ///< Cameras are in the order of these.
};
using Marks = std::vector<Mark>;

std::string in_order(const std::string& number) {
  return fmt::format("{:0>12}", number);
}

class Name {
 public:
  explicit Name(std::string text) : text_(std::move(text)), tokens_(tokens_of(text_)) {}

  [[nodiscard]] const Tokens& tokens() const { return tokens_; }
  [[nodiscard]] std::string part(std::size_t begin, std::size_t end) const {
    return text_.substr(begin, end - begin);
  }

  /// cam1, Camera_02, Camera No.1, camA and walkcam1.
  [[nodiscard]] Marks camera_marks() const {
    Marks marks;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      for (const std::string word : {"cam", "camera"}) {
        if (token.text.size() == word.size() + 1 && token.text.starts_with(word) && token.text.back() <= 'f')
          marks.push_back({token.begin, token.end, token.text.substr(word.size())});
        if (!token.text.ends_with(word) || !is_followed(at)) continue;
        const Token& next = tokens_[at + (is_number_sign(at + 1) ? 2 : 1)];
        if (next.is_number() || next.text.size() == 1)
          marks.push_back(
              {token.end - word.size(), next.end, next.is_number() ? in_order(next.text) : next.text});
      }
    }
    return marks;
  }

  /// C001H001S0001: a Photron's camera, head and partition. Only a later partition tells trials apart.
  [[nodiscard]] Marks photron_marks() const {
    Marks marks;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (!is_numbered(at, "c") || !is_numbered(at + 2, "h")) continue;
      const bool is_first = is_numbered(at + 4, "s") && in_order(tokens_[at + 5].text) == in_order("1");
      marks.push_back({tokens_[at].begin, tokens_[at + (is_first ? 5 : 3)].end,
                       in_order(tokens_[at + 1].text) + in_order(tokens_[at + 3].text)});
    }
    return marks;
  }

  [[nodiscard]] Marks numbered_marks(std::string_view word) const {
    Marks marks;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (is_numbered(at, word))
        marks.push_back({tokens_[at].begin, tokens_[at + 1].end, in_order(tokens_[at + 1].text)});
    }
    return marks;
  }

  [[nodiscard]] Marks letter_marks() const {
    Marks marks;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      if (token.text.size() == 1 && token.text[0] >= 'a' && token.text[0] <= 'd' && !touches_next(at))
        marks.push_back({token.begin, token.end, token.text});
    }
    return marks;
  }

  /// A bare number must stand apart, so that the 1 of walk1 is no camera.
  [[nodiscard]] Marks marks_of(const std::vector<Tokens>& words) const {
    Marks marks;
    for (std::size_t word = 0; word < words.size(); ++word) {
      const Tokens& wanted = words[word];
      for (std::size_t at = 0; at + wanted.size() <= tokens_.size(); ++at) {
        const bool is_attached = wanted.front().is_number() && at > 0 && touches_next(at - 1);
        if (!is_attached && std::ranges::equal(wanted, std::span(tokens_).subspan(at, wanted.size()), {},
                                               &Token::text, &Token::text))
          marks.push_back(
              {tokens_[at].begin, tokens_[at + wanted.size() - 1].end, in_order(fmt::to_string(word))});
      }
    }
    return marks;
  }

  /// What is left of it, as one word. A folder whose name its file repeats comes once.
  [[nodiscard]] std::string without(const Marks& marks) const {
    std::vector<std::string> parts(1);
    bool is_after_mark = false;
    for (std::size_t at = 0; at < text_.size(); ++at) {
      const bool is_marked =
          std::ranges::any_of(marks, [&](const Mark& mark) { return at >= mark.begin && at < mark.end; });
      const bool is_separator = kSeparators.find(text_[at]) != std::string_view::npos;
      std::string& last = parts.back();
      const bool is_spare = is_after_mark && is_separator &&
                            (last.empty() || kSeparators.find(last.back()) != std::string_view::npos);
      is_after_mark = is_marked || is_spare;
      if (text_[at] == '/') {
        parts.emplace_back();
      } else if (!is_after_mark) {
        last += text_[at];
      }
    }
    std::vector<std::string> kept;
    for (const std::string& whole : parts) {
      const std::string bare(trimmed(whole, "_-. "));
      if (bare.empty()) continue;
      if (!kept.empty() && repeats(bare, kept.back())) kept.pop_back();
      kept.push_back(bare);
    }
    return fmt::format("{}", fmt::join(kept, "_"));
  }

 private:
  static bool repeats(const std::string& name, const std::string& folder) {
    return name == folder ||
           (name.starts_with(folder) && kSeparators.find(name[folder.size()]) != std::string_view::npos);
  }

  [[nodiscard]] bool touches_next(std::size_t at) const {
    return at + 1 < tokens_.size() && tokens_[at].end == tokens_[at + 1].begin;
  }

  /// By another token of the same file's or folder's name.
  [[nodiscard]] bool is_followed(std::size_t at) const {
    return at + 1 < tokens_.size() && tokens_[at + 1].begin <= tokens_[at].end + 1 &&
           text_[tokens_[at].end] != '/';
  }

  [[nodiscard]] bool is_number_sign(std::size_t at) const {
    return (tokens_[at].text == "no" || tokens_[at].text == "nr") && at + 1 < tokens_.size() &&
           tokens_[at + 1].is_number() && text_.find('/', tokens_[at].end) > tokens_[at + 1].begin;
  }

  [[nodiscard]] bool is_numbered(std::size_t at, std::string_view word) const {
    return is_followed(at) && tokens_[at].text == word && tokens_[at + 1].is_number() &&
           (word.size() > 1 || touches_next(at));
  }

  std::string text_;
  Tokens tokens_;
};

/// One way in which names may say the camera.
using Scheme = std::function<Marks(const Name&)>;

using Words = std::vector<std::string>;

/// A word for a view or a side, or a camera's serial number.
bool may_name_camera(const std::string& word) {
  constexpr std::array kViews{"left",   "right",    "l",          "r",        "ap",      "pa",       "ml",
                              "lm",     "lat",      "lateral",    "med",      "medial",  "dv",       "vd",
                              "dorsal", "ventral",  "front",      "frontal",  "back",    "top",      "side",
                              "obl",    "oblique",  "horizontal", "vertical", "inline",  "offset",   "master",
                              "slave",  "sagittal", "coronal",    "axial",    "primary", "secondary"};
  const bool is_serial =
      is_digit(word.front()) && word.front() != '0' && word.size() >= 4 && word.size() <= 7;
  return is_serial || std::ranges::count(kViews, word) > 0;
}

/// The words outside the scheme's marks by which these names would pair as well, each set as it is spelled.
std::set<Words> rival_words(const std::vector<Name>& names, const Scheme& scheme, int camera_count) {
  std::map<Words, std::map<std::string, std::string>> variants;  // By the rest of the name.
  for (const Name& name : names) {
    const Marks marks = scheme(name);
    const auto is_marked = [&](const Token& token) {
      return std::ranges::any_of(
          marks, [&](const Mark& mark) { return token.begin >= mark.begin && token.begin < mark.end; });
    };
    for (const Token& token : marks.empty() ? Tokens{} : name.tokens()) {
      // Other numbers count trials.
      if (is_marked(token) || (token.is_number() && !may_name_camera(token.text))) continue;
      Words rest;
      for (const Token& other : name.tokens())
        rest.push_back(other.text == token.text && !is_marked(other) ? "" : other.text);
      variants[rest].emplace(token.text, name.part(token.begin, token.end));
    }
  }
  std::set<Words> rivals;
  for (const auto& [rest, spellings] : variants) {
    Words words;
    for (const auto& [text, spelling] : spellings) words.push_back(spelling);
    if (std::ssize(words) == camera_count) rivals.insert(words);
  }
  return rivals;
}

class Pairer {
 public:
  Pairer(const std::vector<RecordingName>& recordings, int camera_count)
      : recordings_(&recordings), camera_count_(camera_count), reasons_(recordings.size()) {
    for (const RecordingName& recording : recordings) names_.emplace_back(recording.name);
  }

  /// `words` are the cameras, if the user has named them.
  void try_scheme(const Scheme& scheme, const std::vector<std::string>& words = {}) {
    std::map<std::string, std::string> cameras;  // How each is spelled.
    for (const std::string& word : words) cameras.emplace(in_order(fmt::to_string(cameras.size())), word);
    std::map<std::string, Group> groups;
    for (std::size_t index = 0; index < names_.size(); ++index) {
      const Name& name = names_[index];
      Marks marks = scheme(name);
      if (marks.empty()) continue;
      const Mark first = marks.front();
      if (std::ranges::count(marks, first.camera, &Mark::camera) != std::ssize(marks)) {
        reasons_[index] = "its path names two cameras";
        continue;
      }
      cameras.emplace(first.camera, name.part(first.begin, first.end));
      // The camera may be named once more in another way.
      std::ranges::copy(name.camera_marks(), std::back_inserter(marks));
      std::ranges::copy(name.photron_marks(), std::back_inserter(marks));
      const std::string trial = name.without(marks);
      groups.try_emplace(lower_case(trial), Group{trial}).first->second.members.emplace(first.camera, index);
    }
    if (words.empty() && camera_count_ > 1 && std::ssize(cameras) > camera_count_)
      forget_strays(groups, cameras);
    for (const auto& [key, group] : groups) settle(group, cameras);
  }

  /// For a scheme whose marks may as well be takes or conditions.
  void try_weak_scheme(const Scheme& scheme) {
    const std::size_t known = found_.size();
    try_scheme(scheme);
    if (found_.size() == known) return;
    Words own;
    for (const std::size_t index : found_.back().members) {
      const Mark mark = scheme(names_[index]).front();
      own.push_back(names_[index].part(mark.begin, mark.end));
    }
    for (const Words& rival : rival_words(names_, scheme, camera_count_)) {
      const bool is_likely = std::ranges::all_of(
          rival, [](const std::string& word) { return may_name_camera(lower_case(word)); });
      if (is_likely) likely_words_ = rival;
      for (Found& trial : std::span(found_).subspan(known)) {
        const Tokens& tokens = names_[trial.members.front()].tokens();
        const auto has = [&](const std::string& word) {
          return std::ranges::count(tokens, lower_case(word), &Token::text) > 0;
        };
        if (trial.is_refused || !std::ranges::any_of(rival, has)) continue;
        trial.is_refused = is_likely;
        trial.doubt = is_likely ? fmt::format("the cameras may be {} or {}", fmt::join(own, " and "),
                                              fmt::join(rival, " and "))
                                : fmt::format(
                                      "{} are taken for the cameras, and {} for trials; if it is the other "
                                      "way round, give the camera words (--cameras)",
                                      fmt::join(own, " and "), fmt::join(rival, " and "));
      }
    }
  }

  /// With one camera, a name need not say which.
  void take_each_alone() {
    for (std::size_t index = 0; index < names_.size(); ++index) {
      if (reasons_[index].empty() && uses_of(index) == 0)
        found_.push_back({names_[index].without({}), {index}});
    }
  }

  PairedRecordings finish() {
    PairedRecordings result;
    std::set<std::size_t> paired;
    std::ranges::sort(found_, {}, [](const Found& trial) { return std::ranges::min(trial.members); });
    for (const Found& trial : found_) {
      const bool is_clear = !trial.is_refused && std::ranges::all_of(trial.members, [&](std::size_t index) {
        return uses_of(index) == 1;
      });
      if (is_clear) result.trials.push_back({trial.name});
      if (is_clear && !trial.doubt.empty() && result.notes.empty()) result.notes.push_back(trial.doubt);
      for (const std::size_t index : trial.members) {
        reasons_[index] = trial.is_refused ? trial.doubt : "its name can be paired in two ways";
        if (!is_clear) continue;
        paired.insert(index);
        result.trials.back().videos.push_back((*recordings_)[index].path);
      }
    }
    std::vector<std::size_t> rest;
    for (std::size_t index = 0; index < names_.size(); ++index) {
      if (paired.contains(index)) continue;
      rest.push_back(index);
      result.unpaired.push_back({(*recordings_)[index].path, reasons_[index].empty()
                                                                 ? "its name does not say which camera it is"
                                                                 : reasons_[index]});
    }
    result.likely_words = likely_words_.empty() ? likely_words(rest) : likely_words_;
    return result;
  }

 private:
  struct Group {
    std::string name{};
    std::multimap<std::string, std::size_t> members{};  ///< By camera.
  };
  struct Found {
    std::string name{};
    std::vector<std::size_t> members{};
    std::string doubt{};
    bool is_refused = false;  ///< For that doubt.
  };

  /// A camera that never recorded together with another is none of this rig, if that leaves just its cameras.
  void forget_strays(const std::map<std::string, Group>& groups,
                     std::map<std::string, std::string>& cameras) const {
    std::map<std::string, std::string> partners;
    for (const auto& [key, group] : groups) {
      for (const auto& [camera, index] : group.members) {
        if (group.members.count(camera) < group.members.size()) partners.emplace(camera, cameras.at(camera));
      }
    }
    if (std::ssize(partners) == camera_count_) cameras = std::move(partners);
  }

  [[nodiscard]] std::ptrdiff_t uses_of(std::size_t index) const {
    return std::ranges::count_if(
        found_, [&](const Found& trial) { return std::ranges::count(trial.members, index) > 0; });
  }

  void settle(const Group& group, const std::map<std::string, std::string>& cameras) {
    std::string reason;
    std::vector<std::string> spellings;
    for (const auto& [camera, spelling] : cameras) {
      spellings.push_back(spelling);
      if (group.members.count(camera) == 0) reason = "its trial has no recording of " + spelling;
      if (group.members.count(camera) > 1) reason = "its trial has two recordings of " + spelling;
    }
    if (std::ssize(cameras) != camera_count_) {
      reason = fmt::format("the names tell of {} ({}), and the rig has {}",
                           cameras.size() == 1 ? "1 camera" : fmt::format("{} cameras", cameras.size()),
                           fmt::join(spellings, ", "), camera_count_);
      if (std::ssize(cameras) > camera_count_) reason += " (the camera words of --cameras choose among them)";
    }
    if (reason.empty()) found_.push_back({group.name});
    for (const auto& [camera, index] : group.members) {
      if (reason.empty()) found_.back().members.push_back(index);
      if (reasons_[index].empty()) reasons_[index] = reason;
    }
  }

  /// The one word in which some of these differ. Numbers mostly count trials, so they come last.
  [[nodiscard]] std::vector<std::string> likely_words(const std::vector<std::size_t>& rest) const {
    std::map<std::pair<std::size_t, std::string>, std::map<std::string, std::string>> variants;
    for (const std::size_t index : rest) {
      const Name& name = names_[index];
      for (std::size_t at = 0; at < name.tokens().size(); ++at) {
        const Token& token = name.tokens()[at];
        const bool is_attached = token.is_number() && at > 0 && name.tokens()[at - 1].end == token.begin;
        if (is_attached) continue;
        const std::string others = lower_case(name.without({{token.begin, token.end}}));
        variants[{(token.is_number() ? 2000 : 1000) - std::min<std::size_t>(at, 999), others}].emplace(
            token.text, name.part(token.begin, token.end));
      }
    }
    for (const auto& [place, spellings] : variants) {
      if (camera_count_ < 2 || std::ssize(spellings) != camera_count_) continue;
      std::vector<std::string> words;
      for (const auto& [text, spelling] : spellings) words.push_back(spelling);
      return words;
    }
    return {};
  }

  const std::vector<RecordingName>* recordings_;
  int camera_count_;
  std::vector<Name> names_;
  std::vector<std::string> reasons_;
  std::vector<Found> found_;
  Words likely_words_;
};

std::vector<Tokens> checked_words(const std::vector<std::string>& words, int camera_count) {
  std::vector<Tokens> all;
  std::set<std::string> distinct;
  for (const std::string& word : words) {
    if (!all.emplace_back(tokens_of(word)).empty()) distinct.insert(lower_case(word));
  }
  if (std::ssize(words) == camera_count && distinct.size() == words.size()) return all;
  throw InputError(fmt::format("{} must be a word of its own for each of the {} cameras, as in ap,lat",
                               excerpt(fmt::format("{}", fmt::join(words, ","))), camera_count));
}

}  // namespace

PairedRecordings pair_by_names(const std::vector<RecordingName>& recordings, int camera_count,
                               const std::vector<std::string>& words) {
  Pairer pairer(recordings, camera_count);
  if (!words.empty()) {
    pairer.try_scheme(
        [all = checked_words(words, camera_count)](const Name& name) { return name.marks_of(all); }, words);
    return pairer.finish();
  }
  pairer.try_scheme(&Name::camera_marks);
  pairer.try_scheme(
      [](const Name& name) { return name.camera_marks().empty() ? name.photron_marks() : Marks{}; });
  if (camera_count == 1) {
    pairer.take_each_alone();
    return pairer.finish();
  }
  // These may as well be a subject, a condition or a take, so a name that is plain about its camera has none.
  const auto is_plain = [](const Name& name) {
    return !name.camera_marks().empty() || !name.photron_marks().empty();
  };
  for (const char* word : {"view", "plane", "channel", "ch"})
    pairer.try_scheme([&](const Name& name) { return is_plain(name) ? Marks{} : name.numbered_marks(word); });
  pairer.try_weak_scheme(
      [&](const Name& name) { return is_plain(name) ? Marks{} : name.numbered_marks("c"); });
  pairer.try_weak_scheme([&](const Name& name) { return is_plain(name) ? Marks{} : name.letter_marks(); });
  return pairer.finish();
}

std::vector<std::string> camera_labels(const std::vector<std::filesystem::path>& files) {
  if (files.size() < 2) return {};
  const auto plain = [](const std::string& word) {
    return word.substr(std::min(word.find_first_not_of('0'), word.size() - 1));
  };
  const auto are_distinct = [&](const Words& labels) {
    return std::set(labels.begin(), labels.end()).size() == files.size();
  };
  std::vector<Name> names;
  Words labels;
  for (const std::filesystem::path& file : files) {
    // The last mark counts, since the folders above may be named after anything.
    const Marks marks = names.emplace_back(utf8_from_path(normal_path(file))).camera_marks();
    if (!marks.empty()) labels.push_back(plain(marks.back().camera));
  }
  if (are_distinct(labels)) return labels;
  const Tokens& first = names.front().tokens();
  if (std::ranges::any_of(names, [&](const Name& name) { return name.tokens().size() != first.size(); }))
    return {};
  labels.assign(files.size(), "");
  for (std::size_t at = 0; at < first.size(); ++at) {
    if (std::ranges::all_of(names,
                            [&](const Name& name) { return name.tokens()[at].text == first[at].text; }))
      continue;
    for (std::size_t file = 0; file < files.size(); ++file) {
      const std::string word = plain(names[file].tokens()[at].text);
      // A folder's name may come again in its file's.
      if (labels[file] != word) labels[file] += (labels[file].empty() ? "" : " ") + word;
    }
  }
  return are_distinct(labels) ? labels : Words{};
}

bool is_calibration_name(const std::string& name) {
  constexpr std::array kWords{"grid",         "cube",       "cal",          "calib", "calibration",
                              "undistortion", "distortion", "checkerboard", "wand"};
  return std::ranges::any_of(tokens_of(name),
                             [&](const Token& token) { return std::ranges::count(kWords, token.text) > 0; });
}

}  // namespace bonetrack
