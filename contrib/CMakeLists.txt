set(contrib_folder "${CUPERTURB_DATA_DIR}/contrib")
install(PROGRAMS driver-check.sh driver-trial-job.sh fleet-job.sh DESTINATION "${contrib_folder}")
install(FILES cuperturb-driver-check.service gitlab-ci.yml DESTINATION "${contrib_folder}")
