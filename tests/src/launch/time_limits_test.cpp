#include "src/launch/time_limits.hpp"

#include "tests/catch.hpp"

namespace redscope {
namespace {

TEST_CASE("a slow setting has a time limit of its own") {
  TimeLimits limits;
  CHECK(std::isinf(limits.seconds_for(0)));
  limits.note_end(0, 1);
  limits.note_end(1, 50);
  limits.note_end(2, 0.01);  // it crashed at once
  CHECK(limits.seconds_for(0) == 20);
  CHECK(limits.seconds_for(1) == 510);
  CHECK(limits.seconds_for(2) == 20);
}

TEST_CASE("a setting's first run goes on while it shows progress, but not for ever") {
  TimeLimits limits;
  limits.note_end(0, 1);
  CHECK(limits.seconds_for(1, 0) == 20);
  CHECK(limits.seconds_for(1, 45) == 65);
  CHECK(limits.seconds_for(1, 1e6) == 400);
  CHECK(limits.seconds_for(0, 45) == 20);
}

}  // namespace
}  // namespace redscope
