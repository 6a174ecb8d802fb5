# What makes a frame fast must not change what it says. Times are the benchmark's.
alight_add_test(speed_slices alight_test_tally)
alight_add_test(speed_threads alight_test_tally)
if(NOT ALIGHT_SANITIZE) # it takes the allocator's place, as the sanitizers do
  alight_add_test(speed_allocations alight_test_tally)
endif()
