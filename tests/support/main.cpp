// The linker takes it only for a test program that has no main of its own.
#include <gmock/gmock.h>

#include "libtracker/platform/system.h"

int main(int count, char** words) {
  testing::InitGoogleMock(&count, words);
  bonetrack::exit_program(RUN_ALL_TESTS());
}
