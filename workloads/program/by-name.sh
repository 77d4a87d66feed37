#!/bin/sh
# Stands for a link to `workloads` in a wheel, which would hold a copy of the program for each link.
self=$(readlink -f "$0")
exec "${self%/*}/workloads" --as "${self##*/}" "$@"
