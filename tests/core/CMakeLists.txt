foreach(name solvers geometry pixels properties)
  alight_add_test(core_${name})
endforeach()
