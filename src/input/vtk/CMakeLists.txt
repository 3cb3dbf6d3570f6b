target_sources(redscope_input PRIVATE
  grid_places.cpp joined_pieces.cpp mesh_places.cpp point_groups.cpp vtk_encoding.cpp vtk_fields.cpp
  vtk_legacy.cpp vtk_piece.cpp vtk_xml.cpp)
target_link_libraries(redscope_input PRIVATE Boost::headers PkgConfig::VtkCodecs)
