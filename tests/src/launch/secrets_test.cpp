#include "support/secrets.hpp"

#include "tests/catch.hpp"

namespace redscope {
namespace {

using CommandWords = std::vector<std::string>;

TEST_CASE("secrets are hidden wherever a launch line has them") {
  const std::vector<std::pair<CommandWords, CommandWords>> cases{
      {{"env", "DB_PASSWORD=two words", "./app"}, {"env", "DB_PASSWORD=***", "./app"}},
      {{"--token=abc", "--api-key", "abc", "in"}, {"--token=***", "--api-key", "***", "in"}},
      {{"-x", "AWS_SECRET_ACCESS_KEY=a/b"}, {"-x", "AWS_SECRET_ACCESS_KEY=***"}},
      {{"--export=ALL,authToken=abc"}, {"--export=ALL,authToken=***"}},
      {{"LICENCE=Zx81-kq77"}, {"LICENCE=***"}},
      {{"--db=pg://me:p@ss@host/x"}, {"--db=pg://me:***@host/x"}},
      {{"pg://me:a/b@host/x"}, {"pg://me:***@host/x"}},
      {{"curl", "-u", "me:abc", "--user=me:abc"}, {"curl", "-u", "me:***", "--user=me:***"}},
      {{"sh", "-c", R"(echo '{"user": "me", "password": "a b", "n": 1}' > in)"},
       {"sh", "-c", R"(echo '{"user": "me", "password": "***", "n": 1}' > in)"}},
      {{"sh", "-c", R"(echo "{ \"token\" : \"abc\" }")"},
       {"sh", "-c", R"(echo "{ \"token\" : \"***\" }")"}},
      {{"explain", "--over", "tokAAAA,tokBBBB", "--", "--token=x{}"},
       {"explain", "--over", "***,***", "--", "--token=***{}"}},
      {{"-H", "Authorization: Bearer abc"}, {"-H", "Authorization: ***"}},
      {{"sh", "-c", "PW='a b' ./app --token abc; cat in"},
       {"sh", "-c", "PW='***' ./app --token ***; cat in"}},
      {{"bash", "-lc", "ssh node \"./app --password=abc in\""},
       {"bash", "-lc", "ssh node \"./app --password=*** in\""}},
  };
  for (const auto& [given, shown] : cases) {
    CHECK(without_secrets(given) == shown);
    CHECK(without_secrets(shown) == shown);
  }
}

TEST_CASE("settings are no secrets") {
  const CommandWords words{"env",      "OMP_PROC_BIND=spread", "STEPS=1000000", "DECK=/data/in",
                           "CASE=big", "N=ranks-{}",           "TOKEN=$TOKEN",  "--passes",
                           "3",        "--tokens=100",         "mode=implicit", "--keyframes=7"};
  CHECK(without_secrets(words) == words);
  const CommandWords others{"explain", "--over",   "3,4", "--", "--key={}", "http://a.org:80/me@b",
                            "-u",      "1000:1000"};
  CHECK(without_secrets(others) == others);
  CHECK(shown_settings({"energy", "tokAAAA"}, others) == CommandWords{"energy", "***2"});
}

TEST_CASE("a secret that the program prints is hidden, but never a part of its results") {
  std::string text = "login hunter2, energy 0.123456";
  hide_secrets(text, {"--password=hunter2", "--key=1234", "--key", "energy"});
  CHECK(text == "login ***, energy 0.123456");
}

}  // namespace
}  // namespace redscope
