#pragma once

#include <vtkCommand.h>
#include <vtkObject.h>

#include <string>

#include "libtracker/io/input/text.h"

namespace bonetrack {

/// Keeps the first error of the VTK objects that it watches, which would otherwise print it. It must live as
/// long as they are used.
class VtkErrors {
 public:
  void watch(vtkObject* object) {
    object->AddObserver(vtkCommand::ErrorEvent, this, &VtkErrors::on_event);
    object->AddObserver(vtkCommand::WarningEvent, this, &VtkErrors::on_event);
  }
  /// Empty if there was none.
  [[nodiscard]] const std::string& first() const { return first_; }

 private:
  void on_event(vtkObject* /*sender*/, unsigned long event, void* message) {
    if (event != vtkCommand::ErrorEvent || !first_.empty()) return;
    // The cause follows a source file's name and an object's address.
    const std::string_view text = message != nullptr ? static_cast<const char*>(message) : "an unknown error";
    const std::size_t cause = text.find("): ");
    first_ = trimmed(cause == std::string_view::npos ? text : text.substr(cause + 3));
  }

  std::string first_;
};

}  // namespace bonetrack
