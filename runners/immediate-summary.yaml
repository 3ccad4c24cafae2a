# yaml-language-server: $schema=../spec/runner.schema.json
kind: raw
description: Every tool output enters as a short preview, with a handle that fetches the rest.
context:
  policy: preview
  preview_tokens: 220
  threshold: 0.8
  target: 0.3
