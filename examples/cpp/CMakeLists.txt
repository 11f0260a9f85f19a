cmake_minimum_required(VERSION 3.18)
project(face_view LANGUAGES CXX)

add_subdirectory(../.. fsad_edge)
add_executable(face_view face_view.cpp)
target_link_libraries(face_view PRIVATE fsad::core)
