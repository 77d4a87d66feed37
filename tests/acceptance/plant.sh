#!/bin/sh
# Makes a folder for --driver that holds a real driver with faults planted in it.
#   plant.sh PLANTED_LIBRARY REAL_LIBCUDA FOLDER [SUBJECT SHARE]...
# PLANTED_LIBRARY is tests/acceptance/planted/libcuda.so.1 of a build; its source names the subjects.
set -eu

mkdir -p "$3"
cp -L "$1" "$3/libcuda.so.1"
ln -s "$(realpath "$2")" "$3/libreal_driver.so"
folder=$3
shift 3
echo "$@" >"$folder/plant"
