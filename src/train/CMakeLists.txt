add_subdirectory(graph)
add_subdirectory(nets)
add_subdirectory(tasks)
add_subdirectory(loop)
