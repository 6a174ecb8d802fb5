foreach(name solvers geometry pixels)
  alight_add_test(core_${name})
endforeach()
