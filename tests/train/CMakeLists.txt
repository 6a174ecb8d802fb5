alight_add_test(engine alight_engine)
