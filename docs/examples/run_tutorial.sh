#!/usr/bin/env bash
# usage: run_tutorial.sh BIN
#
# Runs the commands of docs/tutorial.md with the programs in the folder BIN, and checks what they give.
set -euo pipefail
bin=$(realpath "${1:?usage: $0 BIN}")
tutorial=$(realpath "$(dirname "$0")/../tutorial.md")

while read -r python; do
  if "$python" -c 'import matplotlib' 2>/dev/null; then break; fi
done < <(type -ap python3)
if [[ -z $python ]]; then
  echo "Skipped: no python3 on the PATH has matplotlib."
  exit 77
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir programs
ln -s "$bin"/quarkos{,-plot} programs
printf '#!/bin/sh\nexec %q "$@"\n' "$python" >programs/python3
chmod +x programs/python3
# shellcheck disable=SC2016
sed -n '/^```sh$/,/^```$/{/^```/!p}' "$tutorial" >commands
PATH=$scratch/programs:$PATH bash -e commands | tee printed

for picture in history flow masses; do test -s $picture.png; done
# The ranges hold what other seeds and builds give.
awk '/^w0\/a =/ { w0 = $3 } /^a m =/ { m = $4 } END { exit !(1.0 < w0 && w0 < 1.7 && 0.2 < m && m < 0.9) }' printed
