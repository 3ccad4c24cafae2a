# yaml-language-server: $schema=../spec/runner.schema.json
kind: raw
description: Everything stays whole until 80% of the window; then the oldest turns are summarised.
context:
  policy: snapshot
  threshold: 0.8
  target: 0.3
