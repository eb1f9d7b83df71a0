cmake_minimum_required(VERSION 3.21)
project(Downstream LANGUAGES CXX)

find_package(Bufferlens 0.1 REQUIRED)
add_executable(my-bufferlens main.cpp)
target_link_libraries(my-bufferlens PRIVATE Bufferlens::Server)
