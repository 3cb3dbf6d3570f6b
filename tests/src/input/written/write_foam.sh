#!/usr/bin/env bash
# Writes foam/ with OpenFOAM's own programs (v1912): heat that flows along a bar of 12 cells.
set -euo pipefail
target=$(realpath "$(dirname "$0")")/foam
cd "$(mktemp -d)"
mkdir -p 0 constant system "$target"
put() { echo "FoamFile { version 2.0; format ascii; class ${3:-dictionary}; object ${1##*/}; } $2" >"$1"; }
put system/blockMeshDict 'vertices ((0 0 0) (12 0 0) (12 1 0) (0 1 0) (0 0 1) (12 0 1) (12 1 1) (0 1 1));
  blocks (hex (0 1 2 3 4 5 6 7) (12 1 1) simpleGrading (1 1 1));
  boundary (hot { type patch; faces ((0 4 7 3)); } cold { type patch; faces ((1 2 6 5)); });
  defaultPatch { name sides; type wall; }'
put system/fvSchemes 'ddtSchemes { default steadyState; } gradSchemes { default Gauss linear; }
  divSchemes {} laplacianSchemes { default Gauss linear corrected; }'
put system/fvSolution 'solvers { T { solver PCG; preconditioner DIC; tolerance 1e-14; } } SIMPLE {}'
put constant/transportProperties 'DT 1;'
put 0/T 'dimensions [0 0 0 1 0 0 0]; internalField uniform 0; boundaryField {
  hot { type fixedValue; value uniform 0; } cold { type fixedValue; value uniform 12; }
  sides { type zeroGradient; } }' volScalarField
for format in ascii binary; do
  put system/controlDict "startFrom startTime; startTime 0; stopAt endTime; endTime 1; deltaT 1;
    writeControl timeStep; writeInterval 1; writeFormat $format; writePrecision 12;"
  blockMesh
  laplacianFoam
  cp 1/T "$target/T.$format"
  cp 1/gradTx "$target/gradTx.$format"
  cp constant/polyMesh/points "$target/points.$format"
  cp constant/polyMesh/owner "$target/owner.$format"
done
