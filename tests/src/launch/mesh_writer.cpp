// mesh_writer FORM DIGITS [bug] writes a field that depends on a sum. The ranks take the cells of a
// line in turn, so each rank count has another order, and shares other points. FORM is pvtu; ranks,
// without the parallel file; or moved, with points that depend on the rank count.

#include <mpi.h>

#include <cmath>
#include <fstream>
#include <iomanip>
#include <map>
#include <string>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const std::string form = argv[1];
  constexpr int kCells = 600;
  std::map<int, int> points;  // the local number of each
  double total = 0;
  int cells = 0;
  for (int cell = rank; cell < kCells; cell += ranks, ++cells) {
    total += 1 / (cell + 1.5);
    points[cell] = points[cell + 1] = 0;
  }
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);

  std::ofstream out("out_" + std::to_string(rank) + ".vtu");
  out << std::setprecision(std::stoi(argv[2]))
      << "<VTKFile type='UnstructuredGrid'><UnstructuredGrid>\n"
      << "<Piece NumberOfPoints='" << points.size() << "' NumberOfCells='" << cells << "'>\n"
      << "<Points><DataArray type='Float64' NumberOfComponents='3'>\n";
  for (int count = 0; auto& [point, local] : points) {
    local = count++;
    out << point + (form == "moved" ? 0.2 * ranks : 0) << " 0 0\n";
  }
  out << "</DataArray></Points><PointData><DataArray type='Float64' Name='u'>\n";
  for (const auto& [point, local] : points) {
    // Only one of the two copies of this point is wrong.
    const bool is_wrong = argc > 3 && ranks == 3 && rank == 2 && point == 300;
    out << total * (2 + std::sqrt(point)) * (is_wrong ? 1.001 : 1) << '\n';
  }
  out << "</DataArray></PointData><Cells><DataArray type='Int32' Name='connectivity'>\n";
  for (int cell = rank; cell < kCells; cell += ranks)
    out << points[cell] << ' ' << points[cell + 1] << '\n';
  out << "</DataArray><DataArray type='Int32' Name='offsets'>\n";
  for (int cell = 1; cell <= cells; ++cell) out << 2 * cell << '\n';
  out << "</DataArray><DataArray type='UInt8' Name='types'>\n";
  for (int cell = 0; cell < cells; ++cell) out << "3\n";
  out << "</DataArray></Cells></Piece></UnstructuredGrid></VTKFile>\n";

  if (rank == 0 && form != "ranks") {
    std::ofstream index("out.pvtu");
    index << "<VTKFile type='PUnstructuredGrid'><PUnstructuredGrid>\n";
    for (int piece = 0; piece < ranks; ++piece)
      index << "<Piece Source='out_" << piece << ".vtu'/>\n";
    index << "</PUnstructuredGrid></VTKFile>\n";
  }
  MPI_Finalize();
}
