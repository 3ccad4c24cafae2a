# yaml-language-server: $schema=../spec/runner.schema.json
kind: raw
description: Tool outputs older than the last 10 give way to a placeholder.
context:
  policy: masking
  keep_results: 10
