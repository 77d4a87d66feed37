#!/bin/sh
# Stands for a link to `workloads` in a wheel, which would hold a copy of the program for each link.
exec "${0%/*}/workloads" --as "${0##*/}" "$@"
