/* The manual's examples of what redscope compile makes exact, and what it leaves alone. */

double dot(const double* x, const double* y, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i] * y[i];
  return sum;
}

void running_totals(double* x, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) {
    sum += x[i];
    x[i] = sum;
  }
}

void multiply(const int* row, const int* at, const double* a, const double* x, double* y, int n) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = row[i]; k < row[i + 1]; k++) sum += a[k] * x[at[k]];
    y[i] = sum;
  }
}

void push(double* force, const int* atom, const double* f, int n) {
  for (int i = 0; i < n; i++) force[atom[i]] += f[i];
}

void advance(double* x, const double* v, double dt, int n) {
  for (int i = 0; i < n; i++) x[i] += dt * v[i];
}
