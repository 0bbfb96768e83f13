#pragma once

// The document and its file, in which other programs may save too.

#include "ui/model/lookup.h"

namespace bonetrack::ui {

/// The document and its file have both changed, each in its own way.
struct Conflict {
  /// Such as "3 poses of radius in the track 'Main'". None where it is not known who changed what.
  std::vector<std::string> parts{};
  /// Goes on, with that side winning in those parts.
  std::function<void(Side)> resolve{};

  /// Whether the two cannot be joined at all, so that one side's project takes the place of the other's.
  [[nodiscard]] bool is_whole() const { return parts.size() == 1 && parts[0].starts_with("the cameras or"); }
};

struct SaveRequest {
  std::filesystem::path file{};
  /// Called only if the file was written.
  std::function<void()> then{};
  /// Nothing is written until it is resolved. Unset: a conflict is an error.
  std::function<void(const Conflict&)> on_conflict{};
  std::optional<Side> preferred{};
};

/// Off the document's thread. What others have saved in the document's own file is kept, and a FileWatch then
/// brings it into the document. Any other file is replaced.
void save_document(Session& session, const SaveRequest& request);

/// Brings what other programs save into the document, as a step of undo.
class FileWatch {
 public:
  explicit FileWatch(Session& session);

  /// True while the user is in the middle of something that a merge would disturb.
  std::function<bool()> must_wait;
  /// Called once for each version of the file.
  std::function<void(const Conflict&)> on_conflict;

  /// Looks at the file off the document's thread. A change waits for a later look if a task or a save is
  /// under way.
  void look();
  /// Looks for a change that the user has asked for. When it is merged in, they get only this hint.
  void expect(std::string hint);
  [[nodiscard]] bool is_looking() const { return is_looking_; }

 private:
  struct Finding;

  [[nodiscard]] bool is_free() const;
  void take(Finding finding);

  Session* session_;
  /// The version of the file that has been dealt with, which is empty where the file was gone.
  std::optional<std::optional<FileVersion>> seen_;
  std::optional<Side> preferred_;
  std::string expected_;
  bool is_looking_ = false;
  Lookup lookup_;
  Subscription subscription_;
};

}  // namespace bonetrack::ui
