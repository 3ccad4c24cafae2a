# yaml-language-server: $schema=../spec/runner.schema.json
kind: raw
description: A control. As guarded-mid, but a handle reads the whole file again.
context:
  policy: guarded
  pressure: 0.85 # the share of the window at which the running turn is shortened
  small_window_pressure: 0.8 # the same, for a window under 200,000 tokens
  evidence_tokens: 18000 # exact excerpts that the running turn then keeps
  finished_evidence_tokens: 2000 # and that each finished turn keeps
  preview_tokens: 220
  threshold: 0.8 # the share at which the oldest turns are summarised
  target: 0.3 # down to this share
  reread: file # a handle names only the path
