"""Writes vtk/ with VTK's own writers (9.7). test_vtk.py knows the formulas.

cd tests/src/input/written && python write_vtk.py
"""

import os

import numpy as np
from vtkmodules import vtkCommonCore, vtkCommonDataModel, vtkIOLegacy, vtkIOParallelXML, vtkIOXML
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline
from vtkmodules.vtkFiltersCore import vtkAppendFilter
from vtkmodules.vtkFiltersGeneral import vtkImageDataToPointSet
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter
from vtkmodules.vtkFiltersParallel import vtkExtractUnstructuredGridPiece

WHOLE = (0, 4, 0, 3, 0, 0)
SPACING = (0.5, 0.25, 1)


def add(data, name, values):
    array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    data.AddArray(array)
    return array


def image(extent=WHOLE):
    grid = vtkCommonDataModel.vtkImageData()
    grid.SetExtent(extent)
    grid.SetSpacing(SPACING)
    j, i = (a.ravel() for a in np.mgrid[extent[2] : extent[3] + 1, extent[0] : extent[1] + 1])
    add(grid.GetPointData(), "p", (i + 10 * j) / 7)
    grid.GetPointData().SetActiveScalars("p")
    add(grid.GetPointData(), "flow rate", np.float32([i, j, i / 3]).T).SetComponentName(1, "v")
    grid.GetPointData().SetActiveVectors("flow rate")
    j, i = (a.ravel() for a in np.mgrid[extent[2] : extent[3], extent[0] : extent[1]])
    add(grid.GetCellData(), "k", np.int16(i - 10 * j))
    add(grid.GetFieldData(), "time", [2.5])
    return grid


def through(stage, data):
    stage.AddInputData(data)
    stage.Update()
    return stage.GetOutput()


def rectilinear():
    grid = vtkCommonDataModel.vtkRectilinearGrid()
    grid.ShallowCopy(image())
    grid.SetExtent(WHOLE)
    for axis, name in enumerate("XYZ"):
        values = SPACING[axis] * np.arange(WHOLE[2 * axis + 1] + 1.0)
        getattr(grid, f"Set{name}Coordinates")(numpy_to_vtk(values, deep=True))
    return grid


def with_rare_arrays(mesh):
    bits, words = vtkCommonCore.vtkBitArray(), vtkCommonCore.vtkStringArray()
    for point in range(mesh.GetNumberOfPoints()):
        bits.InsertNextValue(int(vtk_to_numpy(mesh.GetPointData().GetArray("p"))[point] > 2))
    words.InsertNextValue("two words")
    words.InsertNextValue("x" * 70)
    bits.SetName("is high")
    words.SetName("title")
    mesh.GetPointData().AddArray(bits)
    mesh.GetFieldData().AddArray(words)
    return mesh


class ImageInPieces(VTKPythonAlgorithmBase):
    def __init__(self):
        super().__init__(nInputPorts=0, outputType="vtkImageData")

    def RequestInformation(self, request, inputs, outputs):
        info = outputs.GetInformationObject(0)
        info.Set(Pipeline.WHOLE_EXTENT(), WHOLE, 6)
        info.Set(vtkCommonDataModel.vtkDataObject.SPACING(), SPACING, 3)
        info.Set(self.CAN_PRODUCE_SUB_EXTENT(), 1)
        return 1

    def RequestData(self, request, inputs, outputs):
        extent = outputs.GetInformationObject(0).Get(Pipeline.UPDATE_EXTENT())
        vtkCommonDataModel.vtkImageData.GetData(outputs).ShallowCopy(image(extent))
        return 1


def write(writer, name, data, *settings):
    writer.SetFileName(f"vtk/{name}")
    if hasattr(data, "GetOutputPort"):
        writer.SetInputConnection(data.GetOutputPort())
    else:
        writer.SetInputData(data)
    for setting, *arguments in map(str.split, settings):
        getattr(writer, f"Set{setting}")(*map(int, arguments))
    assert writer.Write()


def main():
    os.makedirs("vtk", exist_ok=True)
    mesh = with_rare_arrays(through(vtkAppendFilter(), image()))
    plain, raw = "CompressorTypeToNone", "EncodeAppendedData 0"
    for name, *settings in [
        ("ascii", "DataModeToAscii"),
        ("binary", "DataModeToBinary", plain),
        ("binary-zlib", "DataModeToBinary", "BlockSize 64", "HeaderTypeToUInt64"),
        ("base64", plain, "HeaderTypeToUInt64"),
        ("base64-lz4", "CompressorTypeToLZ4", "BlockSize 80"),
        ("raw-big", plain, raw, "ByteOrderToBigEndian"),
        ("raw-lzma", "CompressorTypeToLZMA", raw, "ByteOrderToBigEndian", "HeaderTypeToUInt64"),
    ]:
        write(vtkIOXML.vtkXMLUnstructuredGridWriter(), f"{name}.vtu", mesh, *settings)
    for version in (42, 51):
        for form in ("ASCII", "Binary"):
            name = f"{form.lower()}-{version}.vtk"
            settings = f"FileTypeTo{form}", f"FileVersion {version}"
            write(vtkIOLegacy.vtkUnstructuredGridWriter(), name, mesh, *settings)

    for kind, ending, data in [
        ("ImageData", "vti", image()),
        ("RectilinearGrid", "vtr", rectilinear()),
        ("StructuredGrid", "vts", through(vtkImageDataToPointSet(), image())),
        ("PolyData", "vtp", through(vtkGeometryFilter(), image())),
    ]:
        write(getattr(vtkIOXML, f"vtkXML{kind}Writer")(), f"grid.{ending}", data)
        write(vtkIOLegacy.vtkDataSetWriter(), f"{ending}.vtk", data, "FileTypeToBinary")

    splitter = vtkExtractUnstructuredGridPiece()
    splitter.SetInputData(through(vtkAppendFilter(), image()))
    for name, count, ghosts in [("two", 2, 0), ("three", 3, 1)]:
        settings = f"NumberOfPieces {count}", f"EndPiece {count - 1}", f"GhostLevel {ghosts}"
        write(vtkIOParallelXML.vtkXMLPUnstructuredGridWriter(), f"{name}.pvtu", splitter, *settings)
        write(vtkIOParallelXML.vtkXMLPImageDataWriter(), f"{name}.pvti", ImageInPieces(), *settings)
    write(vtkIOXML.vtkXMLUnstructuredGridWriter(), "pieces.vtu", splitter, "NumberOfPieces 3")


main()
