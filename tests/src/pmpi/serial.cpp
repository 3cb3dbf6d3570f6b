// A program without MPI. Its first argument names what it prints.

#include <cfenv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <string>
#include <thread>

namespace {

volatile double tiny = 1e-30;

void print_rounding() { std::printf("%d%d\n", 1 + tiny > 1, -1 - tiny < -1); }

void print_team_rounding() {
#ifdef _OPENMP
#pragma omp parallel
  print_rounding();
#endif
}

void print_whole_numbers(float f, double x, long double l) {
  std::printf("%g %g %ld %lld\n", rintf(f), nearbyintf(f), lrintf(f), llrintf(f));
  std::printf("%g %g %ld %lld\n", rint(x), nearbyint(x), lrint(x), llrint(x));
  std::printf("%Lg %Lg %ld %lld\n", rintl(l), nearbyintl(l), lrintl(l), llrintl(l));
}

void print_functions() {
  for (const char* const text : {"2.1", "2.9"}) {
    double scanned = 0;
    std::sscanf(text, "%lf", &scanned);
    std::printf("%a %a %a %.0f\n", scanned, std::atof(text), std::stod(text), scanned);
    std::cout << std::setprecision(1) << scanned << '\n';
    print_whole_numbers(std::stof(text), scanned, std::stold(text));
  }
}

#ifdef __x86_64__
using Doubles2 = double __attribute__((vector_size(16)));
using Doubles4 = double __attribute__((vector_size(32)));
using Doubles8 = double __attribute__((vector_size(64)));
using Floats4 = float __attribute__((vector_size(16)));
extern "C" Doubles2 _ZGVbN2v_exp(Doubles2);
extern "C" Floats4 _ZGVbN4vv_powf(Floats4, Floats4);
extern "C" [[gnu::target("avx")]] Doubles4 _ZGVcN4v_sin(Doubles4);
extern "C" [[gnu::target("avx2")]] Doubles4 _ZGVdN4v_exp(Doubles4);
extern "C" [[gnu::target("avx512f")]] Doubles8 _ZGVeN8v_exp(Doubles8);

[[gnu::target("avx2")]] void print_avx2() {
  const Doubles4 x{0.1, 0.2, 0.3, -0.4};
  std::printf("%a %a\n", _ZGVcN4v_sin(x)[3], _ZGVdN4v_exp(x)[3]);
}

[[gnu::target("avx512f")]] void print_avx512() {
  std::printf("%a\n", _ZGVeN8v_exp(Doubles8{0, 0, 0, 0, 0, 0, 0, -0.4})[7]);
}

void print_vector_functions() {
  const Floats4 x{0.1F, 0.2F, 0.3F, 0.7F};
  std::printf("%a %a\n", _ZGVbN2v_exp(Doubles2{0.1, -0.4})[1], _ZGVbN4vv_powf(x, x)[3]);
  if (__builtin_cpu_supports("avx2")) print_avx2();
  if (__builtin_cpu_supports("avx512f")) print_avx512();
}
#else
void print_vector_functions() {}
#endif

}  // namespace

int main(int, char** argv) {
  const std::string task = argv[1];
  if (task == "team") print_team_rounding();
  if (task == "team_in_thread") std::thread(print_team_rounding).join();
  if (task == "own") std::fesetround(FE_DOWNWARD);
  if (task == "own") std::printf("%ld\n", lrint(std::atof("2.9")));
  if (task == "functions") {
    print_functions();
    print_vector_functions();
    print_rounding();
  }
}
