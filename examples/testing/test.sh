#!/bin/sh
# Checks each parameters file against its snapshot. "./test.sh overwrite" takes the snapshots again.
cd "$(dirname "$0")" || exit 1
status=0
for file in *.bicepparam; do
  bicepx snapshot "$file" --mode "${1:-validate}" \
    --subscription-id 00000000-0000-0000-0000-000000000000 --resource-group test --location westeurope || status=1
done
exit $status
