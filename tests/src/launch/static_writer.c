/* Appends a line to each file that is named. */

#include <stdio.h>

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    FILE* file = fopen(argv[i], "a");
    if (file == NULL || fputs("more\n", file) < 0 || fclose(file) != 0) return 1;
  }
  return 0;
}
