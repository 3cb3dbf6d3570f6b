#include "src/compiler/compiler_command.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>

#include "support/files.hpp"
#include "support/user_error.hpp"
#include "tests/catch.hpp"

namespace redscope {
namespace {

using Words = std::vector<std::string>;

const CompileOptions kOptions{"/a b,c/redscope_gcc.so", "/a b,c/lib"};
const std::string kAlways = "-Wl,--push-state,-Bdynamic,--no-as-needed";
const std::string kIfCalled = "-Wl,--push-state,-Bdynamic,--as-needed";

Words split(const std::string& line) {
  std::istringstream text(line);
  return {std::istream_iterator<std::string>(text), {}};
}

Words built(const std::string& line, const CompileOptions& options = kOptions) {
  return compiler_command(split(line), CompilerArguments(split(line)), options);
}

bool has_run(const Words& words, const Words& run) {
  return std::search(words.begin(), words.end(), run.begin(), run.end()) != words.end();
}

TEST_CASE("the plugin and the floating-point flags follow the user's words") {
  CompileOptions options = kOptions;
  options.lists_sums = true;
  options.included = {"spmv*"};
  options.excluded = {"a,b.c", "f"};
  CHECK(built("gcc -Ofast -c a.c", options) ==
        Words{"gcc", "-Ofast", "-c", "a.c", "-fplugin=/a b,c/redscope_gcc.so",
              "-fplugin-arg-redscope_gcc-list", "-fplugin-arg-redscope_gcc-include=spmv*",
              "-fplugin-arg-redscope_gcc-exclude=a,b.c", "-fplugin-arg-redscope_gcc-exclude=f",
              "-ffp-contract=off", "-fno-unsafe-math-optimizations", "-fno-associative-math",
              "-fno-reciprocal-math", "-fno-finite-math-only", "-fsigned-zeros", "-fno-lto"});
  CHECK(has_run(built("gcc -fno-trapping-math -c a.c"), {"-fsigned-zeros", "-fno-trapping-math"}));
}

TEST_CASE("only a link gets the libraries") {
  for (const char* const line :
       {"gcc a.c", "gcc -v a.o -o a", "gcc -shared a.o", "gcc -MD -MF a.d a.c", "gcc -x c -",
        "gcc -x c a.h", "gcc a.h a.c", "gcc -lmain", "gcc a.o -Xlinker -E", "gcc a.o -o -c",
        "env -u X A=/b ccache gcc a.c"}) {
    INFO(line);
    const Words words = built(line);
    CHECK(has_run(words, {kAlways, "-lredscope_compile", "-Wl,--pop-state"}));
    CHECK(has_run(words, {"-L/a b,c/lib", "-Xlinker", "-rpath", "-Xlinker", "/a b,c/lib"}));
    CHECK(has_run(words, {"-fplugin=/a b,c/redscope_gcc.so"}));
  }
  for (const char* const line :
       {"gcc -c a.c", "gcc -S a.c", "gcc -E a.c", "gcc -M a.c", "gcc -MM a.c", "gcc -r a.o -o b.o",
        "gcc -fsyntax-only a.c", "g++ a.hpp -o a.gch", "g++ -x c++-header a.cxx",
        "gcc -static -c a.c"}) {
    INFO(line);
    CHECK(built(line).back() == "-fno-lto");
  }
}

TEST_CASE("link-time optimisation is off") {
  CHECK(built("gcc -flto=auto -c a.c") == built("gcc -c a.c"));
  CHECK(built("gcc -flto a.c") == built("gcc a.c"));
  CHECK_FALSE(has_run(built("gcc a.c"), {"-fno-lto"}));
}

TEST_CASE("a query is left as it is") {
  for (const char* const line :
       {"gcc", "gcc -v", "gcc --version", "gcc -I inc -Ofast -v", "gcc -print-file-name=libm.so",
        "gcc -dumpversion", "mpicc -show", "mpicc --showme:link a.c", "gcc-ar cr a.a a.o",
        "gcc-ranlib-12 a.a", "ccache gcc -v", "env A=1 gcc -v", "env"}) {
    INFO(line);
    CHECK(built(line) == split(line));
    CHECK(overridden_flags_note(CompilerArguments(split(line))).empty());
  }
}

TEST_CASE("the interposer comes before the MPI library") {
  const auto is_before = [](const std::string& line, const std::string& word) {
    return has_run(built(line), {kAlways, "-lredscope_pmpi", "-Wl,--pop-state", word});
  };
  CHECK(is_before("gcc a.o -lm -lmpi_mpifh -lmpi", "-lmpi_mpifh"));
  CHECK(is_before("gcc a.o /opt/lib/libmpich.so.12 -lm", "/opt/lib/libmpich.so.12"));
  CHECK(is_before("mpicc a.o -l mpi", "-l"));
  CHECK(is_before("gcc a.o -Xlinker -l:libmpi.so.40", "-Xlinker"));
  CHECK(is_before("gcc a.o -Wl,--as-needed,-lmpi", "-Wl,--as-needed,-lmpi"));
  CHECK(is_before("gcc -flto a.o -lmpi -lm", "-lmpi"));
  CHECK(has_run(built("env OMPI_CC=gcc /usr/bin/mpicc.openmpi a.o"), {kAlways, "-lredscope_pmpi"}));
  for (const char* const line : {"gcc a.o", "gcc mpi.o -lmpi_stubs -lmpir -o libmpi.so"})
    CHECK(has_run(built(line), {kIfCalled, "-lredscope_pmpi"}));
}

TEST_CASE("response files are read, however they nest") {
  const ScratchFolder folder({std::filesystem::temp_directory_path()});
  const std::string outer = "@" + (folder.path / "outer").string();
  std::ofstream(folder.path / "outer")
      << "a.o -D'X -c' -DY\\ -S\n\"@" << folder.path.string() << "/in ner\" " << outer;
  std::ofstream(folder.path / "in ner") << "-ffast-math '/o p/libmpi.so' -ffp-contract=fast";
  CHECK(has_run(built("gcc " + outer), {kAlways, "-lredscope_pmpi", "-Wl,--pop-state", outer}));
  CHECK(overridden_flags_note(CompilerArguments({"gcc", outer}))
            .starts_with("despite -ffast-math -ffp-contract=fast, "));
}

TEST_CASE("a static link is refused") {
  CHECK_THROWS_AS(built("gcc -static a.o"), UserError);
  CHECK_NOTHROW(built("gcc -static-libgcc a.o"));
}

}  // namespace
}  // namespace redscope
