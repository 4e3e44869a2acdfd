#!/bin/sh
# Starts Python as a job script would: after other commands, and as a child.
date >/dev/null
python3 "$@"
echo "python ended with $?"
