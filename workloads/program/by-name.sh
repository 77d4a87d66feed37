#!/usr/bin/env bash
# Stands for a link to `workloads` in a wheel, which would hold a copy of the program for each link.
exec -a "$0" "${0%/*}/workloads" "$@"
