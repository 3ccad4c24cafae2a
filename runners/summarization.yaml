# yaml-language-server: $schema=../spec/runner.schema.json
kind: raw
description: Past 12,000 tokens, a model summarises all but the task and the last 20 messages.
context:
  policy: summarization
  trigger_tokens: 12000
  keep_messages: 20
  # summary_model: PROVIDER/MODEL # by default, the arm's own model
