cuperturb_add_python_suite(manual ENVIRONMENT "CUPERTURB=$<TARGET_FILE:cuperturb>")
