// Facts about the computer and about this process's surroundings.
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>

namespace bonetrack {

/// The first call of a program, and never the library's. A limit on the size of files is then a write that
/// fails, and not a crash. On Windows, the console shows UTF-8, and paths may be of any length.
void prepare_program();
/// A program's last call, in place of std::exit or a return from main, either of which can hang on Windows.
/// There it runs no destructor of a DLL's statics.
[[noreturn]] void exit_program(int code);
/// The same in place of std::_Exit: nothing is flushed or destroyed.
[[noreturn]] void exit_at_once(int code);

/// Empty where the system does not tell.
std::string processor_name();
/// 0 where the system does not tell.
std::size_t installed_memory_bytes();

/// The user's folder for what Bonetrack can make again, which may not exist yet. Empty if the user has none.
std::filesystem::path cache_folder();

/// The processor time that the calling thread has used.
double thread_processor_seconds();
/// From now on the calling thread gives way to the program's others. On Linux, so do those that it starts.
void lower_thread_priority();

bool standard_error_is_terminal();
/// For a program's last words; false if they are lost. A window's program on Windows has no streams unless
/// they are redirected, and shows a box instead.
bool print_or_show(std::FILE* stream, const std::string& text);

}  // namespace bonetrack
