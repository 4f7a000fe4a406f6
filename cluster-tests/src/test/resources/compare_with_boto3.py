"""Usage: compare_with_boto3.py ENDPOINT FOLDER. Compares the bucket `data` with the folder."""

import sys
from pathlib import Path

import boto3

endpoint, folder = sys.argv[1:]
s3 = boto3.client("s3", endpoint_url=endpoint)
count = 0
for page in s3.get_paginator("list_objects_v2").paginate(Bucket="data"):
    for key in (entry["Key"] for entry in page.get("Contents", [])):
        if key.endswith("/"):  # a folder's marker
            continue
        body = s3.get_object(Bucket="data", Key=key)["Body"]
        with Path(folder, key).open("rb") as expected:
            same = all(chunk == expected.read(len(chunk)) for chunk in body.iter_chunks(1 << 20))
            if not same or expected.read(1):
                sys.exit(f"{key} differs")
        count += 1
print(count, "objects match")
