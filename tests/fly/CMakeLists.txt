foreach(name score vehicle worlds)
  alight_add_test(fly_${name} alight_fly)
endforeach()
